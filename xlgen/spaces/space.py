"""The vectors of one language."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Observed(NamedTuple):
    """Phrases as pairs of rows of the space, (n, 2), and the vectors that the corpus gave them, (n, d)."""

    words: np.ndarray
    vectors: np.ndarray


@dataclass
class Space:
    """Unit-length vectors of (form, tag) pairs, most frequent first, and observed phrase vectors by relation."""

    words: list[tuple[str, int]]
    counts: np.ndarray
    vectors: np.ndarray
    phrases: dict[str, Observed]
