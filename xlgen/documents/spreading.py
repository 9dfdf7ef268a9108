"""Where a batch is worked on: in this process if it is small, and else on every core, or on the caller's executor."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from xlgen.errors import XlgenError
from xlgen.translate.shell import BATCH_SIZE
from xlgen.translate.translator import Translator as PhraseTranslator

if TYPE_CHECKING:
    from concurrent.futures import Executor

Shard = TypeVar("Shard")
Mapped = TypeVar("Mapped")

PHRASES_PER_SHARD = BATCH_SIZE  # so that each phrase has the same neighbours, and so the same rounding


def phrase_shards(phrases: Iterable[Shard]) -> Iterator[list[Shard]]:
    remaining = iter(phrases)
    while shard := list(islice(remaining, PHRASES_PER_SHARD)):
        yield shard


def spread(
    function: Callable[[Shard], Mapped],
    shards: Iterable[Shard],
    translator: object,
    executor: "Executor | None" = None,
    few: int = 1,
) -> Generator[Mapped, None, None]:
    """`function`, which uses `translator`, of each shard in order. A `few` shards are not worth starting workers for.

    Close the generator if it is left early, to stop the workers.
    """
    # A model of single words spends its time in large matrix products, which use every core as they are.
    can_travel = isinstance(translator, PhraseTranslator)
    if executor is not None and not can_travel:
        raise XlgenError("This model translates single words, on this machine alone. Leave out --scheduler.")
    shards = iter(shards)
    first = list(islice(shards, few + 1)) if executor is None and can_travel else []
    if executor is None and len(first) <= few:
        yield from map(function, chain(first, shards))
        return
    from xlgen.parallel.executors import open_executor
    from xlgen.parallel.processes import usable_cores
    from xlgen.parallel.shards import map_shards

    with open_executor() if executor is None and usable_cores() > 1 else nullcontext(executor) as workers:
        yield from map_shards(function, chain(first, shards), workers)
