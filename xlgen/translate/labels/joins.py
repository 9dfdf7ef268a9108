"""The ways to join two neighbouring spans of a label: in either order, with a link such as `di` or nothing between."""

import numpy as np

from xlgen.constructions.hashing import combine
from xlgen.languages.grammar import DEFINITE, Grammar
from xlgen.ragged import expand
from xlgen.translate.labels.batch import Batch
from xlgen.translate.labels.scorer import JOINS, indicator_columns

IS_SWAP = np.array([False, False, False, True, True, True])  # by kind of join
KINDS = np.arange(len(IS_SWAP))
_BY_KIND = 4  # of a split's hashes, the first tell the kinds apart, and the others only the two orders


def link_words(grammar: Grammar) -> list[list[str]]:
    """What each kind of join puts between its sides: `apri il file`, `numero di pagine`, `nome del file`."""
    genitive, article = grammar.genitive, DEFINITE
    kinds = [("", ""), ("", article), (genitive, ""), ("", ""), (genitive, ""), (genitive, article)]
    return [grammar.introduce(*kind, 0, "b") for kind in kinds]


class Splits:
    """Every span [start, stop) of every label, cut at each middle; by width, and then by span. Shapes: (splits,).

    A join is a split and a kind. `scores` (kinds, splits) has minus infinity for one that is not allowed.
    """

    def __init__(self, batch: Batch, weights: np.ndarray) -> None:
        widths, labels = (np.arange(2, batch.lengths.max() + 1)[:, None] <= batch.lengths).nonzero()
        widths += 2
        owners, starts = expand(np.zeros_like(labels), batch.lengths[labels] - widths + 1)
        spans, self.middles = expand(starts + 1, widths[owners] - 1)
        self.labels, self.widths, self.starts = labels[owners[spans]], widths[owners[spans]], starts[spans]
        self.stops = self.starts + self.widths
        self._hashes = self._describe(batch)  # (hashes, splits)

        by_kind = weights.take(indicator_columns(self._hashes[:_BY_KIND, None] + KINDS[:, None].astype(np.uint64)))
        by_order = weights.take(indicator_columns(self._hashes[_BY_KIND:, None] + np.array([[0], [1]], np.uint64)))
        scores = weights[JOINS + KINDS, None] + by_kind.sum(axis=0) + by_order.sum(axis=0)[IS_SWAP.astype(np.intp)]
        self.scores = np.where(self._are_allowed(batch), scores, -np.inf)

    def of_width(self, width: int) -> slice:
        return slice(*self.widths.searchsorted((width, width + 1)))

    def indicators(self, splits: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        """Of some joins. Shape: (`STEP_INDICATORS`, joins)."""
        hashes = self._hashes.take(splits, axis=1)
        hashes[:_BY_KIND] += kinds.astype(np.uint64)
        hashes[_BY_KIND:] += IS_SWAP[kinds]
        return np.vstack([JOINS + kinds, indicator_columns(hashes)])

    def _describe(self, batch: Batch) -> np.ndarray:
        """The source words and classes at the edges of the two sides."""
        starts, middles, stops = self.starts, self.middles, self.stops
        places = batch.places(self.labels, np.array([starts, middles - 1, middles, stops - 1]))
        first, before, after, last = batch.classes.take(places)
        word_before, word_after, last_word = batch.source.general.take(batch.tokens.take(places[1:]))
        is_end = stops == batch.lengths[self.labels]
        shape = (starts == 0) + 2 * (middles - starts > 1) + 4 * (stops - middles > 1) + 8 * is_end
        by_kind = combine(11, before, after), combine(12, word_before), combine(13, last_word), combine(14, shape, last)
        by_order = combine(15, first, shape), combine(16, first, before, after, last), combine(17, word_after, before)
        return np.array([*by_kind, *by_order])

    def _are_allowed(self, batch: Batch) -> np.ndarray:
        left, right = (self.labels, self.starts, self.middles), (self.labels, self.middles, self.stops)
        can_swap = (
            batch.can_move(*left) & batch.can_move(*right) & ~(batch.has_ordered(*left) & batch.has_ordered(*right))
        )
        is_plain = ~batch.touches_punctuation(self.labels, self.middles)
        return (can_swap | ~IS_SWAP[:, None]) & (is_plain | (KINDS == 0)[:, None])
