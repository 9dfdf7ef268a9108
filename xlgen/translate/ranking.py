"""From hypotheses to distinct texts: those that are written alike pool their probability."""

from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from xlgen.ragged import runs
from xlgen.records import record
from xlgen.translate.render import Rendered, Renderer
from xlgen.translate.search import Hypotheses, Search
from xlgen.translate.writing import Writer

if TYPE_CHECKING:
    from xlgen.terms.domain import Domain

# Hypotheses with this share are always written out, so that those with the same text add up whatever `top` is.
_ALWAYS_WRITTEN = 0.07
_ROWS, _SHARE = attrgetter("row", "whole_row", "written_row"), attrgetter("share")


class Ranking(NamedTuple):
    """The distinct translations, grouped by phrase and best first. The rows index `hypotheses`. Shapes: (texts,)."""

    hypotheses: Hypotheses
    phrases: np.ndarray
    shares: np.ndarray
    rows: np.ndarray  # the likeliest with this text
    whole_rows: np.ndarray  # one that translates the phrase as a single word or term, or -1
    written_rows: np.ndarray  # the one with the most pieces, since word by word aligns better than a whole term
    rendered: list[Rendered]  # of that one

    @property
    def telling_rows(self) -> np.ndarray:
        """Those that say best where each text comes from."""
        return np.where(self.whole_rows < 0, self.rows, self.whole_rows)


@record
class _Text:
    """One translation of a phrase. The fields are those of `Ranking`."""

    share: float
    row: int
    whole_row: int
    written_row: int
    rendered: Rendered


def rank(search: Search, renderer: Renderer, tops: np.ndarray, domain: "Domain | None" = None) -> Ranking:
    """`tops` (phrases,) has how many texts are wanted of each."""
    hypotheses = search.run()
    phrases = search.forest.phrases[hypotheses.parses]
    if not len(phrases):
        return Ranking(hypotheses, phrases, phrases, phrases, phrases, phrases, [])
    if domain:
        written = Writer(search, renderer, hypotheses).write_all()
        hypotheses.scores += domain.phrase_bonuses([found.text for found in written])
        hypotheses = hypotheses[np.lexsort((-hypotheses.scores, phrases))]
    firsts = phrases.searchsorted(phrases)
    odds = np.exp(hypotheses.scores - hypotheses.scores[firsts])
    shares = odds / np.bincount(firsts, odds)[firsts]
    is_main = (firsts == np.arange(len(firsts))) | (shares >= _ALWAYS_WRITTEN)

    may_be_needed = (is_main | (tops[phrases] > 1)).nonzero()[0]
    hypotheses, phrases = hypotheses[may_be_needed], phrases[may_be_needed]
    is_whole = search.forest.sizes[hypotheses.parses] == 1
    pool = _Pool(Writer(search, renderer, hypotheses), shares[may_be_needed], is_main[may_be_needed], is_whole)
    starts = runs(phrases)[0].tolist()
    texts: list[_Text] = []
    for start, end, top in zip(starts, [*starts[1:], len(phrases)], tops[phrases[starts]].tolist(), strict=True):
        texts += pool.best_texts(start, end, top)
    rows, whole_rows, written_rows = np.array(list(zip(*map(_ROWS, texts), strict=True)))
    pooled, rendered = np.array([text.share for text in texts]), [text.rendered for text in texts]
    return Ranking(hypotheses, phrases[rows], pooled, rows, whole_rows, written_rows, rendered)


class _Pool:
    """A hypothesis that `is_main` adds its share to its text. Any other can only bring a new text."""

    def __init__(self, writer: Writer, shares: np.ndarray, is_main: np.ndarray, is_whole: np.ndarray) -> None:
        self._writer = writer
        self._shares, self._is_main, self._is_whole = shares.tolist(), is_main.tolist(), is_whole.tolist()

    def best_texts(self, start: int, end: int, top: int) -> list[_Text]:
        """Of the hypotheses [start, end), which are those of one phrase, best first."""
        texts: dict[str, _Text] = {}
        has_pooled = False
        for row in range(start, end):
            if len(texts) >= top and not self._is_main[row]:
                break
            rendered, whole_row = self._writer.write(row), row if self._is_whole[row] else -1
            text = texts.get(rendered.text)
            if text is None:
                texts[rendered.text] = _Text(self._shares[row], row, whole_row, row, rendered)
            elif self._is_main[row]:
                text.share, has_pooled = min(text.share + self._shares[row], 1), True
                if text.whole_row < 0:
                    text.whole_row = whole_row
                if len(rendered.pieces) > len(text.rendered.pieces):
                    text.written_row, text.rendered = row, rendered
        return (sorted(texts.values(), key=_SHARE, reverse=True) if has_pooled else list(texts.values()))[:top]
