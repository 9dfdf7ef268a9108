"""A batch of labels as arrays, and every place where a known source pattern fits one of them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, combinations_with_replacement
from typing import NamedTuple

import numpy as np

from xlgen.constructions.hashing import SortedKeys, combine, pattern_keys
from xlgen.constructions.tables import MAX_SLOT_SYMBOLS, SLOT_KEY, SOURCE_WIDTH
from xlgen.constructions.tokens import Label
from xlgen.constructions.words import LabelLanguage, Words
from xlgen.formats.squeeze import starts_of
from xlgen.ragged import expand

NAME, ACRONYM = 1, 2
_LONGEST_UNCAPITALISED = 4  # letters of a word that title case may leave small
SLOT = 1  # the slot's number among the words of either language
OWN_PHRASE = np.uint64(1)  # a bit that the hash of a pattern leaves free


class Matches(NamedTuple):
    """A pattern fits the tokens [start, stop) of a label. Its slot takes [slot_start, slot_stop), if any."""

    labels: np.ndarray
    starts: np.ndarray
    stops: np.ndarray
    slot_starts: np.ndarray
    slot_stops: np.ndarray
    patterns: np.ndarray


class Batch:
    """`tokens` (labels, longest + 2) numbers the source words. Its last two columns are padding and the slot."""

    def __init__(self, labels: Sequence[Label], source: LabelLanguage, target: LabelLanguage) -> None:
        self.source_words, self.target_words = Words(source), Words(target)
        for words in (self.source_words, self.target_words):
            words.number([SLOT_KEY])
        self.lengths = np.array([len(label.keys) for label in labels])
        self.endings = np.array([label.ending_kind for label in labels])
        self.tokens = number_rows([label.keys for label in labels], self.source_words, int(self.lengths.max()) + 2)
        self.tokens[:, -1] = SLOT
        self.source = self.source_words.facts()
        # How many there are before each place.
        self._barriers, self._ordered = (
            starts_of(flags[self.tokens.ravel()]) for flags in (self.source.is_barrier, self.source.is_ordered)
        )

        is_tie = self.source.is_tie[self.tokens] > 0
        self._is_tied = is_tie | np.roll(is_tie, 1, axis=1)  # by the token after the gap

        # A name or an acronym has a class of its own. The last column is 0, and stands before the first.
        self.capitals = np.zeros(self.tokens.shape, np.intp)
        self.capitals[np.arange(self.tokens.shape[1]) < self.lengths[:, None]] = list(
            chain.from_iterable(map(_capitals, labels))
        )
        self.capitals *= self.source.is_content[self.tokens]
        self.classes = np.where(self.capitals > 0, self.capitals.astype(np.uint64), self.source.word_class[self.tokens])
        self.classes[:, -1] = 0

    def places(self, labels: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """In `tokens` and its like, flattened."""
        return labels * self.tokens.shape[1] + columns

    def can_move(self, labels: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """Whether the spans may change places with a neighbour: `a: b settings` is not `impostazioni a: b`."""
        starts, stops = self.places(labels, starts), self.places(labels, stops)
        is_tied = self._is_tied.take(starts) | self._is_tied.take(stops)
        return (self._barriers[stops] == self._barriers[starts]) & ~is_tied

    def touches_punctuation(self, labels: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        gaps = self.places(labels, gaps)
        return (self._barriers[gaps + 1] > self._barriers[gaps - 1]) | self._is_tied.take(gaps)

    def has_ordered(self, labels: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        return self._ordered[self.places(labels, stops)] > self._ordered[self.places(labels, starts)]

    def match(self, known: Iterable[SortedKeys], phrases: SortedKeys) -> tuple[Matches, np.ndarray, np.ndarray]:
        """The matches, and the distinct patterns that they number: hashes, and words (patterns, SOURCE_WIDTH).

        `phrases` has the labels' noun phrases, each combined with its label. `new user` is one in `create new user`,
        and there it is a pattern apart, marked `OWN_PHRASE`. What is proposed for it then misses `new user name`.
        """
        spans, columns = _templates(int(self.lengths.max()))
        labels, templates = expand(np.zeros_like(self.lengths), spans[:, 1].searchsorted(self.lengths, side="right"))
        words = self.tokens[labels[:, None], columns[templates]]  # (templates of all labels, SOURCE_WIDTH)
        hashes = pattern_keys(self.source.exact[words])
        is_own = phrases.find(combine(labels, hashes)) >= 0
        found = np.flatnonzero(np.logical_or.reduce([is_own, *(keys.find(hashes) >= 0 for keys in known)]))
        names = hashes[found] | OWN_PHRASE * is_own[found]
        distinct, first, patterns = np.unique(names, return_index=True, return_inverse=True)
        return Matches._make((labels[found], *spans[templates[found]].T, patterns)), distinct, words[found[first]]


def _capitals(label: Label) -> list[int]:
    """For each token: ACRONYM, NAME if it has a capital inside a label that is not in title case, or else 0."""
    pieces = label.pieces
    if all(piece.isupper() for piece in pieces) and len(pieces) > 1:
        return [0] * len(pieces)
    is_sentence_case = any(len(piece) > _LONGEST_UNCAPITALISED and piece.islower() for piece in pieces)
    found = [0 if piece.islower() else NAME * is_sentence_case if piece.istitle() else ACRONYM for piece in pieces]
    found[0] *= found[0] == ACRONYM
    return found


def number_rows(rows: Sequence[Sequence[str]], words: Words, width: int) -> np.ndarray:
    """(rows, width): the numbers of each row's words, padded with 0."""
    numbers = np.zeros((len(rows), width), np.intp)
    numbers[np.arange(width) < np.array(list(map(len, rows)), np.intp)[:, None]] = words.number(
        chain.from_iterable(rows)
    )
    return numbers


@lru_cache(32)
def _templates(length: int) -> tuple[np.ndarray, np.ndarray]:
    """Every shape of pattern, by its stop: its span and slot (shapes, 4), and its columns of `Batch.tokens`.

    `show X` over three tokens has the span (0, 3, 1, 3), and the columns 0, -1 (the slot), -2, -2, ... (padding).
    """
    shapes = []
    for stop in range(1, length + 1):
        for start in range(max(stop - SOURCE_WIDTH, 0), stop):
            shapes.append(((start, stop, stop, stop), list(range(start, stop))))
        for before, words in combinations_with_replacement(range(MAX_SLOT_SYMBOLS), 2):
            slot_stop = stop - (words - before)
            for start in range(slot_stop - before if words else 0):
                columns = [*range(start, start + before), -1, *range(slot_stop, stop)]
                shapes.append(((start, stop, start + before, slot_stop), columns))
    padded = [columns + [-2] * (SOURCE_WIDTH - len(columns)) for _, columns in shapes]
    return np.array([span for span, _ in shapes]), np.array(padded)
