"""Beam search over a forest: word by word from the root, choose a lemma and the link to its head."""

from typing import NamedTuple

import numpy as np

from xlgen.composition.network import Network
from xlgen.languages.links import IS_BARE, PREPOSITION
from xlgen.ragged import expand, prune
from xlgen.records import record
from xlgen.translate.attach import Attachments
from xlgen.translate.pairs import Scene

_HAS_PREPOSITION = PREPOSITION >= 0


class Beam(NamedTuple):
    """How far behind the best, in log probability, and how many hypotheses of a phrase survive a step."""

    margin: float = 5.5
    size: int = 16


@record
class Hypotheses:
    parses: np.ndarray  # (hypotheses,)
    scores: np.ndarray  # (hypotheses,)
    chosen: np.ndarray  # (hypotheses, nodes): each node's attachment, or -1 past the end of the parse

    def __getitem__(self, rows: np.ndarray) -> "Hypotheses":
        return Hypotheses(self.parses[rows], self.scores[rows], self.chosen.take(rows, axis=0))

    @classmethod
    def joined(cls, parts: list["Hypotheses"]) -> "Hypotheses":
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in cls.__annotations__))


class Search:
    def __init__(self, scene: Scene, link_scorer: Network, beam: Beam) -> None:
        self.forest, self.candidates = scene.forest, scene.candidates
        self.attachments = Attachments(scene, link_scorer, beam.margin)
        sizes = self.forest.sizes.tolist()
        self._shortest, self._longest = min(sizes), max(sizes)
        self._beam, self._precedes = beam, scene.direction.target.precedes_head

    def run(self) -> Hypotheses:
        """The complete hypotheses, grouped by phrase and best first."""
        forest, found, finished = self.forest, self._start(), []
        for step in range(1, self._longest):
            if step > max(self._shortest - 1, 1):
                done, found = self._set_aside(found, step)
                finished.append(done)
            found = self._attach(found, step)
            if step > 1:
                found = self._order_siblings(self._prune(self._keep_compounds_whole(found, step)), step)
            found = self._prune(found)
        if not finished:
            return found if self._longest > 1 else self._prune(found)
        found = Hypotheses.joined([*finished, found])
        return found[forest.phrases[found.parses].argsort(kind="stable")]

    def _start(self) -> Hypotheses:
        """A parse starts with the best that its words can give, so that a partial one compares with a whole one."""
        forest, attachments = self.forest, self.attachments
        roots = (~forest.is_modifier[attachments.nodes]).nonzero()[0]
        parses = forest.parses[attachments.nodes[roots]]
        ceilings = forest.log_probabilities + np.add.reduceat(attachments.peaks, forest.firsts)  # (parses,)
        chosen = np.full((len(roots), self._longest), -1)
        chosen[:, 0] = roots
        return Hypotheses(parses, ceilings[parses] + attachments.scores[roots], chosen)

    def _set_aside(self, found: Hypotheses, step: int) -> tuple[Hypotheses, Hypotheses]:
        """Those of the phrases that have no node left to attach, and the others."""
        phrases = self.forest.phrases[found.parses]
        goes_on = np.bincount(phrases, self.forest.sizes[found.parses] > step)[phrases] > 0
        return found[(~goes_on).nonzero()[0]], found[goes_on.nonzero()[0]]

    def _prune(self, found: Hypotheses) -> Hypotheses:
        return found[prune(found.scores, self.forest.phrases[found.parses], *self._beam)]

    def _attach(self, earlier: Hypotheses, step: int) -> Hypotheses:
        """Each hypothesis with each attachment of its next node that suits the lemma chosen for that node's head."""
        forest, attachments = self.forest, self.attachments
        starts, sizes = attachments.under(forest.firsts[earlier.parses] + step, self._heads(earlier, step))
        if step >= self._shortest:
            is_whole = forest.sizes[earlier.parses] <= step
            starts[is_whole], sizes[is_whole] = -1, 1
        owners, chosen = expand(starts, sizes)
        grown = earlier[owners]
        grown.chosen[:, step] = chosen
        grown.scores += attachments.scores[chosen] * (chosen >= 0)
        return grown

    def _heads(self, found: Hypotheses, step: int) -> np.ndarray:
        """The attachment chosen for the head of each hypothesis's node `step`."""
        if step == 1:
            return found.chosen[:, 0]
        heads = self.forest.nodes.parent.take(self.forest.firsts[found.parses] + step, mode="clip")
        return found.chosen[np.arange(len(heads)), heads]

    def _keep_compounds_whole(self, found: Hypotheses, step: int) -> Hypotheses:
        """A bare noun before its head takes no preposition of its own."""
        links, chosen = self.attachments.links, found.chosen[:, step]
        head_is_bare = (IS_BARE & self._precedes)[links[self._heads(found, step)]]
        splits = head_is_bare & _HAS_PREPOSITION[links[chosen]] & (chosen >= 0)
        return found[(~splits).nonzero()[0]]

    def _order_siblings(self, found: Hypotheses, step: int) -> Hypotheses:
        """A modifier stands outside the sibling before it on its side, or else inside it: one hypothesis for each."""
        attachments = self.attachments
        chosen = found.chosen[:, 1 : step + 1]  # (hypotheses, modifiers so far)
        links = attachments.links[chosen]
        sides = 2 * self.forest.parents[attachments.nodes[chosen]] + self._precedes[links]
        is_sibling = (sides[:, :-1] == sides[:, -1:]) & (chosen[:, -1:] >= 0)
        has_sibling = is_sibling.any(axis=1)
        rows = has_sibling.nonzero()[0]
        if not len(rows):
            return found
        sibling_links = links[rows, step - 2 - is_sibling[rows, ::-1].argmax(axis=1)]  # of the latest sibling
        inner_links = np.column_stack([sibling_links, links[rows, -1]])  # if the node goes outside; inside
        parts_a_compound = _HAS_PREPOSITION[inner_links] & IS_BARE[inner_links[:, ::-1]]
        owners, is_inside = (~parts_a_compound).nonzero()
        copies = np.ones(len(chosen), np.intp)
        copies[rows] = np.bincount(owners, minlength=len(rows))
        originals = np.arange(len(copies)).repeat(copies)
        ordered, changed = found[originals], has_sibling[originals].nonzero()[0]
        before = ordered.chosen[changed, step]
        after = attachments.beside(before, sibling_links[owners], is_inside)
        ordered.chosen[changed, step] = after
        ordered.scores[changed] += attachments.scores[after] - attachments.scores[before]
        return ordered
