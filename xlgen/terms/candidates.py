"""What any source of wording says of a span of the input: how it reads, and what it may become."""

import os
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple, Protocol

from xlgen.languages.lexeme import Lexeme

Origin = Literal["glossary", "memory", "attested", "composed", "copied"]
# A glossary or a memory: a file, several, or the pairs themselves.
GivenPairs = str | os.PathLike[str] | Mapping[str, str] | Iterable[str | os.PathLike[str] | tuple[str, str]]


class Candidate(NamedTuple):
    """One translation of a span, in all its forms.

    With a `probability`, it takes that share, and the span's other candidates divide the rest. Without one, the word
    scorer weighs its `evidence`, whose names are those of `model.features.STORED`. `entry` is the target entry whose
    counts and vector stand in for it.
    """

    lexeme: Lexeme
    origin: Origin
    probability: float | None = None
    entry: int | None = None
    evidence: Mapping[str, float] = MappingProxyType({})


class Reading(NamedTuple):
    """One way to read a span. `cells` is a mask, and `entry` the source entry that is, or stands in for, the span.

    The model's own candidates for `entry` compete with `candidates`, unless the reading `is_closed`.
    """

    pos: int
    cells: int
    entry: int
    occurrences: float
    degree: str = ""
    candidates: Sequence[Candidate] = ()
    is_closed: bool = False


class Match(NamedTuple):
    """A span that a source of wording knows, up to the word before `end`.

    A binding match must be used. Any other competes with the span's words taken one by one.
    """

    end: int
    readings: Sequence[Reading]
    is_binding: bool = False


class Stored(NamedTuple):
    """A translation of a whole row, to be given to the letter."""

    text: str
    origin: Origin
    confidence: float = 1.0
    explanation: str | None = None


class Wording(Protocol):
    """A source of wording. A translator asks its sources in order: glossary, memory, then the model's own."""

    def matches(self, words: Sequence[str], start: int) -> Iterable[Match]:
        """The known spans that begin at `words[start]`, longest first. `words` are in the input's letter case."""
