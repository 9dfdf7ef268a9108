"""Log-linear choice: among rival hypotheses, those that are right should take the probability."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from xlgen.composition.network import Network
from xlgen.ragged import log_softmax, runs

Bounds = Sequence[tuple[float | None, float | None]]
_MOST_ITERATIONS = 120
_LEAST_SPREAD = 0.4


@dataclass
class Choices:
    """A hypothesis scores its `offset` plus the scorer's output for its rows of `features`, which `members` marks.

    Hypotheses of one group lie side by side. A group with no right hypothesis teaches nothing.
    """

    features: np.ndarray  # (rows, features)
    members: sparse.csr_array  # (hypotheses, rows)
    offsets: np.ndarray  # (hypotheses,), as are the rest
    groups: np.ndarray
    is_right: np.ndarray
    weights: np.ndarray

    @classmethod
    def or_none(
        cls,
        features: np.ndarray,
        groups: np.ndarray,
        is_right: np.ndarray,
        weights: np.ndarray | float = 1.0,
        offsets: np.ndarray | float = 0.0,
    ) -> "Choices":
        """One hypothesis for each row, and one more in each group, with the score 0, that says none is right.

        With a group for each row, this is logistic regression.
        """
        starts, run = runs(groups)
        rows = np.arange(len(groups))
        shape = (len(groups) + len(starts), len(groups))
        members = sparse.csr_array((np.ones(len(groups), np.float32), (rows + run + 1, rows)), shape)
        is_right = np.insert(is_right, starts, ~np.logical_or.reduceat(is_right, starts))
        weights, offsets = np.broadcast_to(weights, groups.shape), np.broadcast_to(offsets, groups.shape)
        groups, weights = (np.insert(values, starts, values[starts]) for values in (groups, weights))
        return cls(features, members, np.insert(offsets, starts, 0), groups, is_right, weights)

    @classmethod
    def joined(cls, parts: Sequence["Choices"]) -> "Choices":
        firsts = np.cumsum([0, *(part.groups.max() + 1 for part in parts)])
        return cls(
            features=np.vstack([part.features for part in parts]),
            members=sparse.csr_array(sparse.block_diag([part.members for part in parts])),
            offsets=np.concatenate([part.offsets for part in parts]),
            groups=np.concatenate([part.groups + first for part, first in zip(parts, firsts, strict=False)]),
            is_right=np.concatenate([part.is_right for part in parts]),
            weights=np.concatenate([part.weights for part in parts]),
        )


def fit_linear(choices: Choices, prior: np.ndarray, precisions: np.ndarray, bounds: Bounds | None = None) -> np.ndarray:
    """The most probable weights, within any `bounds`, under a Gaussian prior. Shapes: (features,)."""
    start = Network.from_linear(np.zeros((len(prior), 1)))
    offsets = choices.offsets + choices.members @ (choices.features @ prior)
    limits = [
        tuple(None if limit is None else limit - centre for limit in pair)
        for pair, centre in zip(bounds or [(None, None)] * len(prior), prior, strict=True)
    ]
    no_bias = [(0, 0)]
    found = _most_probable(choices, choices.features, offsets, start, np.append(precisions, 0), limits + no_bias)
    return prior + found.linear[:, 0]


def fit_network(
    choices: Choices, prior: Network, is_used: np.ndarray, width: int, penalty: float, seed: int, stiffness: float = 1.0
) -> Network:
    """`prior` plus a correction with `width` hidden units, from the features that are marked as used.

    `penalty` is on the squares of the hidden weights, and `stiffness` on those of the linear ones.
    """
    centres, spreads = choices.features.mean(axis=0), choices.features.std(axis=0)
    scales = (is_used * (spreads > 0) / np.maximum(spreads, _LEAST_SPREAD)).astype(np.float32)
    offsets = choices.offsets + choices.members @ prior(choices.features)[:, 0]
    random = np.random.default_rng(seed)
    start = Network.start(np.zeros((len(scales), 1)), width, random)
    start.output[:] = random.normal(0, 0.05, start.output.shape)
    by_part = zip(start, (stiffness, penalty, 1, penalty, 0.1), strict=True)
    precisions = np.concatenate([np.full(part.size, precision) for part, precision in by_part])
    found = _most_probable(choices, (choices.features - centres) * scales, offsets, start, precisions)
    linear, hidden = found.linear * scales[:, None], found.hidden * scales[:, None]
    biases = found.hidden_bias - centres @ hidden, found.output_bias - centres @ linear
    return prior.plus(Network(linear, hidden, biases[0], found.output, biases[1]))


def _most_probable(
    choices: Choices,
    inputs: np.ndarray,
    offsets: np.ndarray,
    start: Network,
    precisions: np.ndarray,
    bounds: Sequence[tuple[float | None, ...]] | None = None,
) -> Network:
    starts, run = runs(choices.groups)
    weights = choices.weights * np.logical_or.reduceat(choices.is_right, starts)[run]
    ends, owners = np.cumsum([part.size for part in start]), sparse.csr_array(choices.members.T)

    def unflatten(flat: np.ndarray) -> Network:
        parts = np.split(flat.astype(inputs.dtype), ends[:-1])
        return Network(*(part.reshape(like.shape) for part, like in zip(parts, start, strict=True)))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        network = unflatten(flat)
        activations = network.activate(inputs)
        scores = offsets + choices.members @ network(inputs, activations)[:, 0]
        shares, totals = log_softmax(scores, choices.groups)
        right_shares, right_totals = log_softmax(np.where(choices.is_right, scores, -1e4), choices.groups)
        errors = owners @ (weights * (np.exp(shares) - np.exp(right_shares)))
        errors[np.abs(errors) < 1e-12] = 0  # as subnormal float32, they would slow every product
        gradient = network.gradient(inputs, activations, errors.astype(inputs.dtype)[:, None])
        value = (weights * (totals - right_totals))[starts].sum() + precisions @ flat**2 / 2
        return value, np.concatenate([part.ravel() for part in gradient]) + precisions * flat

    flat = np.concatenate([part.ravel() for part in start]).astype(np.float64)
    options = {"maxiter": _MOST_ITERATIONS}
    return unflatten(minimize(loss, flat, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x)
