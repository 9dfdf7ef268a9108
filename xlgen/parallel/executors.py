"""Where shards are worked on: this machine's processes, or a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from xlgen.parallel.cluster import open_cluster
from xlgen.parallel.processes import Processes, usable_cores


@contextmanager
def open_executor(scheduler: str | None = None, workers: int | None = None) -> Iterator[Executor]:
    """The workers of the Dask scheduler at an address; or else local processes, by default one for each core."""
    with Processes(workers or usable_cores()) if scheduler is None else open_cluster(scheduler) as executor:
        yield executor
