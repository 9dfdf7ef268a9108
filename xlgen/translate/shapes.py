"""A parse of a row of words as a tree: which is the head, what modifies what, and what stands beside each noun."""

from collections.abc import Iterable, Sequence
from dataclasses import field
from typing import NamedTuple

import numpy as np

from xlgen.languages.links import ROOT
from xlgen.languages.tags import NOUN
from xlgen.records import record

# How far a node's preposition binds the engine's link: not at all; if that is a bare compound or a genitive; or wholly.
FREE, STATED, BOUND = range(3)
# Where a modifier must stand, if not where its link says: before a numeral (the last 30 days); after the noun and its
# compounds (senza glutine); or after all of those, in the source's order (replaced by a transplant).
LEADING, FOLLOWING, TRAILING = "leading", "following", "trailing"


class Nodes(NamedTuple):
    """Many nodes as arrays, with what the words' genders and numbers add to `Node`. A plural noun has its own link."""

    word: np.ndarray
    reading: np.ndarray
    parent: np.ndarray
    link: np.ndarray
    pos: np.ndarray
    is_guessed: np.ndarray  # its reading brings candidates
    disagrees: np.ndarray
    has_children: np.ndarray
    keeps_pos: np.ndarray
    number_is_open: np.ndarray
    number_is_fixed: np.ndarray
    is_graded: np.ndarray

    @classmethod
    def of(cls, shapes: Iterable["Shapes"]) -> "Nodes":
        fields = np.frombuffer(b"".join([each.packed for each in shapes]), np.int8)
        return cls(*fields.reshape(-1, len(cls._fields)).T.astype(np.intp, order="C"))

    def trees(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The root of each tree; and of each node, its tree and its parent. A root is its own parent."""
        is_root = self.parent < 0
        roots, trees = is_root.nonzero()[0], np.add.accumulate(is_root, dtype=np.intp) - 1
        return roots, trees, roots[trees] + self.parent + is_root


@record
class Node:
    """`word`, `marker` and the lists hold positions in the row of words; `parent` is one in the shape."""

    word: int
    reading: int = 0
    pos: int = NOUN
    parent: int = -1
    link: int = ROOT
    degree: str = ""
    has_children: bool = False
    keeps_pos: bool = False
    number_is_fixed: bool = False
    agreeing_markers: Sequence[int] = ()  # the words before it that may show its gender and number

    # The rest is for the renderer alone.
    marker: int | None = None
    preposition: str = ""  # its meaning
    binding: int = FREE
    stance: str = ""
    article: str = ""
    determiners: Sequence[int] = ()
    numerals: Sequence[int] = ()
    satellites: Sequence[int] = ()


@record
class Shape:
    """The root comes first, then each head's modifiers from the innermost out. `layouts` caches word orders."""

    nodes: list[Node]
    layouts: dict = field(default_factory=dict)


@record
class Shapes:
    """The shapes of one row of words. `packed` has a byte for each field of `Nodes`, node after node."""

    shapes: Sequence[Shape]
    packed: bytes
