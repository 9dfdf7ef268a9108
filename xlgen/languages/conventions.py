"""What a language writes around its nouns: determiners, conjunctions, prepositions, units, dates and titles.

These are package data (see `data/en.frames.toml`) and no part of a model, so they serve every model of the language.
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

from xlgen.languages.grammar import DATA
from xlgen.languages.numbers import Numbers
from xlgen.languages.tags import ALL_CELLS, CELLS, PLURAL_CELLS

Forms = tuple[str, ...]  # one for each cell

_NUMBERS = {"singular": False, "plural": True}


class Determiner(NamedTuple):
    """`article` says where one stands: before, after, indefinite (before), optional (after), or nowhere."""

    forms: Forms
    article: str = ""
    is_plural: bool | None = None  # the number that it demands


class Meaning(NamedTuple):
    """What a wording means, the cells of the noun that it agrees with, and how often it means that."""

    name: str
    cells: int = ALL_CELLS
    certainty: float = 1.0


class Conventions:
    """A language without a file has none, and its rows are read by its model's grammar alone."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.settings = settings
        self.has_title_case: bool = settings.get("has_title_case", False)
        self.articles_before_values: bool = settings.get("articles_before_values", False)
        self.words = cache(self._words)

    def table(self, name: str) -> dict[str, Any]:
        return self.settings.get(name, {})

    def written(self, table: str, meaning: str) -> str:
        """The first wording of a meaning, or nothing."""
        return self.table(table).get(meaning, "").partition("|")[0]

    def inflect(self, pattern: str) -> Forms:
        """
        >>> conventions_of("it").inflect("dovut* a")
        ('dovuto a', 'dovuti a', 'dovuta a', 'dovute a')
        """
        for sign, endings in self.table("endings").items():
            if sign in pattern:
                return tuple(pattern.replace(sign, ending) for ending in endings)
        return (pattern,) * len(CELLS)

    def meanings(self, table: str) -> dict[str, str]:
        """The meaning of each wording in a table, in lower case. The first holds."""
        found: dict[str, str] = {}
        for meaning, wordings in self.table(table).items():
            for wording in wordings.lower().replace("'", " ").split("|"):
                for form in self.inflect(wording):
                    found.setdefault(form, meaning)
        return found

    @cached_property
    def numbers(self) -> Numbers | None:
        return Numbers(self.settings["numbers"], self.inflect) if "numbers" in self.settings else None

    @cached_property
    def prepositions(self) -> dict[str, str]:
        return self.meanings("prepositions")

    @cached_property
    def conjunctions(self) -> dict[str, str]:
        return self.meanings("conjunctions")

    @cached_property
    def titles(self) -> dict[str, str]:
        return self.meanings("titles")

    def has_ending(self, word: str, endings: str) -> bool:
        return word.endswith(tuple(self.words(endings)))

    def is_mass(self, noun: str) -> bool:
        return noun in self.words("mass_nouns")

    @cached_property
    def determiners(self) -> dict[str, Determiner]:
        found = {}
        for meaning, entry in self.table("determiners").items():
            listed = entry["forms"].split()
            forms = self.inflect(listed[0]) if len(listed) == 1 else tuple(listed * 2)[: len(CELLS)]
            forms = tuple(form.replace("_", " ") for form in forms)
            found[meaning] = Determiner(forms, entry.get("article", ""), _NUMBERS.get(entry.get("number", "")))
        return found

    @cached_property
    def determiner_meanings(self) -> dict[str, Meaning]:
        """By wording, in lower case and without apostrophes."""
        found: dict[str, Meaning] = {}
        for name, entry in self.table("determiners").items():
            for wording, cells in self._determiner_wordings(name, entry):
                earlier = found.get(wording, Meaning(name, 0, entry.get("certainty", 1.0)))
                found[wording] = earlier._replace(cells=earlier.cells | cells)
        return found

    def _determiner_wordings(self, name: str, entry: Mapping[str, Any]) -> Iterator[tuple[str, int]]:
        determiner = self.determiners[name]
        allowed = {None: ALL_CELLS, True: PLURAL_CELLS, False: ALL_CELLS - PLURAL_CELLS}[determiner.is_plural]
        if entry.get("is_read", True) and determiner.article != "indefinite":
            for cell, form in enumerate(determiner.forms):
                spellings = (form, *self.table("short_forms").get(form, {}).values())
                yield from ((spelling.replace("'", ""), 1 << cell) for spelling in spellings if allowed >> cell & 1)
        yield from ((wording, allowed) for wording in entry.get("reads", "").split(", ") if wording)

    def _words(self, name: str, table: str = "") -> frozenset[str]:
        return frozenset((self.table(table) if table else self.settings).get(name, "").split())


@cache
def conventions_of(code: str) -> Conventions:
    file = DATA / f"{code}.frames.toml"
    return Conventions(tomllib.loads(file.read_text("utf-8")) if code.isalpha() and file.is_file() else {})


@cache
def shared_names() -> Conventions:
    """The names, acronyms and units that all languages write alike."""
    return Conventions(tomllib.loads((DATA / "names.toml").read_text("utf-8")))
