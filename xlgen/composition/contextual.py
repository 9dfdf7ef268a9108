"""(De)composition that keeps both words and lets each shift the other.

The phrase is the pair of its word vectors in the shared space, so nothing is squeezed out. Decomposing it gives each
word a shift: a direction that favours the translations which suit the other word.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

import numpy as np

from xlgen.composition.network import Network

# Whose shift a network gives, and beside what.
ROLES = ("head-of-adjective", "adjective", "head-of-noun", "noun")
_NETWORKS = ("shift", "selection")
_TOPIC_SCALE = 5
_MOMENTUM, _VARIANCE_MOMENTUM = 0.9, 0.99

Batch = tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]


def role(is_noun_modifier: np.ndarray | bool, of_modifier: bool) -> np.ndarray:
    """An index into `ROLES`."""
    return 2 * np.asarray(is_noun_modifier) + of_modifier


def pair_inputs(words: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """The phrase vector [u; v; u * v]; the product lets the partner gate the word. Shapes: (n, d) twice to (n, 3d)."""
    return np.concatenate([words, partners, words * partners * np.float32(words.shape[1] ** 0.5)], axis=1)


class Composition:
    """A shift network and a selection network for each of `ROLES`, loaded when first used."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._networks = cache(lambda role: [Network.load(arrays, f"{name}.{ROLES[role]}") for name in _NETWORKS])

    def __call__(self, words: np.ndarray, partners: np.ndarray, roles: np.ndarray) -> np.ndarray:
        """Three directions for each word: its shift, its partner's selection, and its partner. Shape: (n, 3, d)."""
        inputs, found = pair_inputs(words, partners), np.empty((len(words), 3, words.shape[1]), np.float32)
        for index in set(roles.tolist()):
            (shift, selection), rows = self._networks(index), (roles == index).nonzero()[0]
            found[rows, 0] = shift(inputs.take(rows, axis=0))
            found[rows, 1] = selection(partners.take(rows, axis=0))
        found[:, 2] = _TOPIC_SCALE * partners
        return found

    def selection(self, partners: np.ndarray, role: int) -> np.ndarray:
        """The direction of the words that each partner goes with."""
        return self._networks(role)[1](partners)


def selection_batch(partners: np.ndarray, words: np.ndarray) -> Batch:
    """Monolingual pairs: tell each partner's word from the other words of the batch, which estimates their PMI."""

    def errors(shifts: np.ndarray) -> np.ndarray:
        return _softmax(shifts @ words.T) @ words - words

    return partners, errors


def translation_batch(inputs: np.ndarray, options: np.ndarray, priors: np.ndarray, chosen: np.ndarray) -> Batch:
    """Translated pairs: move the context-free log `priors` (n, k) of `options` (n, k, d) to the `chosen` ones (n,)."""

    def errors(shifts: np.ndarray) -> np.ndarray:
        shares = _softmax(priors + (options @ shifts[:, :, None])[:, :, 0])
        shares[np.arange(len(shares)), chosen] -= 1
        return (shares[:, None, :] @ options)[:, 0]

    return inputs, errors


def descend(network: Network, batches: Iterable[Batch], steps: int, rate: float, decay: float) -> Network:
    """Train in place by Adam with weight decay, at a rate that falls to zero over `steps` batches."""
    means, variances = ([np.zeros_like(part) for part in network] for _ in range(2))
    for step, (inputs, errors) in zip(range(steps), batches, strict=False):
        activations = network.activate(inputs)
        gradient = network.gradient(inputs, activations, errors(network(inputs, activations)))
        size = rate * min((step + 1) / 50, 1 - step / steps)
        for part, slope, mean, variance in zip(network, gradient, means, variances, strict=True):
            mean += (1 - _MOMENTUM) * (slope - mean)
            variance += (1 - _VARIANCE_MOMENTUM) * (slope * slope - variance)
            part *= 1 - size * decay
            part -= size * mean / (np.sqrt(variance) + 1e-6)
    return network


def _softmax(scores: np.ndarray) -> np.ndarray:
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)
