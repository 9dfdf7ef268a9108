"""Words as numbers."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

BEGIN, END, UNKNOWN = 0, 1, 2
MARKERS = ("<sentence start>", "<sentence end>", "<unknown word>")  # No token holds a space, so none can clash.

Sentence = tuple[int, ...]


class Vocabulary:
    """The three markers, then the words in order of appearance."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys(chain(MARKERS, words)))
        self.ids = {word: index for index, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, tokens: Iterable[str]) -> Sentence:
        return tuple(self.ids.get(token, UNKNOWN) for token in tokens)

    def decode(self, sentence: Iterable[int]) -> list[str]:
        return [self.words[word] for word in sentence]


def flatten(sequences: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
    """All items in one array, and where each sequence starts (with the total last): the form that kernels read."""
    starts = np.cumsum([0, *map(len, sequences)])
    return np.fromiter(chain.from_iterable(sequences), np.int32, starts[-1]), starts


def unflatten(items: np.ndarray, starts: np.ndarray) -> list[Sentence]:
    values, bounds = items.tolist(), starts.tolist()
    return [tuple(values[start:end]) for start, end in zip(bounds, bounds[1:], strict=False)]
