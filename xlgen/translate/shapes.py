"""A parse of a row of words as a tree: which is the head, what modifies what, and what stands beside each noun."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from xlgen.languages.links import ROOT
from xlgen.languages.tags import NOUN

# How far a node's preposition binds the engine's link: not at all; if that is a bare compound or a genitive; or wholly.
FREE, STATED, BOUND = range(3)
# Where a modifier must stand, if not where its link says: before a numeral (the last 30 days); after the noun and its
# compounds (senza glutine); or after all of those, in the source's order (replaced by a transplant).
LEADING, FOLLOWING, TRAILING = "leading", "following", "trailing"


class Nodes(NamedTuple):
    """Many nodes, with an array for each of these fields of `Node`."""

    parent: np.ndarray
    link: np.ndarray
    pos: np.ndarray
    is_guessed: np.ndarray
    has_children: np.ndarray
    keeps_pos: np.ndarray
    number_is_open: np.ndarray
    number_is_fixed: np.ndarray
    is_graded: np.ndarray

    @classmethod
    def of(cls, shapes: Iterable["Shape"]) -> "Nodes":
        records = np.frombuffer(b"".join([shape.record for shape in shapes]), np.int8)
        return cls(*records.reshape(-1, len(cls._fields)).T.astype(np.intp, order="C"))


@dataclass
class Node:
    """`word`, `marker` and the lists hold positions in the row of words; `parent` is one in the shape."""

    word: int
    reading: int = 0
    pos: int = NOUN
    parent: int = -1
    link: int = ROOT
    degree: str = ""
    is_guessed: bool = False  # its reading brings candidates
    disagrees: bool = False
    has_children: bool = False
    keeps_pos: bool = False
    number_is_open: bool = False
    number_is_fixed: bool = False
    is_graded: bool = False

    # The rest is for the renderer alone.
    marker: int | None = None
    preposition: str = ""  # its meaning
    binding: int = FREE
    stance: str = ""
    article: str = ""
    determiners: Sequence[int] = ()
    numerals: Sequence[int] = ()
    satellites: Sequence[int] = ()


class Arc(NamedTuple):
    """A reading of a word, and the reading of the `head` that it modifies; -1 for the root."""

    word: int
    reading: int
    link: int
    head: int = -1
    head_reading: int = 0


@dataclass(eq=False)
class Shape:
    """The root comes first, then each head's modifiers from the innermost out. `layouts` caches word orders."""

    nodes: list[Node]
    arcs: Sequence[int] = ()  # indices into `Shapes.arcs`
    agreement: float = 1.0  # the share of its probability that it keeps
    record: bytes = b""  # of `Nodes`
    layouts: dict = field(default_factory=dict)


class Shapes(NamedTuple):
    """The shapes of one row of words, and the distinct arcs that they are made of."""

    shapes: list[Shape]
    arcs: list[Arc]
