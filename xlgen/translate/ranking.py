"""From hypotheses to distinct texts: those that are written alike pool their probability."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from xlgen.ragged import peaks_of, places_in_runs, prune
from xlgen.translate.render import Rendered, Renderer
from xlgen.translate.search import Hypotheses, Search

if TYPE_CHECKING:
    from xlgen.terms.domain import Domain

# Hypotheses with this share are always written out, so that those with the same text add up whatever `top` is.
_ALWAYS_WRITTEN = 0.07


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


def rank(search: Search, renderer: Renderer, tops: np.ndarray, domain: "Domain | None" = None) -> Ranking:
    """`tops` (phrases,) has how many texts are wanted of each."""
    hypotheses = search.run()
    phrases = search.forest.phrases[hypotheses.parses]
    if not len(phrases):
        return Ranking(hypotheses, phrases, phrases, phrases, phrases, phrases, [])
    if domain:
        hypotheses.scores += domain.phrase_bonuses([found.text for found in write(search, renderer, hypotheses)])
        hypotheses = hypotheses[np.lexsort((-hypotheses.scores, phrases))]
    firsts = phrases.searchsorted(phrases)
    odds = np.exp(hypotheses.scores - hypotheses.scores[firsts])
    shares = odds / np.bincount(firsts, odds)[firsts]
    is_main = (firsts == np.arange(len(firsts))) | (shares >= _ALWAYS_WRITTEN)
    rows = (is_main | (tops[phrases] > 1)).nonzero()[0]
    written, columns = _write_distinct(_writer(search, renderer, hypotheses[rows]), phrases[rows], is_main[rows], tops)

    # From here on, a text is known by its first place among those that were written.
    rows, texts, places = rows[columns[0]], columns[1], np.arange(len(written))
    pooled, phrases = np.minimum(np.bincount(texts, shares[rows]), 1), phrases[rows]
    best = (texts == places).nonzero()[0]
    if has_repeats := len(best) < len(places):
        best = best[prune(pooled[best], phrases[best], np.inf, len(best))]
    best = best[places_in_runs(phrases[best]) < tops[phrases[best]]]

    def first_with_most(merits: np.ndarray) -> np.ndarray:
        """For each of the best texts, one of its places."""
        if not has_repeats:
            return best
        keys = merits * float(len(places)) - places
        return -peaks_of(keys, texts, len(places))[best].astype(np.intp) % len(places)

    is_whole = search.forest.sizes[hypotheses.parses[rows]] == 1
    wholes, fullest = first_with_most(is_whole), first_with_most(columns[2])
    whole_rows = np.where(is_whole[wholes], rows[wholes], -1)
    rendered = list(map(written.__getitem__, fullest.tolist()))
    return Ranking(hypotheses, phrases[best], pooled[best], rows[best], whole_rows, rows[fullest], rendered)


def _write_distinct(
    write_one: Callable[[int], Rendered], phrases: np.ndarray, is_main: np.ndarray, tops: np.ndarray
) -> tuple[list[Rendered], np.ndarray]:
    """The main hypotheses, and as many more new texts as each phrase lacks.

    The array has three rows: the hypothesis, the first place with the same text, and the number of pieces.
    """
    written: list[Rendered] = []
    facts: list[int] = []
    places: dict[str, int] = {}  # of the texts of the current phrase
    current = -1
    for row, (phrase, main, top) in enumerate(
        zip(phrases.tolist(), is_main.tolist(), tops[phrases].tolist(), strict=True)
    ):
        if phrase != current:
            current, places = phrase, {}
        if main or len(places) < top:
            rendered = write_one(row)
            if main or rendered.text not in places:
                facts += row, places.setdefault(rendered.text, len(written)), len(rendered.pieces)
                written.append(rendered)
    return written, np.array(facts).reshape(-1, 3).T


def write(search: Search, renderer: Renderer, hypotheses: Hypotheses) -> list[Rendered]:
    return list(map(_writer(search, renderer, hypotheses), range(len(hypotheses.parses))))


def _writer(search: Search, renderer: Renderer, hypotheses: Hypotheses) -> Callable[[int], Rendered]:
    """A function that writes out the nth hypothesis."""
    forest, attachments, candidates = search.forest, search.attachments, search.candidates
    # Flat lists, sliced below: nested ones would be as many more objects to make.
    chosen = hypotheses.chosen[hypotheses.chosen >= 0]
    rows, links = attachments.candidates[chosen], attachments.links[chosen]
    entries = candidates.entries[rows].tolist()
    forms = list(map(renderer.forms, entries))
    signed_links = tuple(np.where(attachments.is_inside[chosen], ~links, links).tolist())
    if candidates.extras:
        places = (candidates.slots[rows] >= candidates.listed[candidates.nodes[rows]]).nonzero()[0]
        for place, row in zip(places.tolist(), rows[places].tolist(), strict=True):
            forms[place] = candidates.extras[row].lexeme.forms
    parses, starts = hypotheses.parses.tolist(), [0, *np.add.accumulate(forest.sizes[hypotheses.parses]).tolist()]

    def write_one(row: int) -> Rendered:
        parse, nodes = parses[row], slice(starts[row], starts[row + 1])
        words, shape = forest.segmentations[parse].words, forest.shapes[parse]
        return renderer.render(words, shape, entries[nodes], forms[nodes], signed_links[nodes])

    return write_one
