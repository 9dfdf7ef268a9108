"""Operations on runs: rows of one array that belong together and lie side by side."""

from collections.abc import Callable

import numpy as np


def in_chunks(compute: Callable[[slice], np.ndarray], rows: int, size: int) -> np.ndarray:
    """What `compute` gives for all rows, `size` at a time, so that what it gathers stays in the processor's cache."""
    if rows <= size:
        return compute(slice(None))
    return np.concatenate([compute(slice(first, first + size)) for first in range(0, rows, size)])


def expand(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the ranges [start, start + size), each member's range and the member itself."""
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (starts - (np.add.accumulate(sizes) - sizes))[owners]


def runs(groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of equal values starts, and the run of each row."""
    is_first = np.empty(len(groups), np.bool_)
    is_first[:1] = True
    np.not_equal(groups[1:], groups[:-1], out=is_first[1:])
    starts = is_first.nonzero()[0]
    is_first[:1] = False
    return starts, np.add.accumulate(is_first, dtype=np.intp)


def log_softmax(scores: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each score's log share of its run, and the log of the run's total, by row."""
    starts, run = runs(groups)
    peaks = np.maximum.reduceat(scores, starts)
    totals = (peaks + np.log(np.add.reduceat(np.exp(scores - peaks[run]), starts)))[run]
    return scores - totals, totals


def prune(scores: np.ndarray, groups: np.ndarray, margin: float, most: int) -> np.ndarray:
    """The rows within `margin` of their run's best, `most` a run at most, best first within it."""
    if not len(scores):
        return np.empty(0, np.intp)
    starts, run = runs(groups)
    gaps = np.maximum.reduceat(scores, starts)[run] - scores
    kept = (gaps <= margin).nonzero()[0]
    kept = kept[(run[kept] * (margin + 1.0) + gaps[kept]).argsort(kind="stable")]
    is_early = np.ones(len(kept), np.bool_)
    if most < len(kept):
        run = run[kept]
        is_early[most:] = run[most:] != run[: len(kept) - most]
    return kept[is_early]


def row_log_softmax(scores: np.ndarray) -> np.ndarray:
    """Each score's log share of its row, in place. Shape: (rows, columns)."""
    scores -= np.maximum.reduce(scores, axis=1, keepdims=True)
    scores -= np.log(np.add.reduce(np.exp(np.maximum(scores, -30)), axis=1, keepdims=True))
    return scores
