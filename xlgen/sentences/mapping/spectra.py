"""The construction map T (section 3): which words, patterns and classes of two grammars correspond.

It is seeded with word pairs, extended to whatever is built of corresponding words, and refined by distance spectra:
a symbol's co-occurrence distances to the symbols already mapped should be those of its counterpart.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from xlgen.corpus.vocabulary import MARKERS
from xlgen.sentences.adios.grammar import Grammar
from xlgen.sentences.mapping.matrices import blocks, top_of_groups, unit_rows

CANDIDATES = 24  # For each source symbol, the target symbols that share the most lines with it.
MIN_EXCESS = 0.01
ANCHORS = 256
ROUNDS = 3
RELAXED_VARIANCE = 0.9
_BLOCK = 512

ConstructionMap = dict[int, dict[int, float]]  # Source symbol, target symbol, strength from 0 to 1; strongest first.


class Side(NamedTuple):
    """A grammar, and which of its symbols occur in each line: (lines, symbols), 0 or 1."""

    grammar: Grammar
    occurrences: csr_array


def learn_map(
    source: Side, target: Side, seeds: Collection[tuple[int, int]], spectra: bool = True, relax: bool = False
) -> ConstructionMap:
    """Line i of one side translates line i of the other. Without `spectra`, the map is seeded and extended only."""
    a, b, dice = _candidates(source, target)
    if not len(a):
        return {}
    seed_words = np.array(list(seeds), np.int64).reshape(-1, 2).T
    dictionary = csr_array((np.ones(len(seeds)), tuple(seed_words)), (source.grammar.words, target.grammar.words))
    translated, bags = unit_rows(_word_bags(source.grammar) @ dictionary), unit_rows(_word_bags(target.grammar))
    content = np.concatenate([(translated[a[part]] * bags[b[part]]).sum(1) for part in blocks(len(a), 16 * _BLOCK)])
    strength = prior = dice * (0.3 * _excess(source, target, a, b, dice) + 0.7 * content)
    for _ in range(ROUNDS if spectra else 0):
        anchors = _mutual_best(a, b, strength)
        anchors = anchors[np.argsort(-source.occurrences.sum(0)[a[anchors]] * strength[anchors])[:ANCHORS]]
        left, right = _spectra(source.occurrences, a[anchors], relax), _spectra(target.occurrences, b[anchors], relax)
        similarity = np.concatenate([(left[a[part]] * right[b[part]]).sum(1) for part in blocks(len(a), 16 * _BLOCK)])
        strength = prior * np.clip(similarity, 0.01, 1) ** 2
    # The spectra reorder a symbol's counterparts, but must not weaken them all: a word would lose its every link.
    groups = 2 * a + (b < target.grammar.words)
    strength = strength * _best_of_group(groups, prior) / _best_of_group(groups, strength)
    mapping: ConstructionMap = {}
    for index in top_of_groups(a, strength, CANDIDATES):
        mapping.setdefault(int(a[index]), {})[int(b[index])] = float(strength[index])
    return mapping


def _best_of_group(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each value, the highest of its group."""
    best = np.zeros(groups.max() + 1)
    np.maximum.at(best, groups, values)
    return best[groups]


def _candidates(source: Side, target: Side) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Source symbols, target symbols and their Dice coefficients. A class is matched only with a class."""
    by_symbol, counts = source.occurrences.T.tocsr(), (source.occurrences.sum(0), target.occurrences.sum(0))
    is_class = [np.isin(np.arange(side.grammar.size), list(side.grammar.classes)) for side in (source, target)]
    found = []
    for block in blocks(source.grammar.size, _BLOCK):
        shared = (by_symbol[block] @ target.occurrences).tocoo()
        a, b = shared.coords[0] + block.start, shared.coords[1]
        dice = _dice(shared.data, counts[0][a], counts[1][b]) * (is_class[0][a] == is_class[1][b])
        # Words are ranked apart, or the many patterns that hold a word would crowd it out.
        order = top_of_groups(2 * a + (b < target.grammar.words), dice, CANDIDATES // 2)
        order = order[dice[order] > 0]
        found.append((a[order], b[order], dice[order]))
    a, b, dice = map(np.concatenate, zip(*found, strict=True))
    return a, b, dice


def _excess(source: Side, target: Side, a: np.ndarray, b: np.ndarray, dice: np.ndarray) -> np.ndarray:
    """The share of each Dice coefficient that chance does not explain. Any two common words have a high one."""
    source_counts, target_counts = source.occurrences.sum(0)[a], target.occurrences.sum(0)[b]
    expected = _dice(source_counts * target_counts / source.occurrences.shape[0], source_counts, target_counts)
    return np.maximum(1 - expected / dice, MIN_EXCESS)


def _dice(shared: np.ndarray, source_counts: np.ndarray, target_counts: np.ndarray) -> np.ndarray:
    return 2 * shared / (source_counts + target_counts + 1)


def _word_bags(grammar: Grammar) -> csr_array:
    """The expected count of each word in what a symbol derives: (symbols, words)."""
    rules = [(word, word, 1.0) for word in range(len(MARKERS), grammar.words)]
    rules += [(left, part, chance) for left, parts, chance in grammar.productions() if left for part in parts]
    lefts, parts, chances = zip(*rules, strict=True)
    step = csr_array((chances, (lefts, parts)), (grammar.size, grammar.size))
    bags = step
    while bags[:, grammar.words :].nnz:
        bags = step @ bags
    return bags[:, : grammar.words]


def _spectra(occurrences: csr_array, anchors: np.ndarray, relax: bool) -> np.ndarray:
    """Each symbol's distances to the anchors (symbols, anchors), centred and of length 1: products are correlations.

    A distance is 1 - P(a, b) / sqrt(P(a) P(b)). Relaxation fills in for pairs that never met, by keeping the main
    axes of the anchors' own layout, as classical scaling does.
    """
    columns = unit_rows(occurrences.T.tocsr())
    distances = 1 - (columns @ columns[anchors].T).toarray()
    if relax:
        mean = distances[anchors].mean(0)
        centring = np.eye(len(anchors)) - 1 / len(anchors)
        variances, axes = np.linalg.eigh(-centring @ distances[anchors] @ centring)
        axes = axes[:, np.cumsum(np.maximum(variances, 0)) > (1 - RELAXED_VARIANCE) * variances.sum()]
        distances = mean + (distances - mean) @ axes @ axes.T
    distances -= distances.mean(1, keepdims=True)
    return distances / (np.linalg.norm(distances, axis=1, keepdims=True) + 1e-9)


def _mutual_best(a: np.ndarray, b: np.ndarray, strength: np.ndarray) -> np.ndarray:
    return np.intersect1d(top_of_groups(a, strength, 1), top_of_groups(b, strength, 1))
