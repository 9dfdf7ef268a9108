"""How links translate: which to propose for each source link, and how translators rendered each pair of words."""

from collections.abc import Sequence

import numpy as np

from xlgen.formats.squeeze import squeeze
from xlgen.languages.grammar import Grammar
from xlgen.languages.links import HAS_ARTICLE, IS_ADJECTIVE, IS_PLURAL, IS_ROOT, LINKS, PREPOSITION
from xlgen.languages.prepositions import ALLOWED, BANNED, link_permissions
from xlgen.model.candidate_table import MOST_CANDIDATES
from xlgen.model.fields import FIELD_COUNT
from xlgen.model.usage import pack_facts, pair_keys
from xlgen.training.aligned import Aligned, aligned_edges
from xlgen.training.bilingual import Bilingual
from xlgen.training.candidates import Candidates
from xlgen.training.lists.evidence import ListEvidence
from xlgen.training.monolingual import Counted
from xlgen.training.resources import Resources

_MOST_PROPOSALS, _PROPOSAL_MARGIN = 16, 5.0
_PRIOR_STRENGTH = 30
_LEAST_PROPOSED_SHARE = 0.012  # in any one field


def proposal_arrays(
    side: int, languages: Sequence[Resources], target: Counted, bilingual: Bilingual, lists: ListEvidence | None
) -> dict[str, np.ndarray]:
    """For each source link, the likely links of a target noun and then of a target adjective."""
    way = slice(None, None, -1 if side else 1)
    codes, grammars = [language.code for language in languages[way]], [language.grammar for language in languages[way]]
    listed = {(pair[side], pair[1 - side]) for pair in bilingual.prepositions}
    permissions = link_permissions(codes, grammars, sorted(listed))
    prior = _affinities(grammars, listed, permissions) * (target.edges.link_totals + 0.01)
    in_text = _smoothed(_link_counts(bilingual.aligned[way]), _by_rows(prior))
    by_field = np.array([in_text] * FIELD_COUNT)  # (fields, links, links)
    if lists:
        by_field[0] = _smoothed(_link_counts(lists.aligned[way]), in_text)
        for field in range(1, FIELD_COUNT):
            by_field[field] = _smoothed(_link_counts(lists.aligned[way], lists.aligned_fields == field), by_field[0])

    in_text, wanted = (_by_target_pos(shares * (permissions != BANNED)) for shares in (in_text, by_field.max(axis=0)))
    wanted = np.maximum(in_text, wanted * (wanted >= _LEAST_PROPOSED_SHARE))
    # What may change the meaning must not crowd out what keeps it.
    wanted *= np.where(permissions.repeat(2, axis=0) == ALLOWED, 1, 0.1)
    links = np.argsort(-wanted, axis=1, kind="stable")[:, :_MOST_PROPOSALS]
    shares, wanted = (np.take_along_axis(table, links, axis=1) for table in (in_text, wanted))
    is_proposed = wanted > wanted[:, :1] * np.exp(-_PROPOSAL_MARGIN)
    arrays: dict[str, np.ndarray] = {
        "proposed_links": links.astype(np.uint8),
        "proposal_log_probabilities": np.where(is_proposed, np.log(shares + 1e-3), -np.inf).astype(np.float32),
        "link_permissions": permissions,
        "lists.link_rarities": squeeze(1 / np.maximum(by_field, 1e-4) - 1),
    }
    return {f"{'-'.join(codes)}.{name}": array for name, array in arrays.items()}


def aligned_pair_arrays(
    aligned: Sequence[Aligned] | None, candidates: Candidates, target_classes: np.ndarray, name: str
) -> dict[str, np.ndarray]:
    """For each source pair, the target pairs it was aligned to (as two slots), with their commonest link and count."""
    keys = np.empty(0, np.int64)
    if aligned:
        source, target = aligned
        heads, modifiers = aligned_edges(aligned)
        slots = [candidates.slots(source.entries[rows], target.entries[rows]) for rows in (heads, modifiers)]
        keys = pair_keys(source.entries[heads], source.entries[modifiers]).astype(np.int64)
        keys = (keys << 8 | slots[0] * MOST_CANDIDATES + slots[1]) << 8 | target_classes[target.links[modifiers]]
        keys = keys[np.minimum(*slots) >= 0]
    keys, counts = np.unique(keys, return_counts=True)
    order = np.lexsort((-counts, keys >> 8))
    pairs, firsts, rows = np.unique(keys[order] >> 8, return_index=True, return_inverse=True)
    facts = pack_facts(keys[order][firsts] & 0xFF, np.bincount(rows, counts[order]))
    return {
        f"{name}.aligned_pair_keys": (pairs >> 8).astype(np.uint32),
        f"{name}.aligned_pair_facts": np.column_stack([pairs & 0xFF, facts]).astype(np.uint8),
    }


def _link_counts(aligned: Sequence[Aligned], chosen: np.ndarray | None = None) -> np.ndarray:
    """Shape: (source links, target links)."""
    modifiers = aligned_edges(aligned)[1]
    modifiers = modifiers if chosen is None else modifiers[chosen[modifiers]]
    counts = np.zeros((LINKS, LINKS))
    np.add.at(counts, (aligned[0].links[modifiers], aligned[1].links[modifiers]), 1)
    return counts


def _smoothed(counts: np.ndarray, prior: np.ndarray) -> np.ndarray:
    shares = _by_rows(counts + _PRIOR_STRENGTH * prior)
    shares[IS_ROOT] = IS_ROOT / 2
    return shares


def _by_target_pos(shares: np.ndarray) -> np.ndarray:
    """Each row as two, for a noun and for an adjective. Shapes: (links, links) to (2 * links, links)."""
    suits_adjective = np.where(IS_ROOT[:, None], IS_ROOT & ~IS_PLURAL, IS_ADJECTIVE)
    return _by_rows(np.hstack([shares * ~IS_ADJECTIVE, shares * suits_adjective]).reshape(-1, LINKS))


def _by_rows(counts: np.ndarray) -> np.ndarray:
    return counts / (counts.sum(axis=1, keepdims=True) + 1e-30)


def _affinities(grammars: Sequence[Grammar], listed: set[tuple[str, str]], permissions: np.ndarray) -> np.ndarray:
    """How well each target link suits each source link, before any translated text. Shape: (links, links)."""
    source, target = grammars
    # A link with no preposition says as little as the genitive does.
    source_words, target_words = (
        dict(enumerate(grammar.prepositions)) | {-1: grammar.genitive} for grammar in grammars
    )
    pairs = listed | {(source.genitive, target.genitive)}
    translates = np.array(
        [[(source_words.get(a), target_words.get(b)) in pairs for b in PREPOSITION] for a in PREPOSITION]
    )
    is_vague = np.array([source_words.get(index) == source.genitive for index in PREPOSITION])
    affinities = translates + np.where(is_vague, 0.03, 0.002)[:, None]
    affinities *= np.where(IS_PLURAL[:, None] == IS_PLURAL, 1, 0.2)
    affinities *= np.where((PREPOSITION >= 0)[:, None] & (HAS_ARTICLE[:, None] != HAS_ARTICLE), 0.5, 1)
    exists = np.less(PREPOSITION, len(target.prepositions))
    return affinities * (permissions != BANNED) * exists
