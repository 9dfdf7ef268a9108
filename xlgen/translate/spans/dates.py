"""Dates and days of the week, in the target's order."""

import re
from functools import cached_property

from xlgen.translate.spans.row import Found, Row, SpanFinder
from xlgen.translate.words import CODE, MEASURE

_TRUST = 0.9
_TRUST_IN_EITHER_ORDER = 0.45  # 03/04/2020 is read by the source's custom, which not all its writers follow
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?P<ordinal>st|nd|rd|th|[º°o])?(?!\w|[.,:]\d)"
_DAYS = rf"{_DAY}(?P<until> ?[-–] ?\d\d?(?!\w))?"
_YEAR = r"(?:,? (?P<year>[12]\d{3})(?!\w))?"
_HAS_DAY = re.compile(r"(?<!\d)\d\d?(?!\d)")
_IN_DIGITS = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4}|(?<=/)\d\d)(?!\w)")


class Dates(SpanFinder):
    def may_start(self, spelling: str) -> bool:
        return bool(self.target.table("dates")) and (spelling[0].isdigit() or spelling.lower() in self._first_words)

    def find(self, row: Row, at: int) -> Found | None:
        if not self.source.table("dates"):
            return None
        if found := row.match(_IN_DIGITS, at):
            return self._in_digits(*found)
        weekday, start = self._names["weekdays"].get(row.lower(at)), at
        if weekday is not None:
            start += 1 + (row.spelling(at + 1) == ",")
        date, end = self._date(row, start) if start < len(row.tokens) else ("", at)
        if date and weekday is not None:
            date = self._write("weekday_date", weekday=self._target_name("weekdays", weekday), date=date)
        if date:
            return self._found(row, date, end, weekday is None and bool(_HAS_DAY.search(date)))
        return self._day(row, at)

    def _found(self, row: Row, date: str, end: int, starts_with_day: bool) -> Found:
        """Beside a noun, a date describes it: `May 5 meeting` and `meeting on May 5` are `riunione del 5 maggio`."""
        target = self.direction.target.grammar
        has_preposition = bool(row.read) and row.read[-1].text.lower() == self.source.table("dates").get("preposition")
        if target.compounds_precede or (row.earlier_words() and not has_preposition):
            beside = date
        else:
            beside = self.describing("date", date) if starts_with_day else f"{target.genitive} {date}"
        word = self.maker.literal(date, _TRUST, beside, satellite=MEASURE, takes_article=starts_with_day)
        return Found(end, word, has_preposition)

    def _date(self, row: Row, at: int) -> tuple[str, int]:
        found = next(filter(None, (row.match(pattern, at) for pattern in self._patterns)), None)
        if not found:
            return "", at
        parts, end = found[0].groupdict(), found[1]
        month = self._target_name("months", self._names["months"][parts["month"].lower()])
        if not parts.get("day"):
            return f"{month} {parts['year']}", end
        day = parts["day"].lstrip("0") if parts["day"].isdigit() else "1"
        if day == "1" and parts.get("ordinal") and not self.target.table("dates").get("month_comes_first"):
            day = self.direction.target.grammar.ordinal(day)
        day += parts.get("until") or ""
        return self._write(
            "day_month_year" if parts["year"] else "day_month", day=day, month=month, year=parts["year"]
        ), end

    def _in_digits(self, found: re.Match[str], end: int) -> Found | None:
        first, separator, second, year = found.groups()
        source_order, target_order = (
            side.table("dates").get("month_comes_first") for side in (self.source, self.target)
        )
        month_is_first = int(second) > 12 or (bool(source_order) and int(first) <= 12)
        month, day = (first, second) if month_is_first else (second, first)
        if not (1 <= int(month) <= 12 and 1 <= int(day) <= 31):
            return None
        text = separator.join((month, day, year) if target_order else (day, month, year))
        trust = _TRUST_IN_EITHER_ORDER if int(day) <= 12 and day != month else _TRUST
        return Found(end, self.maker.literal(text, trust, satellite=CODE, takes_article=True))

    def _day(self, row: Row, at: int) -> Found | None:
        """`Sunday afternoon`, `tomorrow morning`, `next Monday`."""
        if not (found := row.longest(self._days, at)):
            return None
        return Found(found[1], self.maker.literal(found[0], _TRUST))

    @cached_property
    def _days(self) -> dict[str, str]:
        source, target = self.source.table("dates"), self.target.table("dates")
        days, weekdays = {}, list(zip(source["weekdays"].split(), target["weekdays"].split(), strict=True))
        for day, translation in [
            *weekdays,
            *zip(source["near_days"].split(), target["near_days"].split(), strict=True),
        ]:
            for part, translated_part in zip(source["day_parts"].split(), target["day_parts"].split(), strict=True):
                days[f"{day} {part}".lower()] = f"{translation} {translated_part}"
        for day, translation in weekdays:
            cell = 2 * (translation in self.target.words("feminine_days", "dates"))
            for pattern, translated in zip(source["relative"], target["relative"], strict=True):
                for form in self.source.inflect(pattern):
                    days[form.format(day).lower()] = self.target.inflect(translated)[cell].format(translation)
        return days

    @cached_property
    def _names(self) -> dict[str, dict[str, int]]:
        """The number of each month and weekday, from 0."""
        dates = self.source.table("dates")
        lists = {
            name: dates.get(name, "").lower().split() for name in ("months", "short_months", "weekdays", "near_days")
        }
        names = {name: {word: number for number, word in enumerate(words)} for name, words in lists.items()}
        names["months"] |= names.pop("short_months")
        return names

    @cached_property
    def _first_words(self) -> set[str]:
        relative = {pattern.split()[0] for pattern in self.source.table("dates").get("relative", ())}
        first = self.source.numbers.ordinal_forms(1)[:1] if self.source.numbers else ()
        return relative.union(first, *self._names.values())

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        months = "|".join(sorted(self._names["months"], key=len, reverse=True))
        month = rf"(?P<month>{months})(?:\.(?= \d))?(?!\w)"
        first = self.source.numbers.ordinal_forms(1)[0] if self.source.numbers else "1"
        patterns = [
            rf"{_DAYS}(?: {self.grammar.genitive})? {month}{_YEAR}",
            rf"(?P<day>(?P<ordinal>{first}))(?: {self.grammar.genitive})? {month}{_YEAR}",
            rf"{month},? (?P<year>[12]\d{{3}})(?!\w)",
        ]
        if self.source.table("dates").get("month_comes_first"):
            patterns.append(rf"{month} (?:the )?{_DAYS}{_YEAR}")
        return [
            re.compile(pattern.replace(" ", r"\s+").replace(r"\s+?", r"\s*"), re.IGNORECASE) for pattern in patterns
        ]

    def _target_name(self, names: str, number: int) -> str:
        return self.target.table("dates")[names].split()[number]

    def _write(self, pattern: str, **parts: str) -> str:
        return self.target.table("dates")[pattern].format(**parts)
