"""A number as it stands in a row (digits, words or a placeholder, with any unit symbol), in the target's spelling."""

import re
from functools import cache
from typing import NamedTuple

from xlgen.languages.conventions import Conventions, Forms, shared_names
from xlgen.translate.spans.number_words import read_decimals, read_half_scale, read_whole_number
from xlgen.translate.spans.row import Row
from xlgen.translate.tokens import PLACEHOLDER

SIGNS = "-+−±~≈<>≤≥$€£¥"
_NUMBER = r"(?:\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?!\d)|\d+(?:[.,]\d+)*(?: \d/\d(?!\d)| ?[½¼¾⅓⅔])?|[½¼¾⅓⅔])"
_SEPARATED = re.compile(r"\d+(?:[.,]\d+)+")


class Amount(NamedTuple):
    """`text` is the translation; `value` is known only of whole numbers."""

    text: str
    end: int
    value: int | None = None
    unit: str = ""
    is_noun: bool = False  # the genitive joins it to what it counts: due milioni di persone
    forms: Forms = ()  # if it agrees with its noun


class AmountReader:
    def __init__(self, source: Conventions, target: Conventions) -> None:
        self._source, self._target = source.numbers, target.numbers

    def read(self, row: Row, at: int) -> Amount | None:
        if row.tokens[at].kind == PLACEHOLDER:
            return self._placeholder(row, at)
        amount = self._in_words(row, at) if row.spelling(at)[0].isalpha() else self._in_digits(row, at)
        return self._percentage(row, amount) if amount and not amount.unit else amount

    def starts_number(self, spelling: str) -> bool:
        if not self._source or not self._target:
            return False
        word = spelling.lower()
        return bool(self._source.morphemes(word)) or word == self._source.settings["half"].split()[0]

    def _placeholder(self, row: Row, at: int) -> Amount:
        """`%d`, `%d/%d`, `%d MB`, `%d%%`."""
        end = at + 1
        while row.is_glued(end) and row.is_glued(end + 1) and row.tokens[end + 1].kind == PLACEHOLDER:
            end += 2
        if row.spelling(end) == "%%":
            return Amount(row.original(at, end + 1), end + 1, unit="%")
        if row.spelling(end) and not row.is_clitic(end) and (found := row.match(_patterns().unit, end)):
            return Amount(row.original(at, found[1]), found[1], unit=found[0][0])
        return Amount(row.original(at, end), end)

    def _in_digits(self, row: Row, at: int) -> Amount | None:
        is_dash = row.spelling(at) in SIGNS and row.is_glued(at) and row.spelling(at - 1)[-1].isalnum()
        if is_dash or not (found := row.match(_patterns().amount, at)):
            return None
        match, end = found
        text = _SEPARATED.sub(lambda number: self._convert(number[0]), match[0])
        unit = match["last_unit"] or match["unit"] or match["currency"] or ""
        if unit and "-" + unit in text:
            text = text.replace("-" + unit, " " + unit)  # a 500-ml bottle
        amount = Amount(text, end, int(match[0]) if match[0].isdecimal() else None, unit)
        return self._with_scale(row, amount) if not match["unit"] else amount

    def _convert(self, digits: str) -> str:
        return self._source.convert(digits, self._target) if self._source and self._target else digits

    def _with_scale(self, row: Row, amount: Amount) -> Amount:
        """`2 billion`, `1,5 milioni`."""
        scale = self._source.morphemes(row.lower(amount.end)) if self._source else None
        if not scale or not self._target or len(scale) > 1 or scale[0] < 1000:
            return amount
        if scale[0] == 1000 and amount.value:
            return Amount(
                f"{amount.value * 1000:,}".replace(",", self._target.group), amount.end + 1, amount.value * 1000
            )
        text = self._target.spell_scale(amount.text, scale[0])
        return Amount(text, amount.end + 1, None, amount.unit, self._target.is_noun(scale[0]))

    def _percentage(self, row: Row, amount: Amount) -> Amount:
        """`10 percent`."""
        found = self._source and row.longest(dict.fromkeys(self._source.settings["percent"].split("|")), amount.end)
        if not found or not self._target:
            return amount
        return Amount(f"{amount.text} {self._target.settings['percent'].split('|')[0]}", found[1], unit="%")

    def _in_words(self, row: Row, at: int) -> Amount | None:
        source, target = self._source, self._target
        if not source or not target:
            return None
        if half := read_half_scale(source, row, at):
            text = f"{target.settings['half']} {target.spell(half.value).partition(' ')[2]}"
            return Amount(text, half.end, is_noun=target.is_noun(half.value))
        if not (number := read_whole_number(source, row, at)):
            return None
        value, end = number
        if decimals := read_decimals(source, row, end):
            # `two million and a half` is 2.5 million.
            scale = max(power for power in (1, 10**3, 10**6, 10**9) if power == 1 or (value and not value % power))
            digits = f"{value // scale}{target.decimal}{decimals[0]}"
            text = target.spell_scale(digits, scale) if scale > 1 else digits
            return self._with_scale(row, Amount(text, decimals[1], is_noun=target.is_noun(scale)))
        forms = tuple(target.settings.get("one", "").split()) if value == 1 else ()
        return Amount(target.spell(value), end, value, is_noun=target.is_noun(value), forms=forms)


class _Patterns(NamedTuple):
    unit: re.Pattern[str]
    amount: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    def any_of(name: str) -> str:
        return "|".join(map(re.escape, sorted(shared_names().words(name), key=len, reverse=True)))

    symbol = rf"(?:(?:{any_of('unit_prefixes')})?(?:{any_of('prefixed_units')})|{any_of('units')})[²³23]?"
    unit = rf"(?:°\s?[CF]|fl\.? oz|sq\.? ?(?:ft|m)|{symbol}(?:/{symbol})*)(?:(?<!\w)|(?![\w'’]))"
    single = rf"[-+−±~≈<>≤≥]?(?P<currency>[$€£¥] ?)?{_NUMBER}(?:(?!K\b)[\s-]?(?P<unit>{unit}))?"
    further = rf"(?:(?: ?[-–x×X] ?|[/:])[$€£¥]?{_NUMBER}(?:\s?(?P<last_unit>{unit}))?)*"
    return _Patterns(re.compile(unit), re.compile(single + further + r"(?:\+(?!\d))?"))
