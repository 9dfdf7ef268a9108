"""One class for each word, by annealed Gibbs sampling of a Bayesian class bigram model.

An ADIOS class is a fact about one slot. These classes cover the whole vocabulary, so that an n-gram model over them
can judge names, numbers and agreement in word pairs that it never saw.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlgen.corpus.ngrams import ORDER, train_ngrams
from xlgen.corpus.vocabulary import BEGIN, END, MARKERS, UNKNOWN, Sentence, flatten
from xlgen.jit import njit

PRIOR = 0.05  # For each class bigram. It is small because a class is followed by few others.
CLASSES_PER_ROOT = 2.5  # Times the square root of the number of words.
TEMPERATURES = (3.0, 0.3)
WORK, SWEEPS = 100_000_000, (15, 1500)  # A small text is cheap to sweep, and needs more sweeps to settle.


@dataclass
class ClassModel:
    """Each word's class, log p(word | class), and the n-grams of the classes."""

    classes: np.ndarray
    emissions: np.ndarray
    ngrams: np.ndarray

    @classmethod
    def train(cls, sentences: Sequence[Sentence], words: int) -> "ClassModel":
        counts = np.bincount(flatten(sentences)[0], minlength=words)
        size = int(CLASSES_PER_ROOT * np.count_nonzero(counts) ** 0.5)
        classes = cluster_words(sentences, words, size)
        emissions = np.log((counts + 0.5) / np.bincount(classes, counts + 0.5)[classes])
        labelled = [tuple(classes[list(sentence)]) for sentence in sentences]
        return cls(classes, emissions, train_ngrams(labelled, len(MARKERS) + size, ORDER))


def cluster_words(sentences: Sequence[Sentence], words: int, classes: int) -> np.ndarray:
    """The class of each word (words,). BEGIN and END keep their own, and unseen words join the rarest words."""
    text, _ = flatten([(BEGIN, *sentence, END) for sentence in dict.fromkeys(sentences)])
    keys, pair_counts = np.unique(text[:-1].astype(np.int64) * words + text[1:], return_counts=True)
    left, right = np.divmod(keys, words)
    # A row for each word and neighbour: the word, the neighbour, the side that it is on, and their count.
    sides = np.repeat([0, 1], len(keys))
    rows = np.column_stack((np.append(left, right), np.append(right, left), sides, np.tile(pair_counts, 2)))
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    rows = rows[rows[:, 0] != rows[:, 1]]
    starts, counts = np.searchsorted(rows[:, 0], np.arange(words + 1)), np.bincount(text, minlength=words)
    movable = len(MARKERS) + np.flatnonzero(counts[len(MARKERS) :])

    rng, size = np.random.default_rng(0), len(MARKERS) + classes
    labels = np.minimum(np.arange(words), UNKNOWN)
    labels[movable] = rng.integers(len(MARKERS), size, size=len(movable))
    pairs = np.zeros((size, size), np.int64)
    np.add.at(pairs, (labels[left], labels[right]), pair_counts * (left != right))
    tokens, types = np.bincount(labels, counts, size).astype(np.int64), np.bincount(labels, counts > 0, size)
    log_gammas = np.append(0, np.cumsum(np.log(np.arange(len(text)) + PRIOR)))
    sweeps = int(np.clip(WORK // (classes * (len(rows) + 20 * len(movable))), *SWEEPS))
    for temperature in np.geomspace(*TEMPERATURES, sweeps):
        noise = temperature * rng.gumbel(size=(len(movable), size))
        _sweep(rows, starts, counts, movable, labels, pairs, tokens, types, log_gammas, noise)
    labels[counts == 0] = np.bincount(labels[movable], 1 / counts[movable] ** 2).argmax()
    return labels.astype(np.int32)


@njit(cache=True)
def _sweep(
    rows: np.ndarray,
    starts: np.ndarray,
    counts: np.ndarray,
    movable: np.ndarray,
    labels: np.ndarray,
    pairs: np.ndarray,
    tokens: np.ndarray,
    types: np.ndarray,
    log_gammas: np.ndarray,
    noise: np.ndarray,
) -> None:
    """Draw each word's class given the others: the best one once `noise` is added to the log probabilities.

    `pairs` counts class bigrams, and `tokens` and `types` the words of each class.
    """
    size = len(tokens)
    near, touched = np.zeros((2, size), np.int64), np.zeros((2 * size, 2), np.int64)
    for index, word in enumerate(movable):
        used = 0
        for row in range(starts[word], starts[word + 1]):
            side, label = rows[row, 2], labels[rows[row, 1]]
            if near[side, label] == 0:
                touched[used, 0], touched[used, 1] = side, label
                used += 1
            near[side, label] += rows[row, 3]
        for sign in (-1, 1):
            if sign > 0:
                best = -np.inf
                for label in range(UNKNOWN + 1, size):
                    score = noise[index, label] + _spread(tokens[label] + counts[word], types[label] + 1, size)
                    score -= _spread(tokens[label], types[label], size)
                    for k in range(used):
                        side, other = touched[k, 0], touched[k, 1]
                        seen = pairs[other, label] + (other == label) * near[0, label] if side else pairs[label, other]
                        score += log_gammas[seen + near[side, other]] - log_gammas[seen]
                    if score > best:
                        best, labels[word] = score, label
            label = labels[word]
            for k in range(used):
                side, other = touched[k, 0], touched[k, 1]
                pairs[other if side else label, label if side else other] += sign * near[side, other]
            tokens[label] += sign * counts[word]
            types[label] += sign
        for k in range(used):
            near[touched[k, 0], touched[k, 1]] = 0


@njit(cache=True)
def _spread(tokens: int, types: float, classes: int) -> float:
    """The log normalisers of one class's two Dirichlet-multinomials: over the next class, and over its words."""
    emission = math.lgamma(types) - math.lgamma(tokens + types) if types else 0.0
    return emission - math.lgamma(tokens + classes * PRIOR)
