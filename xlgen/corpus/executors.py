"""Where shards are worked on: this machine's processes, or a Dask cluster."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

from xlgen.errors import XlgenError

_CONNECT_SECONDS = 10


@contextmanager
def open_executor(scheduler: str | None = None) -> Iterator[Executor]:
    """A process for each core, or the workers of the Dask scheduler at an address.

    A script that uses local processes needs the `if __name__ == "__main__"` guard.
    """
    if scheduler is None:
        with ProcessPoolExecutor(os.cpu_count(), get_context("spawn")) as processes:
            yield processes
        return
    try:
        from distributed import Client
    except ImportError:
        raise XlgenError('A scheduler needs the optional extra. In a clone, run: pip install ".[dask]"') from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise XlgenError(f"No Dask scheduler answers at {scheduler}. Check the address. ({error})") from error
    with client:
        yield client.get_executor(pure=False)
