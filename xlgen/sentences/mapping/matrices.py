"""Small operations on sparse co-occurrence counts."""

from collections.abc import Collection, Iterable

import numpy as np
from scipy.sparse import csr_array, diags_array

from xlgen.corpus.vocabulary import flatten


def incidence(lines: Iterable[Collection[int]], symbols: int) -> csr_array:
    """Which symbols occur in each line: (lines, symbols), 0 or 1."""
    items, starts = flatten([tuple(line) for line in lines])
    return csr_array((np.ones(len(items), np.float32), items, starts), (len(starts) - 1, symbols))


def unit_rows(matrix: csr_array) -> csr_array:
    return (diags_array(1 / (np.sqrt((matrix * matrix).sum(1)) + 1e-9)) @ matrix).tocsr()


def top_of_groups(groups: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    """The indices of the `count` highest scores of each group, by group and then best first."""
    order = np.lexsort((-scores, groups))
    return order[np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) < count]


def blocks(total: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]
