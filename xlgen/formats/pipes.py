"""Reading a pipe or a terminal without waiting for input that may never come."""

import sys
import time
from collections.abc import Iterator
from typing import Any

# After a burst of input, more is awaited for about as long as the burst takes to translate. One line is then answered
# at once, and a hitch in a long stream does not cut its batches short.
_PATIENCE_PER_BYTE = 2e-6
_MOST_PATIENCE = 1.0
_FIRST_PATIENCE = 0.1  # the first burst decides the encoding and the columns


def read_bursts(stream: Any, size: int) -> Iterator[tuple[bytes, bool]]:
    """Blocks of up to `size` bytes, each with whether the writer paused after it. The last one is empty."""
    block, burst_size, least_patience = bytearray(), 0, _FIRST_PATIENCE
    while piece := stream.read1(size - len(block)):
        block += piece
        burst_size += len(piece)
        patience = min(least_patience + burst_size * _PATIENCE_PER_BYTE, _MOST_PATIENCE)
        is_paused = not _has_input(stream, patience)
        if is_paused or len(block) == size:
            yield bytes(block), is_paused
            block.clear()
        if is_paused:
            burst_size, least_patience = 0, 0.0
    if block:
        yield bytes(block), False
    yield b"", False


def _has_input(stream: Any, patience: float) -> bool:
    """Whether input, or its end, arrives within `patience` seconds."""
    if sys.platform == "win32":  # where `select` takes only sockets
        import _winapi
        import msvcrt

        deadline = time.monotonic() + patience
        try:
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(stream.fileno()))[0]:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.002)
        except OSError:  # a closed pipe, a file or a console
            return not stream.isatty()
        return True
    from select import select

    return bool(select([stream], [], [], patience)[0])
