"""How one language's words combine, in all its text and in its lists alone."""

import numpy as np

from xlgen.formats.squeeze import squeeze
from xlgen.languages.lexicon import NAME, PLACEHOLDERS
from xlgen.languages.links import IS_ADJECTIVE, IS_BARE, PREPOSITION
from xlgen.languages.tags import ADJ, NOUN
from xlgen.model.usage import LAST_KEY, LINK_CLASSES, LINKS_PER_PAIR, pack_facts, pair_keys
from xlgen.ragged import prune
from xlgen.training.inventory import Inventories, Inventory
from xlgen.training.lists.evidence import ListEvidence
from xlgen.training.monolingual import Counted, Edges

_PROFILED_COUNT, _PROFILED_LIST_COUNT = 40, 4  # from which a word has habits of its own
_RATE_SMOOTHING = 4.0
_LEAST_CLASS_SHARE = 0.006  # of the links of all text or of the lists; rarer ones share a class
_WORTH = np.where(IS_ADJECTIVE, 3, np.where(IS_BARE | (PREPOSITION == 0), 2, 0.9))  # of a pair, by its link


def usage_arrays(
    side: int, code: str, inventories: Inventories, counted: Counted, lists: ListEvidence | None, most_pairs: int
) -> dict[str, np.ndarray]:
    inventory = inventories.sides[side]
    in_lists = lists.counted[side].edges if lists else Edges(*np.empty((4, 0), np.intp))
    everywhere = counted.edges.plus(in_lists, len(inventory.lexemes))
    classes = _link_classes(everywhere, in_lists)
    is_word = (inventory.pos <= ADJ) & ~inventory.is_term
    tables = {
        code: (everywhere, counted.entry_counts, _PROFILED_COUNT),
        f"{code}.lists": (in_lists, inventory.row_counts, _PROFILED_LIST_COUNT),
    }
    arrays = {}
    for name, (edges, counts, least) in tables.items():
        totals = edges.link_totals
        shares = (totals + 1) / np.bincount(classes, totals + 1)[classes]
        profiled = len(PLACEHOLDERS) + int(np.count_nonzero(((counts >= least) & is_word)[len(PLACEHOLDERS) :]))
        arrays[f"{name}.links"] = np.array([classes, shares, totals], np.float32)
        arrays[f"{name}.rarities"] = _rarities(edges, counts, inventory, classes, profiled)
        arrays[f"{name}.pair_keys"], arrays[f"{name}.pair_facts"] = _pairs(edges, counts, classes, most_pairs)
    return arrays


def _link_classes(*registers: Edges) -> np.ndarray:
    shares = np.max([edges.link_totals / (edges.counts.sum() + 1) for edges in registers], axis=0)
    ranks = np.argsort(np.argsort(-shares, kind="stable"))
    return np.minimum(ranks, min(int(np.count_nonzero(shares >= _LEAST_CLASS_SHARE)), LINK_CLASSES - 1))


def _rarities(edges: Edges, counts: np.ndarray, inventory: Inventory, classes: np.ndarray, profiled: int) -> np.ndarray:
    """-log of how often an entry takes a class of link. Shape: (modifier or head, profiled + the rest, classes)."""
    nouns, adjectives = (counts[inventory.pos == pos].sum() + 1 for pos in (NOUN, ADJ))
    rates = np.zeros((2, profiled + 1, classes.max() + 1))
    takers = (np.where(IS_ADJECTIVE, adjectives, nouns), nouns)
    for by_entry, entries, total in zip(rates, (edges.modifiers, edges.heads), takers, strict=True):
        np.add.at(by_entry, (np.minimum(entries, profiled), classes[edges.links]), edges.counts)
        by_entry[profiled] = 0
        by_entry += _RATE_SMOOTHING * np.bincount(classes, (edges.link_totals + 0.1) / total)
        by_entry /= np.append(counts[:profiled], 0)[:, None] + _RATE_SMOOTHING
    return squeeze(1 / np.minimum(rates, 1) - 1)


def _pairs(edges: Edges, counts: np.ndarray, classes: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Keys and facts. If not all fit, pairs seen once go: with a preposition, then of rare words."""
    rows = np.flatnonzero(np.minimum(edges.heads, edges.modifiers) != NAME)
    keys = pair_keys(edges.heads[rows], edges.modifiers[rows])
    best = prune(np.log(edges.counts[rows]), keys, 4.0, LINKS_PER_PAIR)
    rows, keys = rows[best], keys[best]
    rarest = np.minimum(counts[edges.heads[rows]], counts[edges.modifiers[rows]])
    merits = edges.counts[rows] * _WORTH[edges.links[rows]] + np.log1p(rarest) / 4
    kept = np.sort(np.argsort(-merits, kind="stable")[:most])
    kept = kept[np.argsort(keys[kept], kind="stable")]
    facts = pack_facts(classes[edges.links[rows[kept]]], edges.counts[rows[kept]])
    return np.append(keys[kept], np.uint32(LAST_KEY)), np.append(facts, np.uint8(0))
