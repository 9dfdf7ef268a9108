"""Lists of strings as arrays, readable in place: a model opens without parsing its vocabulary."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

_BLOCK = 64


class StringTable:
    """Strings without line breaks, as lines of UTF-8. `find` needs them sorted."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        text = arrays[f"{name}.text"]
        self._text, self._starts = text.tobytes(), np.append(0, np.flatnonzero(text == ord("\n")) + 1).data
        self._blocks: dict[int, list[bytes]] = {}

    @staticmethod
    def pack(strings: Iterable[str], name: str) -> dict[str, np.ndarray]:
        return {f"{name}.text": np.frombuffer("".join(f"{string}\n" for string in strings).encode(), np.uint8)}

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> str:
        return self._bytes(index).decode()

    def __iter__(self) -> Iterator[str]:
        return iter(self._text.decode().split("\n")[:-1])

    def find(self, string: str) -> int:
        """The index of `string`, or -1."""
        wanted = string.encode(errors="replace")
        index = self._first_from(wanted)
        return index if index < len(self) and self._bytes(index) == wanted else -1

    def starting_with(self, prefix: str) -> list[str]:
        wanted = prefix.encode(errors="replace")
        first = self._first_from(wanted)
        if first == len(self) or not self._bytes(first).startswith(wanted):
            return []
        end = self._first_from(wanted + b"\xff")
        return self._text[self._starts[first] : self._starts[end] - 1].decode().split("\n")

    def _first_from(self, wanted: bytes) -> int:
        block = bisect_left(self._block_heads, wanted)
        if (strings := self._blocks.get(block)) is None:
            start, end = self._starts[block * _BLOCK], self._starts[min((block + 1) * _BLOCK, len(self))]
            strings = self._blocks[block] = self._text[start:end].split(b"\n")[:-1]
        return block * _BLOCK + bisect_left(strings, wanted)

    @cached_property
    def _block_heads(self) -> list[bytes]:
        return [self._bytes(index) for index in range(_BLOCK, len(self), _BLOCK)]

    def _bytes(self, index: int) -> bytes:
        return self._text[self._starts[index] : self._starts[index + 1] - 1]


class StringMap(Mapping[str, Any]):
    """A dictionary from strings to small JSON values, each parsed when it is first asked for."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._keys = StringTable(arrays, f"{name}.keys")
        self._values = StringTable(arrays, f"{name}.values")
        self._parsed = lru_cache(1 << 16)(self._parse)

    @staticmethod
    def pack(items: Mapping[str, Any], name: str) -> dict[str, np.ndarray]:
        keys = sorted(items)
        values = (json.dumps(items[key], ensure_ascii=False, separators=(",", ":")) for key in keys)
        return StringTable.pack(keys, f"{name}.keys") | StringTable.pack(values, f"{name}.values")

    def __getitem__(self, key: str) -> Any:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return value

    def get(self, key: str, default: Any = None) -> Any:
        value = self._parsed(key)
        return default if value is None else value

    def _parse(self, key: str) -> Any:
        index = self._keys.find(key)
        return json.loads(self._values[index]) if index >= 0 else None

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
