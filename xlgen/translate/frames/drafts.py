"""A translation in the making: words that remember the tokens which they render."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xlgen.translate.engine import Ranked
from xlgen.translate.frames.punctuation import PLURAL_MARKS, Wrap
from xlgen.translate.render import is_elided
from xlgen.translate.results import Alignment
from xlgen.translate.tokens import Token


class Piece(NamedTuple):
    """A word or a mark. `gap` is the space, if any, that follows it."""

    text: str
    sources: Sequence[Token] = ()
    gap: str = " "


@dataclass(slots=True)
class Draft:
    """`members` are the translations of the noun phrases that it was joined from."""

    pieces: list[Piece]
    members: list[Ranked]
    probability: float
    features: dict[str, float] = field(default_factory=dict)  # of its frame, for the calibration

    @property
    def text(self) -> str:
        return "".join([piece.text + piece.gap for piece in self.pieces]).rstrip()


def draft_of(ranked: Ranked, sources: Sequence[Sequence[Token]]) -> Draft:
    """`sources` has the tokens of each word of the parse."""
    pieces = []
    for text, source in zip(ranked.rendered.pieces, ranked.rendered.sources, strict=True):
        tokens = () if source is None else sources[source]
        pieces += [Piece(word, tokens) for word in text.split(" ")]
        if is_elided(text):
            pieces[-1] = pieces[-1]._replace(gap="")
    return Draft(pieces, [ranked], ranked.probability)


def append_marks(pieces: list[Piece], marks: str, sources: Sequence[Token] = ()) -> None:
    """Add punctuation or a conjunction, which brings its own spaces."""
    if pieces and marks:
        pieces[-1] = pieces[-1]._replace(gap=" " * marks.startswith(" "))
    if marks.strip():
        pieces.append(Piece(marks.strip(), sources, " " * marks.endswith(" ")))


def wrapped(pieces: Sequence[Piece], wraps: Iterable[Wrap], plural_mark: Callable[[str], str]) -> list[Piece]:
    """With each pair of marks around the words that render its tokens."""
    pieces = list(pieces)
    for opening, closing, tokens in wraps:
        span = range(tokens[0].start, tokens[-1].end)
        inside = [
            at for at, piece in enumerate(pieces) if any(t.start in span or t.end - 1 in span for t in piece.sources)
        ]
        first, last = (inside[0], inside[-1]) if inside else (0, len(pieces) - 1)
        if closing in PLURAL_MARKS:
            last = next((at for at in inside[::-1] if plural_mark(pieces[at].text)), last)
            closing = plural_mark(pieces[last].text)
        pieces[first] = pieces[first]._replace(text=opening + pieces[first].text)
        pieces[last] = pieces[last]._replace(text=pieces[last].text + closing)
    return pieces


def align(row: str, pieces: Iterable[Piece]) -> Alignment:
    """The links between the row's words and the translation's, both as split at spaces."""
    links: set[tuple[int, int]] = set()
    position = 0
    for text, sources, gap in pieces:
        for token in sources:
            first, last = (len(row[:end].split()) - 1 for end in (token.start + 1, token.end))
            links.update((source, position) for source in range(max(first, 0), last + 1))
        position += text.count(" ") + len(gap)
    return tuple(sorted(links))
