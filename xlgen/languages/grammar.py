"""A language's function words, and how they change beside other words."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from xlgen.languages.tags import ADP, ADV, ALL_CELLS, DET, NUM, TAGS

DATA = Path(__file__).with_name("data")
DEFINITE, INDEFINITE = "definite", "indefinite"


class Marker(NamedTuple):
    """What a preposition, an article or their contraction says about the noun after it."""

    preposition: str = ""
    article: str = ""
    cells: int = ALL_CELLS


class Grammar:
    """Built from the settings of a language file (see `data/it.toml`), which a model keeps in its manifest."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.settings = settings
        self.name: str = settings["name"]
        self.compounds_precede: bool = settings.get("compound_side") == "before"
        self.genitive: str = settings.get("genitive", "")
        self.possessive: str = settings.get("possessive", "")
        self.prepositions: list[str] = settings.get("prepositions", [])
        self.numbers: list[str] = settings.get("numbers", [])
        self.degrees: dict[str, str] = settings.get("degrees", {})
        self.negations: list[str] = settings.get("negations", [])
        self.negative_prefix: str = settings.get("negative_prefix", "")
        self.opposite_prefixes: list[str] = settings.get("opposite_prefixes", [])
        self.habitual_forms: dict[str, str] = settings.get("habitual_forms", {})
        self._articles: dict[str, dict[str, list[str]]] = settings.get("articles", {})
        self._contractions: dict[str, dict[str, str]] = settings.get("contractions", {})
        self._short_forms: dict[str, dict[str, str]] = settings.get("short_forms", {})
        self._onsets = tuple(settings.get("onsets", {}).items())
        self._habits = {word: frozenset(after.split()) for word, after in settings.get("habits", {}).items()}

    @cached_property
    def markers(self) -> dict[str, Marker]:
        """Prepositions, articles and contractions, by token."""
        found = {preposition: Marker(preposition) for preposition in self.prepositions}
        found |= {short.rstrip("'"): found[word] for word, short in self.habitual_forms.items() if word in found}
        cells: dict[tuple[str, str, str], int] = defaultdict(int)
        for kind, by_onset in self._articles.items():
            for forms in by_onset.values():
                for cell, article in enumerate(forms):
                    joined = {p: table[article] for p, table in self._contractions.items() if article in table}
                    for preposition, form in {"": article, **joined}.items():
                        cells[form.rstrip("'"), preposition, kind] |= 1 << cell
        return found | {form: Marker(p, kind, mask) for (form, p, kind), mask in cells.items() if form}

    @cached_property
    def function_words(self) -> dict[str, set[int]]:
        """The tags of each closed-class token."""
        tags = defaultdict(set)
        for tag, words in self.settings.get("function_words", {}).items():
            for word in words.split():
                tags[word].add(TAGS.index(tag))
        for word, marker in self.markers.items():
            tags[word].add(DET if marker.article else ADP)
        for tag, words in ((ADV, self.degrees.values()), (NUM, self.numbers)):
            for word in words:
                tags[word].add(tag)
        return dict(tags)

    @cached_property
    def closed_words(self) -> frozenset[str]:
        """Tokens that are never a noun or an adjective, whatever a lexicon says."""
        return frozenset(self.function_words) - frozenset(self.settings.get("also_open", ()))

    @cached_property
    def full_spellings(self) -> dict[str, str]:
        """What each short form stands for."""
        return {
            short: form for form in (*self._short_forms, *self.habitual_forms) for short in self.short_spellings(form)
        }

    def short_spellings(self, form: str) -> set[str]:
        """The tokens that `form` may become before another word."""
        spellings = {*self._short_forms.get(form, {}).values(), self.habitual_forms.get(form, form)}
        return {spelling.rstrip("'") for spelling in spellings} - {form}

    def before(self, form: str, following: str) -> str:
        """`form` as it is written before the word `following`: bel, gran, d'."""
        if form in self._short_forms:
            return self._short_forms[form].get(self.onset(following), form)
        if form in self._habits and following.lower() in self._habits[form]:
            return self.habitual_forms[form]
        return form

    def introduce(self, preposition: str, article: str, cell: int, following: str) -> list[str]:
        """The words that open a noun phrase whose noun is in `cell` and whose first word is `following`."""
        by_onset = self._articles.get(article)
        form = by_onset.get(self.onset(following), by_onset["default"])[cell] if by_onset else ""
        if not form:
            return [self.before(preposition, following)] if preposition else []
        if not preposition:
            return [form]
        contracted = self._contractions.get(preposition, {}).get(form)
        return [contracted] if contracted else [preposition, form]

    def ordinal_digits(self, token: str) -> str:
        """The number in the likes of `21st`, or else nothing."""
        digits = token.rstrip(self.settings.get("ordinal_letters", ""))
        return digits if digits.isdecimal() and len(token) == len(self.ordinal(digits)) else ""

    def ordinal(self, digits: str) -> str:
        endings = self.settings.get("ordinals", {})
        return digits + next((ending for pattern, ending in endings.items() if re.search(pattern, digits)), ".")

    def agree_numeral(self, numeral: str, cell: int) -> str:
        feminine = self.settings.get("feminine_ordinals", {}) if cell & 2 else {}
        return numeral[:-1] + feminine.get(numeral[-1], numeral[-1])

    def onset(self, word: str) -> str:
        return _first_match(self._onsets, word)


@lru_cache(1 << 15)
def _first_match(patterns: tuple[tuple[str, str], ...], word: str) -> str:
    return next((name for name, pattern in patterns if re.match(pattern, word.lower())), "default")
