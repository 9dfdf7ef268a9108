"""Finding the words of a nested phrase again from its composed vector.

Eq. 3, applied twice, gives two adjectives nearly the same vector: `big red car` comes back as `large big car`. But
composition is linear, so a phrase is a sum with one term for each leaf,

    p = big A + red A B + car B B        where W = [A; B],

and the words can be chosen one by one, each to explain what the earlier ones leave of p.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xlgen.composition.trees import Tree
from xlgen.spaces.neighbours import largest

_NOISE = 0.01  # of a leaf's mean variance: how far a vector may be from any composed one


def leaf_maps(tree: Tree, compositions: Mapping[str, np.ndarray], dimensions: int) -> list[np.ndarray]:
    """What each leaf's vector is multiplied by on its way to the root, modifiers before heads. Shapes: (d, d)."""
    if isinstance(tree, str):
        return [np.eye(dimensions, dtype=np.float32)]
    relation, *branches = tree
    halves = zip(branches, np.split(compositions[relation], 2), strict=True)
    return [below @ half for branch, half in halves for below in leaf_maps(branch, compositions, dimensions)]


class _Step(NamedTuple):
    """The choice of one leaf's word, while the leaves before it are still unknown and count as Gaussian noise."""

    whitening: np.ndarray  # (d, d), of that noise
    mean: np.ndarray  # (d,), of that noise
    terms: np.ndarray  # (words, d): each word's term of the sum, whitened


class NestedSearch:
    """`vocabularies` has the word vectors of each leaf, (words, d), and `maps` its `leaf_maps`."""

    def __init__(self, vocabularies: Sequence[np.ndarray], maps: Sequence[np.ndarray]) -> None:
        self._vocabularies, self._maps, self._steps = vocabularies, maps, []
        centres = [vectors.mean(axis=0) for vectors in vocabularies]
        covariances = [
            matrix.T @ (vectors.T @ vectors / len(vectors) - np.outer(centre, centre)) @ matrix
            for vectors, centre, matrix in zip(vocabularies, centres, maps, strict=True)
        ]
        dimensions = len(maps[0])
        noise = np.eye(dimensions) * (_NOISE * np.mean([np.trace(each) for each in covariances]) / dimensions + 1e-8)
        mean = np.zeros(dimensions, np.float32)
        for vectors, matrix, centre, covariance in zip(vocabularies, maps, centres, covariances, strict=True):
            variances, axes = np.linalg.eigh(noise)
            whitening = (axes / np.sqrt(variances.clip(1e-8))).astype(np.float32)
            self._steps.append(_Step(whitening, mean, vectors @ (matrix @ whitening)))
            noise, mean = noise + covariance, mean + centre @ matrix

    def search(self, phrase: np.ndarray, width: int, barred: Sequence[Sequence[int]]) -> np.ndarray:
        """The rows of the words that compose closest to `phrase` by cosine, best first; none among a leaf's `barred`.

        Shapes: (d,) to (at most `width`, leaves).
        """
        chosen, sums = np.empty((1, 0), np.intp), np.zeros((1, len(phrase)), np.float32)
        for leaf, step in reversed(list(enumerate(self._steps))):  # heads choose first
            wanted, known = phrase @ step.whitening, (sums + step.mean) @ step.whitening  # (d,), (beam, d)
            products = (known @ wanted)[:, None] + step.terms @ wanted  # (beam, words)
            squares = 2 * known @ step.terms.T + np.einsum("ij,ij->i", step.terms, step.terms)
            squares += np.einsum("ij,ij->i", known, known)[:, None]
            scores = products / np.sqrt(squares.clip(1e-12))
            scores[:, list(barred[leaf])] = -np.inf
            places, best = (found[0] for found in largest(scores.reshape(1, -1), min(width, scores.size)))
            earlier, rows = np.divmod(places[np.isfinite(best)], len(step.terms))
            chosen = np.column_stack([rows, chosen[earlier]])
            sums = sums[earlier] + self._vocabularies[leaf][rows] @ self._maps[leaf]
            if not len(chosen):
                return np.empty((0, len(self._steps)), np.intp)
        return chosen
