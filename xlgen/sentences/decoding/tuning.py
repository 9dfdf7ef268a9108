"""Weights that maximise expected BLEU on held-out sentences (Smith and Eisner 2006), held near their defaults."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from xlgen.corpus.vocabulary import Sentence
from xlgen.sentences.decoding.candidates import Candidates
from xlgen.sentences.decoding.features import FEATURES, LOG_CHANCES

ROUNDS = 4
PULL = 0.3  # Towards the defaults. It counts for less as the held-out sentences grow in number.
ORDERS = 4


class Trial(NamedTuple):
    """A held-out sentence: how to decode it with given weights, how to spell a result, and the right words."""

    decode: Callable[[np.ndarray], Candidates]
    spell: Callable[[Sentence], list[str]]
    reference: list[str]


def tune(trials: Sequence[Trial], defaults: np.ndarray) -> tuple[np.ndarray, list[Candidates]]:
    """Decode, add the candidates to those of earlier rounds, fit the weights to them all, and repeat.

    Returns the weights that did best when decoded with, and the candidates that they gave.
    """
    weights, length = defaults, sum(len(trial.reference) for trial in trials)
    bounds = [(0 if name in LOG_CHANCES else None, None) for name in FEATURES]
    references = [_ngrams(trial.reference) for trial in trials]
    pools: list[dict[Sentence, tuple[np.ndarray, list[int]]]] = [{} for _ in trials]
    rounds: list[tuple[float, np.ndarray, list[Candidates]]] = []
    for _ in range(ROUNDS):
        if rounds:
            features, matches = (np.array([row[part] for pool in pools for row in pool.values()]) for part in (0, 1))
            arguments = (features, matches.astype(float), np.array([len(pool) for pool in pools]), length, defaults)
            weights = minimize(_loss, weights, arguments, jac=True, bounds=bounds, options={"maxiter": 60}).x
        # The derivations are let go, since each holds its whole chart.
        lists = [trial.decode(weights)._replace(steps=lambda _: []) for trial in trials]
        for trial, reference, pool, found in zip(trials, references, pools, lists, strict=True):
            for sentence, row in zip(found.sentences, found.features, strict=True):
                pool[sentence] = (
                    row,
                    pool[sentence][1] if sentence in pool else _matches(trial.spell(sentence), reference),
                )
        best = np.sum([pool[found.sentences[0]][1] for pool, found in zip(pools, lists, strict=True)], axis=0)
        rounds.append((_log_bleu(best, length)[0], weights, lists))
    return max(reversed(rounds), key=lambda entry: entry[0])[1:]


def _log_bleu(counts: np.ndarray, length: int) -> tuple[float, np.ndarray]:
    """From summed `_matches`, with its slope in each. The corner of the brevity penalty is rounded."""
    counts = counts + 1
    signs = np.repeat([1, -1], ORDERS) / ORDERS
    shortfall = 200 * (length / counts[ORDERS] - 1)
    slopes = signs / counts
    slopes[ORDERS] += np.exp(-np.logaddexp(0, -shortfall)) * length / counts[ORDERS] ** 2
    return signs @ np.log(counts) - np.logaddexp(0, shortfall) / 200, slopes


def _loss(
    weights: np.ndarray, features: np.ndarray, matches: np.ndarray, sizes: np.ndarray, length: int, defaults: np.ndarray
) -> tuple[float, np.ndarray]:
    """Minus the log BLEU of the expected counts, times the number of sentences, with the pull; and its gradient."""
    starts, scores = np.cumsum(sizes) - sizes, features @ weights
    shares = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    shares /= np.repeat(np.add.reduceat(shares, starts), sizes)
    log_bleu, slopes = _log_bleu(shares @ matches, length)
    gains = matches @ slopes
    gradient = (shares * (gains - np.repeat(np.add.reduceat(shares * gains, starts), sizes))) @ features
    away = weights - defaults
    return -len(sizes) * log_bleu + PULL * away @ away, -len(sizes) * gradient + 2 * PULL * away


def _ngrams(words: list[str]) -> Counter[tuple[str, ...]]:
    return Counter(ngram for n in range(ORDERS) for ngram in zip(*(words[k:] for k in range(n + 1)), strict=False))


def _matches(words: list[str], reference: Counter[tuple[str, ...]]) -> list[int]:
    """The n-grams that are right, for each n, and then all of them."""
    right = [0] * ORDERS
    for ngram, count in (_ngrams(words) & reference).items():
        right[len(ngram) - 1] += count
    return right + [max(0, len(words) - n) for n in range(ORDERS)]
