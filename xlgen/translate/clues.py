"""Senses by example: a candidate gains where its word's partner is like one of the candidate's clue words."""

import numpy as np

from xlgen.model.phrases import Direction
from xlgen.ragged import in_chunks
from xlgen.translate.candidates import CandidateGrid

_SHARPNESS = 9.0
_FAINTEST = 0.15  # the cosine of a clue that says as much as no clue at all


def weigh_clues(
    grid: CandidateGrid,
    entries: np.ndarray,
    direction: Direction,
    words: np.ndarray,
    partner_entries: np.ndarray,
    partner_vectors: np.ndarray,
) -> np.ndarray | None:
    """The clues' share, lead and nearness, (nodes, slots, 3), or None if no word has clues.

    `entries` are by node. Each node in `words` stands with the partner in the same row.
    """
    clues = direction.clues
    owners, rows = clues.of(entries[words])
    is_listed = clues.slots[rows] < grid.listed[words[owners]]  # a glossary may have replaced the candidate
    owners, rows = owners[is_listed], rows[is_listed]
    if not len(rows):
        return None
    clue_entries = clues.entries.take(rows)

    def compare(chunk: slice) -> np.ndarray:
        return np.vecdot(direction.source.vectors(clue_entries[chunk]), partner_vectors.take(owners[chunk], axis=0))

    cosines = in_chunks(compare, len(rows), 512)
    cosines[clue_entries == partner_entries[owners]] = 1  # also for a word with no vector
    cells = words[owners] * grid.entries.shape[1] + clues.slots.take(rows)
    masses = np.bincount(cells, np.exp(_SHARPNESS * (cosines - _FAINTEST)), grid.entries.size)
    masses = masses.reshape(grid.entries.shape)
    totals = np.add.reduce(masses, axis=1, keepdims=True)
    nearness = np.log1p(masses)
    lead = np.maximum(nearness - np.log1p(np.maximum(totals - masses, 0)), -4)
    return np.array([masses / (totals + 10), lead / 2, nearness / 2], np.float32).transpose(1, 2, 0)
