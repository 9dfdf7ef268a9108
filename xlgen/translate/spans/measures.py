"""A number with its unit, as it describes a noun: `500 ml bottle` is `bottiglia da 500 ml`, and back."""

import re
from functools import cached_property
from typing import Any, NamedTuple

from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import placeholder
from xlgen.languages.tags import ADJ, ALL_CELLS, NOUN, PLURAL_CELLS
from xlgen.terms.candidates import Candidate, Reading
from xlgen.translate.spans.amounts import Amount
from xlgen.translate.spans.row import Found, Row, SpanFinder
from xlgen.translate.words import AMOUNT, LABEL, MANY, MEASURE, ONE, Kind, Word

_TRUST, _TRUST_IN_LINK, _TRUST_IN_DECADE = 0.99, 0.8, 0.3
_DECADE = re.compile(r"\d+0s")  # the 1990s, or so many seconds
_OF_TIME = re.compile(r"h|hrs?|min|m?s|sec")
_OF_SUBSTANCE = re.compile(r"[kmcdh]?(g|l|gr|lt)|oz|lbs?|[kmgt]b|tsp|tbsp", re.IGNORECASE)
_LARGEST_COUNT = 100  # of parts: a 4-door car, but no 2020 budget plan


class Unit(NamedTuple):
    """The target's words for a unit, and the link that joins such a measure to a noun."""

    singular: str
    plural: str
    is_feminine: bool = False
    link: str = "count"
    certainty: float = 1.0


class Measures(SpanFinder):
    """By itself it finds the units that follow a numeral: there, `pollici` are inches and not thumbs."""

    @cached_property
    def units(self) -> dict[str, Unit]:
        found: dict[str, Unit] = {}
        for table, link in (("units", "size"), ("durations", "duration"), ("parts", "count")):
            for meaning, translation in self.target.table(table).items():
                singular, plural, *others = translation.split()
                spellings = self.source.table(table).get(meaning, "").removesuffix(" f").split()
                found |= dict.fromkeys(spellings, Unit(singular, plural, others == ["f"], link))
        return found

    def may_start(self, spelling: str) -> bool:
        return spelling.lower() in self.units or spelling.lower() in self.source.words("measure_nouns")

    def find(self, row: Row, at: int) -> Found | None:
        text, previous = row.lower(at), row.previous
        word = self.reader.listed(text) if previous and previous.kind.numeral in (ONE, MANY) else None
        if not word or not word.readings:
            return None
        if text in self.units and self.units[text].link == "count":
            return None
        if text not in self.units:
            return Found(at + 1, self.maker.changed(word, is_measure=True))
        singular, plural, is_feminine, *_ = self.units[text]
        lexeme = Lexeme(NOUN, ("", "", singular, plural) if is_feminine else (singular, plural, "", ""))
        candidate = Candidate(lexeme, "attested", 0.95, self.maker.target_noun(singular))
        entry = next((reading.entry for reading in word.readings if reading.pos == NOUN), placeholder(NOUN))
        cells = PLURAL_CELLS if word.is_plural else ALL_CELLS
        reading = Reading(NOUN, cells, entry, word.readings[0].occurrences, "", [candidate], is_closed=True)
        return Found(at + 1, self.maker.word(text, [reading], Kind(is_measure=True)))

    def with_symbol(self, row: Row, amount: Amount) -> Found:
        """`500 ml`, `10%`."""
        text, end, is_percentage = amount.text, amount.end, amount.unit == "%"
        trust = _TRUST_IN_DECADE if _DECADE.fullmatch(text) else _TRUST
        if found := self._with_sequel(row, amount):
            return found
        link = "share" if is_percentage else "duration" if _OF_TIME.fullmatch(amount.unit) else "size"
        is_rate = is_percentage and any(map(self._is_rate, row.earlier_words(skip=1)))
        if self._follows_link(row, end, "rate" if is_rate else link):
            return Found(end, self.maker.literal(text, _TRUST_IN_LINK, satellite=MEASURE), takes_previous=True)
        if not row.is_content(end) or row.awaits_label or amount.unit.lower() in ("am", "pm"):
            word = self.maker.literal(text, trust, satellite=MEASURE, is_measure=True, takes_article=is_percentage)
            return Found(end, word)
        link = self._link_to_following(row, amount, link)
        traits: dict[str, Any] = {"numeral": AMOUNT} if link in ("", "amount") else {"satellite": MEASURE}
        return Found(end, self.maker.literal(text, min(trust, _TRUST_IN_LINK), self.describing(link, text), **traits))

    def with_noun(self, row: Row, at: int, amount: Amount) -> Found | None:
        """A number and a noun that describe another noun: `10-year plan`, `4-door car`, `bottiglia da 2 litri`."""
        end, unit = amount.end + 1, self.units.get(row.lower(amount.end))
        if not row.is_content(amount.end) and self._is_pack_size(row, amount):
            word = self.maker.literal(self.describing("pack", amount.text), _TRUST_IN_LINK, satellite=LABEL)
            return Found(amount.end, word, takes_previous=True)
        follows_link = unit is not None and self._follows_link(row, end, unit.link)
        if not follows_link and not self._precedes_head(row, amount, unit is not None and unit.link != "count"):
            return None
        term = self.reader.term(f"{row.lower(at)} {row.lower(amount.end)}") if row.spelling(at).isalpha() else None
        if term and term.readings and term.readings[0].pos == ADJ:
            return Found(end, term)
        if not (unit := unit or self._as_unit(row.nouns_from(amount.end)[0])):
            return None
        number = self.elision.before(amount.forms[2 * unit.is_feminine], unit.singular) if amount.forms else amount.text
        pattern = self.target.table("measures").get("counted_unit", "{number} {plural}")
        plural = unit.singular if amount.value == 1 else unit.plural
        text = pattern.format(number=number, singular=unit.singular, plural=plural).replace("' ", "'")
        end += row.lower(end) == self.source.settings.get("age_word")
        word = self.maker.literal(
            text, _TRUST_IN_LINK * unit.certainty, self.describing(unit.link, text), satellite=MEASURE
        )
        return Found(end, word, follows_link)

    def _is_pack_size(self, row: Row, amount: Amount) -> bool:
        """`confezione da 6`. Where the genitive says so, it needs no help."""
        is_genitive = bool(row.read) and row.read[-1].text.lower() == self.grammar.genitive
        return (
            amount.value is not None
            and amount.value < 1000
            and not is_genitive
            and self._follows_link(row, amount.end, "pack")
        )

    def _with_sequel(self, row: Row, amount: Amount) -> Found | None:
        """`20% off`, `30% less fat`."""
        for link in ("discount", "less", "more"):
            sequel = self.source.table("measures").get(link, "").removeprefix("{} ")
            found = row.longest({sequel: None}, amount.end)
            if found and row.is_content(found[1]) != (link == "discount"):
                traits: dict[str, Any] = {"satellite": MEASURE} if link == "discount" else {"numeral": AMOUNT}
                return Found(found[1], self.maker.literal(self.describing(link, amount.text), _TRUST_IN_LINK, **traits))
        return None

    def _link_to_following(self, row: Row, amount: Amount, usual: str) -> str:
        """Nothing, if it stays where it is: `100% cotton`, `5 mm thick`."""
        nouns, following = row.nouns_from(amount.end), row.word(amount.end)
        if not nouns or not self.grammar.compounds_precede:
            return ""
        if amount.unit != "%":
            return "amount" if _OF_SUBSTANCE.fullmatch(amount.unit) and self.source.is_mass(nouns[-1].text) else usual
        if self._is_rate(nouns[-1]):
            return "rate"
        return usual if amount.text != "100%" and following and following.is_noun else ""

    def _precedes_head(self, row: Row, amount: Amount, is_unit: bool) -> bool:
        counted, nouns = row.word(amount.end), row.nouns_from(amount.end + 1)
        if not self.grammar.compounds_precede or not counted or not counted.noun_share or counted.kind.is_literal:
            return False
        if row.is_hyphenated(amount.end):
            return bool(nouns) or not row.is_content(amount.end + 1)
        if not nouns or amount.value == 1 or row.awaits_label:
            return False
        if is_unit:
            return nouns[-1].text != self.source.settings.get("age_word") and not self.source.is_mass(nouns[-1].text)
        is_count = amount.value is not None and amount.value < _LARGEST_COUNT
        return is_count and counted.is_noun and not nouns[-1].is_plural and not nouns[-1].kind.is_literal

    def _as_unit(self, noun: Word) -> Unit | None:
        translations = self.reader.derived.translations(next(each for each in noun.readings if each.pos == NOUN))
        if not translations:
            return None
        forms, probability = translations[0]
        written = [form for form in forms if form]
        return Unit(written[0], written[1 % len(written)], not any(forms[:2]), certainty=probability)

    def _follows_link(self, row: Row, end: int, link: str) -> bool:
        """Whether a noun and the source's preposition for such a measure stand before it: bottiglia da 500 ml."""
        wanted = self.grammar.markers.get(self.source.table("measures").get(link, "{}").split()[0])
        previous = row.previous
        if not wanted or not previous or not previous.kind.marker or previous.kind.preposition:
            return False
        is_range = row.lower(end) in self.grammar.prepositions and row.spelling(end + 1)[:1].isdigit()  # da 5 kg a 9 kg
        has_noun = any(word.is_noun and not word.kind.is_measure for word in row.earlier_words(skip=1))
        return previous.kind.marker[:2] == wanted[:2] and has_noun and not is_range

    def _is_rate(self, word: Word) -> bool:
        return word.text.lower() in self.source.words("rate_nouns")
