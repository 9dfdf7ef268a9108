"""A translation in the making: words that remember the tokens which they render."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import field, replace
from functools import lru_cache
from itertools import accumulate, chain, product

from xlgen.records import record
from xlgen.translate.engine import Ranked
from xlgen.translate.frames.punctuation import PLURAL_MARKS, Wrap
from xlgen.translate.render import is_elided
from xlgen.translate.results import Alignment
from xlgen.translate.tokens import Token


@record
class Piece:
    """A word or a mark. `gap` is the space, if any, that follows it."""

    text: str
    sources: Sequence[Token] = ()
    gap: str = " "


@record
class Draft:
    """`members` are the translations of the noun phrases that it was joined from."""

    pieces: list[Piece]
    members: list[Ranked]
    probability: float
    features: dict[str, float] = field(default_factory=dict)  # of its frame, for the calibration

    @property
    def text(self) -> str:
        return "".join([piece.text + piece.gap for piece in self.pieces]).rstrip()


def draft_of(ranked: Ranked) -> Draft:
    pieces, sources = [], ranked.segmentation.sources
    for text, source in zip(ranked.rendered.pieces, ranked.rendered.sources, strict=True):
        tokens = () if source is None else sources[source]
        for word in text.split(" "):
            pieces.append(Piece(word, tokens))
        if is_elided(text):
            pieces[-1].gap = ""
    return Draft(pieces, [ranked], ranked.probability)


def append_marks(pieces: list[Piece], marks: str, sources: Sequence[Token] = ()) -> None:
    """Add punctuation or a conjunction, which brings its own spaces."""
    if pieces and marks:
        pieces[-1] = Piece(pieces[-1].text, pieces[-1].sources, " " * marks.startswith(" "))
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
        pieces[first] = replace(pieces[first], text=opening + pieces[first].text)
        pieces[last] = replace(pieces[last], text=pieces[last].text + closing)
    return pieces


def align(row: str, pieces: Iterable[Piece]) -> Alignment:
    """The links between the row's words and the translation's, both as split at spaces."""
    links: set[tuple[int, int]] = set()
    position = 0
    for piece in pieces:
        for token in piece.sources:
            first, last = len(row[: token.start + 1].split()) - 1, len(row[: token.end].split()) - 1
            for source in range(max(first, 0), last + 1):
                links.add((source, position))
        position += piece.text.count(" ") + len(piece.gap)
    return tuple(sorted(links))


def align_phrase(row: str, ranked: Ranked) -> Alignment:
    """`align` for a row that is one noun phrase. Where spaces alone part the words, many rows share an alignment."""
    rendered, sizes = ranked.rendered, tuple(map(len, ranked.segmentation.sources))
    if "'" in rendered.text or row.count(" ") + 1 != sum(sizes) or not row.replace(" ", "").isalpha():
        return align(row, draft_of(ranked).pieces)
    return _align_words(sizes, tuple(rendered.sources), *[piece.count(" ") + 1 for piece in rendered.pieces])


@lru_cache(1 << 13)
def _align_words(sizes: tuple[int, ...], sources: tuple[int | None, ...], *widths: int) -> Alignment:
    """The words of the parse have `sizes`, and the pieces that render `sources` have `widths`.

    >>> _align_words((2, 1), (1, None, 0), 1, 1, 1)  # olive oil, bottle: bottiglia di olio
    ((0, 2), (1, 2), (2, 0))
    """
    starts, places = [0, *accumulate(sizes)], [0, *accumulate(widths)]
    spans = [
        product(range(starts[source], starts[source + 1]), range(places[piece], places[piece + 1]))
        for piece, source in enumerate(sources)
        if source is not None
    ]
    return tuple(sorted(chain.from_iterable(spans)))
