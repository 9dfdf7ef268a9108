"""From the tokens of a phrase to words, each with the ways in which it can be read."""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import log
from typing import NamedTuple

import numpy as np

from xlgen.formats.squeeze import squeeze
from xlgen.languages.grammar import Marker
from xlgen.languages.lexicon import NAME, UNLISTED_ADJECTIVE, UNLISTED_NOUN
from xlgen.languages.tags import ADJ, NOUN, PLURAL_CELLS
from xlgen.languages.word_list import NOMINAL, OTHER, UNLISTED
from xlgen.phrases.guessing import Guess, Guessed, as_name, guess_word, is_international
from xlgen.phrases.model import Direction
from xlgen.phrases.results import Status

ATOM = r"[^\W_]+"
MOST_READINGS = 3
_LEAST_SHARE = 0.01
_CACHED_WORDS = 1 << 17
_GUESSED_COUNT = 0.5
_FEW_LINKS, _POOR_SPELLING = squeeze([3, 50]).tolist()
# What the parser needs of a word: its readings' entries and log frequencies, its log frequency as a noun or an
# adjective, its odds of being a verb instead, and whether its first reading is plural.
_BY_READING = [("entries", "<i4", MOST_READINGS), ("logs", "<f4", MOST_READINGS)]
RECORD = np.dtype([*_BY_READING, ("nominal", "<f4"), ("verb", "<f4"), ("is_plural", "?")])
_RECORD = struct.Struct(f"<{MOST_READINGS}i{MOST_READINGS + 2}f?")


class Refusal(Exception):
    """A phrase that gets no translation."""

    def __init__(self, status: Status, reason: str) -> None:
        self.status, self.reason = status, reason


class Reading(NamedTuple):
    pos: int
    cells: int
    entry: int
    occurrences: float
    degree: str = ""
    guesses: Sequence[Guess] = ()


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
    record: bytes = bytes(RECORD.itemsize)
    terms: frozenset[str] = field(default_factory=frozenset)
    size: int = 1  # in `ATOM`s of the source
    is_approved: bool = False
    parts: tuple["Word", ...] = ()  # of a hyphenated word


class WordReader:
    def __init__(self, direction: Direction) -> None:
        self._direction, self._lexicon, self._grammar = direction, direction.source.lexicon, direction.source.grammar
        self._degrees = {word: name for name, word in reversed(self._grammar.degrees.items())}
        self._kind_numbers: dict[Kind, int] = {}
        self.kinds: dict[int, Kind] = {}
        self.read = lru_cache(_CACHED_WORDS)(self._read)

    def word(
        self,
        text: str,
        readings: Sequence[Reading],
        kind: Kind = _PLAIN,
        verb_count: float = 0,
        is_approved: bool = False,
    ) -> Word:
        readings = sorted(readings, key=lambda reading: (reading.pos > ADJ, -reading.occurrences))[:MOST_READINGS]
        leading = {reading.pos: reading.occurrences for reading in reversed(readings)}
        readings = [reading for reading in readings if reading.occurrences >= _LEAST_SHARE * leading[reading.pos]]
        kind = kind._replace(readings=tuple((r.pos, r.cells, r.degree, bool(r.guesses)) for r in readings))
        number = self._kind_numbers.setdefault(kind, id(kind))
        self.kinds.setdefault(number, kind)
        padding, tokens = [0] * (MOST_READINGS - len(readings)), self._direction.source.tokens
        nominal = sum(reading.occurrences for reading in readings if reading.pos <= ADJ)
        record = _RECORD.pack(
            *[reading.entry for reading in readings],
            *padding,
            *[log(reading.occurrences / tokens) for reading in readings],
            *padding,
            log(nominal / tokens) if nominal else 0,
            verb_count / nominal if nominal else 0,
            bool(readings) and not readings[0].cells & ~PLURAL_CELLS,
        )
        return Word(text, number, readings, record, size=len(re.findall(ATOM, text)), is_approved=is_approved)

    def guessed(self, text: str, found: Sequence[Guessed], entry: int | None = None) -> Word:
        placeholders = {NOUN: UNLISTED_NOUN if entry is None else entry, ADJ: UNLISTED_ADJECTIVE}
        readings = [
            Reading(g.pos, g.cells, placeholders[g.pos], _GUESSED_COUNT * g.probability, "", g.guesses) for g in found
        ]
        return self.word(text, readings)

    def term(self, text: str) -> Word:
        """One of the `terms` of a word."""
        found = self.read(text)
        assert not isinstance(found, Refusal)
        return found[0]

    def _read(self, token: str) -> tuple[Word, ...] | Refusal:
        """A token is one word, unless it is a hyphenated compound that the model lacks."""
        text = token.lower()
        if word := self._numeral(token) or self._listed(text) or self._listed(text.replace("-", "")):
            if self._is_untranslated(word) and is_international(text, self._direction):
                return (self.guessed(token, [as_name(token, is_attested=True)], NAME),)
            word.size, word.parts = len(re.findall(ATOM, text)), self._split(token) if word.readings else ()
            return (word,)
        if not text[0].isalnum():
            return Refusal("unsupported", f"{token!r} is punctuation or a symbol; give one noun phrase at a time")
        attested = self._lexicon.word_list.get(text)
        if text in self._grammar.function_words or (attested and attested.kind == OTHER and attested.zipf):
            return Refusal("unsupported", f"{token!r} is not a noun or an adjective, so this is no noun phrase")
        near = self._near_spellings(text)
        is_listed = attested is not None and attested.kind == NOMINAL
        if not is_listed and not near and is_international(text, self._direction):
            return (self.guessed(token, [as_name(token, is_attested=True)], NAME),)
        if found := guess_word(text.replace("-", ""), self._direction, bool(near), may_be_name=token != text):
            return (self.guessed(text, found),)
        if parts := self._split(token):
            return parts
        if token != text or any(map(str.isdigit, text)):
            return (self.guessed(token, [as_name(token)], NAME),)
        advice = f"; near spellings: {', '.join(near)}" if near else ""
        return Refusal("unknown-word", f"{token!r} is not a known {self._grammar.name} word{advice}")

    def _is_untranslated(self, word: Word) -> bool:
        """Whether its candidates are no more than neighbours in the vector space."""
        facts = self._direction["source_facts"]
        return bool(word.readings) and all(
            links < _FEW_LINKS and not dictionary and spelling < _POOR_SPELLING
            for _, links, dictionary, spelling in (facts[reading.entry, :4].tolist() for reading in word.readings)
        )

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
        readings = [Reading(int(self._lexicon.pos[s.entry]), s.cells, s.entry, s.occurrences, s.degree) for s in senses]
        if not readings and kind == _PLAIN:
            return None
        word = self.word(text, readings, kind, self._lexicon.verb_count(row) if row >= 0 else 0)
        word.terms = frozenset(spellings.starting_with(f"{text} "))
        return word

    def _numeral(self, token: str) -> Word | None:
        source, target, text = self._grammar, self._direction.target.grammar, token.lower()
        if text in source.numbers:
            index = source.numbers.index(text)
            return self.word((target.numbers[index : index + 1] or [str(index + 2)])[0], (), Kind(numeral="many"))
        if digits := source.ordinal_digits(text):
            return self.word(target.ordinal(digits), (), Kind(numeral="ordinal"))
        if re.fullmatch(r"\d[\d.,-]*", text):
            return self.word(token, (), Kind(numeral="one" if text == "1" else "many"))
        if re.fullmatch(r"[^\W\d]|x{0,2}(ix|iv|v?i{2,3}|x)", text) and text not in source.function_words:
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
