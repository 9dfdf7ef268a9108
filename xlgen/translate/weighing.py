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


class Parsed(NamedTuple):
    """What the parser found in a batch."""

    segmentations: list[Segmentation]
    shapes: list[Shapes]  # of each segmentation; none is empty
    phrases: list[int]  # of each segmentation, in order
    trusts: list[float]  # by phrase: in the rules that it was parsed by
    clause_odds: list[ClauseOdds]  # by phrase


def weigh(parsed: Parsed, language: Language) -> tuple[Forest | None, list[int]]:
    """The best few parses of each phrase, and the phrases that read as clauses instead."""
    phrases, count = np.array(parsed.phrases), len(parsed.trusts)
    owners = np.arange(len(phrases)).repeat([len(found.shapes) for found in parsed.shapes])  # (shapes,)
    nodes = Nodes.of(parsed.shapes)
    firsts, trees, parents = nodes.trees()
    entries, occurrences = _readings(parsed.segmentations, nodes, owners[trees])

    # A shape's probability is that of its words, times the lift of each link. With no rival, it does not matter.
    weights = np.zeros(len(firsts))  # (shapes,) logs
    if len(firsts) > 1 or parsed.clause_odds[phrases[0]] is not NO_VERB:
        lifts = language.usage.log_lift(entries[parents], entries, nodes.link) * (nodes.parent >= 0)
        by_node = np.log(occurrences / language.tokens + 1e-30) + lifts + _DISAGREEMENT * nodes.disagrees
        weights = np.add.reduceat(by_node, firsts)
    totals = np.bincount(owners, np.exp(weights)) + 1e-300  # (segmentations,)

    odds, certainties = np.array([(each.odds, each.certainty()) for each in parsed.segmentations]).T
    shares = totals**_TRUST_IN_SEGMENTATION * odds * (certainties + 1e-9)
    shares /= np.bincount(phrases, shares)[phrases]
    is_noun_phrase = ClauseOdds.of(parsed.clause_odds).against(np.bincount(phrases, totals, count))  # (phrases,)
    reading_probabilities = np.bincount(phrases, shares * certainties, count) * is_noun_phrase * parsed.trusts

    is_clause = is_noun_phrase < _LEAST_NOUN_PHRASE_PROBABILITY
    log_probabilities = (weights + np.log(shares / totals)[owners]).astype(np.float32)
    kept = (~is_clause[phrases][owners]).nonzero()[0]
    if len(firsts) > len(phrases):
        kept = kept[prune(weights[kept], owners[kept], _MARGIN, _MOST_PARSES)]
    if len(kept) > _MOST_PARSES_IN_ALL:
        kept = kept[np.sort(prune(log_probabilities[kept], phrases[owners[kept]], np.inf, _MOST_PARSES_IN_ALL))]
    clauses = is_clause.nonzero()[0].tolist()
    if not len(kept):
        return None, clauses
    if len(firsts) > 1:
        rows = expand(firsts[kept], np.bincount(trees)[kept])[1]
        nodes, entries = Nodes._make([column[rows] for column in nodes]), entries[rows]
    shapes = list(chain.from_iterable([found.shapes for found in parsed.shapes]))
    forest = Forest(
        list(map(parsed.segmentations.__getitem__, owners[kept].tolist())),
        list(map(shapes.__getitem__, kept.tolist())),
        phrases[owners[kept]],
        log_probabilities[kept],
        nodes,
        entries,
        reading_probabilities.tolist(),
    )
    return forest, clauses


def _readings(segmentations: Sequence[Segmentation], nodes: Nodes, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The entry and the occurrences of each node's reading. `owners` has each node's segmentation."""
    records = np.frombuffer(b"".join([word.record for each in segmentations for word in each.words]))
    lengths = np.array([len(each.words) for each in segmentations])
    words = (np.add.accumulate(lengths) - lengths)[owners] + nodes.word
    places = 2 * (words * MOST_READINGS + nodes.reading)
    return records[places].astype(np.intp), records[places + 1]
