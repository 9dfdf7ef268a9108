"""A map over shards that keeps only a few of them in memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import TypeVar

Shard = TypeVar("Shard")
Mapped = TypeVar("Mapped")


def map_shards(
    function: Callable[[Shard], Mapped], shards: Iterable[Shard], executor: Executor | None, ahead: int = 16
) -> Iterator[Mapped]:
    """`function` of each shard, in order; on `executor`, or in this process if there is none."""
    if executor is None:
        yield from map(function, shards)
        return
    running: deque[Future[Mapped]] = deque()
    for shard in shards:
        running.append(executor.submit(function, shard))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()
