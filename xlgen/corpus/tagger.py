"""A hidden Markov tagger. The lexicon says which tags a word may have; the text itself teaches which it has where."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np

from xlgen.corpus.stretches import map_text
from xlgen.corpus.tag_priors import SLOTS, tag_priors
from xlgen.corpus.text import Text
from xlgen.jit import njit
from xlgen.languages.analogy import Analogy
from xlgen.languages.grammar import Grammar
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import TAGS

_ROUNDS = 3
_PRIOR_STRENGTH = 5.0  # in occurrences


def tag_text(
    text: Text,
    grammar: Grammar,
    lexemes: Sequence[Lexeme],
    analogy: Analogy,
    advance: Callable[[int], object] = int,
    executor: Executor | None = None,
) -> np.ndarray:
    """The tag of each token, after a few rounds of expectation maximisation."""
    choices, prior = tag_priors(text, grammar, lexemes, analogy, executor)
    shares, transitions = prior, np.ones((len(TAGS), len(TAGS)))
    tags = np.empty(len(text.ids), np.uint8)
    for round_ in range(_ROUNDS + 1):
        tag_counts = np.bincount(choices.ravel(), (shares * text.counts[:, None]).ravel(), len(TAGS)) + 1
        expected, pairs = np.zeros(shares.shape), np.zeros(transitions.shape)
        for (span, rows), found in map_text(partial(_expect, transitions), text, executor, by_row=(choices, shares)):
            expected[rows] += found[0]
            pairs += found[1]
            tags[span] = found[2]
            advance(len(found[2]) // (_ROUNDS + 1))
        # Transitions are kept as P(next | tag) / P(next), which lets P(tag | word) stand in for the emission.
        transitions = (pairs + 0.1) / (pairs + 0.1).sum(axis=1, keepdims=True) / (tag_counts / tag_counts.sum())
        if round_:
            # The lexicon keeps a say for frequent words too, since unchecked EM drifts from the real tags.
            strength = _PRIOR_STRENGTH + 0.2 * text.counts[:, None]
            shares = (expected + strength * prior) / (text.counts[:, None] + strength)
    return tags


def _expect(
    transitions: np.ndarray, ids: np.ndarray, choices: np.ndarray, shares: np.ndarray
) -> tuple[np.ndarray, ...]:
    tags = np.empty(len(ids), np.uint8)
    return *_forward_backward(ids, choices, shares, transitions, tags), tags


@njit(cache=True, nogil=True)
def _forward_backward(
    ids: np.ndarray, choices: np.ndarray, shares: np.ndarray, transitions: np.ndarray, tags: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Expected counts of each word's tags and of tag pairs; `tags` receives the likeliest tag of each token."""
    expected, pairs = np.zeros(shares.shape), np.zeros(transitions.shape)
    widths = (shares > 0).sum(axis=1)
    longest = 1000
    forward = np.empty((longest + 1, SLOTS))
    backward, earlier = np.empty(SLOTS), np.empty(SLOTS)
    start = 0
    while start < len(ids):
        word, before = ids[start], ids[start - 1]
        if widths[word] == 1 and widths[before] == 1:  # the commonest case, with nothing to weigh
            expected[word, 0] += 1
            pairs[choices[before, 0], choices[word, 0]] += 1
            tags[start] = choices[word, 0]
            start += 1
            continue
        # A word with one tag cuts the chain, so each run between two such words is solved alone.
        end = start
        forward[0] = 0
        forward[0, 0] = 1
        while True:
            word, before, step, total = ids[end], ids[end - 1], end - start + 1, 0.0
            for slot in range(widths[word]):
                mass = 0.0
                for previous in range(widths[before]):
                    mass += forward[step - 1, previous] * transitions[choices[before, previous], choices[word, slot]]
                forward[step, slot] = mass * shares[word, slot]
                total += forward[step, slot]
            for slot in range(widths[word]):
                forward[step, slot] /= total
            if widths[word] == 1 or step == longest or end == len(ids) - 1:
                break
            end += 1
        backward[:] = forward[end - start + 1]  # from here on: the posterior at `position`
        for position in range(end, start - 1, -1):
            word, before, step = ids[position], ids[position - 1], position - start + 1
            earlier[:] = 0
            best = 0
            for slot in range(widths[word]):
                tag, mass = choices[word, slot], 0.0
                expected[word, slot] += backward[slot]
                best = slot if backward[slot] > backward[best] else best
                for previous in range(widths[before]):
                    mass += forward[step - 1, previous] * transitions[choices[before, previous], tag]
                for previous in range(widths[before]):
                    joint = forward[step - 1, previous] * transitions[choices[before, previous], tag]
                    earlier[previous] += joint / mass * backward[slot]
                    pairs[choices[before, previous], tag] += joint / mass * backward[slot]
            tags[position] = choices[word, best]
            backward, earlier = earlier, backward
        start = end + 1
    return expected, pairs
