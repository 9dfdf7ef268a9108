"""The linear (de)composition functions of Dinu and Baroni (2014). Vectors are rows, so each matrix is transposed."""

from typing import NamedTuple

import numpy as np

from xlgen.alignment.maps import translation_matrix as least_squares


class Functions(NamedTuple):
    """One relation's matrices of eqs. 1, 2 and 3. Shapes: (2d, d), (d, 2d) and (d, 2d)."""

    composition: np.ndarray
    decomposition: np.ndarray
    reversal: np.ndarray

    @classmethod
    def fit(cls, modifiers: np.ndarray, heads: np.ndarray, phrases: np.ndarray) -> "Functions":
        """With no observed phrase to fit on, words are added."""
        if not len(phrases):
            added = addition(phrases.shape[1])
            return cls(added, added.T / 2, added.T / 2)
        composition = fit_composition(modifiers, heads, phrases)
        return cls(
            composition, fit_decomposition(modifiers, heads, phrases), fit_reversal(modifiers, heads, composition)
        )


def fit_composition(modifiers: np.ndarray, heads: np.ndarray, phrases: np.ndarray) -> np.ndarray:
    """Eq. 1: the W that minimises ||P - [U V] W||. Shapes: U, V and P (n, d); W (2d, d)."""
    return least_squares(np.hstack([modifiers, heads]), phrases)


def fit_decomposition(modifiers: np.ndarray, heads: np.ndarray, phrases: np.ndarray) -> np.ndarray:
    """Eq. 2: the W' that minimises ||[U V] - P W'|| on observed phrases. Shapes: U, V and P (n, d); W' (d, 2d)."""
    return least_squares(phrases, np.hstack([modifiers, heads]))


def fit_reversal(modifiers: np.ndarray, heads: np.ndarray, composition: np.ndarray) -> np.ndarray:
    """Eq. 3: the W' that minimises ||[U V] - [U V] W W'||. Shapes: U and V (n, d); W (2d, d); W' (d, 2d)."""
    return fit_decomposition(modifiers, heads, compose(modifiers, heads, composition))


def addition(dimensions: int) -> np.ndarray:
    """The W that adds two words. Half its transpose is its pseudo-inverse. Shape: (2d, d)."""
    return np.tile(np.eye(dimensions, dtype=np.float32), (2, 1))


def compose(modifiers: np.ndarray, heads: np.ndarray, composition: np.ndarray) -> np.ndarray:
    """Section 3.1: p = W [u; v]. Shapes: (..., d) twice and (2d, d) to (..., d)."""
    return np.concatenate([modifiers, heads], axis=-1) @ composition


def decompose(phrases: np.ndarray, decomposition: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Section 3.2: [u; v] = W' p. Shapes: (..., d) and (d, 2d) to (..., d) twice."""
    modifiers, heads = np.split(phrases @ decomposition, 2, axis=-1)
    return modifiers, heads
