"""Words and runs of words as 64-bit hashes, so that tables with different vocabularies can be asked alike."""

from collections.abc import Mapping
from functools import cached_property
from zlib import crc32

import numpy as np

from xlgen.formats.squeeze import narrow

BASE = np.uint64(0x9E3779B97F4A7C15)
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)
_FEW_KEYS = 2000  # Bisection finds this many sooner than the index is built.


def hash_text(text: str) -> int:
    encoded = text.encode("utf-8", "replace")
    return crc32(encoded) << 32 | crc32(encoded[::-1], 1)


def combine(name: int | np.ndarray, *parts: np.ndarray) -> np.ndarray:
    """One hash for each row of the parts, which are arrays of whole numbers. Their order counts."""
    hashes = np.asarray(name).astype(np.uint64, copy=False)
    for part in parts:
        hashes = (hashes + part.astype(np.uint64, copy=False)) * _MIXER
        hashes ^= hashes >> _HALF
    return hashes


def hash_rows(hashes: np.ndarray) -> np.ndarray:
    """(rows,) from the hashes of words (rows, width). Padding, whose hash is 0, changes nothing."""
    return hashes @ np.cumprod(np.full(hashes.shape[1], BASE))


def short_keys(hashes: np.ndarray) -> np.ndarray:
    """32 bits of each hash, for tables where a rare false match does no harm."""
    return (hashes * _MIXER >> _HALF).astype(np.uint32)


def pattern_keys(hashes: np.ndarray) -> np.ndarray:
    """`hash_rows` in 48 bits, where a false match would be a false translation."""
    return hash_rows(hashes) & ~np.uint64(0xFFFF)


class SortedKeys:
    """Finds hashes among sorted, evenly spread keys. A key's leading bits say roughly where it stands."""

    def __init__(self, keys: np.ndarray) -> None:
        self._keys = keys
        self._bucket_bits = len(keys).bit_length() + 1
        self._shift = keys.dtype.type(8 * keys.itemsize - self._bucket_bits)

    @staticmethod
    def pack(keys: np.ndarray, name: str) -> dict[str, np.ndarray]:
        """Short keys or pattern keys in half their size: of their leading 16 bits, only the counts are kept."""
        half = np.uint16 if keys.dtype == np.uint32 else np.uint32
        leading = (keys >> keys.dtype.type(8 * keys.itemsize - 16)).astype(np.intp)
        rest = keys if keys.dtype == np.uint32 else keys >> np.uint64(16)
        return {f"{name}.leading": narrow(np.bincount(leading)), f"{name}.rest": rest.astype(half)}

    @classmethod
    def load(cls, arrays: Mapping[str, np.ndarray], name: str) -> "SortedKeys":
        counts, rest = arrays[f"{name}.leading"], arrays[f"{name}.rest"]
        if rest.dtype == np.uint16:
            return cls((np.arange(len(counts), dtype=np.uint32) << 16).repeat(counts) | rest)
        return cls(((np.arange(len(counts), dtype=np.uint64) << 32).repeat(counts) | rest) << 16)

    def find(self, wanted: np.ndarray) -> np.ndarray:
        """The row of each key, or -1."""
        keys = self._keys
        if not len(keys):
            return np.full(len(wanted), -1)
        if len(wanted) < _FEW_KEYS:
            rows = keys.searchsorted(wanted)
            nearest = keys.take(rows, mode="clip")
        else:
            rows = self._starts.take((wanted >> self._shift).astype(np.intp)).astype(np.intp)
            nearest = keys.take(rows, mode="clip")
            behind = (nearest < wanted).nonzero()[0]
            while len(behind):
                rows[behind] = ahead = rows[behind] + 1
                nearest[behind] = found = keys.take(ahead, mode="clip")
                behind = behind[((found < wanted[behind]) & (ahead < len(keys))).nonzero()[0]]
        return (rows + 1) * (nearest == wanted) - 1

    @cached_property
    def _starts(self) -> np.ndarray:
        sizes = np.bincount((self._keys >> self._shift).astype(np.intp), minlength=1 << self._bucket_bits)
        return (sizes.cumsum() - sizes).astype(np.int32)
