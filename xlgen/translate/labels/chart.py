"""Beam search over the spans of every label of a batch at once, from the narrowest spans up.

Each step puts three pieces in a row. A construction has its slot's filler between its two ends; a join has two
neighbouring spans with a link between them.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from xlgen.constructions.hashing import combine
from xlgen.constructions.tables import TARGET_WIDTH
from xlgen.formats.squeeze import starts_of
from xlgen.ragged import expand, first_equals, number_distinct, peaks_of, places_in_runs, prune, runs
from xlgen.translate.labels.batch import SLOT, Batch
from xlgen.translate.labels.beam import LabelBeam
from xlgen.translate.labels.derivations import Built, Derivations, Steps
from xlgen.translate.labels.fluency import Fluency
from xlgen.translate.labels.joins import IS_SWAP, KINDS, Splits
from xlgen.translate.labels.options import Options
from xlgen.translate.labels.pieces import Pieces, join, summarise, tokens_of
from xlgen.translate.labels.rules import Rules
from xlgen.translate.labels.scorer import Scorer


class Edges(NamedTuple):
    """Ways to build spans. Each of the three parts is any of the `sizes` pieces from `firsts` on, best first."""

    spans: np.ndarray
    makers: np.ndarray  # as in `Steps`
    scores: np.ndarray  # of the step itself
    promises: np.ndarray  # with the best of each part
    firsts: np.ndarray  # (3, edges)
    sizes: np.ndarray  # (2, edges): of a construction's filler and 1, or of a join's sides


class Chart:
    """The first pieces are leaves: the links (so piece 0 is empty), then the two ends of each rule."""

    def __init__(
        self,
        batch: Batch,
        rules: Rules,
        options: Options,
        links: np.ndarray,
        fluency: Fluency,
        scorer: Scorer,
        beam: LabelBeam,
    ) -> None:
        self._batch, self._options, self._fluency, self._weights = batch, options, fluency, scorer.indicators
        self._beam, self._splits = beam, Splits(batch, scorer.indicators)
        used, self._rule_of = number_distinct(options.rules)
        ends = _ends(rules.targets[used])  # (2 * rules, TARGET_WIDTH)
        sources = np.pad(rules.sources[rules.patterns[used].repeat(2)], ((len(links), 0), (0, 0)))
        facts = batch.target_words.facts()
        self._leaves = tokens_of(np.vstack((links, ends)), sources, facts, batch.source)
        self._pieces = summarise(self._leaves, facts, fluency)
        self._steps: list[Steps] = []
        self._side = int(batch.lengths.max()) + 1
        # A span is numbered by its start, among all the gaps of the batch, and then by its width.
        self._first_gaps = starts_of(batch.lengths + 1)  # (labels + 1,)
        self._labels = np.arange(len(batch.lengths)).repeat(batch.lengths + 1)  # (gaps,)
        self._firsts, self._sizes = np.zeros((2, len(self._labels) * self._side), np.intp)  # pieces, by span
        self._sizes[:: self._side] = 1  # An empty span has the empty piece.

    def search(self) -> Derivations:
        places = self._options.places
        widths = places.stops - places.starts
        for width in range(1, self._side):
            edges = self._option_edges((widths == width).nonzero()[0])
            self._keep_best(Edges._make(_joined([edges, self._join_edges(width)])) if width > 1 else edges, width)
        wholes = self._span(np.arange(len(self._batch.lengths)), 0, self._batch.lengths)
        steps = Steps._make(_joined(self._steps))
        built = Built(self._pieces, self._leaves, steps, self._options, self._splits)
        return built.read_out(*expand(self._firsts[wholes], self._sizes[wholes]))

    def _span(self, labels: np.ndarray, starts: np.ndarray | int, stops: np.ndarray) -> np.ndarray:
        return (self._first_gaps[labels] + starts) * self._side + stops - starts

    def _option_edges(self, options: np.ndarray) -> Edges:
        labels, starts, stops, slot_starts, slot_stops, _ = (column[options] for column in self._options.places)
        slots, before = self._span(labels, slot_starts, slot_stops), len(KINDS) + 2 * self._rule_of[options]
        firsts, scores = np.array([before, self._firsts[slots], before + 1]), self._options.scores[options]
        promises = scores + np.add.reduce(self._pieces.scores.take(firsts))
        sizes = np.array([self._sizes[slots], np.ones_like(slots)])
        promises[sizes[0] == 0] = -np.inf
        return Edges(self._span(labels, starts, stops), options, scores, promises, firsts, sizes)

    def _join_edges(self, width: int) -> Edges:
        splits, some, piece_scores = self._splits, self._splits.of_width(width), self._pieces.scores
        labels, starts, middles, stops = (
            each[some] for each in (splits.labels, splits.starts, splits.middles, splits.stops)
        )
        spans = self._span(labels, starts, stops)
        sides = np.array([self._span(labels, starts, middles), self._span(labels, middles, stops)])  # (2, splits)
        of_sides = np.where(self._sizes[sides].all(axis=0), np.add.reduce(piece_scores[self._firsts[sides]]), -np.inf)
        # A link is far likelier in context than alone.
        promises = (splits.scores[:, some] + of_sides + piece_scores[KINDS, None] / 2).T.ravel()  # by split and kind
        joins = np.isfinite(promises).nonzero()[0]
        joins = joins[prune(promises[joins], spans[joins // len(KINDS)], self._beam.margin, self._beam.joins)]
        places, kinds = divmod(joins, len(KINDS))
        in_order = sides.take(places, axis=1)
        in_order = np.where(IS_SWAP[kinds], in_order[::-1], in_order)
        (left, right), scores = self._firsts[in_order], splits.scores[kinds, places + some.start]
        makers = ~(joins + some.start * len(KINDS))
        return Edges(
            spans[places], makers, scores, promises[joins], np.array([left, kinds, right]), self._sizes[in_order]
        )

    def _promising_steps(self, edges: Edges, width: int) -> tuple[np.ndarray, np.ndarray]:
        """The edge of each step, and its parts (3, steps); by span."""
        beam, piece_scores = self._beam, self._pieces.scores
        floors = peaks_of(edges.promises, edges.spans, len(self._sizes))[edges.spans] - beam.promise_margin
        kept = (edges.promises > floors).nonzero()[0]
        kept = kept[edges.spans[kept].argsort(kind="stable")]
        sizes, is_join = edges.sizes.take(kept, axis=1), edges.makers[kept] < 0
        table, starts, counts = _rank_table(beam.pieces, beam.rank_product)
        kind = (is_join * (beam.pieces + 1) + sizes[0]) * (beam.pieces + 1) + sizes[1]
        owners, rows = expand(starts[kind], counts[kind])
        owners = kept[owners]
        best = edges.firsts.take(owners, axis=1)
        parts = best + table.take(rows, axis=1)
        promises = edges.promises[owners] + np.add.reduce(piece_scores.take(parts) - piece_scores.take(best))
        spans = edges.spans[owners]
        chosen = prune(promises, spans, beam.promise_margin, beam.final_steps)
        spans = spans[chosen]
        chosen = chosen[places_in_runs(spans) < np.where(self._is_whole(spans, width), beam.final_steps, beam.steps)]
        return owners[chosen], parts.take(chosen, axis=1)

    def _label_of(self, spans: np.ndarray) -> np.ndarray:
        return self._labels[spans // self._side]

    def _is_whole(self, spans: np.ndarray, width: int) -> np.ndarray:
        return self._batch.lengths[self._label_of(spans)] == width

    def _keep_best(self, edges: Edges, width: int) -> None:
        pieces, fluency, beam = self._pieces, self._fluency, self._beam
        owners, parts = self._promising_steps(edges, width)
        first, second, third = (pieces.take(part) for part in parts)
        opening, first_agreement = join(first, second, fluency, self._weights)
        joined, second_agreement = join(opening, third, fluency, self._weights)
        joined.scores[:] += edges.scores[owners]

        spans = edges.spans[owners]
        is_whole = self._is_whole(spans, width)
        wholes = is_whole.nonzero()[0]
        labels = self._label_of(spans[wholes])
        joined.scores[wholes] += fluency.pair_scores(fluency.openings[labels], joined.firsts[wholes])
        joined.scores[wholes] += fluency.pair_scores(joined.lasts[wholes], fluency.closings[labels])

        ranked = _pool_equal_texts(joined, prune(joined.scores, spans, beam.margin, beam.final_steps), spans)
        kept = ranked[places_in_runs(spans[ranked]) < np.where(is_whole[ranked], beam.final_pieces, beam.pieces)]

        firsts, run = runs(spans[kept])
        filled = spans[kept[firsts]]
        self._firsts[filled], self._sizes[filled] = len(pieces.scores) + firsts, np.bincount(run)
        self._pieces = pieces.extend(joined.take(kept))
        agreements = np.array([first_agreement[kept], second_agreement[kept]])
        self._steps.append(Steps(edges.makers[owners[kept]], parts.take(kept, axis=1), agreements))


def _pool_equal_texts(pieces: Pieces, ranked: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """Of the `ranked` pieces, the best of each span with each text. It takes the masses of the others."""
    texts = first_equals(combine(0, pieces.hashes[ranked]), spans[ranked])
    gaps = pieces.scores[ranked] - pieces.scores[ranked[texts]]
    masses = np.bincount(texts, np.exp(gaps + pieces.masses[ranked]))
    distinct = (texts == np.arange(len(texts))).nonzero()[0]
    pieces.masses[ranked[distinct]] = np.log(masses[distinct])
    return ranked[distinct]


def _joined(tables: Sequence[tuple[np.ndarray, ...]]) -> list[np.ndarray]:
    """Each field of all the tables, end to end."""
    return [np.concatenate(field, axis=-1) for field in zip(*tables, strict=True)]


@cache
def _rank_table(beam: int, rank_product: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ranks of the three parts in each step of an edge, (3, rows); and the start and the size of an edge's rows.

    Edges are numbered by whether they are joins, and by their two `sizes`. Any filler may fill a slot.
    """
    groups = [[(0, rank, 0) for rank in range(fillers)] for fillers, _ in product(range(beam + 1), repeat=2)]
    for sides in product(range(beam + 1), repeat=2):
        ranks = product(*map(range, sides))
        groups.append([(left, 0, right) for left, right in ranks if (left + 1) * (right + 1) <= rank_product])
    sizes = np.array(list(map(len, groups)))
    return np.array(list(chain.from_iterable(groups))).T.copy(), sizes.cumsum() - sizes, sizes


def _ends(targets: np.ndarray) -> np.ndarray:
    """Two rows for each target: its words before the slot, and those after it."""
    is_slot, columns = targets == SLOT, np.arange(TARGET_WIDTH)
    slots = np.where(is_slot.any(axis=1), is_slot.argmax(axis=1), TARGET_WIDTH)[:, None]
    after = np.take_along_axis(targets, np.minimum(slots + 1 + columns, TARGET_WIDTH - 1), axis=1)
    return np.hstack((targets * (columns < slots), after * (slots + 1 + columns < TARGET_WIDTH))).reshape(
        -1, TARGET_WIDTH
    )
