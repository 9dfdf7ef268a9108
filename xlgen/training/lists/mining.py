"""Words and sub-terms inside longer rows.

A row that is translated word for word has all its words aligned. Where it is not, what is left once the aligned words
are peeled off is a term: `lawn mower parts` and `ricambi per tosaerba` leave `lawn mower` and `tosaerba`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xlgen.languages.tags import ADJ, ADP, DET, NOUN, PART, PROPN
from xlgen.training.lists.aligning import CONTENT_TAGS
from xlgen.training.lists.rows import Rows
from xlgen.training.lists.tagged import RowCorpus, TaggedRows
from xlgen.training.resources import Resources

_MOST_WORDS, _MOST_TERM_WORDS = 8, 3  # content words


class Mined(NamedTuple):
    texts: tuple[str, str]
    pos: int
    row: int


class _Side(NamedTuple):
    """One side of a row. `content` indexes `words` and `tags`."""

    words: list[str]
    tags: list[int]
    content: list[int]
    head_is_last: bool

    def part_of_speech(self, first: int, last: int) -> int | None:
        """Of the span between two content words, if it is a noun phrase or one adjective."""
        tags = self.tags[self.content[first] : self.content[last] + 1]
        if tags in ([ADJ], [PART]):
            return ADJ
        allowed = {NOUN, ADJ, PART, PROPN} if self.head_is_last else {NOUN, ADJ, PART, PROPN, ADP, DET}
        return NOUN if tags[-1 if self.head_is_last else 0] == NOUN and set(tags) <= allowed else None

    def text(self, first: int, last: int, row: str) -> str:
        """With the apostrophes of the `row` that the words come from."""
        words = self.words[self.content[first] : self.content[last] + 1]
        return "".join(f"{word}'" if f" {word}'" in row else f"{word} " for word in words).strip()


def mine_terms(tagged: TaggedRows, texts: Rows, rows: np.ndarray, languages: Sequence[Resources]) -> Iterator[Mined]:
    """From the rows of the mask `rows`."""
    sides = tagged.sides
    aligned_rows = sides[0].token_rows[tagged.alignments[:, 0]]
    sizes = [np.bincount(side.token_rows, np.isin(side.corpus.tags, CONTENT_TAGS)) for side in sides]
    aligned = np.bincount(aligned_rows, minlength=len(rows))
    is_loose = (aligned > 0) & (np.maximum(*sizes) > aligned) & (np.maximum(*sizes) <= _MOST_WORDS)
    bounds = aligned_rows.searchsorted(np.arange(len(rows) + 1)).tolist()
    for row in np.flatnonzero(rows & is_loose & (np.minimum(*sizes) > 1)).tolist():
        starts = [int(side.ends[row] - side.lengths[row]) for side in sides]
        source, target = (_side(*parts, row) for parts in zip(sides, starts, languages, strict=True))
        pairs = (tagged.alignments[bounds[row] : bounds[row + 1]] - starts).tolist()
        links = [(source.content.index(i), target.content.index(j)) for i, j in pairs]
        if found := _remainder(source, target, links):
            pos, source_span, target_span = found
            whole = texts.rows[row].texts
            yield Mined((source.text(*source_span, whole[0]), target.text(*target_span, whole[1])), pos, row)


def _side(side: RowCorpus, start: int, language: Resources, row: int) -> _Side:
    span, corpus = slice(start, side.ends[row]), side.corpus
    words, tags = [corpus.text.spellings[token] for token in corpus.text.ids[span]], corpus.tags[span].tolist()
    content = [at for at, tag in enumerate(tags) if tag in CONTENT_TAGS]
    return _Side(words, tags, content, language.grammar.compounds_precede)


def _remainder(
    source: _Side, target: _Side, links: list[tuple[int, int]]
) -> tuple[int, tuple[int, int], tuple[int, int]] | None:
    """The one shortest pair of spans that holds every unaligned word, and is aligned to nothing outside itself."""
    unaligned = set(range(len(source.content))) - {i for i, _ in links}
    for size in range(1, min(_MOST_TERM_WORDS, len(source.content) - 1) + 1):
        found = []
        for first in range(len(source.content) - size + 1):
            inside = range(first, first + size)
            left = sorted(set(range(len(target.content))) - {j for i, j in links if i not in inside})
            if not unaligned <= set(inside) or not 0 < len(left) <= _MOST_TERM_WORDS or left[-1] - left[0] >= len(left):
                continue
            spans = (first, inside[-1]), (left[0], left[-1])
            pos = source.part_of_speech(*spans[0])
            if pos is not None and pos == target.part_of_speech(*spans[1]):
                found.append((pos, *spans))
        if found:
            return found[0] if len(found) == 1 else None
    return None
