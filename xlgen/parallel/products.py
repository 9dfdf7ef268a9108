"""A stage's product as a file: a pickle, then the memory of its large arrays, then where those lie.

The arrays are mapped and not read, so all processes share one copy, which the system can drop when memory is short.
"""

import mmap
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from xlgen.formats.atomic import replacing

_LEAST_MAPPED = 1 << 16  # bytes
_ALIGNMENT = 64


def save_product(product: object, file: Path) -> None:
    large: list[memoryview] = []

    def is_small(buffer: pickle.PickleBuffer) -> bool:
        if buffer.raw().nbytes < _LEAST_MAPPED:
            return True
        large.append(buffer.raw())
        return False

    with replacing(file) as draft, draft.open("wb") as output:
        pickle.dump(product, output, 5, buffer_callback=is_small)
        bounds = []
        for memory in large:
            output.write(bytes(-output.tell() % _ALIGNMENT))
            bounds += [output.tell(), output.tell() + output.write(memory)]
        output.write(np.array([*bounds, len(large)], np.int64).tobytes())


def load_product(file: Path) -> Any:
    with file.open("rb") as saved:
        return pickle.load(saved, buffers=_mapped(saved))


def _mapped(saved: IO[bytes]) -> Iterator[memoryview]:
    memory = memoryview(mmap.mmap(saved.fileno(), 0, access=mmap.ACCESS_COPY))
    arrays = int(np.frombuffer(memory[-8:], np.int64)[0])
    for start, end in np.frombuffer(memory[-8 - 16 * arrays : -8], np.int64).reshape(-1, 2).tolist():
        yield memory[start:end]
