"""Training by stochastic gradient descent."""

from collections.abc import Iterable, Sequence

import numpy as np

_MOMENTUM, _VARIANCE_MOMENTUM = 0.9, 0.99
_WARM_UP_STEPS = 50


def descend(
    weights: Sequence[np.ndarray], gradients: Iterable[Sequence[np.ndarray]], steps: int, rate: float, decay: float
) -> None:
    """Adam with weight decay, in place, at a rate that falls to zero over `steps`. `gradients` is read lazily."""
    means = [np.zeros_like(part) for part in weights]
    variances = [np.zeros_like(part) for part in weights]
    for step, gradient in zip(range(steps), gradients, strict=False):
        size = rate * min((step + 1) / _WARM_UP_STEPS, 1 - step / steps)
        for part, slope, mean, variance in zip(weights, gradient, means, variances, strict=True):
            # The small constants keep unused weights from decaying into subnormal numbers, which are very slow.
            mean += (1 - _MOMENTUM) * (slope - mean) + 1e-20
            variance += (1 - _VARIANCE_MOMENTUM) * (slope * slope - variance) + 1e-20
            part *= 1 - size * decay
            part -= size * mean / (np.sqrt(variance) + 1e-6)


def softmax(scores: np.ndarray) -> np.ndarray:
    shares = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -30))
    return shares / shares.sum(axis=-1, keepdims=True)
