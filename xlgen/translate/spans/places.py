"""Places and institutions, which take the target's name and capitals if it has any, and else stay."""

from functools import cached_property

from xlgen.languages.tags import ADJ, NOUN
from xlgen.terms.candidates import Reading
from xlgen.translate.spans.capitals import Capitals
from xlgen.translate.spans.row import Found, Row, SpanFinder
from xlgen.translate.words import Word

# That a copy is right: of a person or a brand that is listed; of a name known by its place; of one known by its case.
KNOWN, LIKELY, POSSIBLE = 0.9, 0.7, 0.45
_LONGEST_TERM = 6


class Places(SpanFinder):
    """Its rules are tried by `Names`, among that finder's own."""

    def _listed_name(self, row: Row, at: int) -> Found | None:
        """A term that the lexicon writes with capitals: `United States`, `Mar Nero`."""
        for end in range(min(at + _LONGEST_TERM, len(row.tokens)), at + 1, -1):
            if not row.tokens[end - 1].text[0].isupper():
                continue
            key = " ".join(row.lowered[at:end])
            is_listed = self.reader.is_spelling(key) and row.is_capitalised(at) and row.is_capitalised(end - 1)
            term = self.reader.term(key) if is_listed else None
            if term and term.readings and all(map(self.reader.is_proper, term.readings)):
                return self._as_name(term, end, is_modifier=self.grammar.compounds_precede and row.is_content(end))
        return None

    def _as_name(self, term: Word, end: int, is_modifier: bool) -> Found | None:
        """Nothing, if its capitals are only those of the list that it was learned from: `Garden Tools`."""
        nouns = [reading for reading in term.readings if reading.pos == NOUN]
        best = self.reader.derived.translations(nouns[0])[:1] if nouns else []
        institutions = self.source.words("institutions") | self.source.words("common_institutions")
        if not best or not (
            next(filter(None, best[0][0]))[0].isupper() or institutions.intersection(term.text.split())
        ):
            return None
        return Found(
            end,
            self.reader.as_proper(
                term if is_modifier else self.maker.changed(term, nouns), has_capital=not is_modifier
            ),
        )

    def _landmark(self, row: Row, at: int) -> Found | None:
        """`Mount Everest`, `lago di Garda`."""
        meaning, start = row.longest(self._landmarks, at) or ("", at)
        noun = self.target.written("landmarks", meaning)
        if not noun or not row.is_capitalised(start) or not (row.case_tells or self._capitals.is_name(row, start)):
            return None
        end = self._capitals.name_end(row, start + 1)
        return Found(end, self.maker.literal(f"{noun} {row.original(start, end)}", LIKELY, takes_article=True))

    def _street(self, row: Row, at: int) -> Found | None:
        """`via Roma`, `Baker Street`."""
        street, name = (at + 1, at) if self.grammar.compounds_precede else (at, at + 1)
        if row.lower(street) not in self.source.words("streets") or not row.is_capitalised(name):
            return None
        if self.grammar.compounds_precede and (not row.is_capitalised(street) or row.is_content(at + 2)):
            return None
        is_name = row.case_tells or row.spelling(street).islower() or self._capitals.is_surname(row, name)
        return self._copy(row, at, self._capitals.name_end(row, at + 2), LIKELY) if is_name else None

    def _institution(self, row: Row, at: int) -> Found | None:
        """`European Union` is translated, and keeps its capital."""
        text = row.lower(at)
        if text not in self.source.words("institutions"):
            side = -1 if self.grammar.compounds_precede else 1
            is_named = text in self.source.words("common_institutions") and (
                row.is_marked_by_case(at) or any(self._names_institution(row, at + side * gap) for gap in (1, 2))
            )
            if not is_named:
                return None
        is_modifier = self.grammar.compounds_precede and row.is_content(at + 1) and not row.case_tells
        word = self.reader.listed(text)
        if not word or not word.noun_share or is_modifier or len(row.tokens) == 1 or not row.has_lower_case:
            return None
        nouns = [reading for reading in word.readings if reading.pos == NOUN]
        return Found(at + 1, self.maker.changed(word, nouns, has_capital=True))

    def _names_institution(self, row: Row, at: int) -> bool:
        word = row.word(at)
        is_proper = bool(word and word.readings and self.reader.is_proper(word.readings[0]))
        return is_proper or row.lower(at) in self.source.words("institution_adjectives")

    def _place(self, row: Row, at: int) -> Found | None:
        """What follows a noun such as `city of` is a name, whatever else it means: `stazione di Prato`."""
        after_genitive = row.lower(at - 1) == self.grammar.genitive
        if row.lower(at - 1 - after_genitive) not in self.source.words("place_nouns") or not row.has_lower_case:
            return None
        word = self.reader.single(row.spelling(at))
        is_name = (
            row.case_tells or self._capitals.is_name(row, at) or (after_genitive and not self.source.has_title_case)
        )
        if not is_name or not after_genitive:
            return None
        if word and self._proper_readings(word):
            return Found(
                at + 1, self.maker.changed(self.reader.as_proper(word, has_capital=True), keeps_preposition=True)
            )
        end = self._capitals.name_end(row, at + 1)
        return Found(end, self.maker.name(row.original(at, end), LIKELY, keeps_preposition=True))

    def _proper_noun(self, row: Row, at: int, word: Word) -> Found | None:
        """`Munich` is `Monaco`, not `monaco`; but days, months and peoples follow the target's own rules."""
        read, dates = self.reader.single(row.spelling(at)), self.source.table("dates")
        if not read or read.kind.is_literal:
            return None
        is_day = word.text in f"{dates.get('months')} {dates.get('weekdays')}".lower().split()
        is_place = not (is_day or word.is_plural or any(reading.pos == ADJ for reading in self._proper_readings(word)))
        return Found(at + 1, self.reader.keyed(self.reader.as_proper(word, has_capital=is_place), word.text))

    @cached_property
    def _landmarks(self) -> dict[str, str]:
        return self.source.meanings("landmarks")

    def _copy(self, row: Row, at: int, end: int, trust: float, is_owner: bool = False) -> Found:
        return Found(end, self.maker.name(row.original(at, end), trust, is_owner=is_owner))

    def _proper_readings(self, word: Word) -> list[Reading]:
        return [reading for reading in word.readings if self.reader.is_proper(reading)]

    @cached_property
    def _capitals(self) -> Capitals:
        return Capitals(self.reader, self.source)
