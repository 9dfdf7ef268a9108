"""What a number does in its phrase: it counts a noun, labels it, orders it, or stands alone."""

import re
from functools import cached_property

from xlgen.languages.noun_phrases import compound_head
from xlgen.languages.tags import CELLS, NOUN, PLURAL_CELLS
from xlgen.translate.spans.amounts import SIGNS, Amount, AmountReader
from xlgen.translate.spans.measures import Measures
from xlgen.translate.spans.row import Found, Row, SpanFinder
from xlgen.translate.tokens import MARK, PLACEHOLDER
from xlgen.translate.words import AMOUNT, CODE, LABEL, MANY, ONE, ORDINAL, Word

_TRUST, _TRUST_IN_ROLE = 0.99, 0.8
_NUMERIC_PLACEHOLDER = re.compile(r".*(%[\d$.l']*[diuf]$|%L?n|count|num|total|\{n\})", re.IGNORECASE)
_YEAR = re.compile(r"(?!2000)(1[89]|20)\d\d")
_VERSION = re.compile(r"\d+(\.\d+)+")
_CODE_NUMBER = re.compile(r"\d{3,}|\d\d/\d+|\d+(\.\d+)+")  # before a singular noun: 404 error, 5.1 system
_LAST_FRACTION = 10  # up to here, an ordinal is often a noun: a third, un quarto


class Quantities(SpanFinder):
    @cached_property
    def _amounts(self) -> AmountReader:
        return AmountReader(self.source, self.target)

    @cached_property
    def _measures(self) -> Measures:
        return Measures(self.direction, self.reader)

    def may_start(self, spelling: str) -> bool:
        if not spelling[0].isalpha() or "://" in spelling or "@" in spelling or spelling.startswith("www."):
            return True
        word = spelling.lower()
        return self._amounts.starts_number(word) or word in self.grammar.numbers or bool(self._ordinal_value(word))

    def find(self, row: Row, at: int) -> Found | None:
        if row.tokens[at].kind == MARK and row.spelling(at) not in SIGNS:
            return None
        if found := self._ordinal(row, at):
            return found
        amount = self._amounts.read(row, at) or self._listed_number(row, at)
        if not amount or self._is_other_word(row, at, amount):
            return None
        if amount.unit:
            return self._measures.with_symbol(row, amount)
        if found := self._measures.with_noun(row, at, amount):
            return found
        word = self._number(row, at, amount)
        if row.spelling(at).isalpha():
            self.reader.keyed(word, row.original(at, amount.end))
        elif word.kind.satellite == LABEL and amount.text.isdecimal():
            self.reader.keyed_code(word, amount.text)  # type 2 diabetes
        return Found(amount.end + self._takes_genitive(row, amount), word)

    def _listed_number(self, row: Row, at: int) -> Amount | None:
        """For languages without conventions, the few numbers that their grammars list, from two on."""
        if row.lower(at) not in self.grammar.numbers:
            return None
        index, translations = self.grammar.numbers.index(row.lower(at)), self.direction.target.grammar.numbers
        return Amount(translations[index] if index < len(translations) else str(index + 2), at + 1, index + 2)

    def _is_other_word(self, row: Row, at: int, amount: Amount) -> bool:
        """`uno studente`, `the red one`, `venti forti`."""
        if amount.end > at + 1 or not row.spelling(at).isalpha() or len(row.tokens) == 1:
            return False
        if row.lower(at) in self.grammar.markers:
            return row.is_content(at + 1)
        if not row.is_content(at + 1):
            return amount.value == 1 and bool(row.earlier_words()) and not row.follows_noun
        word = self.reader.listed(row.lower(at))
        is_plural_noun = word is not None and _may_be_plural_noun(word)
        return is_plural_noun and not any(noun.noun_share > 0.2 for noun in row.nouns_from(at + 1))

    def _number(self, row: Row, at: int, amount: Amount) -> Word:
        original, nouns = row.original(at, amount.end), row.nouns_from(amount.end)
        as_code = original if _VERSION.fullmatch(original) else amount.text  # a version keeps its stops
        if row.awaits_label and not amount.is_noun:
            return self.maker.literal(as_code, _TRUST, satellite=LABEL)
        head = compound_head(nouns, self.grammar.compounds_precede) if nouns else None
        is_singular = head is not None and not any(r.cells & PLURAL_CELLS for r in head.readings if r.pos == NOUN)
        is_placeholder, is_year = row.tokens[at].kind == PLACEHOLDER, bool(_YEAR.fullmatch(original))
        if head and self.grammar.compounds_precede and head.text not in self._measures.units:
            is_name = not _NUMERIC_PLACEHOLDER.match(original) if is_placeholder else _CODE_NUMBER.fullmatch(original)
            if is_year or (is_singular and is_name):
                return self.maker.literal(as_code, _TRUST_IN_ROLE, satellite=CODE)
        numeral = ONE if amount.value == 1 or (is_singular and is_placeholder) else MANY
        if is_singular and amount.value is None and not amount.is_noun and not is_placeholder:
            numeral = AMOUNT  # 1/2 cup
        beside = f"{amount.text} {self.direction.target.grammar.genitive}" if amount.is_noun else amount.forms
        return self.maker.literal(amount.text, _TRUST, beside, numeral=numeral, takes_article=is_year)

    def _takes_genitive(self, row: Row, amount: Amount) -> bool:
        """The `di` of `due milioni di persone` is part of the number."""
        numbers = self.source.numbers
        scale = numbers.morphemes(row.lower(amount.end - 1)) if numbers else None
        marker = self.grammar.markers.get(row.lower(amount.end))
        is_genitive = marker is not None and marker[:2] == (self.grammar.genitive, "")
        return bool(is_genitive and numbers and scale and numbers.is_noun(scale[-1]))

    def _ordinal_value(self, word: str) -> int | None:
        """The first two are left to the lexicon, since they mean much else."""
        value = self.source.numbers.read_ordinal(word) if self.source.numbers and self.target.numbers else None
        return value if value and value > 2 else None

    def _ordinal(self, row: Row, at: int) -> Found | None:
        target, text, end = self.direction.target.grammar, row.lower(at), at + 1
        has_degree_sign = row.spelling(end) == "°" and row.is_glued(end) and len(row.spelling(end + 1)) > 1
        if text.isdecimal() and has_degree_sign and self.grammar.ordinal(text)[-1] == "º" and row.nouns_from(end + 1):
            text, end = text + "o", end + 1  # as most people type 1º
        if (digits := self.grammar.ordinal_digits(text)) and not (row.spelling(at).isupper() and row.has_lower_case):
            forms = tuple(target.agree_numeral(target.ordinal(digits), cell) for cell in CELLS)
            return Found(end, self.maker.literal(forms[0], _TRUST, forms, numeral=ORDINAL))
        value = self._ordinal_value(text)
        if not value and (value := self._ordinal_value(f"{text}-{row.lower(end)}")):
            end += 1
        if not value or not self.target.numbers or (value <= _LAST_FRACTION and not row.nouns_from(end)):
            return None
        forms = self.target.numbers.ordinal_forms(value)
        word = self.maker.literal(forms[0], _TRUST, forms, numeral=ORDINAL)
        return Found(end, self.reader.keyed(word, row.original(at, end)))


def _may_be_plural_noun(word: Word) -> bool:
    return any(reading.pos == NOUN and not reading.cells & ~PLURAL_CELLS for reading in word.readings)
