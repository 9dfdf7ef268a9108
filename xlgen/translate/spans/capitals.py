"""Whether a word with a capital is a name, where its capital alone does not say."""

import re

from xlgen.languages.conventions import Conventions, shared_names
from xlgen.languages.tags import NOUN
from xlgen.translate.spans.row import Row
from xlgen.translate.word_reader import WordReader

ELIDED_SURNAME = re.compile(r"(?:[ODL]|Dell|Dall)['’][A-Z]\w+")
_PARTICLES = ("bin", "da", "de", "der", "van", "von")
_CAPITAL_PARTICLES = ("Al", "Da", "De", "Del", "Della", "Di", "La", "Le", "Lo", "Van")


class Capitals:
    def __init__(self, reader: WordReader, conventions: Conventions) -> None:
        self._reader, self._conventions = reader, conventions

    def is_name(self, row: Row, at: int) -> bool:
        """Whether the token has a capital, and is known as a name or as nothing at all."""
        if not row.is_capitalised(at):
            return False
        if row.lower(at) in shared_names().words("given_names"):
            return True
        word = self._reader.listed(row.lower(at))
        if word and word.readings:
            return word.readings[0].pos == NOUN and self._reader.is_proper(word.readings[0])
        if self._conventions.has_ending(row.lower(at), "common_endings"):
            return False
        found = self._reader.single(row.spelling(at))
        return found.kind.is_literal if found else "-" not in row.spelling(at)

    def is_surname(self, row: Row, at: int) -> bool:
        """As `is_name`, but `Brown` and `Rossi` are ones too."""
        is_listed = row.is_capitalised(at) and row.lower(at) in shared_names().words("word_surnames")
        return is_listed or self.is_name(row, at)

    def is_eponym(self, row: Row, at: int) -> bool:
        """A name that the target has none of its own for: `Marfan`, but not `Stockholm`."""
        is_double = "-" in row.spelling(at) and row.spelling(at).istitle()
        return (
            is_double
            or row.lower(at) in shared_names().words("word_eponyms")
            or (self.is_name(row, at) and not self._is_place(row, at))
        )

    def name_end(self, row: Row, end: int, takes_any_word: bool = False) -> int:
        """Past the further words of a name: surnames, initials, particles, `& Sons`."""
        while step := self._step(row, end, takes_any_word or row.case_tells):
            end, takes_any_word = end + step, False
        return end

    def _step(self, row: Row, at: int, takes_any_word: bool) -> int:
        spelling = row.spelling(at)
        if spelling and (elided := row.match(ELIDED_SURNAME, at)):
            return elided[1] - at
        if len(spelling) == 1 and spelling.isupper() and row.spelling(at + 1) == "." and row.is_capitalised(at + 2):
            return 3
        if spelling in _PARTICLES + _CAPITAL_PARTICLES and row.is_capitalised(at + 1):
            return 2
        if spelling == "&":
            return 2 * (
                self.is_name(row, at + 1) and not self._is_place(row, at + 1) and not self._is_place(row, at - 1)
            )
        is_institution = row.lower(at) in self._conventions.words("institutions")
        return int(self.is_surname(row, at) or (takes_any_word and row.is_capitalised(at) and not is_institution))

    def _is_place(self, row: Row, at: int) -> bool:
        word = self._reader.single(row.spelling(at))
        best = self._reader.derived.translations(word.readings[0])[:1] if word and word.readings else []
        translation = next(filter(None, best[0][0])) if best else ""
        return translation[:1].isupper() and row.lower(at) not in translation.lower()
