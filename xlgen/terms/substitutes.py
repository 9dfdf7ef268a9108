"""What is left for a word when the glossary forbids some of its translations and approves none.

Striking out finished translations is not enough: all the best twenty may hold the word's usual translation.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from xlgen.languages.lexeme import Lexeme
from xlgen.languages.terms import Listed
from xlgen.languages.tokens import key_of
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Candidate, Match, Reading
from xlgen.terms.glossary import Glossary
from xlgen.terms.memory.wording import MemoryWording
from xlgen.terms.vocabulary import Vocabulary

_MOST_CANDIDATES = 6
_NONE_IS_RIGHT = 0.1  # added to the share that is left, so that a poor rest does not pass for a sure one


class Substitutes:
    def __init__(
        self, glossary: Glossary, memory: MemoryWording | None, source: Vocabulary, direction: Direction
    ) -> None:
        self._glossary, self._memory, self._source, self._direction = glossary, memory, source, direction
        self._readings = lru_cache(1 << 16)(self._find_readings)

    def matches(self, words: Sequence[str], start: int) -> Iterator[Match]:
        if readings := self._readings(words[start]):
            yield Match(start + 1, readings)

    def _find_readings(self, word: str) -> list[Reading]:
        if not (forbidden := self._glossary.forbidden([word])):
            return []
        readings = []
        for listed in self._source.nominal_readings(word.lower()):
            allowed = [found for found in self._candidates(word, listed) if key_of(found.lexeme.lemma) not in forbidden]
            allowed = sorted(allowed, key=lambda found: -(found.probability or 0))[:_MOST_CANDIDATES]
            left = sum(found.probability or 0 for found in allowed) + _NONE_IS_RIGHT
            candidates = [found._replace(probability=(found.probability or 0) / left) for found in allowed]
            if candidates:
                pos = listed.lexeme.pos
                readings.append(Reading(pos, listed.cells, listed.entry, listed.occurrences, "", candidates, True))
        return readings

    def _candidates(self, word: str, listed: Listed) -> Iterator[Candidate]:
        """The memory's and the model's."""
        for match in self._memory.matches([word], 0) if self._memory else ():
            yield from (
                found for reading in match.readings if reading.pos == listed.lexeme.pos for found in reading.candidates
            )
        lexicon = self._direction.target.lexicon
        for entry, share in self._direction.translations(listed.entry):
            yield Candidate(Lexeme(int(lexicon.pos[entry]), lexicon.forms(entry)), "composed", share, entry)
