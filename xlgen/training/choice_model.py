"""Fitting a scorer to choices: among rival hypotheses, those that match a reference should take the probability."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from xlgen.composition.network import Network
from xlgen.model.features import Feature
from xlgen.ragged import log_softmax, runs


@dataclass
class Choices:
    """A hypothesis scores its `offset` plus the scorer's output for its rows of `features`, which `members` marks.

    Hypotheses of one group lie side by side. A group with no right hypothesis teaches nothing.
    """

    features: np.ndarray
    members: sparse.csr_array
    offsets: np.ndarray
    groups: np.ndarray
    is_right: np.ndarray
    weights: np.ndarray

    @classmethod
    def or_none(cls, features: np.ndarray, groups: np.ndarray, is_right: np.ndarray, weights: np.ndarray) -> "Choices":
        """One hypothesis for each row, and one more in each group, with the score 0, that says none is right."""
        starts, run = runs(groups)
        places = np.arange(len(groups)) + run + 1
        members = sparse.csr_array((np.ones(len(groups), np.float32), (places, np.arange(len(groups)))))
        is_right = np.insert(is_right, starts, ~np.logical_or.reduceat(is_right, starts))
        groups, weights = (np.insert(values, starts, values[starts]) for values in (groups, weights))
        return cls(features, members, np.zeros(len(groups)), groups, is_right, weights)


def prior_scorer(features: Sequence[Feature], without: Collection[str] = ()) -> Network:
    weights = np.array([[feature.weight * (feature.evidence not in without)] for feature in features])
    return Network.start(weights, 0, np.random.default_rng(0))


def fit_scorer(
    choices: Choices, features: Sequence[Feature], without: Collection[str], width: int, penalty: float, seed: int
) -> Network:
    """Maximum likelihood, with a squared penalty for straying from the features' own weights."""
    is_used = np.array([feature.evidence not in without for feature in features])
    centres, spreads = choices.features.mean(axis=0), choices.features.std(axis=0)
    scales = (is_used * (spreads > 0) / np.maximum(spreads, 0.4)).astype(np.float32)
    inputs = (choices.features - centres) * scales
    prior = prior_scorer(features, without)
    offsets = choices.offsets + choices.members @ prior(choices.features)[:, 0]
    start = Network.start(np.zeros((len(features), 1)), width, np.random.default_rng(seed))
    start.output[:] = np.random.default_rng(seed).normal(0, 0.05, start.output.shape)
    starts, run = runs(choices.groups)
    weights = choices.weights * np.logical_or.reduceat(choices.is_right, starts)[run]
    ends = np.cumsum([part.size for part in start])
    penalties = np.concatenate(
        [np.full(part.size, own) for part, own in zip(start, (1, penalty, 1, penalty, 0.1), strict=True)]
    )

    def unflatten(flat: np.ndarray) -> Network:
        parts = np.split(flat.astype(np.float32), ends[:-1])
        return Network(*(part.reshape(like.shape) for part, like in zip(parts, start, strict=True)))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        network = unflatten(flat)
        activations = network.activate(inputs)
        scores = offsets + choices.members @ network(inputs, activations)[:, 0]
        shares, totals = log_softmax(scores, choices.groups)
        right_shares, right_totals = log_softmax(np.where(choices.is_right, scores, -1e4), choices.groups)
        errors = choices.members.T @ (weights * (np.exp(shares) - np.exp(right_shares)))
        gradient = network.gradient(inputs, activations, errors.astype(np.float32)[:, None])
        value = (weights * (totals - right_totals))[starts].sum() + penalties @ flat**2 / 2
        return value, np.concatenate([part.ravel() for part in gradient]) + penalties * flat

    flat = np.concatenate([part.ravel() for part in start]).astype(np.float64)
    fitted = unflatten(minimize(loss, flat, jac=True, method="L-BFGS-B", options={"maxiter": 120}).x)
    linear, hidden = fitted.linear * scales[:, None], fitted.hidden * scales[:, None]
    return Network(
        prior.linear + linear,
        hidden,
        fitted.hidden_bias - centres @ hidden,
        fitted.output,
        fitted.output_bias - centres @ linear,
    )
