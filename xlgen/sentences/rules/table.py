"""The rules of a model, indexed by a trie over their source sides."""

from dataclasses import dataclass

import numpy as np

from xlgen.constructions.extraction import MAX_SPAN, PAD, SLOT, SOURCE_WIDTH
from xlgen.jit import njit

SYMBOL, PARENT, CHILDREN, CHILDREN_END, RULES, RULES_END = range(6)  # Columns of the trie, whose root is row 0.
START, STOP, GROUP, SLOTS = 0, 1, 2, 3  # Columns of a match. From SLOTS on: the start and stop of each slot, or -1.


@dataclass
class RuleTable:
    """`targets`, `features` and `counts` have a row for each rule, in the order of the trie's nodes."""

    trie: np.ndarray
    targets: np.ndarray
    features: np.ndarray
    counts: np.ndarray

    @classmethod
    def build(cls, rows: np.ndarray, features: np.ndarray, counts: np.ndarray) -> "RuleTable":
        ending, symbols, parents, size = np.zeros(len(rows), np.int64), [np.array([PAD])], [np.array([-1])], 1
        for column in rows[:, :SOURCE_WIDTH].T:
            longer = np.flatnonzero(column != PAD)
            keys, inverse = np.unique(ending[longer] << 32 | column[longer] - PAD, return_inverse=True)
            ending[longer], size = size + inverse, size + len(keys)
            parents.append(keys >> 32)
            symbols.append((keys & 0xFFFFFFFF) + PAD)
        order, parent, nodes = np.argsort(ending, kind="stable"), np.concatenate(parents), np.arange(size)
        ranges = [np.searchsorted(keys, nodes + shift) for keys in (parent, ending[order]) for shift in (0, 1)]
        trie = np.column_stack((np.concatenate(symbols), parent, *ranges)).astype(np.int32)
        trie.flags.writeable = False  # As it is when loaded, so that the kernels are compiled once.
        return cls(trie, rows[order, SOURCE_WIDTH:], features[order].astype(np.float16), counts[order].astype(np.int32))

    def source_side(self, node: int) -> list[int]:
        return [*self.source_side(self.trie[node, PARENT]), int(self.trie[node, SYMBOL])] if node else []

    def word_support(self) -> dict[int, int]:
        """The words that have rules of their own, each with the count of its best supported rule."""
        nodes = self.trie[self.trie[0, CHILDREN] : self.trie[0, CHILDREN_END]][:, [SYMBOL, RULES, RULES_END]]
        return {word: int(self.counts[start:stop].max()) for word, start, stop in nodes.tolist() if start < stop}

    def translatable_words(self) -> set[int]:
        return set(self.word_support())


@njit(cache=True, inline="always")
def find_sorted(keys: np.ndarray, low: int, high: int, key: int) -> int:
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if keys[middle] <= key else (low, middle)
    return low if low < high and keys[low] == key else -1


@njit(cache=True)
def match_rules(trie: np.ndarray, sentence: np.ndarray) -> np.ndarray:
    """Every way in which a source side fits the sentence (with its markers): (matches, 7), GROUP being the node."""
    found, symbols = [], trie[:, SYMBOL]
    pending = [(start, start, 0, -1, -1, -1, -1) for start in range(len(sentence))]
    while pending:
        match = pending.pop()
        start, stop, node, first, first_stop, second, second_stop = match
        if trie[node, RULES] < trie[node, RULES_END]:
            found.append(match)
        limit = min(len(sentence), start + MAX_SPAN)
        if stop == limit:
            continue
        child = find_sorted(symbols, trie[node, CHILDREN], trie[node, CHILDREN_END], sentence[stop])
        if child >= 0:
            pending.append((start, stop + 1, child, first, first_stop, second, second_stop))
        child = find_sorted(symbols, trie[node, CHILDREN], trie[node, CHILDREN_END], SLOT)
        if child >= 0 and stop > 0:
            for end in range(stop + 1, min(limit, len(sentence) - 1) + 1):
                if first < 0:
                    pending.append((start, end, child, stop, end, -1, -1))
                else:
                    pending.append((start, end, child, first, first_stop, stop, end))
    matches = np.empty((len(found), 7), np.int64)
    for row, match in enumerate(found):
        for column in range(7):
            matches[row, column] = match[column]
    return matches
