"""Lists of strings as arrays, readable in place: a model opens without parsing its vocabulary."""

import json
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache, reduce
from itertools import chain, count
from operator import iadd
from typing import Any

import numpy as np

from xlgen.formats.blocks import Blocks

_BLOCK = 256  # strings
_STRINGS_PER_SEARCH = 64  # Indexing this many takes about as long as one search, with the block that it may unpack.


class StringTable:
    """Strings without line breaks, as lines of UTF-8, read a block at a time. `find` needs them sorted."""

    _indices: dict[str, int] | None = None  # made once `find` has been called often enough to repay it
    _searches = 0

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._text = arrays[f"{name}.text"].tobytes()
        self._starts = np.append(0, np.flatnonzero(arrays[f"{name}.text"] == ord("\n")) + 1).data
        self._size = len(self._starts) - 1
        self._read_blocks: dict[int, list[str]] = {}

    @staticmethod
    def pack(strings: Iterable[str], name: str) -> dict[str, np.ndarray]:
        return {f"{name}.text": np.frombuffer(_as_lines(strings), np.uint8)}

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: int) -> str:
        block, place = divmod(index, _BLOCK)
        return (self._read_blocks.get(block) or self._block(block))[place]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(self._unpack, self._block_numbers()))

    def find(self, string: str) -> int:
        """The index of `string`, or -1."""
        if self._indices is not None:
            return self._indices.get(string, -1)
        self._searches += 1
        if self._searches > self._size // _STRINGS_PER_SEARCH + _BLOCK:
            strings = list(chain.from_iterable(map(self._block, self._block_numbers())))
            self._indices = dict(zip(reversed(strings), count(self._size - 1, -1)))  # the first of equals holds
        index = self._first_from(string)
        return index if index < self._size and self[index] == string else -1

    def starting_with(self, prefix: str) -> list[str]:
        first, end = self._first_from(prefix), self._first_from(prefix + chr(sys.maxunicode))
        blocks = map(self._block, range(first // _BLOCK, (end - 1) // _BLOCK + 1))
        joined: list[str] = reduce(iadd, blocks, [])
        return joined[first % _BLOCK : first % _BLOCK + end - first]

    def _block_numbers(self) -> range:
        return range(-(-self._size // _BLOCK))

    def _first_from(self, wanted: str) -> int:
        block = bisect_right(self._later_heads, wanted)
        return block * _BLOCK + bisect_left(self._block(block), wanted) if self._size else 0

    def _block(self, block: int) -> list[str]:
        if (strings := self._read_blocks.get(block)) is None:
            strings = self._read_blocks[block] = self._unpack(block)
        return strings

    def _unpack(self, block: int) -> list[str]:
        return self._lines(block * _BLOCK, min((block + 1) * _BLOCK, self._size))

    @cached_property
    def _later_heads(self) -> list[str]:
        """The first string of each block but the first."""
        return [self._lines(index, index + 1)[0] for index in range(_BLOCK, self._size, _BLOCK)]

    def _lines(self, first: int, end: int) -> list[str]:
        return _from_lines(self._text[self._starts[first] : self._starts[end]])


class PackedStrings(StringTable):
    """The same, compressed to a third, for long lists."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._blocks, self._heads, self._read_blocks = Blocks(arrays, name), arrays[f"{name}.heads"], {}
        last = len(self._blocks) - 1
        self._size = last * _BLOCK + len(self._block(last)) if last >= 0 else 0

    @staticmethod
    def pack(strings: Iterable[str], name: str) -> dict[str, np.ndarray]:
        listed = list(strings)
        blocks = (_as_lines(listed[first : first + _BLOCK]) for first in range(0, len(listed), _BLOCK))
        return Blocks.pack(blocks, name) | {f"{name}.heads": np.frombuffer(_as_lines(listed[_BLOCK::_BLOCK]), np.uint8)}

    def _unpack(self, block: int) -> list[str]:
        return _from_lines(self._blocks[block])

    @cached_property
    def _later_heads(self) -> list[str]:
        return _from_lines(self._heads.tobytes())


def _as_lines(strings: Iterable[str]) -> bytes:
    return "".join(f"{string}\n" for string in strings).encode()


def _from_lines(text: bytes) -> list[str]:
    return text.decode().split("\n")[:-1]


class StringMap(Mapping[str, Any]):
    """A dictionary from strings to small JSON values, each parsed when it is first asked for."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._keys = StringTable(arrays, f"{name}.keys")
        self._values = StringTable(arrays, f"{name}.values")
        self.get = lru_cache(1 << 16)(self._parse)  # type: ignore[method-assign]

    @staticmethod
    def pack(items: Mapping[str, Any], name: str) -> dict[str, np.ndarray]:
        keys = sorted(items)
        values = (json.dumps(items[key], ensure_ascii=False, separators=(",", ":")) for key in keys)
        return StringTable.pack(keys, f"{name}.keys") | StringTable.pack(values, f"{name}.values")

    def __getitem__(self, key: str) -> Any:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return value

    def _parse(self, key: str, default: Any = None) -> Any:
        index = self._keys.find(key)
        return json.loads(self._values[index]) if index >= 0 else default

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
