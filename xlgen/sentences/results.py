"""What a sentence translator returns."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Construction:
    """A rule, with X1 and X2 for its slots, and how many training pairs support it.

    `origin` is `alignment`, `map` (the ADIOS construction map found it), `order` (two neighbours changed places),
    `backoff` or `copy`.
    """

    source: str
    target: str
    origin: str
    count: int = 0

    def __str__(self) -> str:
        return f"{self.source} => {self.target or '(nothing)'} ({self.origin}{f' {self.count}' if self.count else ''})"


@dataclass(frozen=True, slots=True)
class SentenceTranslation:
    """`confidence` is the probability that `text` is exactly what the training text would give; the paper's method
    has none. `copied` lists the source words left as they were, and `backed_off` the phrases that a phrase model
    translated. `constructions` is filled on request.
    """

    text: str
    confidence: float | None
    copied: tuple[str, ...] = ()
    backed_off: tuple[str, ...] = ()
    constructions: tuple[Construction, ...] = ()


@dataclass(frozen=True, slots=True)
class SentenceResult:
    """At least one translation, the best first. It is empty for an empty line, and unless `status` is `ok`."""

    source: str
    translations: tuple[SentenceTranslation, ...]
    status: Literal["ok", "too-long", "missing"] = "ok"

    @property
    def best(self) -> SentenceTranslation:
        return self.translations[0]
