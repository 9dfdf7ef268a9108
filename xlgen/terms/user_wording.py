"""The user's own wording, glossaries and memories, as one stack."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from xlgen.errors import XlgenError
from xlgen.languages.tokens import key_of
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Origin, Wording

AnyPath = str | os.PathLike[str]
Glossaries = AnyPath | Iterable[AnyPath | tuple[str, str]]
Memories = AnyPath | Iterable[AnyPath]


class Stored(NamedTuple):
    """A translation of a whole row, to be given to the letter."""

    text: str
    origin: Origin
    confidence: float = 1.0
    explanation: str | None = None


class UserWording:
    """It is pickled for workers, so it holds no part of a model. `terms` are the glossaries' pairs."""

    def __init__(self, terms: Sequence[tuple[str, str]]) -> None:
        self.terms = terms
        self._approved: dict[str, str] = {}
        for source, target in terms:
            self._approved.setdefault(key_of(source), " ".join(target.split()))

    def stored(self, row: str) -> Sequence[Stored]:
        """The translations of `row` as a whole, best first. They take the place of the model's."""
        text = self._approved.get(key_of(row))
        return () if text is None else [Stored(text, "glossary", explanation="the glossary has this row")]

    def wordings(self, direction: Direction) -> list[Wording]:
        """The sources to ask about the spans of a row, in order."""
        from xlgen.terms.glossary import Glossary

        return [Glossary(self.terms, direction)]

    def reversed(self) -> "UserWording":
        return UserWording([(target, source) for source, target in self.terms])

    def fingerprint(self) -> Any:
        """What a translator's signature is computed from, as JSON values."""
        return self.terms


def read_user_wording(
    glossary: Glossaries | None, memory: Memories | None, source: str, target: str
) -> UserWording | None:
    from xlgen.formats.dictionary import read_dictionary

    if memory:
        raise XlgenError("Translation memories cannot be read yet. Give the pairs as a glossary.")
    terms: list[tuple[str, str]] = []
    for item in [glossary] if isinstance(glossary, str | os.PathLike) else glossary or ():
        terms += read_dictionary(item, languages=(source, target)) if isinstance(item, str | os.PathLike) else [item]
    return UserWording(terms) if terms else None
