"""Sparse tables of (source entry, target entry)."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from xlgen.training.inventory import Inventory


def tally(
    sources: np.ndarray, targets: np.ndarray, inventories: Sequence[Inventory], weights: np.ndarray | None = None
) -> sparse.csr_array:
    values = np.ones(len(sources), np.float32) if weights is None else weights
    return sparse.csr_array((values, (sources, targets)), shape=tuple(len(side.lexemes) for side in inventories))


def by_rows(matrix: sparse.sparray, smoothing: float) -> sparse.csr_array:
    """Each row's shares of its total plus `smoothing`."""
    return sparse.csr_array(sparse.diags_array(1 / (matrix.sum(axis=1) + smoothing)) @ matrix)


def at(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    matrix.sum_duplicates()
    return matrix[rows, columns] if len(rows) else np.empty(0)
