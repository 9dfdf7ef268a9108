"""A model's lexicon for one language: from a spelling to its readings, and from an entry to its forms."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

from xlgen.formats.squeeze import COUNT_LIST, narrow, squeeze, starts_of
from xlgen.formats.strings import PackedStrings, StringMap
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ, ALL_CELLS, NOUN
from xlgen.languages.word_list import WordList

if TYPE_CHECKING:
    from xlgen.languages.analogy import Analogy

# The first entries stand in for words that have none: a name, and a noun or an adjective that was guessed.
NAME, UNLISTED_NOUN, UNLISTED_ADJECTIVE = range(3)
PLACEHOLDERS = [Lexeme(pos, ("?", "?", "", ""), 0.0) for pos in (NOUN, NOUN, ADJ)]
IS_TERM, IS_UNLISTED = 1, 2  # bits of `traits`: it has several words; no lexicon lists it
DEGREES = ("", "more", "most", "very", "not")


@dataclass(slots=True)
class Sense:
    """One way to read a spelling: `bigger` is the entry `big` with the degree `more`. `occurrences` is an estimate."""

    entry: int
    cells: int
    degree: str
    occurrences: float


def placeholder(pos: int) -> int:
    """The entry that stands in for a word with none."""
    return UNLISTED_ADJECTIVE if pos == ADJ else UNLISTED_NOUN


class Lexicon:
    """`pos`, `cells` (those that have a form), `counts` (squeezed) and `plural_shares` (of 255) are by entry."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._arrays, self._name = arrays, name
        self.pos, self.cells = arrays[f"{name}.pos"], arrays[f"{name}.cells"]
        self.traits = arrays[f"{name}.traits"]
        self.counts, self.plural_shares = arrays[f"{name}.counts"], arrays[f"{name}.plural_shares"]
        self.forms = cache(self._read_forms)

    @staticmethod
    def pack(
        lexemes: Sequence[Lexeme],
        senses: Mapping[str, Sequence[Sense]],
        verb_counts: Mapping[str, float],
        graded: Iterable[tuple[int, str, int]],
        name: str,
    ) -> dict[str, np.ndarray]:
        """`graded` has (plain entry, degree, entry) for the likes of big, more, bigger."""
        spellings = sorted(senses)
        rows = [sense for spelling in spellings for sense in senses[spelling]]
        arrays: dict[str, np.ndarray] = {
            "pos": np.array([lexeme.pos for lexeme in lexemes], np.uint8),
            "cells": np.array([sum(1 << c for c, form in enumerate(x.forms) if form) for x in lexemes], np.uint8),
            "traits": np.array([IS_TERM * (" " in x.lemma) + IS_UNLISTED * (x.weight == 0) for x in lexemes], np.uint8),
            "sense_sizes": narrow([len(senses[spelling]) for spelling in spellings]),
            "sense_keys": np.array([s.entry << 7 | DEGREES.index(s.degree) << 4 | s.cells for s in rows], np.uint32),
            "sense_counts": squeeze([10 * max(sense.occurrences, 0.1) for sense in rows]),
            "verb_counts": squeeze([verb_counts.get(spelling, 0) for spelling in spellings]),
            "graded": np.array([(a, DEGREES.index(degree), b) for a, degree, b in graded], np.uint32).reshape(-1, 3),
            **PackedStrings.pack(spellings, "spellings"),
            **PackedStrings.pack((_abbreviate(lexeme.forms) for lexeme in lexemes), "forms"),
        }
        return {f"{name}.{key}": array for key, array in arrays.items()}

    def __len__(self) -> int:
        return len(self.pos)

    @cached_property
    def spellings(self) -> PackedStrings:
        """In lower case, with one space between the tokens of a term."""
        return PackedStrings(self._arrays, f"{self._name}.spellings")

    @cached_property
    def word_list(self) -> WordList:
        return WordList(self._arrays, f"{self._name}.words")

    @cached_property
    def analogy(self) -> "Analogy":
        from xlgen.languages.analogy import Analogy

        return Analogy(StringMap(self._arrays, f"{self._name}.endings"))

    @cached_property
    def graded(self) -> dict[tuple[int, str], int]:
        return {
            (plain, DEGREES[degree]): entry for plain, degree, entry in self._arrays[f"{self._name}.graded"].tolist()
        }

    def senses(self, spelling: int) -> list[Sense]:
        """The senses of the nth spelling."""
        starts, keys, counts, _ = self._sense_table
        senses = []
        for row in range(starts[spelling], starts[spelling + 1]):
            key = keys[row]
            senses.append(Sense(key >> 7, key & ALL_CELLS, DEGREES[key >> 4 & 7], COUNT_LIST[counts[row]] / 10))
        return senses

    def senses_of(self, spelling: str) -> list[Sense]:
        """None, if the spelling, which is in lower case, is not listed."""
        row = self.spellings.find(spelling)
        return self.senses(row) if row >= 0 else []

    def verb_count(self, spelling: int) -> float:
        """How often the nth spelling is a verb."""
        return COUNT_LIST[self._sense_table[3][spelling]]

    def lemma(self, entry: int) -> str:
        forms = self.forms(entry)
        return forms[0] or forms[1] or forms[2] or forms[3]

    def _read_forms(self, entry: int) -> tuple[str, ...]:
        stem, *endings = self._forms[entry].split("|")
        forms = ["", "", "", ""]
        for cell, ending in enumerate(endings):
            if ending != "-":
                forms[cell] = stem + ending
        return tuple(forms)

    @cached_property
    def _forms(self) -> PackedStrings:
        return PackedStrings(self._arrays, f"{self._name}.forms")

    @cached_property
    def _sense_table(self) -> list[memoryview]:
        names = ("sense_sizes", "sense_keys", "sense_counts", "verb_counts")
        sizes, *others = (self._arrays[f"{self._name}.{name}"] for name in names)
        return [array.data for array in (starts_of(sizes, np.int32), *others)]


def _abbreviate(forms: Sequence[str]) -> str:
    stem = os.path.commonprefix([form for form in forms if form])
    last = max(cell for cell, form in enumerate(forms) if form)
    return "|".join([stem, *(form[len(stem) :] if form else "-" for form in forms[: last + 1])])
