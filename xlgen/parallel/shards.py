"""A map over shards that keeps only a few of them in memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from itertools import chain, islice
from typing import TypeVar

from xlgen.parallel.waiting import result_of

Shard = TypeVar("Shard")
Mapped = TypeVar("Mapped")

_ASSUMED_WORKERS = 8


def map_shards(
    function: Callable[[Shard], Mapped], shards: Iterable[Shard], executor: Executor | None, ahead: int | None = None
) -> Iterator[Mapped]:
    """`function` of each shard, in order; on `executor`, or in this process if there is none or only one shard.

    `ahead` shards are sent out beyond the one awaited: by default, two for each worker.
    """
    shards = iter(shards)
    first = list(islice(shards, 2)) if executor else []
    if executor is None or len(first) < 2:
        yield from map(function, chain(first, shards))
        return
    if ahead is None:
        ahead = 2 * (getattr(executor, "workers", 0) or _ASSUMED_WORKERS)
    running: deque[Future[Mapped]] = deque()
    try:
        for shard in chain(first, shards):
            running.append(executor.submit(function, shard))
            if len(running) > ahead:
                yield result_of(running.popleft())
        while running:
            yield result_of(running.popleft())
    finally:
        for future in running:
            future.cancel()
