"""Senses by example: a candidate gains where its word's partner is like one of the candidate's clue words."""

import numpy as np

from xlgen.model.phrases import Direction
from xlgen.ragged import expand

_SHARPNESS = 9.0
_FAINTEST = 0.15  # the cosine of a clue that says as much as no clue at all


def weigh_clues(
    direction: Direction, entries: np.ndarray, words: np.ndarray, partners: np.ndarray, vectors: np.ndarray, width: int
) -> np.ndarray | None:
    """The clue features of `CONTEXT_FEATURES`, (nodes, width, 3), or None if no word has clues.

    `entries` are by node. `words` and `partners` are the nodes at the two ends of links, and `vectors` the partners'.
    """
    sizes = direction["clue_sizes"][entries[words]].astype(np.intp)
    if not any(sizes.tolist()):
        return None
    owners, rows = expand(direction.clue_starts[entries[words]], sizes)
    clues = direction["clue_entries"].take(rows)
    cosines = np.einsum("ij,ij->i", direction.source.vectors(clues), vectors.take(owners, axis=0))
    cosines[clues == entries[partners][owners]] = 1  # also for a word with no vector
    cells = (words * width)[owners] + direction["clue_slots"].take(rows)
    masses = np.bincount(cells, np.exp(_SHARPNESS * (cosines - _FAINTEST)), len(entries) * width).reshape(-1, width)
    totals = np.add.reduce(masses, axis=1, keepdims=True)
    nearness = np.log1p(masses)
    features = [masses / (totals + 10), np.maximum(nearness - np.log1p(totals - masses), -4) / 2, nearness / 2]
    return np.array(features, np.float32).transpose(1, 2, 0)
