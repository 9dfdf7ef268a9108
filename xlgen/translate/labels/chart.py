"""Beam search over the spans of every label of a batch at once, from the narrowest spans up.

Each step puts three pieces in a row. A construction has its slot's filler between its two ends; a join has two
neighbouring spans, in either order, with a link such as `di` or nothing between them.
"""

from typing import NamedTuple

import numpy as np

from xlgen.constructions.hashing import combine
from xlgen.constructions.tables import TARGET_WIDTH
from xlgen.languages.grammar import DEFINITE, Grammar
from xlgen.ragged import expand, prune
from xlgen.translate.labels.batch import SLOT, Batch
from xlgen.translate.labels.fluency import Fluency
from xlgen.translate.labels.options import Options
from xlgen.translate.labels.pieces import join, summarise, tokens_of
from xlgen.translate.labels.rules import Rules
from xlgen.translate.labels.scorer import JOINS, STEP_INDICATORS, Scorer, indicator_columns

BEAM, FINAL_BEAM = 10, 20
_MARGIN = 7.0
_JOINS_TRIED, _STEPS_TRIED = 10, 60  # for a span
_RANKS = np.array([(i, j) for i in range(BEAM) for j in range(BEAM) if (i + 1) * (j + 1) <= 12]).T  # of a join's sides
_IS_SWAP = np.array([False, False, False, True, True, True])


def link_words(grammar: Grammar) -> list[list[str]]:
    """What each kind of join puts between its sides: `apri il file`, `numero di pagine`, `nome del file`."""
    genitive, article = grammar.genitive, DEFINITE
    kinds = [("", ""), ("", article), (genitive, ""), ("", ""), (genitive, ""), (genitive, article)]
    return [grammar.introduce(*kind, 0, "b") for kind in kinds]


class Steps(NamedTuple):
    spans: np.ndarray
    parts: np.ndarray  # (steps, 3) pieces
    scores: np.ndarray  # of the step itself
    options: np.ndarray  # -1 for a join
    indicators: np.ndarray  # (steps, STEP_INDICATORS)

    def take(self, rows: np.ndarray) -> "Steps":
        return Steps(*(column.take(rows, axis=0) for column in self))


class Derivations(NamedTuple):
    """Whole translations, by label. A pair has a translation's number, and something that it has."""

    labels: np.ndarray
    masses: np.ndarray
    tokens: tuple[np.ndarray, np.ndarray]
    options: tuple[np.ndarray, np.ndarray]
    indicators: tuple[np.ndarray, np.ndarray]


class Chart:
    """The first pieces are leaves: the links (so piece 0 is empty), then the two ends of each rule."""

    def __init__(
        self, batch: Batch, rules: Rules, options: Options, links: np.ndarray, fluency: Fluency, scorer: Scorer
    ) -> None:
        self._batch, self._options, self._fluency, self._weights = batch, options, fluency, scorer.indicators
        used, self._rule_of = np.unique(options.rules, return_inverse=True)
        ends = _ends(rules.targets[used])  # (2 * rules, TARGET_WIDTH)
        sources = np.pad(rules.sources[rules.patterns[used].repeat(2)], ((len(links), 0), (0, 0)))
        facts = batch.target_words.facts()
        self._leaves = tokens_of(np.vstack((links, ends)), sources, facts, batch.source)
        self._pieces = summarise(self._leaves, facts, fluency)
        self._steps: list[tuple[Steps, np.ndarray]] = []  # with their indicators of agreement
        self._side = int(batch.lengths.max()) + 1
        self._firsts, self._sizes = np.zeros((2, len(batch.lengths) * self._side**2), np.int32)  # pieces, by span

    def search(self) -> Derivations:
        places = self._options.places
        for width in range(1, self._side):
            steps = self._option_steps(np.flatnonzero(places.stops - places.starts == width))
            if width > 1:
                steps = Steps(*map(np.concatenate, zip(steps, self._join_steps(width), strict=True)))
            self._keep_best(steps, width)
        wholes = self._span(np.arange(len(self._batch.lengths)), 0, self._batch.lengths)
        return self._read_out(*expand(self._firsts[wholes], self._sizes[wholes]))

    def _span(self, labels: np.ndarray, starts: np.ndarray | int, stops: np.ndarray) -> np.ndarray:
        return (labels * self._side + starts) * self._side + stops

    def _option_steps(self, chosen: np.ndarray) -> Steps:
        labels, starts, stops, slot_starts, slot_stops, _ = (column[chosen] for column in self._options.places)
        slots = self._span(labels, slot_starts, slot_stops)
        owners, fillers = expand(self._firsts[slots], np.where(slot_stops > slot_starts, self._sizes[slots], 1))
        options = chosen[owners]
        before = len(_IS_SWAP) + 2 * self._rule_of[options]
        parts = np.column_stack((before, fillers, before + 1))
        spans = self._span(labels, starts, stops)[owners]
        return Steps(spans, parts, self._options.scores[options], options, self._options.indicators[options])

    def _join_steps(self, width: int) -> Steps:
        batch, kinds = self._batch, len(_IS_SWAP)
        labels, starts = expand(np.zeros_like(batch.lengths), np.maximum(batch.lengths - width + 1, 0))
        owners, middles = expand(starts + 1, np.full(len(starts), width - 1))
        labels, starts, stops = labels[owners], starts[owners], starts[owners] + width
        sides = np.array([self._span(labels, starts, middles), self._span(labels, middles, stops)])  # (2, splits)
        indicators = _join_indicators(batch, labels, starts, middles, stops)  # (splits, kinds, STEP_INDICATORS)
        scores = self._weights[indicators].sum(axis=2)

        both_ordered = batch.has_ordered(labels, starts, middles) & batch.has_ordered(labels, middles, stops)
        is_fixed = both_ordered | ~batch.can_move(labels, starts, middles) | ~batch.can_move(labels, middles, stops)
        is_allowed = ~(is_fixed[:, None] & _IS_SWAP) & self._sizes[sides].all(axis=0)[:, None]
        is_allowed[batch.touches_punctuation(labels, middles), 1:] = False
        splits, kind = is_allowed.nonzero()
        promise = scores[splits, kind] + self._pieces.scores[self._firsts[sides]].sum(axis=0)[splits]
        best = prune(promise + self._pieces.scores[:kinds][kind] / 2, owners[splits], _MARGIN, _JOINS_TRIED)
        splits, kind = splits[best], kind[best]

        left, right = np.where(_IS_SWAP[kind], sides[::-1, splits], sides[:, splits])
        joins, ranks = ((self._sizes[left, None] > _RANKS[0]) & (self._sizes[right, None] > _RANKS[1])).nonzero()
        parts = np.column_stack(
            (self._firsts[left][joins] + _RANKS[0, ranks], kind[joins], self._firsts[right][joins] + _RANKS[1, ranks])
        )
        spans = self._span(labels, starts, stops)[splits]
        return Steps(
            spans[joins], parts, scores[splits, kind][joins], np.full(len(joins), -1), indicators[splits, kind][joins]
        )

    def _keep_best(self, steps: Steps, width: int) -> None:
        pieces, fluency = self._pieces, self._fluency
        promise = steps.scores + np.add.reduce(pieces.scores.take(steps.parts.T))
        is_link = steps.options < 0
        promise -= is_link * pieces.scores[steps.parts[:, 1]] / 2  # A link is far likelier in context than alone.
        order = steps.spans.argsort(kind="stable")
        steps = steps.take(order[prune(promise[order], steps.spans[order], _MARGIN + 2, _STEPS_TRIED)])

        first, second, third = (pieces.take(part) for part in steps.parts.T)
        opening, first_agreement = join(first, second, fluency, self._weights)
        joined, second_agreement = join(opening, third, fluency, self._weights)
        joined.scores[:] += steps.scores
        labels = steps.spans // self._side**2
        is_whole = self._batch.lengths[labels] == width
        joined.scores[:] += fluency.pair_scores(fluency.openings[labels] * is_whole, joined.firsts)
        joined.scores[:] += fluency.pair_scores(joined.lasts, fluency.closings[labels] * is_whole)

        ranked = prune(joined.scores, steps.spans, _MARGIN, _STEPS_TRIED)
        _, distinct, texts = np.unique(combine(steps.spans[ranked], joined.hashes[ranked]), True, True)
        gaps = joined.scores[ranked] - joined.scores[ranked[distinct]][texts]
        joined.masses[ranked[distinct]] = np.log(np.bincount(texts, np.exp(gaps + joined.masses[ranked])))
        ranked = ranked[np.sort(distinct)]
        ranks = np.arange(len(ranked)) - steps.spans[ranked].searchsorted(steps.spans[ranked])
        kept = ranked[ranks < np.where(is_whole[ranked], FINAL_BEAM, BEAM)]
        spans, firsts, sizes = np.unique(steps.spans[kept], return_index=True, return_counts=True)
        self._firsts[spans], self._sizes[spans] = len(pieces.scores) + firsts, sizes
        self._pieces = pieces.extend(joined.take(kept))
        self._steps.append((steps.take(kept), np.column_stack((first_agreement[kept], second_agreement[kept]))))

    def _read_out(self, labels: np.ndarray, pieces: np.ndarray) -> Derivations:
        """Replace each piece by its parts, until only leaves are left."""
        steps = Steps(*map(np.concatenate, zip(*(steps for steps, _ in self._steps), strict=True)))
        indicators = np.hstack((steps.indicators, np.concatenate([agreements for _, agreements in self._steps])))
        owners, leaves = np.arange(len(labels)), len(self._leaves)
        masses = self._pieces.masses[pieces]
        users, used = [owners[:0]], [owners[:0]]
        while (is_built := pieces >= leaves).any():
            users.append(owners[is_built])
            used.append(pieces[is_built] - leaves)
            parts = np.column_stack((pieces, np.zeros((len(pieces), 2), np.intp)))
            parts[is_built] = steps.parts[used[-1]]
            is_kept = self._pieces.firsts[parts] > 0
            owners, pieces = owners[is_kept.nonzero()[0]], parts[is_kept]
        step_owners, taken = np.concatenate(users), np.concatenate(used)
        tokens, is_option = self._leaves[pieces], steps.options[taken] >= 0
        return Derivations(
            labels,
            masses,
            (owners[tokens.nonzero()[0]], tokens[tokens > 0]),
            (step_owners[is_option], steps.options[taken][is_option]),
            (step_owners.repeat(indicators.shape[1]), indicators[taken].ravel()),
        )


def _ends(targets: np.ndarray) -> np.ndarray:
    """Two rows for each target: its words before the slot, and those after it."""
    is_slot, columns = targets == SLOT, np.arange(TARGET_WIDTH)
    slots = np.where(is_slot.any(axis=1), is_slot.argmax(axis=1), TARGET_WIDTH)[:, None]
    after = np.take_along_axis(targets, np.minimum(slots + 1 + columns, TARGET_WIDTH - 1), axis=1)
    return np.hstack((targets * (columns < slots), after * (slots + 1 + columns < TARGET_WIDTH))).reshape(
        -1, TARGET_WIDTH
    )


def _join_indicators(
    batch: Batch, labels: np.ndarray, starts: np.ndarray, middles: np.ndarray, stops: np.ndarray
) -> np.ndarray:
    """The kind of join, with the source words and classes at the edges of its sides."""
    edges = starts, middles - 1, middles, stops - 1
    first, before, after, last = (batch.classes[labels, edge] for edge in edges)
    word_before, word_after, last_word = (batch.source.general[batch.tokens[labels, edge]] for edge in edges[1:])
    shape = (
        (starts == 0) + 2 * (middles - starts > 1) + 4 * (stops - middles > 1) + 8 * (stops == batch.lengths[labels])
    )
    kinds = np.arange(len(_IS_SWAP), dtype=np.uint64)
    by_kind = [combine(11, before, after), combine(12, word_before), combine(13, last_word), combine(14, shape, last)]
    by_order = [combine(15, first, shape), combine(16, first, before, after, last), combine(17, word_after, before)]
    hashes = [*(column[:, None] + kinds for column in by_kind), *(column[:, None] + _IS_SWAP for column in by_order)]
    indicators = np.empty((len(labels), len(kinds), STEP_INDICATORS), np.int32)
    indicators[:, :, 0] = JOINS + kinds
    indicators[:, :, 1:] = indicator_columns(*(column.ravel() for column in hashes)).reshape(
        len(labels), len(kinds), len(hashes)
    )
    return indicators
