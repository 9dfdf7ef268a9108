"""How links translate: which to propose for each source link, and which pairs parallel text has shown."""

from collections.abc import Sequence

import numpy as np

from xlgen.languages.grammar import Grammar
from xlgen.languages.links import HAS_ARTICLE, IS_ADJECTIVE, IS_PLURAL, IS_ROOT, LINKS, PREPOSITION
from xlgen.model.usage import PAIRED_ENTRIES, pack_facts, pair_keys
from xlgen.training.bilingual import Linked, linked_edges
from xlgen.training.candidates import Candidates
from xlgen.translate.attach import MOST_OPTIONS

_MOST_PROPOSALS, _PROPOSAL_MARGIN = 12, 5.0
_PRIOR_STRENGTH = 30


def proposal_arrays(
    grammars: Sequence[Grammar], prepositions: set[tuple[str, str]], target_totals: np.ndarray, linked: Sequence[Linked]
) -> dict[str, np.ndarray]:
    """For each source link, the likely links of a target noun and then of a target adjective, with log chances."""
    prior = _affinities(grammars, prepositions) * target_totals
    counts = _PRIOR_STRENGTH * prior / (prior.sum(axis=1, keepdims=True) + 1e-9)
    modifiers = linked_edges(linked)[1]
    np.add.at(counts, (linked[0].links[modifiers], linked[1].links[modifiers]), 1)
    counts[IS_ROOT] = IS_ROOT
    suits_adjective = np.where(IS_ROOT[:, None], IS_ROOT & ~IS_PLURAL, IS_ADJECTIVE)
    chances = np.hstack([counts * ~IS_ADJECTIVE, counts * suits_adjective]).reshape(-1, LINKS)
    links = np.argsort(-chances, axis=1, kind="stable")[:, :_MOST_PROPOSALS]
    shares = np.take_along_axis(chances, links, axis=1) / (chances.sum(axis=1, keepdims=True) + 1e-30)
    logs = np.log(shares, np.full(shares.shape, -np.inf), where=shares > shares[:, :1] * np.exp(-_PROPOSAL_MARGIN))
    return {"proposal_links": links.astype(np.uint8), "proposal_chances": logs.astype(np.float32)}


def _affinities(grammars: Sequence[Grammar], prepositions: set[tuple[str, str]]) -> np.ndarray:
    """How well each target link suits each source link, before any parallel text. Shape: (links, links)."""
    source, target = grammars
    # A link with no preposition says as little as the genitive does.
    own, other = (dict(enumerate(grammar.prepositions)) | {-1: grammar.genitive} for grammar in grammars)
    pairs = prepositions | {(source.genitive, target.genitive)}
    translates = np.array([[(own.get(a), other.get(b)) in pairs for b in PREPOSITION] for a in PREPOSITION])
    is_vague = np.array([own.get(index) == source.genitive for index in PREPOSITION])
    affinities = translates + np.where(is_vague, 0.03, 0.002)[:, None]
    affinities *= np.where(IS_PLURAL[:, None] == IS_PLURAL, 1, 0.2)
    return affinities * np.where((PREPOSITION >= 0)[:, None] & (HAS_ARTICLE[:, None] != HAS_ARTICLE), 0.5, 1)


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
