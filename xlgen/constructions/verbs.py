"""A language's verbs, known by any of their forms, each with its translations."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from zlib import crc32

import numpy as np

from xlgen.formats.strings import StringTable
from xlgen.languages.label_grammar import VERB_FORMS, LabelGrammar

_FORM_BITS = 3


class Verbs:
    """A line of the table is an infinitive and its translations with their shares: `flip|capovolgere 60|girare 40`."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._arrays, self._name = arrays, name
        self._checksums, self._readings = arrays[f"{name}.checksums"].data, arrays[f"{name}.readings"].data

    @staticmethod
    def pack(shares: Mapping[str, Mapping[str, float]], grammar: LabelGrammar, name: str) -> dict[str, np.ndarray]:
        lines, rows = [], []
        for number, (verb, translations) in enumerate(shares.items()):
            lines.append("|".join([verb, *(f"{word} {share * 100:.0f}" for word, share in translations.items())]))
            spellings = enumerate(grammar.conjugate(verb, form) for form in VERB_FORMS)
            rows += [(crc32(word.encode()), number << _FORM_BITS | form) for form, word in spellings if word]
        checksums, readings = np.array(sorted(rows), np.uint32).reshape(-1, 2).T
        return {f"{name}.checksums": checksums, f"{name}.readings": readings, **StringTable.pack(lines, name)}

    def readings(self, word: str) -> list[tuple[int, str]]:
        """Each verb that `word` is a form of, by number, and the form's name."""
        checksum = crc32(word.encode("utf-8", "replace"))
        row, found = bisect_left(self._checksums, checksum), []
        while row < len(self._checksums) and self._checksums[row] == checksum:
            verb, form = divmod(self._readings[row], 1 << _FORM_BITS)
            found.append((verb, VERB_FORMS[form]))
            row += 1
        return found

    def infinitive(self, verb: int) -> str:
        return self._lines[verb].partition("|")[0]

    def translations(self, verb: int) -> list[tuple[str, float]]:
        """Infinitives of the other language, with their shares."""
        items = (item.split() for item in self._lines[verb].split("|")[1:])
        return [(word, int(share) / 100) for word, share in items]

    @cached_property
    def _lines(self) -> StringTable:
        return StringTable(self._arrays, self._name)
