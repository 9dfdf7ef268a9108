"""Recursive (de)composition over a binary tree (Dinu and Baroni 2014, section 3.3)."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np

from xlgen.composition.linear import compose, decompose

# A leaf, or (relation, modifier, head): ("AN", "big", ("AN", "red", "car")).
Tree: TypeAlias = "str | tuple[str, Tree, Tree]"
# The relation above a leaf and whether the leaf is its modifier; None for a leaf that is the whole tree.
Place = tuple[str, bool] | None


def compose_tree(
    tree: Tree,
    vector_of: Callable[[str, Place], np.ndarray],
    compositions: Mapping[str, np.ndarray],
    place: Place = None,
) -> np.ndarray:
    """Section 3.1 at each branch, from the leaves up. Shapes: (..., d) a leaf and (2d, d) a relation to (..., d)."""
    if isinstance(tree, str):
        return vector_of(tree, place)
    relation, modifier, head = tree
    return compose(
        compose_tree(modifier, vector_of, compositions, (relation, True)),
        compose_tree(head, vector_of, compositions, (relation, False)),
        compositions[relation],
    )


def decompose_tree(
    vector: np.ndarray, tree: Tree, decompositions: Mapping[str, np.ndarray]
) -> list[tuple[str, np.ndarray]]:
    """Section 3.2 at each branch, from the root down: each leaf with its vector, modifiers before heads.

    Shapes: (..., d) and (d, 2d) a relation to (..., d) a leaf.
    """
    if isinstance(tree, str):
        return [(tree, vector)]
    relation, *branches = tree
    parts = zip(decompose(vector, decompositions[relation]), branches, strict=True)
    return [leaf for part, branch in parts for leaf in decompose_tree(part, branch, decompositions)]
