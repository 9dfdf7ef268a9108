"""(De)composition that keeps both words and lets each shift the other.

The phrase is the pair of its word vectors in the shared space, so nothing is squeezed out. Decomposing it gives each
word a shift: a direction that favours the translations which suit the other word.
"""

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from xlgen.composition.network import Network

# Whose shift a network gives, and beside what.
ROLES = ("head-of-adjective", "adjective", "head-of-noun", "noun")
_MOMENTUM, _VARIANCE_MOMENTUM = 0.9, 0.99

Batch = tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]


def role(is_noun_modifier: np.ndarray | bool, of_modifier: bool) -> np.ndarray:
    """An index into `ROLES`."""
    return 2 * np.asarray(is_noun_modifier) + of_modifier


def pair_inputs(words: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """The phrase vector [u; v; u * v]; the product lets the partner gate the word. Shapes: (n, d) twice to (n, 3d)."""
    return np.concatenate([words, partners, words * partners * np.float32(words.shape[1] ** 0.5)], axis=1)


class ByRole:
    """One network for each of `ROLES`, loaded when first used."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._arrays, self._name = arrays, name
        self._networks: dict[int, Network] = {}

    def __call__(self, inputs: np.ndarray, roles: np.ndarray, dimensions: int) -> np.ndarray:
        shifts = np.empty((len(inputs), dimensions), np.float32)
        for index in set(roles.tolist()):
            if index not in self._networks:
                self._networks[index] = Network.load(self._arrays, f"{self._name}.{ROLES[index]}")
            rows = roles == index
            shifts[rows] = self._networks[index](inputs[rows])
        return shifts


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
