"""Linear maps between two spaces, fitted on the rows of a seed dictionary. Apply each as `x @ W`."""

import numpy as np

from xlgen.spaces.neighbours import unit


def normalise(vectors: np.ndarray, in_place: bool = False) -> np.ndarray:
    """Unit length, centred, and unit length again, as float32. Shape: (n, d)."""
    centred = unit(vectors, in_place)
    centred -= centred.mean(axis=0, dtype=np.float64).astype(np.float32)
    return unit(centred, in_place=True)


def translation_matrix(source_rows: np.ndarray, target_rows: np.ndarray) -> np.ndarray:
    """The W that minimises ||XW - Z||: Mikolov et al. (2013) eq. 3, as used by Dinu and Baroni (2014, section 6).

    Shapes: X (n, d_source), Z (n, d_target), W (d_source, d_target).
    """
    x, z = np.asarray(source_rows, np.float64), np.asarray(target_rows, np.float64)
    return (np.linalg.pinv(x.T @ x, rcond=1e-12, hermitian=True) @ (x.T @ z)).astype(np.float32)


def procrustes_maps(source_rows: np.ndarray, target_rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rotations U and V of both sides that bring XU closest to ZV, from the SVD of X'Z.

    Shapes: X (n, d_source), Z (n, d_target), U (d_source, d), V (d_target, d), d = min(d_source, d_target).
    """
    u, _, vt = np.linalg.svd((source_rows.T @ target_rows).astype(np.float64), full_matrices=False)
    return u.astype(np.float32), vt.T.astype(np.float32)


def orthogonal_maps(
    source_rows: np.ndarray, target_rows: np.ndarray, reweighting: float = 0.5, shrinkage: float = 1e-3
) -> tuple[np.ndarray, np.ndarray]:
    """Maps of both sides into one shared space, after Artetxe et al. (2018): steps 1 to 4 of their framework.

    Each side is whitened, rotated by the SVD of the cross-covariance USV', re-weighted by S to the power
    `reweighting`, and de-whitened. `shrinkage` adds that share of the mean variance to each direction, so that few
    pairs can still be whitened. Rows come from `normalise`; mapped vectors need `unit` again. Shapes as for
    `procrustes_maps`.
    """
    x, z = np.asarray(source_rows, np.float64), np.asarray(target_rows, np.float64)
    whiten_x, restore_x = _whitening(x, shrinkage)
    whiten_z, restore_z = _whitening(z, shrinkage)
    u, correlations, vt = np.linalg.svd(whiten_x @ (x.T @ z) @ whiten_z, full_matrices=False)
    weights = correlations**reweighting
    source_map = (whiten_x @ u * weights) @ (u.T @ restore_x @ u)
    target_map = (whiten_z @ vt.T * weights) @ (vt @ restore_z @ vt.T)
    return source_map.astype(np.float32), target_map.astype(np.float32)


def _whitening(rows: np.ndarray, shrinkage: float) -> tuple[np.ndarray, np.ndarray]:
    """(X'X)^(-1/2) and its inverse."""
    variances, axes = np.linalg.eigh(rows.T @ rows)
    deviations = np.sqrt(variances.clip(0) + shrinkage * variances.mean() + 1e-12)
    return (axes / deviations) @ axes.T, (axes * deviations) @ axes.T
