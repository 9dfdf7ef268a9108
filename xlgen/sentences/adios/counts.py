"""Counts of every short span of the paths, kept current under rewiring, so that a test never scans the corpus.

The spans form a trie laid out as a hash table; a node is its row. Windows of L symbols are also chained by their
first and last symbols, their *frame*, which is how the fillers of a slot are found.
"""

from collections.abc import Sequence

import numpy as np

from xlgen.corpus.vocabulary import Sentence, flatten
from xlgen.jit import njit

MAX_SPAN = 12  # Longer contexts are too rare to show a drop.
PARENT, SYMBOL, COUNT, LINK = range(4)  # Columns of the table. A frame's LINK is its newest window.
NODE, NEXT, FIRST = range(3)  # Columns of the windows, whose symbols start at FIRST.
EMPTY, ROOT, FRAME = -1, -2, -3  # The parent of a frame is FRAME minus its first symbol.


class SpanCounts:
    """`paths` is shared with the learner, and `weights` says how often each occurs."""

    def __init__(self, paths: list[Sentence], weights: np.ndarray, window: int) -> None:
        self._paths, self._weights, self._window = paths, weights, window
        self._rebuild()

    def replace(self, changes: dict[int, Sentence]) -> None:
        """Put new paths in the place of old ones."""
        indices = list(changes)
        self._add(indices, -1)
        for index, path in changes.items():
            self._paths[index] = path
        if self._has_room(indices):
            self._add(indices, 1)
        else:
            self._rebuild()

    def _has_room(self, indices: Sequence[int]) -> bool:
        symbols = sum(len(self._paths[index]) for index in indices)
        has_rows = self._used[0] + symbols * (MAX_SPAN + 1) < 0.9 * len(self.table)
        return has_rows and self._used[1] + symbols <= len(self.windows)

    def _rebuild(self) -> None:
        symbols = sum(map(len, self._paths))
        self.table = np.full((1 << (symbols * (MAX_SPAN + 2)).bit_length(), 4), (EMPTY, 0, 0, EMPTY), np.int32)
        self.windows = np.empty((2 * symbols, FIRST + self._window), np.int32)
        self._used = np.zeros(2, np.int64)
        self._add(range(len(self._paths)), 1)

    def _add(self, indices: Sequence[int], sign: int) -> None:
        symbols, starts = flatten([self._paths[index] for index in indices])
        weights = sign * self._weights[indices]
        _count_spans(self.table, self.windows, self._used, symbols, starts, weights)


@njit(cache=True)
def find_row(table: np.ndarray, parent: int, symbol: int) -> int:
    """The row of a node, or the empty row (whose count is 0) where it belongs."""
    mask = len(table) - 1
    row = ((parent * 1000003 + symbol) * 0x1E3779B97F4A7C15 >> 29) & mask
    while table[row, PARENT] != EMPTY and (table[row, PARENT] != parent or table[row, SYMBOL] != symbol):
        row = (row + 1) & mask
    return row


@njit(cache=True)
def _claim_row(table: np.ndarray, used: np.ndarray, parent: int, symbol: int) -> int:
    row = find_row(table, parent, symbol)
    if table[row, PARENT] == EMPTY:
        table[row, PARENT], table[row, SYMBOL] = parent, symbol
        used[0] += 1
    return row


@njit(cache=True)
def _count_spans(
    table: np.ndarray,
    windows: np.ndarray,
    used: np.ndarray,
    symbols: np.ndarray,
    starts: np.ndarray,
    weights: np.ndarray,
) -> None:
    width = windows.shape[1] - FIRST
    for path in range(len(weights)):
        for first in range(starts[path], starts[path + 1]):
            node = int(ROOT)
            for last in range(first, min(first + MAX_SPAN, starts[path + 1])):
                node = _claim_row(table, used, node, symbols[last])
                table[node, COUNT] += weights[path]
                if last - first + 1 == width and table[node, LINK] == EMPTY:
                    frame = _claim_row(table, used, FRAME - symbols[first], symbols[last])
                    window = used[1]
                    used[1] += 1
                    windows[window, NODE], windows[window, NEXT] = node, table[frame, LINK]
                    for offset in range(width):
                        windows[window, FIRST + offset] = symbols[first + offset]
                    table[frame, LINK] = table[node, LINK] = window
