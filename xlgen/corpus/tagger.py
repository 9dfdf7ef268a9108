"""A hidden Markov tagger. The lexicon says which tags a word may have; the text itself teaches which it has where."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import cache, partial

import numpy as np
from numba import njit

from xlgen.corpus.stretches import map_text
from xlgen.corpus.text import Text
from xlgen.languages.analogy import Analogy
from xlgen.languages.grammar import Grammar
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ, NOUN, NUM, PROPN, PUNCT, TAGS

_SLOTS = 4  # tags a word may have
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
    choices, prior = _tag_priors(text, grammar, lexemes, analogy)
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


def _tag_priors(
    text: Text, grammar: Grammar, lexemes: Sequence[Lexeme], analogy: Analogy
) -> tuple[np.ndarray, np.ndarray]:
    """For each token, its possible tags and their probabilities. Shapes: (tokens, slots)."""
    listed: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for lexeme in lexemes:
        forms = lexeme.cells_by_form()
        for form in forms.keys() - grammar.closed_words:
            listed[form][lexeme.pos] += lexeme.weight / len(forms) ** 0.5
    counts = dict(zip(text.spellings, text.counts.tolist(), strict=True))

    @cache
    def guessed(word: str) -> dict[int, float]:
        weights = {NOUN: 0.02, ADJ: 0.02}
        for probability, lexeme, _ in analogy.analyse(word, counts.get):
            weights[lexeme.pos] = weights.get(lexeme.pos, 0) + probability
        return weights

    cells: list[int] = []
    tags: list[int] = []
    values: list[float] = []
    for row, (spelling, word, given) in enumerate(zip(text.spellings, text.words, text.given_tags(), strict=True)):
        weights: dict[int, float]
        if given is not None:
            weights = {given: 1}
        elif not word[:1].isalpha():
            weights = {NUM if word[:1].isdigit() else PUNCT: 1}
        elif word in grammar.function_words:
            total = sum(listed.get(word, {}).values())
            weights = {tag: 0.2 * weight / total for tag, weight in listed.get(word, {}).items()}
            weights |= dict.fromkeys(grammar.function_words[word], 1.0)
        elif word in listed:
            weights = listed[word]
        elif len(word) < 3 or (spelling != word and counts.get(word, 0) < counts[spelling]):
            weights = {PROPN: 1}
        else:
            weights = guessed(word)
        cells += [row * _SLOTS] * len(weights)
        tags += weights
        values += weights.values()
    # Each token's likeliest tags fill its slots.
    order = np.lexsort((np.negative(values), np.array(cells)))
    slots = np.arange(len(cells)) - np.searchsorted(cells, cells)
    kept, filled = order[slots < _SLOTS], (cells + slots)[slots < _SLOTS]
    choices = np.zeros((len(text.tokens), _SLOTS), np.uint8)
    prior = np.zeros(choices.shape)
    choices.flat[filled], prior.flat[filled] = np.array(tags)[kept], np.array(values)[kept]
    return choices, prior / prior.sum(axis=1, keepdims=True)


@njit(cache=True, nogil=True)
def _forward_backward(
    ids: np.ndarray, choices: np.ndarray, shares: np.ndarray, transitions: np.ndarray, tags: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Expected counts of each word's tags and of tag pairs; `tags` receives the likeliest tag of each token."""
    expected, pairs = np.zeros(shares.shape), np.zeros(transitions.shape)
    widths = (shares > 0).sum(axis=1)
    longest = 1000
    forward = np.empty((longest + 1, _SLOTS))
    backward, earlier = np.empty(_SLOTS), np.empty(_SLOTS)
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
