"""Hands the lemmas and links of a search's hypotheses to the renderer."""

import numpy as np

from xlgen.translate.render import Rendered, Renderer
from xlgen.translate.search import Hypotheses, Search


class Writer:
    """Writes out a hypothesis when asked, since most are never needed."""

    def __init__(self, search: Search, renderer: Renderer, hypotheses: Hypotheses) -> None:
        forest, attachments, candidates = search.forest, search.attachments, search.candidates
        self._forest, self._renderer, self._parses = forest, renderer, hypotheses.parses.tolist()
        # The nodes of all the hypotheses lie end to end: a list for each would be as many more objects to make.
        self._starts = [0, *np.add.accumulate(forest.sizes[hypotheses.parses]).tolist()]
        chosen = hypotheses.chosen[hypotheses.chosen >= 0]
        rows, links = attachments.candidates[chosen], attachments.links[chosen]
        self._entries = candidates.entries[rows].tolist()
        self._signed_links = tuple(np.where(attachments.is_inside[chosen], ~links, links).tolist())
        self._forms = list(map(renderer.forms, self._entries))
        if candidates.extras:
            places = (candidates.slots[rows] >= candidates.listed[candidates.nodes[rows]]).nonzero()[0]
            for place, row in zip(places.tolist(), rows[places].tolist(), strict=True):
                self._forms[place] = candidates.extras[row].lexeme.forms

    def write(self, hypothesis: int) -> Rendered:
        parse, nodes = self._parses[hypothesis], slice(self._starts[hypothesis], self._starts[hypothesis + 1])
        words, shape = self._forest.segmentations[parse].words, self._forest.shapes[parse]
        return self._renderer.render(words, shape, self._entries[nodes], self._forms[nodes], self._signed_links[nodes])

    def write_all(self) -> list[Rendered]:
        return list(map(self.write, range(len(self._parses))))
