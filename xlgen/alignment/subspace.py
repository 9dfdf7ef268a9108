"""Subspace projection (Dinu and Baroni 2014, section 6, after Rapp 1999)."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from xlgen.alignment.maps import translation_matrix
from xlgen.spaces.neighbours import unit
from xlgen.spaces.svd import main_axes

_FITTED_ROWS = 20_000  # the rarer words' rows are mostly noise
_SVD_ROUNDS = 2


def shared_contexts(associations: Sequence[sparse.csr_array], pairs: np.ndarray) -> list[sparse.csr_array]:
    """Each side's rows at unit length over the dictionary's contexts: column i is pair i, in either language.

    Shapes: (rows, words) for each side, and pairs of words (k, 2), to (rows, k) for each side.
    """
    shared = []
    for matrix, columns in zip(associations, pairs.T, strict=True):
        kept = matrix[:, columns]
        lengths = np.sqrt(kept.power(2).sum(axis=1))
        kept.data /= lengths.repeat(np.diff(kept.indptr))
        shared.append(kept)
    return shared


def subspace_projection(
    associations: Sequence[sparse.csr_array], pairs: np.ndarray, dimensions: int, seed: int = 0
) -> list[np.ndarray]:
    """`shared_contexts`, reduced by one SVD of both sides' first rows. Shapes: to unit (rows, dimensions) a side.

    Each side is centred, and each axis weighs the root of its singular value. Otherwise the first few axes, which tell
    more of each corpus than of a word, would decide the cosines.
    """
    shared = shared_contexts(associations, pairs)
    axes = main_axes(sparse.vstack([side[:_FITTED_ROWS] for side in shared], "csr"), dimensions, seed, _SVD_ROUNDS)
    projected = [side @ axes for side in shared]
    singular_values = np.linalg.norm(np.vstack([side[:_FITTED_ROWS] for side in projected]), axis=0)
    for side in projected:
        side -= side[:_FITTED_ROWS].mean(axis=0) * side.any(axis=1, keepdims=True)
        side /= np.sqrt(singular_values.clip(1e-9))
    return [unit(side, in_place=True) for side in projected]


def smooth(projected: np.ndarray, reduced: np.ndarray) -> np.ndarray:
    """The mean of each projected row and what its own space's vector, which saw every context, predicts of it.

    A rare word meets few of the dictionary's contexts. Shapes: unit rows (n, d) twice to (n, d).
    """
    predicted = reduced @ translation_matrix(reduced[:_FITTED_ROWS], projected[:_FITTED_ROWS])
    return unit(projected + unit(predicted, in_place=True), in_place=True)
