"""Fitting the label scorer: among a label's translations, its translator's should take the probability."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from xlgen.composition.network import Network
from xlgen.ragged import log_softmax, runs
from xlgen.translate.labels.decoder import Hypotheses
from xlgen.translate.labels.scorer import INDICATORS, Scorer

WIDTH = 16
LINEAR_PENALTY, NETWORK_PENALTY, INDICATOR_PENALTY = 10.0, 20.0, 6.0
_LEAST_USES = 2  # An indicator that fewer translations have stays at 0.


class Judged(NamedTuple):
    hypotheses: Hypotheses
    is_right: np.ndarray


class _Examples(NamedTuple):
    """The translations of the labels that have a right one, side by side for each label."""

    labels: np.ndarray
    is_right: np.ndarray
    fluency: np.ndarray  # (translations, FLUENCY_FEATURES)
    option_features: np.ndarray  # (options, OPTION_FEATURES)
    options: sparse.csr_array  # (translations, options)
    indicators: sparse.csr_array  # (translations, INDICATORS)


def fit_label_scorer(lists: Sequence[Judged], start: Scorer, iterations: int) -> Scorer:
    """Maximum likelihood from `start`, with a squared penalty for straying from `Scorer.start()`."""
    examples = _teachable(lists)
    if not len(examples.labels):
        return start
    problem = _Problem(examples, start)
    options = {"maxiter": iterations, "maxcor": 6}
    return problem.scorer(
        minimize(problem.loss, np.zeros(problem.size), jac=True, method="L-BFGS-B", options=options).x
    )


class _Problem:
    """The loss as a function of steps from the starting weights, scaled so that it curves about equally in each.

    The weights are in this order: linear (options, then fluency), hidden, its bias, output, and indicators. The hidden
    layer works on standardised features.
    """

    def __init__(self, examples: _Examples, start: Scorer) -> None:
        self._examples, self._prior = examples, Scorer.start()
        features, random = examples.option_features, np.random.default_rng(0)
        self._centres, self._spreads = features.mean(axis=0), np.maximum(features.std(axis=0), 0.3)
        self._standard = (features - self._centres) / self._spreads
        self._totals = np.hstack((examples.options @ features, examples.fluency))  # (translations, linear weights)
        counts = np.bincount(examples.indicators.indices, minlength=INDICATORS)
        self._used = 1 + np.flatnonzero(counts[1:] >= _LEAST_USES)
        self._indicators = examples.indicators[:, self._used]

        network = start.options
        hidden, bias = network.hidden * self._spreads[:, None], network.hidden_bias + self._centres @ network.hidden
        if not hidden.size:
            hidden, bias = Network.start(network.linear, WIDTH, random)[1:3]
        output = network.output[:, 0] if network.output.size else random.normal(0, 0.02, WIDTH)
        linear, prior_linear = (np.append(scorer.options.linear, scorer.fluency) for scorer in (start, self._prior))
        self._start = [linear, hidden, bias, output, start.indicators[self._used]]
        self._centre = [prior_linear, 0, 0, 0, self._prior.indicators[self._used]]
        self._penalties = [LINEAR_PENALTY, NETWORK_PENALTY, 1, NETWORK_PENALTY, INDICATOR_PENALTY]
        self._ends = np.cumsum([part.size for part in self._start])
        self.size = int(self._ends[-1])

        starts, labels = runs(examples.labels)
        shares = np.exp(log_softmax(self._scores(self._start)[0], labels)[0])
        deviations = self._totals - np.add.reduceat(shares[:, None] * self._totals, starts)[labels]
        curvature = (deviations.T * shares) @ deviations + LINEAR_PENALTY * np.eye(len(linear))
        self._whitening = np.linalg.inv(np.linalg.cholesky(curvature)).T
        hidden_scale, output_scale = ((share * len(starts) + NETWORK_PENALTY) ** -0.5 for share in (0.01, 0.15))
        indicator_scales = (0.02 * counts[self._used] + INDICATOR_PENALTY) ** -0.5
        self._scales = [hidden_scale, hidden_scale, output_scale, indicator_scales]

    def loss(self, steps: np.ndarray) -> tuple[float, np.ndarray]:
        examples, weights = self._examples, self._weights(steps)
        scores, activations = self._scores(weights)
        shares, totals = log_softmax(scores, examples.labels)
        right_shares, right_totals = log_softmax(np.where(examples.is_right, scores, -1e4), examples.labels)
        errors = np.exp(shares) - np.exp(right_shares)
        network = self._hidden_layer(weights).gradient(
            self._standard, activations, (examples.options.T @ errors)[:, None]
        )
        slopes = [
            errors @ self._totals,
            network.hidden,
            network.hidden_bias,
            network.output[:, 0],
            self._indicators.T @ errors,
        ]
        value = (totals - right_totals)[runs(examples.labels)[0]].sum(dtype=float)
        for part, (weight, centre, penalty) in enumerate(zip(weights, self._centre, self._penalties, strict=True)):
            value += penalty * np.square(weight - centre).sum(dtype=float) / 2
            slopes[part] = slopes[part] + penalty * (weight - centre)
        scaled = (slope * scale for slope, scale in zip(slopes[1:], self._scales, strict=True))
        return value, np.concatenate([slopes[0] @ self._whitening, *(slope.ravel() for slope in scaled)])

    def scorer(self, steps: np.ndarray) -> Scorer:
        linear, hidden, bias, output, used = self._weights(steps)
        options, fluency = np.split(linear, [len(self._centres)])
        hidden = hidden / self._spreads[:, None]
        network = Network(
            options[:, None], hidden, bias - self._centres @ hidden, output[:, None], np.zeros(1, np.float32)
        )
        indicators = self._prior.indicators.copy()
        indicators[self._used] = used
        return Scorer(network, fluency, indicators)

    def _weights(self, steps: np.ndarray) -> list[np.ndarray]:
        first, *others = np.split(steps, self._ends[:-1])
        moves = [self._whitening @ first, *(part * scale for part, scale in zip(others, self._scales, strict=True))]
        return [
            (start + move.reshape(start.shape)).astype(np.float32)
            for start, move in zip(self._start, moves, strict=True)
        ]

    def _hidden_layer(self, weights: Sequence[np.ndarray]) -> Network:
        _, hidden, bias, output, _ = (part.astype(np.float32, copy=False) for part in weights)
        return Network(np.zeros((len(hidden), 1), np.float32), hidden, bias, output[:, None], np.zeros(1, np.float32))

    def _scores(self, weights: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        network = self._hidden_layer(weights)
        activations = network.activate(self._standard)
        hidden_scores = self._examples.options @ (activations @ network.output[:, 0])
        return self._totals @ weights[0] + hidden_scores + self._indicators @ weights[-1], activations


def _teachable(lists: Sequence[Judged]) -> _Examples:
    parts = []
    for number, (found, is_right) in enumerate(lists):
        kept = np.flatnonzero(np.isin(found.labels, found.labels[is_right]))
        options = _incidence(found.options, (len(found.labels), len(found.option_features)))[kept]
        used = np.unique(options.indices)
        indicators = _incidence(found.indicators, (len(found.labels), INDICATORS))[kept]
        labels = found.labels[kept] * len(lists) + number
        parts.append(
            (labels, is_right[kept], found.fluency[kept], found.option_features[used], options[:, used], indicators)
        )
    *dense, all_options, all_indicators = zip(*parts, strict=True)
    labels, is_right, fluency, features = map(np.concatenate, dense)
    return _Examples(
        labels, is_right, fluency, features, sparse.block_diag(all_options, "csr"), sparse.vstack(all_indicators, "csr")
    )


def _incidence(pairs: tuple[np.ndarray, np.ndarray], shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(pairs[0]), np.float32), tuple(side.astype(np.int32) for side in pairs)), shape)
