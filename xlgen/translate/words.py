"""From the tokens of a phrase to words, each with the ways in which it can be read."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from xlgen.languages.grammar import Marker
from xlgen.languages.lexicon import NAME
from xlgen.languages.tags import ADJ, ADV, NOUN, PLURAL_CELLS
from xlgen.languages.terms import placeholder
from xlgen.languages.word_list import NOMINAL, OTHER, UNLISTED
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Reading
from xlgen.translate.guessing import Guessed, as_name, guess_word, is_international
from xlgen.translate.results import Status

ATOM = r"[^\W_]+"
MOST_READINGS = 3
MANNER = "manner"  # the degree that an ordinary adverb gives its adjective
_LEAST_SHARE = 0.01
_CACHED_WORDS = 1 << 17
_GUESSED_COUNT = 0.5
_ATOMS, _NUMBER = re.compile(ATOM), re.compile(r"\d[\d.,-]*")
_LABEL = re.compile(r"[^\W\d]|x{0,2}(ix|iv|v?i{2,3}|x)")


class Refusal(Exception):
    """A phrase that gets no translation."""

    def __init__(self, status: Status, reason: str) -> None:
        self.status, self.reason = status, reason


class Kind(NamedTuple):
    """All that the shape of a phrase depends on. `readings` are (part of speech, cells, degree, is guessed)."""

    readings: tuple[tuple[int, int, str, bool], ...] = ()
    marker: Marker | None = None
    degree: str = ""
    numeral: str = ""  # one, many, ordinal or label
    is_possessive: bool = False


_PLAIN = Kind()


@dataclass(slots=True)
class Word:
    """`kind` numbers a `Kind` of the reader. A numeral's `text` is its translation. `terms` start with this word."""

    text: str
    kind: int
    readings: Sequence[Reading] = ()
    frequency: float = 1.0  # as a noun or an adjective, if it can be one
    noun_share: float = 0.0  # of that
    verb_odds: float = 0.0  # against that
    is_plural: bool = False
    key: str = ""  # how terms spell it
    terms: Collection[str] = ()
    adverb: tuple[str, float] = ("", 1.0)  # the translation of an adverb of manner, and its chance
    size: int = 1  # in `ATOM`s of the source
    is_approved: bool = False
    parts: tuple["Word", ...] = ()  # of a hyphenated word


class WordReader:
    def __init__(self, direction: Direction) -> None:
        self._direction, self._lexicon, self._grammar = direction, direction.source.lexicon, direction.source.grammar
        self._degrees = {word: name for name, word in reversed(self._grammar.degrees.items())}
        self._kind_numbers: dict[Kind, int] = {}
        self.kinds: dict[int, Kind] = {}
        self.read, self.term = lru_cache(_CACHED_WORDS)(self._read), lru_cache(_CACHED_WORDS)(self._listed)

    def word(
        self,
        text: str,
        readings: Sequence[Reading],
        kind: Kind = _PLAIN,
        verb_count: float = 0,
        is_approved: bool = False,
    ) -> Word:
        if len(readings) > 1:
            readings = sorted(readings, key=lambda reading: (reading.pos > ADJ, -reading.occurrences))[:MOST_READINGS]
            leading = {reading.pos: reading.occurrences for reading in reversed(readings)}
            readings = [reading for reading in readings if reading.occurrences >= _LEAST_SHARE * leading[reading.pos]]
        kind = Kind(tuple([(r.pos, r.cells, r.degree, r.is_closed) for r in readings]), *kind[1:])
        number = self._kind_numbers.setdefault(kind, id(kind))
        self.kinds.setdefault(number, kind)
        word = Word(
            text, number, readings, size=1 if text.isalpha() else len(_ATOMS.findall(text)), is_approved=is_approved
        )
        if nominal := sum([reading.occurrences for reading in readings if reading.pos <= ADJ]):
            word.frequency, word.verb_odds = nominal / self._direction.source.tokens, verb_count / nominal
            word.noun_share = sum([reading.occurrences for reading in readings if reading.pos == NOUN]) / nominal
            word.is_plural = not readings[0].cells & ~PLURAL_CELLS
        return word

    def guessed(self, text: str, found: Sequence[Guessed], entry: int | None = None) -> Word:
        readings = [
            Reading(
                g.pos,
                g.cells,
                placeholder(g.pos) if entry is None else entry,
                _GUESSED_COUNT * g.probability,
                "",
                g.candidates,
                is_closed=True,
            )
            for g in found
        ]
        return self.word(text, readings)

    def unread(self, token: str) -> Word:
        """A token that was refused. It fits no shape, but may be part of a term."""
        return self._keyed(self.word(token, ()), token)

    def _read(self, token: str) -> tuple[Word, ...] | Refusal:
        """A token is one word, unless it is a hyphenated compound that the model lacks."""
        found = self._find(token)
        return (self._keyed(found, token),) if isinstance(found, Word) else found

    def _keyed(self, word: Word, token: str) -> Word:
        word.key = token.lower().replace("-", " ")
        word.terms = self._lexicon.spellings.starting_with(f"{word.key} ")
        return word

    def _find(self, token: str) -> Word | tuple[Word, ...] | Refusal:
        text = token.lower()
        if word := self._numeral(token) or self._listed(text) or ("-" in text and self._listed(text.replace("-", ""))):
            if self._is_untranslated(word) and is_international(text, self._direction):
                return self.guessed(token, [as_name(token, is_attested=True)], NAME)
            if not text.isalpha():
                word.size, word.parts = len(_ATOMS.findall(text)), self._split(token) if word.readings else ()
            return word
        if not text[0].isalnum():
            return Refusal("unsupported", f"{token!r} is punctuation or a symbol; give one noun phrase at a time")
        attested = self._lexicon.word_list.get(text)
        if text in self._grammar.function_words or (attested and attested.kind == OTHER and attested.zipf):
            return Refusal("unsupported", f"{token!r} is not a noun or an adjective, so this is no noun phrase")
        near = self._near_spellings(text)
        is_listed = attested is not None and attested.kind == NOMINAL
        if not is_listed and is_international(text, self._direction, bool(near)):
            return self.guessed(token, [as_name(token, is_attested=True)], NAME)
        if found := guess_word(text, self._direction, bool(near), may_be_name=token != text):
            return self.guessed(text, found)
        if parts := self._split(token):
            return parts
        if token != text or any(map(str.isdigit, text)):
            return self.guessed(token, [as_name(token)], NAME)
        advice = f"; near spellings: {', '.join(near)}" if near else ""
        return Refusal("unknown-word", f"{token!r} is not a known {self._grammar.name} word{advice}")

    def _is_untranslated(self, word: Word) -> bool:
        """Whether its candidates are no more than neighbours in the vector space."""
        return bool(word.readings) and all(self._direction.is_untranslated(found.entry) for found in word.readings)

    def _split(self, token: str) -> tuple[Word, ...]:
        """The parts of a hyphenated word, if all are known."""
        words: list[Word] = []
        for part in token.split("-") if "-" in token else ():
            found = self.read(part)
            if isinstance(found, Refusal):
                return ()
            words += found
        return tuple(words)

    def _listed(self, text: str) -> Word | None:
        kind = Kind(
            (), self._grammar.markers.get(text), self._degrees.get(text, ""), "", text == self._grammar.possessive
        )
        spellings = self._lexicon.spellings
        row = spellings.find(text)
        senses = self._lexicon.senses(row) if row >= 0 else []
        pos, options = self._lexicon.pos.data, self._direction.candidate_counts.data
        readings = [
            Reading(pos[s.entry], s.cells, s.entry, s.occurrences, s.degree) for s in senses if options[s.entry]
        ]
        if not readings and kind == _PLAIN:
            return None
        word = self.word(text, readings, kind, self._lexicon.verb_count(row) if row >= 0 else 0)
        if (
            kind == _PLAIN
            and word.readings[0].pos == ADV
            and (found := self._direction.translations(word.readings[0].entry))
        ):
            entry, chance = max(found, key=lambda option: option[1])
            word = self.word(text, readings, Kind(degree=MANNER))
            word.adverb = self._direction.target.lexicon.forms(entry)[0], chance
        return word

    def _numeral(self, token: str) -> Word | None:
        source, target, text = self._grammar, self._direction.target.grammar, token.lower()
        if text in source.numbers:
            index = source.numbers.index(text)
            return self.word((target.numbers[index : index + 1] or [str(index + 2)])[0], (), Kind(numeral="many"))
        if digits := source.ordinal_digits(text):
            return self.word(target.ordinal(digits), (), Kind(numeral="ordinal"))
        if _NUMBER.fullmatch(text):
            return self.word(token, (), Kind(numeral="one" if text == "1" else "many"))
        if _LABEL.fullmatch(text) and text not in source.function_words:
            return self.word(token.upper(), (), Kind(numeral="label"))
        return None

    def _near_spellings(self, text: str) -> list[str]:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        # A slip seldom hits the first letter, and searching one letter's words is twenty times as fast.
        near = extract(
            text, self._with_initial(text[0]), scorer=OSA.distance, score_cutoff=1 + len(text) // 11, limit=20
        )
        zipfs = {word: (self._lexicon.word_list.get(word) or (0.0, UNLISTED))[0] for word, _, _ in near}
        return [word for word, _, _ in sorted(near, key=lambda match: (match[1], -zipfs[match[0]]))[:3]]

    @lru_cache(256)  # noqa: B019
    def _with_initial(self, letter: str) -> list[str]:
        return self._lexicon.spellings.starting_with(letter)
