"""From parses to ranked translations: score candidates in context, search, inflect, and estimate the confidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from xlgen.model.features import (
    CONFIDENCE_FEATURES,
    EVIDENCE,
    FEATURE_NAMES,
    LINK_FEATURES,
    LINK_ROW,
    SUMMED,
    WORD_FEATURES,
)
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Origin
from xlgen.translate.candidates import find_options
from xlgen.translate.parse import Forest
from xlgen.translate.render import Rendered, Renderer
from xlgen.translate.search import Beam, Hypotheses, Search

if TYPE_CHECKING:
    from xlgen.terms.domain import Domain

# Hypotheses with this share are always written out, so that those with the same text add up whatever `top` is.
_ALWAYS_WRITTEN = 0.07
_MARKS_PHRASE = np.array([own.name in ("modifiers", "source_is_term") for own in CONFIDENCE_FEATURES], np.float32)
_WORDS_CHANCE = FEATURE_NAMES["calibrator"].index("words_chance")
_SUMMED_ROWS = np.array([LINK_ROW[name] for name in ("word_chance", *SUMMED)])[:, None, None]


@dataclass
class Ranking:
    """Distinct translations, grouped by phrase and best first. `rows` index `hypotheses`."""

    phrases: list[int]
    rendered: list[Rendered]
    parses: list[int]  # that `rendered` was written from
    shares: np.ndarray
    rows: np.ndarray
    hypotheses: Hypotheses


class Ranked(NamedTuple):
    """A translation of one phrase of a forest. `parse` is the one that it was written from."""

    rendered: Rendered
    parse: int
    confidence: float
    probability: float
    origin: Origin
    evidence: dict[str, float] | None = None
    explanation: str | None = None


class Engine:
    def __init__(self, direction: Direction, beam: Beam = Beam()) -> None:  # noqa: B008
        self.direction, self.beam = direction, beam
        self.renderer = Renderer(direction.target)
        self.domain: Domain | None = None

    def translate(self, forest: Forest, top: int, explain: bool) -> list[list[Ranked]]:
        """For each phrase of `forest`, up to `top` translations, best first."""
        found: list[list[Ranked]] = [[] for _ in forest.reading_chances]
        search = self.search(forest)
        ranking = self.rank(search, top)
        confidences = self._confidences(search, ranking).round(4).tolist()
        rows = zip(ranking.phrases, ranking.rendered, confidences, ranking.shares.tolist(), strict=True)
        for at, (phrase, rendered, confidence, share) in enumerate(rows):
            earlier = found[phrase]
            if len(earlier) < top:
                confidence = _following(confidence, earlier) if earlier else confidence
                evidence = self._explain(search, ranking.hypotheses, ranking.rows[at]) if explain else None
                earlier.append(Ranked(rendered, ranking.parses[at], confidence, share, "composed", evidence))
        return found

    def search(self, forest: Forest) -> Search:
        options = find_options(forest, self.direction)
        chances = options.chances(self.direction, self.domain.word_bonuses if self.domain else None)
        return Search(forest, options, chances, self.direction, self.beam)

    def rank(self, search: Search, top: int) -> Ranking:
        hypotheses = search.run()
        phrases = search.forest.phrases[hypotheses.parses]
        if not len(phrases):
            return Ranking([], [], [], np.empty(0), np.empty(0, np.intp), hypotheses)
        if self.domain:
            hypotheses.scores += self.domain.phrase_bonuses([found.text for found in self.write(search, hypotheses)])
            hypotheses = hypotheses[np.lexsort((-hypotheses.scores, phrases))]
        firsts = phrases.searchsorted(phrases)
        odds, ranks = np.exp(hypotheses.scores - hypotheses.scores[firsts]), np.arange(len(firsts)) - firsts
        shares = odds / np.bincount(firsts, odds)[firsts]
        is_main = (ranks == 0) | (shares >= _ALWAYS_WRITTEN)
        rows = (is_main | (ranks < 3 * (top - 1)) if top > 1 else is_main).nonzero()[0]
        merged: dict[tuple[int, str], list] = {}
        columns = (phrases[rows].tolist(), shares[rows].tolist(), rows.tolist(), is_main[rows].tolist())
        for found, phrase, share, row, adds in zip(self.write(search, hypotheses[rows]), *columns, strict=True):
            earlier = merged.setdefault((phrase, found.text), [phrase, 0.0, row, row, found])
            if adds or earlier[2] == row:
                earlier[1] -= share
                if len(found.pieces) > len(earlier[4].pieces):  # word by word aligns better than a whole term
                    earlier[3:] = row, found
        owners, negated, best, written, rendered = map(list, zip(*sorted(merged.values()), strict=True))
        parses = hypotheses.parses[written].tolist()
        return Ranking(
            owners, rendered, parses, np.array([min(-own, 1) for own in negated]), np.array(best), hypotheses
        )

    def write(self, search: Search, hypotheses: Hypotheses) -> list[Rendered]:
        forest, edges, chosen = search.forest, search.edges, hypotheses.edges.ravel()
        # Flat lists, sliced below: nested ones would be as many more objects for the garbage collector to visit.
        entries, depth = edges.entries[chosen].tolist(), hypotheses.edges.shape[1]
        forms, links = list(map(self.renderer.forms, entries)), edges.links[chosen]
        signed_links = tuple((np.where(edges.is_inside[chosen], ~links, links) if depth > 2 else links).tolist())
        if guesses := search.options.guesses:
            for at in forest.nodes.is_guessed[edges.nodes[chosen]].nonzero()[0].tolist():
                forms[at] = guesses[edges.nodes[chosen[at]], edges.slots[chosen[at]]].lexeme.forms
        written = []
        for at, parse in enumerate(hypotheses.parses.tolist()):
            words, shape = forest.trees[parse]
            own = slice(at * depth, at * depth + len(shape.nodes))
            written.append(self.renderer.render(words, shape, entries[own], forms[own], signed_links[own]))
        return written

    def confidence_features(self, search: Search, ranking: Ranking) -> np.ndarray:
        """`CONFIDENCE_FEATURES`. Shape: (translations, features)."""
        chosen, shares = ranking.hypotheses.edges.take(ranking.rows, axis=0).T, ranking.shares
        steps = search.edges.features[_SUMMED_ROWS, chosen] * (chosen >= 0)
        words_chance, *sums = np.add.reduce(steps, axis=1)
        estimate = 0.95 * np.sqrt(shares * np.exp(words_chance)) + 1e-9
        logs = np.log(np.array([estimate / (1 - estimate), shares + 1e-9, 1.01 - shares]))
        modifiers = search.forest.sizes[ranking.hypotheses.parses[ranking.rows]] - 1
        columns = [*logs, words_chance, np.minimum.reduce(steps[0]), modifiers, *sums, np.ones(len(shares))]
        return np.array(columns, np.float32).T

    def _confidences(self, search: Search, ranking: Ranking) -> np.ndarray:
        features = self.confidence_features(search, ranking)
        chances = 1 / (1 + np.exp(-np.minimum(np.maximum(self.direction.calibrator(features)[:, 0], -9), 4.5)))
        if 1 in search.forest.sizes.tolist():
            # The word scorer is calibrated for a word alone; the calibrator has seen only phrases.
            alone = 0.95 * np.minimum(np.exp(features[:, _WORDS_CHANCE]), ranking.shares)
            chances = np.where(features.dot(_MARKS_PHRASE), chances, alone)
        return chances * [search.forest.reading_chances[phrase] for phrase in ranking.phrases]

    def _explain(self, search: Search, hypotheses: Hypotheses, row: int) -> dict[str, float]:
        """By how much the score, a log of odds, would fall if each piece of evidence had nothing to say."""
        edges, chosen = search.edges, hypotheses.edges[row, : search.forest.sizes[hypotheses.parses[row]]]
        by_word, by_link = (
            search.options.features[edges.nodes[chosen], edges.slots[chosen]],
            edges.features[:, chosen].T,
        )

        def score(without: str | None) -> float:
            kept = ([f.evidence != without for f in features] for features in (WORD_FEATURES, LINK_FEATURES))
            scorers = (self.direction.word_scorer, self.direction.link_scorer)
            return sum(
                float(s(x * np.array(k)).sum()) for s, x, k in zip(scorers, (by_word, by_link), kept, strict=True)
            )

        return {evidence: round(score(None) - score(evidence), 2) for evidence in EVIDENCE}


def _following(confidence: float, earlier: Sequence[Ranked]) -> float:
    """The confidence of a runner-up: no higher than the one before it, nor than what those before it leave."""
    return min(confidence, earlier[-1].confidence, round(max(1 - sum(found.confidence for found in earlier), 0), 4))
