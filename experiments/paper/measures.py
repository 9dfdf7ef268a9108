"""Ranks of expected words, summaries of them, and Markdown tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata, spearmanr

from xlgen.vectors import STRUCTURES, TAGS, PhraseSpace, compose_tree, decompose_tree, unit

NOUN, ADJ, VERB = map(TAGS.index, ("NOUN", "ADJ", "VERB"))
EQUATIONS = {"eq. 2": "decomposition", "eq. 3": "reversal"}
SEARCHED = 20_000


class Found(NamedTuple):
    """For each item: the rank of the best expected word (infinite if it has no vector), and the nearest word."""

    ranks: np.ndarray
    cosines: np.ndarray
    words: list[str]

    @property
    def accuracy(self) -> float:
        return float((self.ranks == 1).mean())

    @property
    def median(self) -> float:
        return float(np.median(self.ranks))

    @property
    def correlation(self) -> float:
        """Section 7: Spearman's, between confidence and inverse rank."""
        return float(spearmanr(self.cosines, 1 / self.ranks)[0])


class Batches:
    """`PhraseSpace` for many phrases at once."""

    def __init__(self, space: PhraseSpace) -> None:
        self.space = space
        self._rows = {leaf: {w: r for r, w in enumerate(v.words)} for leaf, v in self.space.vocabularies.items()}

    def knows(self, leaves: str, words: Iterable[str]) -> bool:
        return all(word in self._rows[leaf] for leaf, word in zip(leaves, words, strict=False))

    def compose(self, structure: str, *columns: Sequence[str]) -> np.ndarray:
        """`structure` is N, AN or PN, with a column of words for each letter."""
        words = dict(zip(structure, columns, strict=True))

        def vectors(leaf: str, _: object) -> np.ndarray:
            return self.space.vocabularies[leaf].rows([self._rows[leaf][word] for word in words[leaf]])

        return compose_tree(STRUCTURES[structure], vectors, self.space.matrices("composition"))

    def decompose(self, vectors: np.ndarray, structure: str, equation: str) -> list[np.ndarray]:
        return [
            part for _, part in decompose_tree(vectors, STRUCTURES[structure], self.space.matrices(EQUATIONS[equation]))
        ]

    def search(
        self, leaf: str, vectors: np.ndarray, expected: Sequence[str | set[str]], without: Sequence[str] = ()
    ) -> Found:
        vocabulary, rows = self.space.vocabularies[leaf], self._rows[leaf]
        cosines, ranks = unit(vectors) @ vocabulary.vectors.T, []
        for own, word in zip(cosines, without, strict=False):
            own[rows[word]] = -2
        for own, words in zip(cosines, expected, strict=True):
            right = [own[rows[word]] for word in ({words} if isinstance(words, str) else words) if word in rows]
            ranks.append((own > max(right)).sum() + 1 if right else np.inf)
        return Found(np.array(ranks), cosines.max(axis=1), [vocabulary.words[row] for row in cosines.argmax(axis=1)])


def area_under_curve(scores: np.ndarray, is_positive: np.ndarray) -> float:
    """The chance that a positive item outscores a negative one; a tie counts half."""
    positives, negatives = is_positive.sum(), (~is_positive).sum()
    return float((rankdata(scores)[is_positive].sum() - positives * (positives + 1) / 2) / (positives * negatives))


def joined(values: Iterable[float], form: str = ".2f") -> str:
    return ", ".join(format(value, form) for value in values)


def print_table(title: str, columns: Mapping[str, Mapping[str, object]]) -> None:
    """`columns` maps each heading to its cells by row name."""
    names = dict.fromkeys(name for cells in columns.values() for name in cells)
    rows = [["", *columns], ["---"] * (len(columns) + 1)]
    rows += [[name, *(str(cells.get(name, "")) for cells in columns.values())] for name in names]
    print(f"## {title}\n", *(f"| {' | '.join(row)} |" for row in rows), "", sep="\n", flush=True)
