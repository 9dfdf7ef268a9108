"""Sections 6 and 7 on an English and an Italian space. Each method returns one column of a table."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from lists import read_rows, word_pairs
from measures import EQUATIONS, SEARCHED, Batches, Found, joined
from monolingual import NO_VECTOR, Column

from xlgen.vectors import PhraseSpace, Space, TrainedSpaces, align_spaces, phrase_spaces, top_k

DIRECTIONS = ("En → It", "It → En")
SEED_SIZES = [5000, 25_000]
THRESHOLDS = (0, 0.55, 0.6, 0.65)
TABLE_7 = "vicious killer, spectacular woman, huge chest, rough neighborhood, mortal sin, canine star"
_SEARCHED_WORDS = 50_000


class Translated(NamedTuple):
    """`found` and `is_right` cover the phrases that could be composed; `sources` counts them all."""

    found: list[Found]
    is_right: np.ndarray
    sources: int

    @property
    def confidences(self) -> np.ndarray:
        return (self.found[0].cosines + self.found[1].cosines) / 2


def word_translation(spaces: Sequence[Space], pairs: np.ndarray, methods: Sequence[str], data_dir: Path) -> Column:
    """P@1 over all of XLING's test words. A word stands for its commonest tag, and no test word is a seed."""
    rows = [{word: row for row, (word, _) in reversed(list(enumerate(space.words)))} for space in spaces]
    train, test = (word_pairs(data_dir / f"words/xling.en-it.{part}.tsv") for part in ("train", "test"))
    expected = defaultdict(set)
    for source, target in test:
        expected[source].add(target)
    known = [word for word in expected if word in rows[0]]
    listed = np.array([(rows[0][a], rows[1][b]) for a, b in train if a in rows[0] and b in rows[1]])
    seeds = {"XLING's training pairs": (listed, len(listed))}
    seeds |= {f"{size:,} pairs": (pairs, size) for size in SEED_SIZES}
    column: Column = {"Test words with a vector": f"{len(known):,} of {len(expected):,}"}
    for method in methods:
        for name, (own, size) in seeds.items():
            untested = own[[spaces[0].words[row][0] not in expected for row in own[:, 0]]]
            source, target = align_spaces(spaces, untested[:size], method)
            nearest = top_k(source.vectors[[rows[0][word] for word in known]], target.vectors[:_SEARCHED_WORDS], 1)[0]
            right = sum(target.words[row][0] in expected[w] for w, row in zip(known, nearest[:, 0], strict=True))
            column[f"{method}, {name}"] = f"{right / len(expected):.3f}"
    return column


def aligned_sides(trained: TrainedSpaces) -> list[PhraseSpace]:
    aligned = align_spaces(trained.spaces, trained.pairs[: trained.seed_size], trained.alignment)
    return phrase_spaces(aligned, [False, True], SEARCHED)


class Crosslingual:
    def __init__(self, sides: Sequence[PhraseSpace], references: Path) -> None:
        self._sides, rows = [Batches(side) for side in sides], read_rows(references)
        phrases = [(tuple(row["source"].lower().split()), (row["adjective"], row["noun"])) for row in rows]
        self.translated = {
            (direction, equation): self._translate(side, phrases, equation)
            for side, direction in enumerate(DIRECTIONS)
            for equation in EQUATIONS
        }

    def table_6(self) -> Column:
        return {
            f"{direction} ({equation})": joined((found.ranks == 1).sum() / own.sources for found in own.found)
            for (direction, equation), own in self.translated.items()
        }

    def table_7(self) -> Column:
        return {phrase: self._examples(phrase, 1) for phrase in TABLE_7.split(", ")}

    def table_8(self) -> Column:
        return {phrase: self._examples(phrase, 3) for phrase in ("black tie", "indissoluble tie")}

    def table_9(self) -> Column:
        column: Column = {}
        for direction in DIRECTIONS:
            own = self.translated[direction, "eq. 3"]
            column[f"{direction}, all phrases"] = f"{own.is_right.sum() / own.sources:.2f} of {own.sources:,}"
            for threshold in THRESHOLDS:
                kept = own.is_right[own.confidences >= threshold]
                accuracy = f"{kept.mean():.2f}" if len(kept) else "none"
                column[f"{direction}, {threshold:.2f}"] = f"{accuracy}, {len(kept) / own.sources:.0%}"
        return column

    def correlations(self) -> Column:
        return {f"{d}: A, N": joined(f.correlation for f in self.translated[d, "eq. 3"].found) for d in DIRECTIONS}

    def _translate(self, side: int, phrases: list[tuple[tuple[str, ...], ...]], equation: str) -> Translated:
        source, target, references = self._sides[side], self._sides[1 - side], defaultdict(set)
        for pair in phrases:
            references[pair[side]].add(pair[1 - side])
        known = [words for words in references if len(words) == 2 and source.knows("AN", words)]
        parts = target.decompose(source.compose("AN", *zip(*known, strict=True)), "AN", equation)
        found = [
            target.search(leaf, parts[at], [{words[at] for words in references[phrase]} for phrase in known])
            for at, leaf in enumerate("AN")
        ]
        answers = zip(known, found[0].words, found[1].words, strict=True)
        return Translated(found, np.array([(a, n) in references[phrase] for phrase, a, n in answers]), len(references))

    def _examples(self, phrase: str, top: int) -> str:
        if not self._sides[0].knows("AN", phrase.split()):
            return NO_VECTOR
        vector = self._sides[0].space.compose(("AN", *phrase.split()))
        return ", ".join(found.text for found in self._sides[1].space.generate(vector, "AN", top, "composed"))
