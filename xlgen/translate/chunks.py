"""A row of words, cut at its prepositions, with each word given its role."""

from collections.abc import Sequence
from dataclasses import field

from xlgen.languages.grammar import Marker
from xlgen.languages.noun_phrases import compound_head
from xlgen.languages.tags import ADJ
from xlgen.records import record
from xlgen.translate.words import CODE, LABEL, MEASURE, Kind

_NO_MARKER = Marker()


@record
class Chunk:
    """The words between two prepositions, by their positions. `items` are its nouns and adjectives, with any degree."""

    marker: Marker = _NO_MARKER
    marker_at: int | None = None
    preposition: str = ""  # the meaning of one that is written from the conventions
    items: dict[int, str] = field(default_factory=dict)
    determiners: list[int] = field(default_factory=list)
    numerals: list[int] = field(default_factory=list)
    satellites: list[int] = field(default_factory=list)
    agreeing_markers: list[int] = field(default_factory=list)  # its article, and any determiners after that
    is_possessor: bool = False

    @property
    def is_bare(self) -> bool:
        return not (self.items or self.numerals or self.satellites)


def find_chunks(kinds: Sequence[Kind], compounds_precede: bool) -> list[Chunk]:
    """Nothing, if the words are no noun phrase.

    `the 3 USB ports | of my laptop` has two: one with an article, a numeral, a satellite and an item; and one with a
    preposition, a determiner and an item.
    """
    chunks, degree = [Chunk()], ""
    for at, kind in enumerate(kinds):
        chunk, following = chunks[-1], kinds[at + 1] if at + 1 < len(kinds) else None
        marker = kind.marker if following and not degree else None
        if kind.degree and following and not degree and any(reading.pos == ADJ for reading in following.readings):
            degree = kind.degree
        elif kind.determiner and kind.marker and (following or chunk.items) and not chunk.numerals:
            chunk.determiners.append(at)
            chunk.agreeing_markers.append(at)
        elif marker and marker.preposition and (at == 0 or not chunk.is_bare):
            chunks[len(chunks) - (at == 0) :] = [Chunk(marker, at, kind.preposition, agreeing_markers=[at])]
        elif marker and not marker.preposition and chunk.is_bare and not chunk.marker.article:
            chunk.marker, chunk.agreeing_markers = marker._replace(preposition=chunk.marker.preposition), [at]
        elif kind.is_possessive and following and not chunk.is_bare and len(chunks) <= 2:
            chunk.is_possessor = True
            chunks.append(Chunk())
        elif kind.numeral:
            chunk.numerals.append(at)
        elif kind.satellite:
            chunk.satellites.append(at)
        elif kind.readings:
            chunk.items[at] = degree
            degree = ""
        else:
            return []
    for chunk in chunks:
        _promote(chunk, kinds, compounds_precede)
    return chunks if all(chunk.items for chunk in chunks) else []


def _promote(chunk: Chunk, kinds: Sequence[Kind], compounds_precede: bool) -> None:
    """A value with no noun to stand beside is the noun: the `%s` of `from %s`, the `ID` of `product ID`."""
    values = sorted(chunk.numerals + chunk.satellites)
    if not values:
        return
    outermost = compound_head(values, compounds_precede)
    if not chunk.items:
        nouns = [at for at in chunk.satellites if kinds[at].satellite == CODE]
        head = compound_head(nouns, compounds_precede) if nouns else values[-1]
    elif kinds[outermost].satellite == CODE and (outermost > max(chunk.items)) == compounds_precede:
        is_outside = outermost > max(chunk.items) or outermost < min(chunk.items)
        head = outermost if is_outside else -1
    elif kinds[values[-1]].satellite not in (CODE, LABEL, MEASURE) and values[-1] > max(chunk.items):
        head = values[-1]  # the top 10
    else:
        return
    if head >= 0:
        (chunk.numerals if head in chunk.numerals else chunk.satellites).remove(head)
        chunk.items = dict(sorted({**chunk.items, head: ""}.items()))
