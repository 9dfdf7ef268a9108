"""Searching a whole vocabulary by CSLS, for many queries at once."""

import numpy as np

from xlgen.spaces.neighbours import largest, top_k

_GROUP = 16
_SCORES_IN_CACHE = 1 << 17
_QUERIES = 256


def search_keys(vectors: np.ndarray, hubness: np.ndarray) -> np.ndarray:
    """Rows whose product with (query, 1) is half the CSLS, less a constant. Shapes: (n, d), (n,) to (n, d + 1)."""
    return np.column_stack([vectors, -hubness / 2]).astype(np.float32, copy=False)


def shortlist(queries: np.ndarray, keys: np.ndarray, k: int) -> np.ndarray:
    """The k best rows of `search_keys` for each query, which may have more dimensions. Shapes: (m, d) to (m, k)."""
    extended = np.ones((len(queries), keys.shape[1]), np.float32)
    extended[:, :-1] = queries[:, : keys.shape[1] - 1]
    if len(keys) < 8 * k * _GROUP:
        return top_k(extended, keys, k)[0]
    return np.vstack([_search(extended[at : at + _QUERIES], keys, k) for at in range(0, len(extended), _QUERIES)])


def _search(queries: np.ndarray, keys: np.ndarray, k: int) -> np.ndarray:
    """Only each group's best score leaves the cache. The k best groups hold the k best rows, and are scored again."""
    whole, width = len(keys) // _GROUP * _GROUP, keys.shape[1]
    groups = keys[:whole].reshape(-1, _GROUP, width)
    step = _SCORES_IN_CACHE // len(queries) // _GROUP
    maxima = np.empty((len(groups), len(queries)), np.float32)
    for at in range(0, len(groups), step):
        scores = groups[at : at + step].reshape(-1, width) @ queries.T
        scores.reshape(-1, _GROUP, len(queries)).max(axis=1, out=maxima[at : at + step])
    best = largest(np.ascontiguousarray(maxima.T), k)[0]
    scores = np.array([groups[own].reshape(-1, width) @ query for own, query in zip(best, queries, strict=True)])
    rows = (best[:, :, None] * _GROUP + np.arange(_GROUP)).reshape(len(queries), -1)
    rows = np.hstack([rows, np.tile(np.arange(whole, len(keys)), (len(queries), 1))])
    return np.take_along_axis(rows, largest(np.hstack([scores, queries @ keys[whole:].T]), k)[0], 1)
