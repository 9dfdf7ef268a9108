"""Truncated SVD of a large sparse matrix."""

import numpy as np
from scipy import sparse

_SPARE_AXES = 40
_LEAST_VARIANCE = 1e-6  # relative to the largest; below it, float32 holds only rounding error
_LEAST_VALUE = 1e-6  # the same for a singular value, which is not squared


def main_axes(matrix: sparse.csr_array, dimensions: int, seed: int, rounds: int = 4) -> np.ndarray:
    """The first right singular vectors V, by randomised subspace iteration (Halko et al. 2011); `matrix @ V` is US.

    Axes past the matrix's rank are zero. Shapes: (n, m) to (m, dimensions).
    """
    width = dimensions + _SPARE_AXES
    # With no axis to spare, an unlucky start would lose one. So narrow a matrix is cheap to decompose exactly.
    is_narrow = min(matrix.shape) <= width
    axes = _exact_axes(matrix) if is_narrow else _iterated_axes(matrix, width, dimensions, seed, rounds)
    axes = axes[:, :dimensions]
    return np.pad(axes, ((0, 0), (0, dimensions - axes.shape[1])))


def _exact_axes(matrix: sparse.csr_array) -> np.ndarray:
    _, values, axes = np.linalg.svd(matrix.toarray().astype(np.float64), full_matrices=False)
    return axes[values > _LEAST_VALUE * values.max(initial=0)].T.astype(np.float32)


def _iterated_axes(matrix: sparse.csr_array, width: int, dimensions: int, seed: int, rounds: int) -> np.ndarray:
    # Starting from the rows' side saves half a round.
    images = np.random.default_rng(seed).standard_normal((matrix.shape[0], width), np.float32)
    for _ in range(rounds):
        basis = _principal(matrix.T @ images)[0]
        images, rotation = _principal(matrix @ basis)
    return basis @ rotation[:, :dimensions]


def _principal(tall: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """U and V of a thin matrix USV', through its Gram matrix, which is several times as fast as QR."""
    variances, rotation = np.linalg.eigh((tall.T @ tall).astype(np.float64))
    kept = np.flatnonzero(variances > _LEAST_VARIANCE * variances.max(initial=0))[::-1]
    rotation = rotation[:, kept]
    return tall @ (rotation / np.sqrt(variances[kept])).astype(np.float32), rotation.astype(np.float32)
