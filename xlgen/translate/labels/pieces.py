"""Runs of target words, known by what joining two of them needs: their edges, their hash, and what must agree.

A token is a word's number with the cells that its noun may be in, in the low bits.
"""

from typing import NamedTuple

import numpy as np

from xlgen.constructions.hashing import BASE, hash_rows
from xlgen.constructions.words import WordColumns
from xlgen.languages.tags import ALL_CELLS, PLURAL_CELLS
from xlgen.translate.labels.fluency import Fluency
from xlgen.translate.labels.scorer import AGREEMENTS

CELL_BITS = 4


class Pieces(NamedTuple):
    scores: np.ndarray
    masses: np.ndarray  # the log of what all the ways to build it weigh, over the best way's weight
    firsts: np.ndarray  # words; 0 if the piece is empty
    lasts: np.ndarray
    hashes: np.ndarray
    shifts: np.ndarray  # what the hash of a piece that follows is multiplied by
    head_cells: np.ndarray  # of the first noun
    last_noun_cells: np.ndarray
    waiting_cells: np.ndarray  # of an adjective or participle that has no noun yet

    def take(self, rows: np.ndarray) -> "Pieces":
        return Pieces(*(column.take(rows) for column in self))

    def extend(self, others: "Pieces") -> "Pieces":
        return Pieces(*map(np.concatenate, zip(self, others, strict=True)))


def tokens_of(words: np.ndarray, is_plural: np.ndarray, facts: WordColumns) -> np.ndarray:
    """A noun that is the same in both numbers, like `file`, takes that of its row's source."""
    cells = facts.noun_cells[words]
    fitting = cells & np.where(is_plural, PLURAL_CELLS, ALL_CELLS ^ PLURAL_CELLS)[:, None]
    return words << CELL_BITS | np.where(fitting > 0, fitting, cells)


def summarise(tokens: np.ndarray, facts: WordColumns, fluency: Fluency) -> Pieces:
    """From rows of tokens, padded with 0."""
    words, cells, rows = tokens >> CELL_BITS, (tokens & ALL_CELLS).astype(np.uint8), np.arange(len(tokens))
    lengths = np.count_nonzero(words, axis=1)
    pair_scores = fluency.pair_scores(words[:, :-1].ravel(), words[:, 1:].ravel()).reshape(len(words), -1)
    agreeing = facts.adjective_cells[words]
    has_noun = ((cells > 0) & (agreeing == 0)).any(axis=1)
    nouns = cells * ((agreeing == 0) | ~has_noun[:, None])
    return Pieces(
        fluency.word_scores[words].sum(axis=1) + pair_scores.sum(axis=1),
        np.zeros(len(words), np.float32),
        words[:, 0],
        words[rows, lengths - 1],
        hash_rows(facts.exact[words]),
        BASE ** lengths.astype(np.uint64),
        nouns[rows, (nouns > 0).argmax(axis=1)],
        nouns[rows, -1 - (nouns[:, ::-1] > 0).argmax(axis=1)],
        agreeing[rows, (agreeing > 0).argmax(axis=1)] * ~has_noun,
    )


def join(left: Pieces, right: Pieces, fluency: Fluency, weights: np.ndarray) -> tuple[Pieces, np.ndarray]:
    """The two in a row, and the indicator of their agreement, which is 0 if there is nothing to agree.

    An adjective after nouns may agree with the first, the last, both or neither; one before a noun does or does not.
    """
    follows = (right.waiting_cells > 0) & (left.head_cells > 0)
    precedes = (left.waiting_cells > 0) & (right.head_cells > 0) & ~follows
    with_left = (right.waiting_cells & left.head_cells > 0) + 2 * (right.waiting_cells & left.last_noun_cells > 0)
    with_right = 4 + (left.waiting_cells & right.head_cells > 0)
    agreement = follows * (AGREEMENTS + with_left) + precedes * (AGREEMENTS + with_right)
    joined = Pieces(
        left.scores + right.scores + fluency.pair_scores(left.lasts, right.firsts) + weights[agreement],
        left.masses + right.masses,
        np.where(left.firsts > 0, left.firsts, right.firsts),
        np.where(right.lasts > 0, right.lasts, left.lasts),
        left.hashes + left.shifts * right.hashes,
        left.shifts * right.shifts,
        np.where((left.head_cells > 0) & ~precedes, left.head_cells, right.head_cells),
        np.where((right.last_noun_cells > 0) & ~follows, right.last_noun_cells, left.last_noun_cells),
        np.where(left.waiting_cells > 0, left.waiting_cells * ~precedes, right.waiting_cells * ~follows),
    )
    return joined, agreement
