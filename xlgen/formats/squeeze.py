"""Counts and vectors in one byte a number."""

import numpy as np
from numpy.typing import ArrayLike

STEPS = 14  # bytes hold log(1 + count) in steps of 1/14, up to 80 million


def squeeze(counts: ArrayLike) -> np.ndarray:
    return np.rint(STEPS * np.log1p(counts)).clip(0, 255).astype(np.uint8)


def log_counts(squeezed: np.ndarray) -> np.ndarray:
    """log(1 + count)."""
    return squeezed * np.float32(1 / STEPS)


LOG_COUNTS = log_counts(np.arange(256, dtype=np.uint8))
COUNTS = np.expm1(LOG_COUNTS)
COUNT_LIST: list[float] = COUNTS.tolist()  # quicker than the array for one byte at a time


def squeeze_directions(vectors: np.ndarray) -> np.ndarray:
    """int8 rows that point the same way. Their lengths are lost."""
    peaks = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    return np.rint(vectors * (127 / peaks)).astype(np.int8)


def narrow(numbers: ArrayLike) -> np.ndarray:
    """Whole numbers from 0 up, in the smallest type that holds them."""
    array = np.asarray(numbers)
    return array.astype(np.min_scalar_type(int(array.max(initial=0))))


def starts_of(sizes: np.ndarray, dtype: type = np.intp) -> np.ndarray:
    """Where each of some ranges starts if they lie end to end, and where the last one ends. Sizes take less room."""
    starts: np.ndarray = np.zeros(len(sizes) + 1, dtype)
    starts[1:] = sizes
    return starts.cumsum(dtype=dtype, out=starts)
