"""Cross-domain similarity local scaling (Conneau et al. 2018), which discounts words that are near to everything."""

import numpy as np

from xlgen.spaces.neighbours import top_k, unit

_GROUPS = 256


def hubness(queries: np.ndarray, others: np.ndarray, k: int = 10) -> np.ndarray:
    """r(x): the mean cosine of each query to its k nearest `others`. Shapes: unit rows (m, d) and (n, d) to (m,)."""
    return top_k(queries, others, k)[1].mean(axis=1)


def csls_top_k(
    queries: np.ndarray,
    vectors: np.ndarray,
    k: int,
    vector_hubness: np.ndarray,
    query_hubness: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The k best rows for each query by CSLS(x, y) = 2 cos(x, y) - r(x) - r(y), best first.

    r(x) does not change the order, and is left out unless given. Shapes: unit rows (m, d) and (n, d), their hubness
    (m,) and (n,); indices and scores (m, k).
    """
    indices, scores = top_k(2 * queries, vectors, k, bias=-vector_hubness)
    return indices, scores if query_hubness is None else scores - query_hubness[:, None]


def quick_hubness(queries: np.ndarray, others: np.ndarray, k: int = 10, searched: int = 700) -> np.ndarray:
    """`hubness` for a whole vocabulary: each group of similar queries searches the `others` nearest its mean."""
    if len(others) <= 4 * searched or len(queries) <= _GROUPS:
        return hubness(queries, others, k)
    sample = queries[:: max(1, len(queries) // (30 * _GROUPS))]
    centres = sample[:: len(sample) // _GROUPS]
    for _ in range(3):
        centres = unit(np.array([sample[members].sum(axis=0) for members in _group(sample, centres)]))
    groups = _group(queries, centres)
    result = np.empty(len(queries), np.float32)
    nearby = top_k(np.array([queries[members].mean(axis=0) for members in groups]), others, searched)[0]
    for members, rows in zip(groups, nearby, strict=True):
        result[members] = hubness(queries[members], others[rows], k)
    return result


def _group(vectors: np.ndarray, centres: np.ndarray) -> list[np.ndarray]:
    """The rows nearest to each centre that has any."""
    nearest = top_k(vectors, centres, 1)[0][:, 0]
    order = np.argsort(nearest, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(nearest[order])) + 1)
