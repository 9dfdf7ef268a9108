"""Makes `Word`s of readings, and of text that is to be written as it is."""

from collections.abc import Sequence
from functools import cache
from struct import Struct
from typing import Any

from xlgen.languages.conventions import Forms, conventions_of
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import NAME
from xlgen.languages.tags import ADJ, ALL_CELLS, CELLS, FEMININE_CELLS, NOUN, PLURAL_CELLS
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Candidate, Reading
from xlgen.translate.words import MOST_READINGS, Kind, ReadingKind, Word

GUESSED_COUNT = 0.5  # the occurrences that a word without an entry is taken to have
_PACKED = Struct(f"{2 * MOST_READINGS}d")
_LEAST_SHARE = 0.01  # of a reading, against the best with its part of speech
PLAIN, _LITERAL = Kind(), Kind(is_literal=True, keeps_preposition=True)


class WordMaker:
    def __init__(self, direction: Direction) -> None:
        self._direction = direction
        self._source, self._target = (conventions_of(side.code) for side in (direction.source, direction.target))
        self._kind_numbers: dict[Kind, int] = {}
        self.kinds: dict[int, Kind] = {}
        self.roles: dict[int, int] = {}  # by the number of a kind, that of its role
        self._interned = cache(self._intern)

    def word(self, text: str, readings: Sequence[Reading] = (), kind: Kind = PLAIN, verb_count: float = 0) -> Word:
        readings = _likeliest(readings) if len(readings) > 1 else readings
        reading_kinds, numbers, nominal, noun = [], [0.0] * (2 * MOST_READINGS), 0.0, 0.0
        for at, (pos, cells, entry, occurrences, degree, candidates, is_closed) in enumerate(readings):
            reading_kinds.append((pos, cells, degree, is_closed or bool(candidates)))
            numbers[2 * at : 2 * at + 2] = entry, occurrences
            nominal += occurrences * (pos <= ADJ)
            noun += occurrences * (pos == NOUN)
        kind, number = self._interned(kind, *reading_kinds)
        word = Word(text, kind, number, readings, _PACKED.pack(*numbers))
        if nominal:
            word.frequency, word.verb_odds = nominal / self._direction.source.tokens, verb_count / nominal
            word.noun_share, word.is_plural = noun / nominal, not readings[0].cells & ~PLURAL_CELLS
        return word

    def _intern(self, traits: Kind, *readings: tuple[int, int, str, bool]) -> tuple[Kind, int]:
        number = self._number(traits._replace(readings=tuple(map(ReadingKind._make, readings))))
        self.roles[number] = self._number(self.kinds[number].role())
        return self.kinds[number], number

    def _number(self, kind: Kind) -> int:
        number = self._kind_numbers.setdefault(kind, id(kind))  # unique, whatever other threads do
        self.kinds.setdefault(number, kind)
        return number

    def changed(self, word: Word, readings: Sequence[Reading] | None = None, **traits: Any) -> Word:
        """`word` with other readings, or other traits of its kind."""
        made = self.word(word.text, word.readings if readings is None else readings, word.kind._replace(**traits))
        made.forms, made.certainty, made.verb_odds = word.forms, word.certainty, word.verb_odds
        return made

    def literal(self, text: str, certainty: float, beside: Forms | str = "", cell: int = 0, **traits: Any) -> Word:
        """A value that is written as `text` where it is a noun, and as `beside` where it is a numeral or satellite."""
        forms = tuple(text if other // 2 == cell // 2 else "" for other in CELLS)
        return self._closed(text, forms, 1 << cell % 2, certainty, beside or text, traits)

    def name(
        self, text: str, certainty: float, is_plural: bool = False, is_feminine: bool = False, **traits: Any
    ) -> Word:
        """A name, code or loan that is copied. With `is_plural`, the source has added its own ending to `text`."""
        plural = text + self._target.settings.get("plural_of_codes", "") * _may_take_ending(text)
        forms = ("", "", text, plural) if is_feminine or self._is_feminine(text) else (text, plural, "", "")
        traits = {"keeps_preposition": not self._direction.target.grammar.compounds_precede} | traits
        return self._closed(text, forms, self.cells_of_code(is_plural), certainty, text, traits)

    def cells_of_code(self, is_plural: bool) -> int:
        """A language that marks no plural on codes leaves their number to the article."""
        if is_plural:
            return PLURAL_CELLS
        return ALL_CELLS - PLURAL_CELLS if "plural_of_codes" in self._source.settings else ALL_CELLS

    def _closed(
        self, text: str, forms: Forms, cells: int, certainty: float, beside: Forms | str, traits: dict[str, Any]
    ) -> Word:
        candidate = Candidate(Lexeme(NOUN, forms), "copied", 1.0)
        reading = Reading(NOUN, cells, NAME, GUESSED_COUNT, "", [candidate], is_closed=True)
        word = self.word(text, [reading], _LITERAL._replace(**traits))
        word.forms, word.certainty = (beside,) * len(CELLS) if isinstance(beside, str) else beside, certainty
        return word

    def target_noun(self, spelling: str) -> int | None:
        """The target's commonest noun that is spelled so."""
        lexicon = self._direction.target.lexicon
        nouns = [sense for sense in lexicon.senses_of(spelling.lower()) if lexicon.pos[sense.entry] == NOUN]
        return max(nouns, key=lambda sense: sense.occurrences).entry if nouns else None

    def _is_feminine(self, text: str) -> bool:
        if text.lower() in self._target.words("feminine_codes"):
            return True
        entry = self.target_noun(text) if text.isupper() or text.islower() else None
        return entry is not None and not self._direction.target.lexicon.cells[entry] & (ALL_CELLS - FEMININE_CELLS)


def _likeliest(readings: Sequence[Reading]) -> list[Reading]:
    readings = sorted(readings, key=lambda reading: (reading.pos > ADJ, -reading.occurrences))[:MOST_READINGS]
    leading = {reading.pos: reading.occurrences for reading in reversed(readings)}
    return [reading for reading in readings if reading.occurrences >= _LEAST_SHARE * leading[reading.pos]]


def _may_take_ending(text: str) -> bool:
    """PDF and iPhone may; Rossi and M8 may not."""
    return text.isalpha() and not text.istitle() and text[-1] not in "sS"
