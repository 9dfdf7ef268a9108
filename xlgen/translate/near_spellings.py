"""The known words that an unknown one may be a slip for."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xlgen.languages.lexicon import Lexicon

_MOST_SUGGESTIONS = 3
_SLIP_GAP = 2.2  # in Zipf units: a word is so much commoner than its misspellings
_COMMON = 3.8


class _Spellings(NamedTuple):
    texts: list[str]
    lengths: np.ndarray
    letters: np.ndarray  # a bit for each letter that a text has; letters 32 apart share one

    @classmethod
    def of(cls, texts: list[str]) -> "_Spellings":
        lengths = np.fromiter(map(len, texts), np.int16, len(texts))
        codes = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32)
        return cls(texts, lengths, np.bitwise_or.reduceat(1 << (codes & 31), lengths.cumsum() - lengths))

    def within_reach(self, text: str, edits: int) -> list[str]:
        """Those that may be so few edits away. An edit changes the length by one, and the set of letters by two."""
        letters = sum({1 << (ord(letter) & 31) for letter in text})
        is_near = (abs(self.lengths - len(text)) <= edits) & (np.bitwise_count(self.letters ^ letters) <= 2 * edits)
        return [self.texts[at] for at in is_near.nonzero()[0].tolist()]


class NearSpellings:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._with_initial = lru_cache(256)(lambda letter: _Spellings.of(lexicon.spellings.starting_with(letter)))

    def __call__(self, text: str) -> list[str]:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        # A slip seldom hits the first letter, and searching one letter's words is twenty times as fast.
        edits = 1 + len(text) // 11
        choices = self._with_initial(text[0]).within_reach(text, edits)
        near = extract(text, choices, scorer=OSA.distance, score_cutoff=edits, limit=20)
        near.sort(key=lambda match: (match[1], -self._zipf(match[0])))
        return [word for word, _, _ in near[:_MOST_SUGGESTIONS]]

    def is_one_slip(self, text: str, near: Sequence[str]) -> bool:
        """Two letters apart, long words are often different ones: hyperprolinuria, hyperprolinemia."""
        from rapidfuzz.distance import OSA

        return bool(near) and OSA.distance(text, near[0]) <= 1

    def suggests_slip(self, text: str, near: Sequence[str]) -> bool:
        """Whether one of its `near` spellings is common, and far commoner than it is."""
        return any(self._zipf(word) > max(self._zipf(text) + _SLIP_GAP, _COMMON) for word in near)

    def _zipf(self, word: str) -> float:
        attested = self._lexicon.word_list.get(word)
        return attested.zipf if attested else 0.0
