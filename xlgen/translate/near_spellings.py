"""The known words that an unknown one may be a slip for."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xlgen.languages.lexicon import Lexicon

_MOST_SUGGESTIONS = 3
_SLIP_GAP = 2.2  # in Zipf units: a word is so much commoner than its misspellings
_COMMON = 3.8


class _Spellings(NamedTuple):
    """From the shortest to the longest."""

    texts: list[str]
    lengths: np.ndarray
    letters: np.ndarray  # a bit for each letter that a text has; letters 32 apart share one

    @classmethod
    def of(cls, texts: list[str]) -> "_Spellings":
        texts = sorted(texts, key=len)
        lengths = np.fromiter(map(len, texts), np.intp, len(texts))
        codes = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32)
        return cls(texts, lengths, np.bitwise_or.reduceat(1 << (codes & 31), lengths.cumsum() - lengths))

    def within_reach(self, text: str, edits: int) -> list[str]:
        """Those that may be so few edits away. An edit changes the length by one, and the set of letters by two."""
        first, end = self.lengths.searchsorted((len(text) - edits, len(text) + edits + 1)).tolist()
        letters = sum({1 << (ord(letter) & 31) for letter in text})
        is_near = np.bitwise_count(self.letters[first:end] ^ letters) <= 2 * edits
        return [self.texts[first + at] for at in is_near.nonzero()[0].tolist()]


class NearSpellings:
    """A search costs as much as reading ten words, so ask only when the answer matters."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._with_initial = lru_cache(256)(lambda letter: _Spellings.of(lexicon.spellings.starting_with(letter)))
        self._matches = lru_cache(256)(self._search)

    def __call__(self, text: str) -> list[str]:
        """The nearest few, and of those equally near, the commonest first."""
        return [word for _, _, word in self._matches(text)]

    def is_one_slip(self, text: str) -> bool:
        """Two letters apart, long words are often different ones: hyperprolinuria, hyperprolinemia."""
        return any(edits <= 1 for edits, _, _ in self._matches(text))

    def suggests_slip(self, text: str) -> bool:
        """Whether one of its near spellings is common, and far commoner than it is."""
        return any(self._zipf(word) > max(self._zipf(text) + _SLIP_GAP, _COMMON) for word in self(text))

    def _search(self, text: str) -> list[tuple[int, float, str]]:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        # A slip seldom hits the first letter, and searching one letter's words is twenty times as fast.
        most = 1 + len(text) // 11
        choices = self._with_initial(text[0]).within_reach(text, most)
        near = extract(text, choices, scorer=OSA.distance, score_cutoff=most, limit=None)
        return sorted([(int(edits), -self._zipf(word), word) for word, edits, _ in near])[:_MOST_SUGGESTIONS]

    def _zipf(self, word: str) -> float:
        attested = self._lexicon.word_list.get(word)
        return attested.zipf if attested else 0.0
