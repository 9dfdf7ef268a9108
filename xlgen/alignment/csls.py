"""Cross-domain similarity local scaling (Conneau et al. 2018), which discounts words that are near to everything."""

import numpy as np

from xlgen.spaces.neighbours import top_k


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
