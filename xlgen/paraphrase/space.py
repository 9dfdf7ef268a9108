"""Phrases to vectors, and vectors to phrases, over any binary tree (Dinu and Baroni 2014, section 3)."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from xlgen.composition.linear import Functions
from xlgen.composition.nested import NestedSearch, leaf_maps
from xlgen.composition.trees import Place, Tree, compose_tree, decompose_tree
from xlgen.errors import XlgenError
from xlgen.languages.tags import ADJ, ADP, NOUN
from xlgen.model.forms import Vocabulary
from xlgen.spaces.neighbours import unit

Training = Literal["observed", "composed"]
Leaves = list[tuple[str, np.ndarray]]
Worded = tuple[tuple[str, ...], tuple[float, ...]]  # a word for each leaf, and its cosine
STRUCTURES: dict[str, Tree] = {
    "N": "N",
    "AN": ("AN", "A", "N"),
    "PN": ("PN", "P", "N"),
    "NPN": ("AN", ("PN", "P", "N"), "N"),
}
_LEAVES = {"A": ADJ, "N": NOUN, "P": ADP}
_MODIFIERS = {"AN": "A", "PN": "P"}
_NAMES = {"A": "an adjective", "N": "a noun", "P": "a preposition"}
_NESTED_BEAM = 30
_DECOMPOSITIONS = {"observed": "decomposition", "composed": "reversal"}


class UnknownWord(XlgenError):
    """A word that has no vector."""


class _Matrices(dict[str, np.ndarray]):
    def __missing__(self, relation: str) -> np.ndarray:
        raise XlgenError(
            f"This model's shared space lacks that function for {relation}: it has only AN by eqs. 1 and 3. "
            "Give trained_on='composed', or train the model again."
        )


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
        self._arrays, self._adjectives_follow = arrays, adjectives_follow
        self._nested_search = lru_cache(2)(self._prepare_search)

    def vector(self, word: str, leaf: str = "N") -> np.ndarray:
        """The unit vector of a word as a noun ("N"), an adjective ("A") or a preposition ("P")."""
        vocabulary = self._vocabulary(leaf)
        row = vocabulary.words.find(word.lower()) if isinstance(word, str) else -1
        if row < 0:
            raise UnknownWord(f"{word!r} has no vector as {_NAMES[leaf]}. Try a commoner word.")
        return vocabulary.rows([row])[0]

    def neighbours(self, query: str | ArrayLike, leaf: str = "N", top: int = 10) -> list[tuple[str, float]]:
        """The words nearest to a vector, or to another word of their kind, with their cosines."""
        vector, without = (self.vector(query, leaf), [query.lower()]) if isinstance(query, str) else (query, [])
        self._vocabulary(leaf)
        return [(found.text, found.confidence) for found in self.generate(vector, leaf, top, without=without)]

    def matrices(self, name: str) -> dict[str, np.ndarray]:
        """By relation, the matrix of "composition" (eq. 1), "decomposition" (eq. 2) or "reversal" (eq. 3)."""
        if name not in Functions._fields:
            raise XlgenError(f"There is no function {name!r}. Choose from: {', '.join(Functions._fields)}.")
        names = {relation: f"{relation}.{name}" for relation in _MODIFIERS}
        return _Matrices({r: self._arrays[key].astype(np.float32) for r, key in names.items() if key in self._arrays})

    def compose(self, tree: Tree) -> np.ndarray:
        """The vector of a tree of words, such as ("AN", "big", ("AN", "red", "car")). A lone word is a noun."""
        return compose_tree(_checked_tree(tree), self._vector_of, self.matrices("composition"))

    def decompose(self, vector: ArrayLike, structure: Tree, trained_on: Training = "observed") -> Leaves:
        """Each leaf of `structure` with its vector, by eq. 2 ("observed") or eq. 3 ("composed").

        `structure` is a name in `STRUCTURES`, or a tree whose leaves are "A", "N" and "P".
        """
        if trained_on not in _DECOMPOSITIONS:
            raise XlgenError(f"`trained_on` is {trained_on!r}. Choose 'observed' or 'composed'.")
        return decompose_tree(self._checked(vector), _tree_of(structure), self.matrices(_DECOMPOSITIONS[trained_on]))

    def cosines(self, leaf: str, vector: np.ndarray) -> np.ndarray:
        """Shape: (d,) to one for each word of `vocabularies[leaf]`."""
        return self._vocabulary(leaf).vectors @ unit(vector)

    def generate(
        self,
        vector: ArrayLike,
        structure: Tree,
        top: int = 1,
        trained_on: Training = "observed",
        without: Collection[str] = (),
    ) -> list[Generated]:
        """The `top` phrases of that structure whose words lie nearest. None repeats a word or has one of `without`.

        With "composed", the words of a nested structure are sought together: those that compose closest to `vector`.
        """
        if not isinstance(top, int) or top < 1:
            raise XlgenError("Choose a top of 1 or more.")
        tree, leaves = _tree_of(structure), self.decompose(vector, structure, trained_on)
        if trained_on == "composed" and len(leaves) > 2:
            found = self._recomposing(self._checked(vector), tree, leaves, top, without)
        else:
            found = self._nearest(leaves, top, without)
        return [Generated(self._write(tree, iter(words)), words, cosines) for words, cosines in found]

    def _nearest(self, leaves: Leaves, top: int, without: Collection[str]) -> list[Worded]:
        beam: list[Worded] = [((), ())]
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
        return beam

    def _recomposing(
        self, vector: np.ndarray, tree: Tree, leaves: Leaves, top: int, without: Collection[str]
    ) -> list[Worded]:
        kinds = tuple(leaf for leaf, _ in leaves)
        vocabularies, found = [self.vocabularies[leaf] for leaf in kinds], []
        barred = [[row for row in map(each.words.find, without) if row >= 0] for each in vocabularies]
        parts = unit(np.array([part for _, part in leaves]))
        for rows in self._nested_search(tree, kinds).search(vector, _NESTED_BEAM + 2 * top, barred).tolist():
            words = tuple(each.words[row] for each, row in zip(vocabularies, rows, strict=True))
            content = [word for word, leaf in zip(words, kinds, strict=True) if leaf != "P"]
            if len(set(content)) == len(content):
                vectors = np.array([each.vectors[row] for each, row in zip(vocabularies, rows, strict=True)])
                found.append((words, tuple((vectors * parts).sum(axis=1).tolist())))
        return found[:top]

    def _prepare_search(self, tree: Tree, kinds: tuple[str, ...]) -> NestedSearch:
        maps = leaf_maps(tree, self.matrices("composition"), self.dimensions)
        return NestedSearch([self.vocabularies[leaf].vectors for leaf in kinds], maps)

    def _vocabulary(self, leaf: str) -> Vocabulary:
        if leaf not in tuple(_LEAVES):
            raise XlgenError(f"{leaf!r} is no kind of word. Choose N, A or P.")
        return self.vocabularies[leaf]

    def _write(self, tree: Tree, words: Iterator[str]) -> str:
        if isinstance(tree, str):
            return next(words)
        relation, modifier, head = tree
        parts = [self._write(modifier, words), self._write(head, words)]
        follows = relation == "AN" and (self._adjectives_follow or modifier[0] == "PN")
        return " ".join(reversed(parts) if follows else parts)

    def _vector_of(self, word: str, place: Place) -> np.ndarray:
        return self.vector(word, _MODIFIERS[place[0]] if place and place[1] else "N")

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
    return _checked_tree(tree, _LEAVES)


def _checked_tree(tree: object, leaves: Collection[str] | None = None) -> Tree:
    """With tuples in place of lists."""
    if isinstance(tree, str):
        if leaves and tree not in leaves:
            raise XlgenError(f"{tree!r} is no structure. Give {', '.join(STRUCTURES)}, or a tree of A, N and P.")
        return tree
    if isinstance(tree, tuple | list) and len(tree) == 3 and tree[0] in tuple(_MODIFIERS):
        return tree[0], _checked_tree(tree[1], leaves), _checked_tree(tree[2], leaves)
    raise XlgenError(f"{tree!r} is no tree. Write each branch as ('AN' or 'PN', modifier, head).")
