"""Every word that is known to exist, with its frequency, to check guesses against. Only checksums are kept."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple
from zlib import crc32

import numpy as np

UNLISTED, NOMINAL, OTHER = range(3)  # what the lexicon says: nothing; a noun or an adjective; another kind of word
_STEPS = 7
_TRAILING_BITS = 18


class Attested(NamedTuple):
    zipf: float
    kind: int


def zipf(frequency: float) -> float:
    """log10 of the occurrences in a thousand million words, and 0 for a word never seen."""
    return float(np.log10(max(frequency * 1e9, 1)))


class WordList:
    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        checksums = arrays[f"{name}.checksums"]
        self._checksums, self._facts = checksums.data, arrays[f"{name}.facts"].data
        # Where the checksums with each value of the leading bits start, which shortens a search to a few steps.
        floors = np.arange(1 << 32 - _TRAILING_BITS, dtype=np.uint32) << _TRAILING_BITS
        self._starts = np.append(checksums.searchsorted(floors), len(checksums)).data

    @staticmethod
    def pack(words: Mapping[str, Attested], name: str) -> dict[str, np.ndarray]:
        checksums = np.array([crc32(word.encode()) for word in words], np.uint32)
        facts = np.array([round(word.zipf * _STEPS) << 2 | word.kind for word in words.values()], np.uint8)
        order = np.argsort(checksums, kind="stable")
        return {f"{name}.checksums": checksums[order], f"{name}.facts": facts[order]}

    def get(self, word: str) -> Attested | None:
        checksum = crc32(word.encode("utf-8", "replace"))
        leading = checksum >> _TRAILING_BITS
        end = self._starts[leading + 1]
        index = bisect_left(self._checksums, checksum, self._starts[leading], end)
        if index == end or self._checksums[index] != checksum:
            return None
        return _BY_BYTE[self._facts[index]]


_BY_BYTE = [Attested((facts >> 2) / _STEPS, facts & 3) for facts in range(256)]
