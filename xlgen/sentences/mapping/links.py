"""Which words of one sentence pair correspond, by the construction map alone."""

import math
from collections.abc import Collection, Iterable
from itertools import chain

import numpy as np

from xlgen.corpus.vocabulary import Sentence
from xlgen.sentences.mapping.spectra import ConstructionMap

MIN_STRENGTH = 0.02
NEIGHBOUR_WEIGHT = 0.3
OFFSET_WEIGHT = 0.01  # Only to break ties.
PRIMING_MARGIN = 1.5  # Wrong links look like jumps, so counts understate how well the order is kept.


def link_words(
    source: Sentence, target: Sentence, mapping: ConstructionMap, seeds: Collection[tuple[int, int]]
) -> np.ndarray:
    """(source words, target words), boolean. The strongest pairs are linked first, and each word only once.

    A word left over then joins its neighbour's link if the dictionary allows: `istiyorum` is all of `i would like`.
    """
    strength = np.array([[mapping.get(a, {}).get(b, 0.0) for b in target] for a in source])
    cells = np.argwhere(strength > MIN_STRENGTH)
    scores = (strength * _agreement(strength))[cells[:, 0], cells[:, 1]]
    ranked = cells[np.argsort(-scores, kind="stable")].tolist()
    links = np.zeros(strength.shape, bool)
    linked_sources, linked_targets = set(), set()

    def link(i: int, j: int) -> None:
        links[i, j] = True
        linked_sources.add(i)
        linked_targets.add(j)

    for i, j in ranked:
        if i not in linked_sources and j not in linked_targets:
            link(i, j)
    seeded = [(i, j) for i, j in ranked if (source[i], target[j]) in seeds]
    for i, j in chain(seeded, seeded):  # Twice, since a word may join one that has only just joined.
        joins_in_target = j not in linked_targets and links[i, max(j - 1, 0) : j + 2].any()
        joins_in_source = i not in linked_sources and links[max(i - 1, 0) : i + 2, j].any()
        if joins_in_target or joins_in_source:
            link(i, j)
    return links


def _agreement(strength: np.ndarray) -> np.ndarray:
    """A factor that favours pairs whose neighbours correspond too, which tells one `the` of a sentence from another."""
    padded = np.zeros(np.add(strength.shape, 2))
    padded[1:-1, 1:-1] = strength
    padded[0, 0] = padded[-1, -1] = 1  # The sentences' edges correspond.
    in_order = padded[:-2, :-2] + padded[2:, 2:]
    swapped = padded[:-2, 2:] + padded[2:, :-2]
    source_places, target_places = ((np.arange(size) + 0.5) / size for size in strength.shape)
    offset = abs(source_places[:, None] - target_places)
    return 1 + NEIGHBOUR_WEIGHT * (in_order + swapped / 2) - OFFSET_WEIGHT * offset


def estimate_priming(all_links: Iterable[np.ndarray]) -> float:
    """The log odds that the target goes on with the next source word, rather than with a given other one."""
    continuations = jumps = 1.0
    for links in all_links:
        order = list(dict.fromkeys(links[links.any(1)].T.nonzero()[1].tolist()))  # Source words, in the target's order.
        is_next = np.diff([-1, *order]) == 1
        others_left = np.maximum(np.arange(len(order))[::-1], 1)
        continuations += is_next.sum()
        jumps += (~is_next / others_left).sum()
    return math.log(continuations / jumps) + PRIMING_MARGIN
