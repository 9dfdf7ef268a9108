"""One (de)composition function for both languages, which chooses senses and links from the whole phrase.

Composing is eq. 1 of Dinu and Baroni (2014) with a bias for the phrase's setting, and a rectifier:

    p = relu(W [head; modifier] + setting)

Decomposing is their eq. 3 with one more output. It gives a direction for each word's translation, and a score for each
link that may join the two. Words that lie near each other compose alike, so what was learned from `boxing glove` and
`guanto da boxe` carries over to `cricket bat`.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from xlgen.composition.network import rectify


class Composition(NamedTuple):
    """With d dimensions in the shared space, and a phrase vector of width h."""

    head: np.ndarray  # (d, h)
    modifier: np.ndarray  # (d, h)
    links: np.ndarray  # (2 languages, links + 1, h): the link that the phrase has; the last row where it is sought
    fields: np.ndarray  # (fields, h)
    senses: np.ndarray  # (h, 2d): to the directions of the head's and the modifier's translations
    link_scores: np.ndarray  # (2 languages, h, links)

    @classmethod
    def load(cls, arrays: Mapping[str, np.ndarray]) -> "Composition":
        return cls(*(arrays[f"composition.{part}"].astype(np.float32, copy=False) for part in cls._fields))

    @classmethod
    def zeros(cls, dimensions: int, width: int, links: int, fields: int) -> "Composition":
        """A function that prefers nothing."""
        shapes = [(dimensions, width)] * 2 + [(2, links + 1, width), (fields, width)]
        shapes += [(width, 2 * dimensions), (2, width, links)]
        return cls(*(np.zeros(shape, np.float32) for shape in shapes))

    def pack(self) -> dict[str, np.ndarray]:
        return {f"composition.{name}": part.astype(np.float32) for name, part in self._asdict().items()}

    def compose(self, heads: np.ndarray, modifiers: np.ndarray, settings: np.ndarray) -> np.ndarray:
        """Shapes: (n, d) twice and (n, h) or (h,), to (n, h). A setting is a row of `links` plus one of `fields`."""
        sums = heads.dot(self.head)
        sums += modifiers.dot(self.modifier)
        sums += settings
        return rectify(sums)

    def sense_directions(self, phrases: np.ndarray) -> np.ndarray:
        """A candidate scores by its vector's dot product with these. Shapes: (n, h) to (n, head or modifier, d)."""
        return phrases.dot(self.senses).reshape(len(phrases), 2, len(self.head))
