"""Beam search over a forest: word by word from the root, choose a lemma and the link to its head."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xlgen.languages.links import IS_BARE, PREPOSITION
from xlgen.model.phrases import Direction
from xlgen.ragged import expand, prune
from xlgen.translate.attach import MOST_OPTIONS, Edges
from xlgen.translate.candidates import Options
from xlgen.translate.parse import Forest

_HAS_PREPOSITION = PREPOSITION >= 0


class Beam(NamedTuple):
    """How far behind the best, in log probability, and how many hypotheses of a phrase survive a step."""

    margin: float = 5.5
    size: int = 16


@dataclass
class Hypotheses:
    """`edges` is (hypotheses, nodes): the edge chosen for each node, or -1 past the end of the parse."""

    parses: np.ndarray
    scores: np.ndarray
    edges: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Hypotheses":
        return Hypotheses(self.parses[rows], self.scores[rows], self.edges.take(rows, axis=0))


class Search:
    def __init__(self, forest: Forest, options: Options, chances: np.ndarray, direction: Direction, beam: Beam) -> None:
        self.forest, self.options = forest, options
        self.edges = Edges(forest, options, chances, direction, beam.margin)
        self._shortest, self._longest = min(sizes := forest.sizes.tolist()), max(sizes)
        self._beam, self._precedes = beam, direction.target.precedes_head

    def run(self) -> Hypotheses:
        """The complete hypotheses, grouped by phrase and best first."""
        forest, edges, depth = self.forest, self.edges, self._longest
        roots = (~forest.is_modifier[edges.nodes]).nonzero()[0]
        parses = forest.parses[edges.nodes[roots]]
        # A parse starts with the best that its words can give, so that a partial one compares with a whole one.
        scores = (forest.chances + np.add.reduceat(edges.peaks, forest.firsts))[parses] + edges.scores[roots]
        found = Hypotheses(parses, scores, roots[:, None].repeat(depth, axis=1))
        for step in range(1, depth):
            found = self._attach(found, step)
            if step > 1:
                found = self._order_siblings(self._prune(self._keep_compounds_whole(found, step)), step)
            found = self._prune(found)
        return found if depth > 1 else self._prune(found)

    def _prune(self, found: Hypotheses) -> Hypotheses:
        return found[prune(found.scores, self.forest.phrases[found.parses], *self._beam)]

    def _attach(self, earlier: Hypotheses, step: int) -> Hypotheses:
        forest, edges = self.forest, self.edges
        keys = (forest.firsts[earlier.parses] + step) * MOST_OPTIONS + edges.slots[self._head_edges(earlier, step)]
        starts = edges.keys.searchsorted(keys)
        sizes = edges.keys.searchsorted(keys, "right") - starts
        if some_are_whole := step >= self._shortest:
            is_whole = forest.sizes[earlier.parses] <= step
            starts[is_whole], sizes[is_whole] = -1, 1
        owners, chosen = expand(starts, sizes)
        grown = earlier[owners]
        grown.edges[:, step] = chosen
        grown.scores += edges.scores[chosen] * (chosen >= 0) if some_are_whole else edges.scores[chosen]
        return grown

    def _head_edges(self, found: Hypotheses, step: int) -> np.ndarray:
        if step == 1:
            return found.edges[:, 0]
        heads = self.forest.nodes.parent.take(self.forest.firsts[found.parses] + step, mode="clip")
        return found.edges[np.arange(len(heads)), heads]

    def _keep_compounds_whole(self, found: Hypotheses, step: int) -> Hypotheses:
        """A bare noun before its head takes no preposition of its own."""
        chosen, head_links = found.edges[:, step], self.edges.links[self._head_edges(found, step)]
        splits = (IS_BARE & self._precedes)[head_links] & _HAS_PREPOSITION[self.edges.links[chosen]] & (chosen >= 0)
        return found[(~splits).nonzero()[0]]

    def _order_siblings(self, found: Hypotheses, step: int) -> Hypotheses:
        """A modifier stands outside the sibling before it on its side, or else inside it."""
        forest, edges = self.forest, self.edges
        chosen = found.edges[:, 1 : step + 1]
        parents, links = forest.parents[edges.nodes[chosen]], edges.links[chosen]
        places = 2 * parents + self._precedes[links]
        is_sibling = (places[:, :-1] == places[:, -1:]) & (chosen[:, -1:] >= 0)
        rows = is_sibling.any(axis=1).nonzero()[0]
        if not len(rows):
            return found
        sibling_links = links[rows, step - 2 - is_sibling[rows, ::-1].argmax(axis=1)]
        pairs = np.column_stack([sibling_links, links[rows, -1]])  # inner and outer, unless it goes inside
        owners, is_inside = (~(_HAS_PREPOSITION[pairs] & IS_BARE[pairs[:, ::-1]])).nonzero()
        copies = np.ones(len(chosen), np.intp)
        copies[rows] = np.bincount(owners, minlength=len(rows))
        sources = np.arange(len(copies)).repeat(copies)
        ordered, changed = found[sources], is_sibling.any(axis=1)[sources].nonzero()[0]
        before = ordered.edges[changed, step]
        after = ordered.edges[changed, step] = edges.beside(before, sibling_links[owners], is_inside)
        ordered.scores[changed] += edges.scores[after] - edges.scores[before]
        return ordered
