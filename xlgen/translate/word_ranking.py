"""Candidate translations of single words in a shared space, and the probability that each is right."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlgen.alignment.shortlist import search_keys, shortlist

CANDIDATES = 30
EVIDENCE = ("similarity", "hubness", "spelling", "same spelling", "frequency gap", "best similarity", "base")
# Typical of weights fitted on an English-Italian dictionary, over weak vectors and over strong ones. Cosines count in
# units of their spread among candidates.
_TYPICAL_WEIGHTS = np.array([7.0, -2.5, 11.0, -2.5, -0.3, -2.0, 0.0])
_IS_COSINE = np.array([True, True, False, False, False, True, False])
_TYPICAL_LOG_ODDS = 1.0  # that some candidate of the median word is right


@dataclass
class Side:
    """One language in the shared space: words by falling frequency, unit vectors (n, d), and their hubness (n,).

    A search goes by the first `search_dimensions`.
    """

    words: Sequence[str]
    vectors: np.ndarray
    hubness: np.ndarray
    search_dimensions: int

    @cached_property
    def keys(self) -> np.ndarray:
        return search_keys(self.vectors[:, : self.search_dimensions], self.hubness)


def find_candidates(
    source: Side, target: Side, rows: np.ndarray, count: int = CANDIDATES
) -> tuple[np.ndarray, np.ndarray]:
    """The target rows nearest to each source row by CSLS, best first, and the evidence for each.

    Twice as many are searched for, and then ordered by all dimensions. Shapes: rows (m,) to (m, count) and
    (m, count, len(EVIDENCE)), whose first item is the cosine.
    """
    from rapidfuzz.distance.Indel import normalized_similarity
    from rapidfuzz.process import cpdist

    queries = source.vectors[rows]
    found = shortlist(queries, target.keys, 2 * count)
    cosines = np.array([target.vectors[own] @ query for own, query in zip(found, queries, strict=True)])
    order = np.argsort(target.hubness[found] / 2 - cosines, axis=1, kind="stable")[:, :count]
    found, cosines = np.take_along_axis(found, order, 1), np.take_along_axis(cosines, order, 1)
    asked = [word for row in rows.tolist() for word in [source.words[row].casefold()] * found.shape[1]]
    offered = [target.words[row].casefold() for row in found.ravel().tolist()]
    spelling = cpdist(asked, offered, scorer=normalized_similarity).reshape(found.shape)
    columns = [
        cosines,
        target.hubness[found],
        np.maximum(spelling - 0.4, 0),  # Unrelated words share that much by chance.
        spelling == 1,
        np.abs(np.log((found + 100) / (rows[:, None] + 100))),
        cosines[:, :1],
        1,
    ]
    return found, np.stack(np.broadcast_arrays(*columns), axis=-1)


def probabilities(evidence: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A softmax over each word's candidates and "none of these", which scores 0. Shapes: (m, k, e), (e,) to (m, k)."""
    scores = evidence @ weights
    ceiling = np.maximum(scores.max(axis=1, keepdims=True), 0)
    odds = np.exp(scores - ceiling)
    return odds / (odds.sum(axis=1, keepdims=True) + np.exp(-ceiling))


def prior_weights(evidence: np.ndarray) -> np.ndarray:
    """Weights for a space with no right answers to learn from, scaled to the evidence for a sample of its words."""
    spread = max(float(np.ptp(evidence[:, :, 0], axis=1).mean()), 1e-3)
    weights = np.where(_IS_COSINE, _TYPICAL_WEIGHTS / spread, _TYPICAL_WEIGHTS)
    weights[-1] = _TYPICAL_LOG_ODDS - np.median(np.logaddexp.reduce(evidence @ weights, axis=1))
    return weights
