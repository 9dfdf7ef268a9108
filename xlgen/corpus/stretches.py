"""Maps and reduces over a numbered text, whose shards are stretches of whole lines."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from xlgen.corpus.text import Stretch, Text
from xlgen.parallel.shards import Mapped, map_shards


class Tally(NamedTuple):
    """Distinct keys in rising order, and their counts."""

    keys: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray) -> "Tally":
        return cls(*np.unique(keys, return_counts=True))


class Tallies:
    """A running sum of tallies. They wait until they outweigh the total, so that it is seldom sorted again."""

    def __init__(self) -> None:
        self._parts = [Tally(np.empty(0, np.int64), np.empty(0, np.int64))]

    def add(self, tally: Tally) -> None:
        self._parts.append(tally)
        if sum(len(part.keys) for part in self._parts) > 3 * len(self._parts[0].keys):
            self.total()

    def total(self) -> Tally:
        keys, counts = map(np.concatenate, zip(*self._parts, strict=True))
        order = keys.argsort(kind="stable")  # which merges sorted runs
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        self._parts = [Tally(keys[order[firsts]], np.add.reduceat(counts[order], firsts))]
        return self._parts[0]


def map_text(
    function: Callable[..., Mapped],
    text: Text,
    executor: Executor | None,
    by_token: Sequence[np.ndarray] = (),
    by_row: Sequence[np.ndarray] = (),
) -> Iterator[tuple[Stretch, Mapped]]:
    """Each stretch with `function(ids, *by_token, *by_row)`, all three cut down to that stretch.

    `by_row` are tables with a row for each of `text.tokens`. A worker gets only the rows that its stretch uses, and
    `ids` index those, so a task does not grow with the vocabulary. Stretches depend on the text alone and come in
    order, so even a sum of floats is the same on any executor.
    """
    shards = (
        (rows, text.ids[span], *(array[span] for array in by_token), *(table.take(rows, 0) for table in by_row))
        for span, rows in text.stretches
    )
    return zip(text.stretches, map_shards(partial(_renumbered, function), shards, executor), strict=True)


def count_rows(ids: np.ndarray, columns: np.ndarray, width: int) -> np.ndarray:
    """How often each row of a stretch comes with each column. Shape: (rows, width)."""
    counts = np.bincount(ids * np.int64(width) + columns, minlength=(int(ids.max()) + 1) * width)
    return counts.reshape(-1, width).astype(np.int32)


def sum_rows(mapped: Iterable[tuple[Stretch, np.ndarray]], text: Text, width: int) -> np.ndarray:
    """The reduce that goes with `count_rows`. Shape: (tokens, width)."""
    total = np.zeros((len(text.tokens), width), np.int64)
    for stretch, counts in mapped:
        total[stretch.rows] += counts
    return total


def _renumbered(function: Callable[..., Mapped], shard: tuple[Any, ...]) -> Mapped:
    rows, ids, *arrays = shard
    numbers = np.empty(rows[-1] + 1, np.int32)
    numbers[rows] = np.arange(len(rows))
    return function(numbers.take(ids), *arrays)
