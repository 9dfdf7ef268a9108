"""How likely each shape of each segmentation is, for a whole batch at once."""

from collections.abc import Sequence
from itertools import chain
from math import log
from typing import NamedTuple

import numpy as np

from xlgen.model.phrases import Language
from xlgen.ragged import expand, prune
from xlgen.translate.clauses import NO_VERB, ClauseOdds
from xlgen.translate.forest import Forest
from xlgen.translate.segmentations import Segmentation
from xlgen.translate.shapes import Nodes, Shapes
from xlgen.translate.words import MOST_READINGS

_MARGIN, _MOST_PARSES = log(20), 4  # of a parse against the best of its segmentation
_MOST_PARSES_IN_ALL = 10
_DISAGREEMENT = log(0.0025)
# A term and its words are two views of one text, so their counts hardly say which translates better.
_TRUST_IN_SEGMENTATION = 0.15
_LEAST_NOUN_PHRASE_PROBABILITY = 0.25
_TINY, _LEAST_WEIGHT = 1e-12, -600  # These keep a probability above 0.


class Parsed(NamedTuple):
    """What the parser found in a batch."""

    segmentations: list[Segmentation]
    shapes: list[Shapes]  # of each segmentation; none is empty
    phrases: list[int]  # of each segmentation, in order
    trusts: list[float]  # by phrase: in the rules that it was parsed by
    clause_odds: list[ClauseOdds]  # by phrase


def weigh(parsed: Parsed, language: Language) -> tuple[Forest | None, list[int]]:
    """The best few parses of each phrase, and the phrases that read as clauses instead."""
    phrases, count = np.array(parsed.phrases), len(parsed.trusts)  # (segmentations,)
    owners = np.arange(len(phrases)).repeat([len(found.shapes) for found in parsed.shapes])  # (shapes,) segmentations
    nodes = Nodes.of(parsed.shapes)
    roots, trees, parents = nodes.trees()
    entries, occurrences = _readings(parsed.segmentations, nodes, owners[trees])

    # A shape's probability is that of its words, times the lift of each link. With no rival, it does not matter.
    weights = np.zeros(len(roots))  # (shapes,) logs
    if len(roots) > 1 or parsed.clause_odds[phrases[0]] is not NO_VERB:
        lifts = language.usage.log_lift(entries[parents], entries, nodes.link) * (nodes.parent >= 0)
        by_node = np.log(occurrences / language.tokens + _TINY) + lifts + _DISAGREEMENT * nodes.disagrees
        weights = np.add.reduceat(by_node, roots)
    totals = np.bincount(owners, np.exp(np.maximum(weights, _LEAST_WEIGHT)))  # (segmentations,)

    odds, certainties = np.array([(each.odds, each.certainty()) for each in parsed.segmentations]).T
    shares = totals**_TRUST_IN_SEGMENTATION * odds * (certainties + _TINY)
    shares /= np.bincount(phrases, shares)[phrases]  # (segmentations,)
    log_probabilities = (weights + np.log(shares / totals)[owners]).astype(np.float32)  # (shapes,)

    is_noun_phrase = ClauseOdds.of(parsed.clause_odds).against(np.bincount(phrases, totals, count))  # (phrases,)
    is_clause = is_noun_phrase < _LEAST_NOUN_PHRASE_PROBABILITY
    clauses = is_clause.nonzero()[0].tolist()
    kept = _best_shapes((~is_clause[phrases[owners]]).nonzero()[0], log_probabilities, owners, phrases)
    if not len(kept):
        return None, clauses
    if len(roots) > 1:
        rows = expand(roots[kept], np.bincount(trees)[kept])[1]
        nodes, entries = Nodes._make([column[rows] for column in nodes]), entries[rows]
    shapes = list(chain.from_iterable([found.shapes for found in parsed.shapes]))
    reading_probabilities = np.bincount(phrases, shares * certainties, count) * is_noun_phrase * parsed.trusts
    forest = Forest(
        [parsed.segmentations[owner] for owner in owners[kept].tolist()],
        [shapes[shape] for shape in kept.tolist()],
        phrases[owners[kept]],
        log_probabilities[kept],
        nodes,
        entries,
        reading_probabilities.tolist(),
    )
    return forest, clauses


def _best_shapes(shapes: np.ndarray, scores: np.ndarray, owners: np.ndarray, phrases: np.ndarray) -> np.ndarray:
    """Of `shapes`, a few for each segmentation, and not too many for a phrase."""
    if len(owners) > len(phrases):
        shapes = shapes[prune(scores[shapes], owners[shapes], _MARGIN, _MOST_PARSES)]
    if len(shapes) > _MOST_PARSES_IN_ALL:
        shapes = shapes[np.sort(prune(scores[shapes], phrases[owners[shapes]], np.inf, _MOST_PARSES_IN_ALL))]
    return shapes


def _readings(segmentations: Sequence[Segmentation], nodes: Nodes, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The entry and the occurrences of each node's reading. `owners` has each node's segmentation."""
    packed = np.frombuffer(b"".join([word.packed for each in segmentations for word in each.words]))
    lengths = np.array([len(each.words) for each in segmentations])
    words = (np.add.accumulate(lengths) - lengths)[owners] + nodes.word
    places = 2 * (words * MOST_READINGS + nodes.reading)
    return packed[places].astype(np.intp), packed[places + 1]
