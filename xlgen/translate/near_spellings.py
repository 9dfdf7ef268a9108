"""The known words that an unknown one may be a slip for."""

from collections.abc import Sequence
from functools import lru_cache

from xlgen.languages.lexicon import Lexicon

_MOST_SUGGESTIONS = 3
_SLIP_GAP = 2.2  # in Zipf units: a word is so much commoner than its misspellings
_COMMON = 3.8


class NearSpellings:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._with_initial = lru_cache(256)(lambda letter: lexicon.spellings.starting_with(letter))

    def __call__(self, text: str) -> list[str]:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        # A slip seldom hits the first letter, and searching one letter's words is twenty times as fast.
        choices = self._with_initial(text[0])
        near = extract(text, choices, scorer=OSA.distance, score_cutoff=1 + len(text) // 11, limit=20)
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
