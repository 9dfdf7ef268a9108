"""Affixes of adjectives that stand for a preposition: `pre-war` is `before war`."""

import tomllib
from collections.abc import Callable
from typing import NamedTuple

from xlgen.languages.grammar import DATA

_SHORTEST_STEM = 3


class Derivation(NamedTuple):
    """`preposition` is what an affix says, and `hint` what a common ending suggests. Either may be empty."""

    stem: str
    preposition: str = ""
    hint: str = ""


class Affixes:
    """From `data/CODE.affixes.toml`. A language without that file has none."""

    def __init__(self, code: str) -> None:
        file = DATA / f"{code}.affixes.toml"
        tables = tomllib.loads(file.read_text("utf-8")) if code.isalpha() and file.is_file() else {}
        self._prefixes, self._suffixes, self._hints = (
            {affix: word for word, affixes in tables.get(name, {}).items() for affix in affixes.split()}
            for name in ("prefixes", "suffixes", "hints")
        )

    def derive(self, adjective: str, is_word: Callable[[str], bool]) -> Derivation:
        """A prefix counts only if a word remains without it."""
        for prefix, preposition in self._prefixes.items():
            stem = adjective.removeprefix(prefix).lstrip("-")
            if stem != adjective and len(stem) >= _SHORTEST_STEM and is_word(stem):
                return Derivation(stem, preposition)
        for suffix, preposition in (self._suffixes | self._hints).items():
            stem = adjective.removesuffix(suffix).rstrip("-")
            if stem != adjective and len(stem) >= _SHORTEST_STEM:
                return Derivation(stem, preposition) if suffix in self._suffixes else Derivation(stem, "", preposition)
        return Derivation(adjective)
