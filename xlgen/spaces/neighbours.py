"""Exact nearest neighbours by dot product."""

import numpy as np

_SCORES_PER_BLOCK = 1 << 21
_MIN_QUERIES_PER_BLOCK = 192  # With fewer, the product waits on memory.
_MIN_COLUMNS_PER_GROUP = 4


def unit(vectors: np.ndarray, in_place: bool = False) -> np.ndarray:
    """The rows scaled to length 1, as float32. Zero rows stay zero."""
    vectors = np.asarray(vectors, np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return np.divide(vectors, np.where(lengths > 0, lengths, np.float32(1)), out=vectors if in_place else None)


def is_nonzero(rows: np.ndarray) -> np.ndarray:
    """Which rows hold anything; a zero row stands for a word with no vector."""
    return np.asarray(rows.any(axis=-1))


def top_k(
    queries: np.ndarray, vectors: np.ndarray, k: int, bias: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the rows of `vectors` with the highest `query @ row + bias[row]`, best first.

    Shapes: queries (m, d), vectors (n, d), bias (n,); indices and scores (m, min(k, n)).
    """
    queries, vectors = np.asarray(queries, np.float32), np.asarray(vectors, np.float32)
    k = min(k, len(vectors))
    indices = np.empty((len(queries), k), np.intp)
    scores = np.empty((len(queries), k), np.float32)
    if k == 0:
        return indices, scores
    step = max(_MIN_QUERIES_PER_BLOCK, _SCORES_PER_BLOCK // len(vectors))
    buffer = np.empty((min(step, len(queries)), len(vectors)), np.float32)
    for start in range(0, len(queries), step):
        block = queries[start : start + step]
        products = np.matmul(block, vectors.T, out=buffer[: len(block)])
        if bias is not None:
            products += np.asarray(bias, np.float32)
        indices[start : start + step], scores[start : start + step] = largest(products, k)
    return indices, scores


def largest(scores: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of the k largest scores in each row, best first. Shapes: (m, n) to (m, k), 0 < k <= n.

    The k largest lie in the k groups of columns with the largest maxima. Taking maxima is one vectorised pass, so
    only a few hundred scores a row are left for the slow partition.
    """
    rows, width = scores.shape
    row = np.arange(rows)[:, None]
    if k == 1:
        best = scores.argmax(axis=1)[:, None]
        return best, scores[row, best]
    group_size = int((width / k / 2) ** 0.5)
    if group_size < _MIN_COLUMNS_PER_GROUP:
        columns = np.argpartition(scores, -k, axis=1)[:, -k:]
    else:
        groups = width // group_size
        grouped = groups * group_size
        maxima = scores[:, :grouped].reshape(rows, group_size, groups).max(axis=1)
        best_groups = np.argpartition(maxima, -k, axis=1)[:, -k:]
        members = (best_groups[:, :, None] + np.arange(0, grouped, groups)).reshape(rows, k * group_size)
        columns = np.hstack([members, np.broadcast_to(np.arange(grouped, width), (rows, width - grouped))])
        columns = columns[row, np.argpartition(scores[row, columns], -k, axis=1)[:, -k:]]
    # Equal scores come in column order, which is the order of frequency in a vocabulary.
    columns = np.sort(columns, axis=1)
    columns = columns[row, np.argsort(-scores[row, columns], axis=1, kind="stable")]
    return columns, scores[row, columns]
