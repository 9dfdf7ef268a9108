"""Data that is compressed in small blocks, so that opening it costs nothing and a look-up unpacks one block."""

import zlib
from collections.abc import Iterable, Mapping

import numpy as np

from xlgen.errors import XlgenError

_ROW_BITS = 9  # 512 rows a block
_LARGEST_BLOCK = 1 << 24  # bytes


class Blocks:
    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._name, self._data, self._starts = name, arrays[f"{name}.blocks"].data, arrays[f"{name}.starts"].data

    @staticmethod
    def pack(blocks: Iterable[bytes], name: str) -> dict[str, np.ndarray]:
        packed = [zlib.compress(block, wbits=-15) for block in blocks]
        starts = np.cumsum([0, *map(len, packed)]).astype(np.uint32)
        return {f"{name}.blocks": np.frombuffer(b"".join(packed), np.uint8), f"{name}.starts": starts}

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> bytes:
        try:
            return zlib.decompressobj(-15).decompress(
                self._data[self._starts[index] : self._starts[index + 1]], _LARGEST_BLOCK
            )
        except zlib.error as error:
            raise XlgenError(f"The model's {self._name} is damaged. Copy the model again, or rebuild it.") from error


class PackedRows:
    """A table of bytes, (rows, columns). Memory is taken only for the blocks that have been read."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str, columns: int) -> None:
        self._blocks = Blocks(arrays, name)
        self._rows = np.zeros((max(len(self._blocks), 1) << _ROW_BITS, columns), np.uint8)
        self._is_missing = np.arange(max(len(self._blocks), 1)) < len(self._blocks)

    @staticmethod
    def pack(rows: np.ndarray, name: str) -> dict[str, np.ndarray]:
        """Column by column within a block, since a column's bytes are alike."""
        rows = np.pad(rows, ((0, -len(rows) % (1 << _ROW_BITS)), (0, 0)))
        return Blocks.pack((block.T.tobytes() for block in rows.reshape(-1, 1 << _ROW_BITS, rows.shape[1])), name)

    def take(self, rows: np.ndarray) -> np.ndarray:
        """Shapes: (...) to (..., columns). A row past the end is any row."""
        blocks = np.minimum(rows >> _ROW_BITS, len(self._is_missing) - 1)
        for block in set(blocks[self._is_missing.take(blocks)].tolist()):
            columns = np.frombuffer(self._blocks[block], np.uint8).reshape(-1, 1 << _ROW_BITS)
            self._rows[block << _ROW_BITS : (block + 1) << _ROW_BITS, : len(columns)] = columns.T
            self._is_missing[block] = False
        return self._rows.take(rows, axis=0, mode="clip")
