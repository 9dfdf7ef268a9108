"""Senses by example: a candidate gains where its word's partner is like one of the candidate's clue words."""

from typing import NamedTuple

import numpy as np

from xlgen.model.phrases import Direction
from xlgen.ragged import in_chunks
from xlgen.translate.candidates import Candidates

_SHARPNESS = 9.0
_FAINTEST = 0.15  # the cosine of a clue that says as much as no clue at all


class Partners(NamedTuple):
    """Each node in `words` stands with a source word, which has this entry and vector."""

    words: np.ndarray  # (partners,)
    entries: np.ndarray  # (partners,)
    vectors: np.ndarray  # (partners, d)


def weigh_clues(
    candidates: Candidates, entries: np.ndarray, direction: Direction, partners: Partners
) -> np.ndarray | None:
    """The clues' share, lead and nearness, (3, candidates), or None if no word has clues. `entries` are by node."""
    clues = direction.clues
    owners, rows = clues.of(entries[partners.words])
    if not len(rows):
        return None
    clue_entries = clues.entries.take(rows)

    def compare(chunk: slice) -> np.ndarray:
        return np.vecdot(direction.source.vectors(clue_entries[chunk]), partners.vectors.take(owners[chunk], axis=0))

    cosines = in_chunks(compare, len(rows), 512)
    cosines[clue_entries == partners.entries[owners]] = 1  # also for a word with no vector
    nodes, slots = partners.words[owners], clues.slots.take(rows)
    is_listed = slots < candidates.listed[nodes]  # a glossary may have replaced the candidate
    strengths = np.exp(_SHARPNESS * (cosines - _FAINTEST)) * is_listed
    width = 1 + int(max(slots.max(), candidates.slots.max(initial=0)))  # In training, a word has many more slots.
    by_slot = np.bincount(nodes * width + slots, strengths, len(entries) * width)
    masses = by_slot[candidates.nodes * width + candidates.slots]
    totals = np.bincount(nodes, strengths, len(entries))[candidates.nodes]
    nearness = np.log1p(masses)
    lead = np.maximum(nearness - np.log1p(np.maximum(totals - masses, 0)), -4)
    return np.array([masses / (totals + 10), lead / 2, nearness / 2], np.float32)
