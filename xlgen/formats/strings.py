"""Lists of strings as arrays, readable in place: a model opens without parsing its vocabulary."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping

import numpy as np


class StringTable:
    """Strings without line breaks, as UTF-8 bytes and offsets. `find` needs them sorted."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._text = arrays[f"{name}.text"].tobytes()
        self._starts = arrays[f"{name}.starts"].data

    @staticmethod
    def pack(strings: Iterable[str], name: str) -> dict[str, np.ndarray]:
        text = np.frombuffer("".join(f"{string}\n" for string in strings).encode(), np.uint8)
        starts = np.append(0, np.flatnonzero(text == ord("\n")) + 1).astype(np.uint32)
        return {f"{name}.text": text, f"{name}.starts": starts}

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> str:
        return self._bytes(index).decode()

    def __iter__(self) -> Iterator[str]:
        return iter(self._text.decode().split("\n")[:-1])

    def find(self, string: str) -> int:
        """The index of `string`, or -1."""
        wanted = string.encode(errors="replace")
        index = bisect_left(range(len(self)), wanted, key=self._bytes)
        return index if index < len(self) and self._bytes(index) == wanted else -1

    def _bytes(self, index: int) -> bytes:
        return self._text[self._starts[index] : self._starts[index + 1] - 1]
