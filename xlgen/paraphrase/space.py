"""Phrases to vectors, and vectors to phrases, over any binary tree (Dinu and Baroni 2014, section 3)."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from xlgen.composition.trees import Place, Tree, compose_tree, decompose_tree
from xlgen.errors import XlgenError
from xlgen.languages.tags import ADJ, ADP, NOUN
from xlgen.model.forms import Vocabulary
from xlgen.spaces.neighbours import unit

Training = Literal["observed", "composed"]
STRUCTURES: dict[str, Tree] = {
    "N": "N",
    "AN": ("AN", "A", "N"),
    "PN": ("PN", "P", "N"),
    "NPN": ("AN", ("PN", "P", "N"), "N"),
}
_LEAVES = {"A": ADJ, "N": NOUN, "P": ADP}
_MODIFIERS = {"AN": "A", "PN": "P"}
_NAMES = {"A": "an adjective", "N": "a noun", "P": "a preposition"}
_DECOMPOSITIONS = {"observed": "decomposition", "composed": "reversal"}


class UnknownWord(XlgenError):
    """A word that has no vector."""


class Generated(NamedTuple):
    """`words` and `cosines` follow the tree's leaves, modifiers before heads; `text` is in the language's order."""

    text: str
    words: tuple[str, ...]
    cosines: tuple[float, ...]

    @property
    def confidence(self) -> float:
        """Section 7: the mean cosine of the words to the vectors that they stand for."""
        return sum(self.cosines) / len(self.cosines)


class PhraseSpace:
    """One language's word forms and the (de)composition functions.

    A tree is a leaf, or (relation, modifier, head) with the relation "AN" (any modifier and a noun) or "PN".
    """

    def __init__(self, arrays: Mapping[str, np.ndarray], code: str, adjectives_follow: bool = False) -> None:
        self.vocabularies = {leaf: Vocabulary(arrays, code, pos) for leaf, pos in _LEAVES.items()}
        self.dimensions: int = arrays["AN.composition"].shape[1]
        self._adjectives_follow = adjectives_follow
        self._functions = cache(lambda name: {r: arrays[f"{r}.{name}"].astype(np.float32) for r in _MODIFIERS})

    def compose(self, tree: Tree) -> np.ndarray:
        """The vector of a tree of words, such as ("AN", "big", ("AN", "red", "car")). A lone word is a noun."""
        _check_tree(tree)
        return compose_tree(tree, self._vector_of, self._functions("composition"))

    def decompose(
        self, vector: ArrayLike, structure: Tree, trained_on: Training = "observed"
    ) -> list[tuple[str, np.ndarray]]:
        """Each leaf of `structure` with its vector, by eq. 2 ("observed") or eq. 3 ("composed").

        `structure` is a name in `STRUCTURES`, or a tree whose leaves are "A", "N" and "P".
        """
        if trained_on not in _DECOMPOSITIONS:
            raise XlgenError(f"`trained_on` is {trained_on!r}. Choose 'observed' or 'composed'.")
        return decompose_tree(self._checked(vector), _tree_of(structure), self._functions(_DECOMPOSITIONS[trained_on]))

    def cosines(self, leaf: str, vector: np.ndarray) -> np.ndarray:
        """Shape: (d,) to one for each word of `vocabularies[leaf]`."""
        return self.vocabularies[leaf].vectors @ unit(vector)

    def generate(
        self,
        vector: ArrayLike,
        structure: Tree,
        top: int = 1,
        trained_on: Training = "observed",
        without: Collection[str] = (),
    ) -> list[Generated]:
        """The `top` phrases of that structure whose words lie nearest. None repeats a word or has one of `without`."""
        if top < 1:
            raise XlgenError("Choose a top of 1 or more.")
        leaves = self.decompose(vector, structure, trained_on)
        beam: list[tuple[tuple[str, ...], tuple[float, ...]]] = [((), ())]
        for leaf, part in reversed(leaves):  # heads choose first, as in section 5.2
            cosines, vocabulary = self.cosines(leaf, part), self.vocabularies[leaf].words
            rows = np.argsort(-cosines)[: top + len(leaves) + len(without)].tolist()
            nearest = [(vocabulary[row], float(cosines[row])) for row in rows]
            beam = [
                ((word, *words), (cosine, *scores))
                for words, scores in beam
                for word, cosine in nearest
                if word not in without and (leaf == "P" or word not in words)
            ]
            beam = sorted(beam, key=lambda found: -sum(found[1]))[:top]
        return [Generated(self._write(_tree_of(structure), iter(words)), words, scores) for words, scores in beam]

    def _write(self, tree: Tree, words: Iterator[str]) -> str:
        if isinstance(tree, str):
            return next(words)
        relation, modifier, head = tree
        parts = [self._write(modifier, words), self._write(head, words)]
        follows = relation == "AN" and (self._adjectives_follow or modifier[0] == "PN")
        return " ".join(reversed(parts) if follows else parts)

    def _vector_of(self, word: str, place: Place) -> np.ndarray:
        leaf = _MODIFIERS[place[0]] if place and place[1] else "N"
        row = self.vocabularies[leaf].words.find(word.lower())
        if row < 0:
            raise UnknownWord(f"{word!r} has no vector as {_NAMES[leaf]}. Try a commoner word.")
        return self.vocabularies[leaf].rows([row])[0]

    def _checked(self, vector: ArrayLike) -> np.ndarray:
        try:
            numbers = np.asarray(vector, np.float32)
        except (TypeError, ValueError):
            numbers = np.empty(0, np.float32)
        if numbers.shape != (self.dimensions,) or not np.isfinite(numbers).all() or not numbers.any():
            raise XlgenError(f"Give a vector of {self.dimensions} finite numbers that are not all zero.")
        return numbers


def _tree_of(structure: Tree) -> Tree:
    tree = STRUCTURES.get(structure, structure) if isinstance(structure, str) else structure
    _check_tree(tree, _LEAVES)
    return tree


def _check_tree(tree: object, leaves: Collection[str] | None = None) -> None:
    if isinstance(tree, str):
        if leaves and tree not in leaves:
            raise XlgenError(f"{tree!r} is no structure. Give {', '.join(STRUCTURES)}, or a tree of A, N and P.")
    elif isinstance(tree, tuple | list) and len(tree) == 3 and tree[0] in tuple(_MODIFIERS):
        for branch in tree[1:]:
            _check_tree(branch, leaves)
    else:
        raise XlgenError(f"{tree!r} is no tree. Write each branch as ('AN' or 'PN', modifier, head).")
