"""How links translate: which to propose for each source link, and which pairs parallel text has shown."""

from collections.abc import Sequence

import numpy as np

from xlgen.languages.grammar import Grammar
from xlgen.languages.links import HAS_ARTICLE, IS_ADJECTIVE, IS_BARE, IS_PLURAL, IS_ROOT, LINKS, PREPOSITION
from xlgen.phrases.ragged import prune
from xlgen.phrases.search import MOST_OPTIONS
from xlgen.phrases.usage import PAIRED_ENTRIES, pack_facts, pair_keys
from xlgen.training.bilingual import Linked, linked_edges
from xlgen.training.candidates import Candidates
from xlgen.training.inventory import Translatable

_MOST_PROPOSALS, _PROPOSAL_MARGIN = 12, 5.0
_PRIOR_STRENGTH = 30


def proposal_arrays(
    grammars: Sequence[Grammar], dictionary: Sequence[Translatable], target_totals: np.ndarray, linked: Sequence[Linked]
) -> dict[str, np.ndarray]:
    """For each source link, the likely links of a target noun and then of a target adjective, with log chances."""
    source, target = grammars
    pairs = {row.words for row in dictionary} | {(source.genitive, target.genitive)}
    translates = np.zeros((len(source.prepositions) + 1, len(target.prepositions) + 1))
    translates[:-1, :-1] = [[(own, other) in pairs for other in target.prepositions] for own in source.prepositions]
    prepositions = np.minimum(PREPOSITION, len(source.prepositions)), np.minimum(PREPOSITION, len(target.prepositions))
    is_loose = (
        IS_ADJECTIVE
        | IS_BARE
        | np.array([p >= 0 and source.genitive in source.prepositions[p : p + 1] for p in PREPOSITION])
    )
    is_loose_target = IS_ADJECTIVE | IS_BARE
    prior = translates[np.ix_(*prepositions)] + 0.002 + is_loose[:, None] * (0.03 + is_loose_target + 0.0)
    prior += (
        (IS_BARE | IS_ADJECTIVE)[:, None] * translates[source.prepositions.index(source.genitive)][prepositions[1]]
        if source.genitive
        else 0
    )
    prior *= target_totals * np.where(IS_PLURAL[:, None] == IS_PLURAL, 1, 0.2)
    prior *= np.where((PREPOSITION >= 0)[:, None] & (HAS_ARTICLE[:, None] != HAS_ARTICLE), 0.5, 1)
    counts = _PRIOR_STRENGTH * prior / (prior.sum(axis=1, keepdims=True) + 1e-9)
    modifiers = linked_edges(linked)[1]
    np.add.at(counts, (linked[0].links[modifiers], linked[1].links[modifiers]), 1)
    counts[IS_ROOT] = IS_ROOT
    chances = np.empty((LINKS, 2, LINKS))
    chances[:, 0], chances[:, 1] = (
        counts * ~IS_ADJECTIVE,
        counts * np.where(IS_ROOT[:, None], IS_ROOT & ~IS_PLURAL, IS_ADJECTIVE),
    )
    chances = chances.reshape(-1, LINKS)
    groups, links = np.nonzero(chances)
    logs = np.log(chances[groups, links] / chances.sum(axis=1)[groups]).astype(np.float32)
    kept = prune(logs, groups, _PROPOSAL_MARGIN, _MOST_PROPOSALS)
    return {
        "proposal_starts": np.searchsorted(groups[kept], np.arange(2 * LINKS + 1)).astype(np.int32),
        "proposal_links": links[kept].astype(np.uint8),
        "proposal_chances": logs[kept],
    }


def phrase_link_arrays(
    linked: Sequence[Linked], candidates: Candidates, target_classes: np.ndarray
) -> dict[str, np.ndarray]:
    """For each source pair, the target pairs it was linked to (as two slots), with their commonest link and count."""
    source, target = linked
    heads, modifiers = linked_edges(linked)
    slots = [candidates.slots(source.entries[rows], target.entries[rows]) for rows in (heads, modifiers)]
    kept = (np.minimum(*slots) >= 0) & (np.maximum(source.entries[heads], source.entries[modifiers]) < PAIRED_ENTRIES)
    keys = (
        pair_keys(source.entries[heads], source.entries[modifiers]).astype(np.int64) << 8
        | slots[0] * MOST_OPTIONS + slots[1]
    )
    keys, counts = np.unique((keys << 8 | target_classes[target.links[modifiers]])[kept], return_counts=True)
    order = np.lexsort((-counts, keys >> 8))
    pairs, firsts, inverse = np.unique(keys[order] >> 8, return_index=True, return_inverse=True)
    facts = pack_facts(keys[order][firsts] & 0xFF, np.bincount(inverse, counts[order]))
    return {
        "phrase_link_keys": (pairs >> 8).astype(np.uint32),
        "phrase_link_facts": np.column_stack([pairs & 0xFF, facts]).astype(np.uint8),
    }
