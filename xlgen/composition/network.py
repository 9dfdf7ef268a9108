"""A linear map with one hidden layer beside it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np


def rectify(sums: np.ndarray) -> np.ndarray:
    """max(0, sums), in place. NumPy compares with a row of zeros four times as fast as with one."""
    return np.maximum(sums, np.zeros(sums.shape[-1], sums.dtype), out=sums)


class Network(NamedTuple):
    """y = x L + relu(x H + b) O + c. Shapes: L (inputs, outputs), H (inputs, width), O (width, outputs)."""

    linear: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    @classmethod
    def start(cls, linear: np.ndarray, width: int, random: "np.random.Generator") -> "Network":
        """A network that computes `x @ linear` until it is trained."""
        inputs, outputs = linear.shape
        hidden = random.normal(0, inputs**-0.5, (inputs, width))
        parts = (linear, hidden, np.zeros(width), np.zeros((width, outputs)), np.zeros(outputs))
        return cls(*(part.astype(np.float32) for part in parts))

    @classmethod
    def from_linear(cls, linear: np.ndarray) -> "Network":
        """With no hidden units."""
        inputs, outputs = linear.shape
        parts = (linear, np.zeros((inputs, 0)), np.zeros(0), np.zeros((0, outputs)), np.zeros(outputs))
        return cls(*(part.astype(np.float32) for part in parts))

    @classmethod
    def load(cls, arrays: Mapping[str, np.ndarray], name: str) -> "Network":
        return cls(*(arrays[f"{name}.{part}"].astype(np.float32, copy=False) for part in cls._fields))

    def pack(self, name: str, dtype: type = np.float32) -> dict[str, np.ndarray]:
        return {f"{name}.{field}": part.astype(dtype) for field, part in zip(self._fields, self, strict=True)}

    def plus(self, other: "Network") -> "Network":
        """The network whose outputs are the sum of both."""
        return Network(
            self.linear + other.linear,
            np.hstack([self.hidden, other.hidden]),
            np.append(self.hidden_bias, other.hidden_bias),
            np.vstack([self.output, other.output]),
            self.output_bias + other.output_bias,
        )

    def activate(self, inputs: np.ndarray) -> np.ndarray:
        """Shapes: (n, inputs) to (n, width)."""
        # A row for each unit, since NumPy is slow along short rows. For a few inputs, `dot` costs half of `@`.
        sums = self.hidden.T.dot(inputs.T)
        sums += self.hidden_bias[:, None]
        return rectify(sums).T

    def __call__(self, inputs: np.ndarray, activations: np.ndarray | None = None) -> np.ndarray:
        outputs = (self.activate(inputs) if activations is None else activations).dot(self.output)
        outputs += inputs.dot(self.linear)
        outputs += self.output_bias
        return outputs

    def gradient(self, inputs: np.ndarray, activations: np.ndarray, errors: np.ndarray) -> "Network":
        """The loss's derivative by each parameter, given its derivative by the outputs, `errors` (n, outputs)."""
        inner = errors @ self.output.T
        inner *= activations > 0
        return Network(
            inputs.T @ errors, inputs.T @ inner, inner.sum(axis=0), activations.T @ errors, errors.sum(axis=0)
        )
