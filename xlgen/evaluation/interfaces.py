"""What evaluation needs of a translator and its answers."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol


class Candidate(Protocol):
    text: str
    adjective: str | None
    noun: str | None
    confidence: float


class Answer(Protocol):
    @property
    def translations(self) -> Sequence[Candidate]: ...


class Translates(Protocol):
    @property
    def source(self) -> str: ...

    @property
    def target(self) -> str: ...

    @property
    def signature(self) -> str: ...

    def translate_many(
        self, phrases: Iterable[str], *, top: int = ..., threshold: float = ..., method: Any = ...
    ) -> Iterable[Answer]: ...
