"""From hypotheses to distinct texts: those that are written alike pool their probability."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from xlgen.translate.render import Rendered, Renderer
from xlgen.translate.search import Hypotheses, Search

if TYPE_CHECKING:
    from xlgen.terms.domain import Domain

# Hypotheses with this share are always written out, so that those with the same text add up whatever `top` is.
_ALWAYS_WRITTEN = 0.07
_WRITTEN_PER_RUNNER_UP = 3


@dataclass(slots=True)
class Text:
    """One distinct translation of a phrase. `row`, `written_row` and `whole_row` index the hypotheses."""

    phrase: int
    share: float
    rendered: Rendered
    row: int  # the likeliest
    written_row: int  # the one with the most pieces, since word by word aligns better than a whole term
    whole_row: int  # one that translates the phrase as a single word or term, or -1


@dataclass
class Ranking:
    texts: list[Text]  # grouped by phrase, and best first
    hypotheses: Hypotheses

    def keep(self, top: int) -> None:
        """Drop all but the best `top` texts of each phrase."""
        later = zip(self.texts[top:], self.texts, strict=False)
        self.texts[top:] = [text for text, earlier in later if text.phrase != earlier.phrase]


def rank(search: Search, renderer: Renderer, top: int, domain: "Domain | None" = None) -> Ranking:
    hypotheses = search.run()
    phrases = search.forest.phrases[hypotheses.parses]
    if not len(phrases):
        return Ranking([], hypotheses)
    if domain:
        hypotheses.scores += domain.phrase_bonuses([found.text for found in write(search, renderer, hypotheses)])
        hypotheses = hypotheses[np.lexsort((-hypotheses.scores, phrases))]
    firsts = phrases.searchsorted(phrases)
    odds = np.exp(hypotheses.scores - hypotheses.scores[firsts])
    shares = odds / np.bincount(firsts, odds)[firsts]
    ranks = np.arange(len(firsts)) - firsts
    is_main = (ranks == 0) | (shares >= _ALWAYS_WRITTEN)
    rows = (is_main | (ranks < _WRITTEN_PER_RUNNER_UP * (top - 1))).nonzero()[0]
    is_whole = search.forest.sizes[hypotheses.parses[rows]] == 1

    merged: dict[tuple[int, str], Text] = {}
    columns = (column.tolist() for column in (rows, phrases[rows], shares[rows], is_main[rows], is_whole))
    written = write(search, renderer, hypotheses[rows])
    for rendered, row, phrase, share, adds_up, whole in zip(written, *columns, strict=True):
        text = merged.get((phrase, rendered.text))
        if text is None:
            merged[phrase, rendered.text] = Text(phrase, share, rendered, row, row, row if whole else -1)
        elif adds_up:
            text.share = min(text.share + share, 1)
            if whole and text.whole_row < 0:
                text.whole_row = row
            if len(rendered.pieces) > len(text.rendered.pieces):
                text.rendered, text.written_row = rendered, row
    return Ranking(sorted(merged.values(), key=lambda text: (text.phrase, -text.share, text.row)), hypotheses)


def write(search: Search, renderer: Renderer, hypotheses: Hypotheses) -> list[Rendered]:
    forest, attachments = search.forest, search.attachments
    # Flat lists, sliced below: nested ones would be as many more objects for the garbage collector to visit.
    chosen, depth = hypotheses.chosen.ravel(), hypotheses.chosen.shape[1]
    entries, links = attachments.entries[chosen].tolist(), attachments.links[chosen]
    forms = list(map(renderer.forms, entries))
    signed_links = tuple((np.where(attachments.is_inside[chosen], ~links, links) if depth > 2 else links).tolist())
    if search.grid.extras:
        nodes, slots = attachments.nodes[chosen], attachments.slots[chosen]
        for at in (slots >= search.grid.listed[nodes]).nonzero()[0].tolist():
            forms[at] = search.grid.extras[nodes[at], slots[at]].lexeme.forms
    written = []
    for at, parse in enumerate(hypotheses.parses.tolist()):
        words, shape = forest.trees[parse]
        nodes_of = slice(at * depth, at * depth + len(shape.nodes))
        written.append(renderer.render(words, shape, entries[nodes_of], forms[nodes_of], signed_links[nodes_of]))
    return written
