"""Operations on runs: rows of one array that belong together and lie side by side."""

from collections.abc import Callable

import numpy as np

_FEW_ROWS = 300  # A stable sort orders this many sooner than their keys are packed.
_GAP_BITS = 24


def in_chunks(compute: Callable[[slice], np.ndarray], rows: int, size: int, axis: int = 0) -> np.ndarray:
    """What `compute` gives for all rows, `size` at a time, so that what it gathers stays in the processor's cache."""
    if rows <= size:
        return compute(slice(None))
    return np.concatenate([compute(slice(first, first + size)) for first in range(0, rows, size)], axis=axis)


def expand(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the ranges [start, start + size), each member's range and the member itself.

    >>> expand(np.array([5, 20]), np.array([2, 3]))
    (array([0, 0, 1, 1, 1]), array([ 5,  6, 20, 21, 22]))
    """
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (starts - (np.add.accumulate(sizes) - sizes))[owners]


def ranges_of(owners: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The start and the size of the run of each of `count` owners, which come in order.

    >>> ranges_of(np.array([0, 0, 2]), 3)
    (array([0, 2, 2]), array([2, 0, 1]))
    """
    sizes = np.bincount(owners, minlength=count)
    return np.add.accumulate(sizes) - sizes, sizes


def runs(groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of equal values starts, and the run of each row."""
    is_first = np.empty(len(groups), np.bool_)
    is_first[:1] = True
    np.not_equal(groups[1:], groups[:-1], out=is_first[1:])
    starts = is_first.nonzero()[0]
    is_first[:1] = False
    return starts, np.add.accumulate(is_first, dtype=np.intp)


def places_in_runs(groups: np.ndarray) -> np.ndarray:
    """
    >>> places_in_runs(np.array([7, 7, 7, 2, 2]))
    array([0, 1, 2, 0, 1])
    """
    starts, run = runs(groups)
    return np.arange(len(groups)) - starts[run]


def number_distinct(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `np.unique` with `return_inverse`, for small numbers from 0 up, which need no sorting."""
    is_there = np.bincount(numbers) > 0
    return is_there.nonzero()[0], np.add.accumulate(is_there, dtype=np.intp)[numbers] - 1


def first_equals(hashes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each row, the first of its run with the same well-mixed 64-bit hash.

    >>> first_equals(np.array([9, 4, 9, 9], np.uint64) << np.uint64(60), np.array([0, 0, 0, 1]))
    array([0, 1, 0, 3])
    """
    starts, run = runs(groups)
    places = np.arange(len(run)) - starts[run]
    place_bits = int(places.max(initial=0)).bit_length()
    hash_bits = 62 - place_bits - len(starts).bit_length()
    keys = (run << hash_bits | (hashes >> np.uint64(64 - hash_bits)).view(np.int64)) << place_bits | places
    keys.sort()
    rows = starts[run] + (keys & (1 << place_bits) - 1)
    firsts, alike = runs(keys >> place_bits)
    found = np.empty_like(rows)
    found[rows] = rows[firsts][alike]
    return found


def peaks_of(scores: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
    """The best score of each of `count` owners; minus infinity for one that has none."""
    peaks = np.empty(count, scores.dtype)
    peaks.fill(-np.inf)
    np.maximum.at(peaks, owners, scores)
    return peaks


def log_softmax(scores: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each score's log share of its run, and the log of the run's total, by row."""
    starts, run = runs(groups)
    peaks = np.maximum.reduceat(scores, starts)
    totals = (peaks + np.log(np.add.reduceat(np.exp(scores - peaks[run]), starts)))[run]
    return scores - totals, totals


def prune(scores: np.ndarray, groups: np.ndarray, margin: float, most: int) -> np.ndarray:
    """The rows within `margin` of their run's best, `most` a run at most, best first within it."""
    if len(scores) < 2:
        return np.arange(len(scores))
    starts, run = runs(groups)
    gaps = peaks_of(scores, run, len(starts))[run] - scores
    kept = (gaps <= margin).nonzero()[0]
    run = run[kept]
    kept = _by_run_and_gap(kept, run, gaps[kept], starts[run])
    if most >= len(kept):
        return kept
    is_early = np.ones(len(kept), np.bool_)
    is_early[most:] = run[most:] != run[: len(kept) - most]
    return kept[is_early.nonzero()[0]]


def _by_run_and_gap(rows: np.ndarray, run: np.ndarray, gaps: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Rows whose gaps agree to five digits keep their order. Sorting plain integers is ten times as fast as lexsort."""
    levels = gaps.astype(np.float32).view(np.int32) >> 31 - _GAP_BITS  # positive floats order as their bits do
    keys = run << _GAP_BITS | levels
    if len(rows) <= _FEW_ROWS:
        return rows[keys.argsort(kind="stable")]
    places = rows - starts
    place_bits = int(places.max()).bit_length()
    keys = keys << place_bits | places
    keys.sort()
    return starts + (keys & (1 << place_bits) - 1)


def column_log_softmax(scores: np.ndarray) -> np.ndarray:
    """Each score's log share of its column, in place. Shape: (rows, columns)."""
    scores -= np.maximum.reduce(scores)
    floor = np.zeros(scores.shape[1], scores.dtype) - 30  # under which `exp` is slow
    scores -= np.log(np.add.reduce(np.exp(np.maximum(scores, floor))))
    return scores
