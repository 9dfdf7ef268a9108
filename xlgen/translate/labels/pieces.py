"""Runs of target words, known by what joining two of them needs: their edges, their hash, and what must agree.

A token is a word's number with the cells that it may be in as an adjective and as a noun, in the low bits.
"""

from typing import NamedTuple

import numpy as np

from xlgen.constructions.hashing import BASE, hash_rows
from xlgen.constructions.words import WordColumns
from xlgen.languages.tags import ALL_CELLS, PLURAL_CELLS
from xlgen.translate.labels.fluency import Fluency
from xlgen.translate.labels.scorer import AGREEMENTS

_CELL_BITS = 4
_SHIFTS = BASE ** np.arange(1024, dtype=np.uint64)  # what the hash of a piece is multiplied by, after so many words


class Pieces(NamedTuple):
    scores: np.ndarray
    masses: np.ndarray  # the log of what all the ways to build it weigh, over the best way's weight
    firsts: np.ndarray  # words; 0 if the piece is empty
    lasts: np.ndarray
    hashes: np.ndarray
    lengths: np.ndarray
    head_cells: np.ndarray  # of the first noun
    last_noun_cells: np.ndarray
    waiting_cells: np.ndarray  # of an adjective or participle that has no noun yet

    def take(self, rows: np.ndarray) -> "Pieces":
        return Pieces(*[column.take(rows) for column in self])

    def extend(self, others: "Pieces") -> "Pieces":
        return Pieces(*map(np.concatenate, zip(self, others, strict=True)))


def tokens_of(words: np.ndarray, sources: np.ndarray, facts: WordColumns, source_facts: WordColumns) -> np.ndarray:
    """Each row's source side settles what a word's spelling leaves open.

    `file` is plural for `files`, and `stampante` is a noun for `printer` but an adjective for `printing`.
    """
    is_plural, has_noun, has_modifier = (
        flags[sources].any(axis=1, keepdims=True)
        for flags in (source_facts.is_plural, source_facts.noun_cells, source_facts.is_modifier)
    )
    nouns, adjectives = facts.noun_cells[words], facts.adjective_cells[words]
    is_either = (nouns > 0) & (adjectives > 0)
    fitting = nouns & np.where(is_plural, PLURAL_CELLS, ALL_CELLS ^ PLURAL_CELLS)
    nouns = np.where(fitting > 0, fitting, nouns) * (~is_either | has_noun)
    adjectives = adjectives * (~is_either | has_modifier | ~has_noun)
    return (words << _CELL_BITS | adjectives) << _CELL_BITS | nouns


def parts_of(tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Their words, noun cells and adjective cells."""
    cells = tokens.astype(np.uint8)
    return tokens >> 2 * _CELL_BITS, cells & ALL_CELLS, cells >> _CELL_BITS


def summarise(tokens: np.ndarray, facts: WordColumns, fluency: Fluency) -> Pieces:
    """From rows of tokens, padded with 0."""
    (words, cells, agreeing), rows = parts_of(tokens), np.arange(len(tokens))
    lengths = np.count_nonzero(words, axis=1)
    pair_scores = fluency.pair_scores(words[:, :-1].ravel(), words[:, 1:].ravel()).reshape(len(words), -1)
    has_noun = ((cells > 0) & (agreeing == 0)).any(axis=1)
    nouns = cells * ((agreeing == 0) | ~has_noun[:, None])
    return Pieces(
        fluency.word_scores[words].sum(axis=1) + pair_scores.sum(axis=1),
        np.zeros(len(words), np.float32),
        words[:, 0],
        words[rows, lengths - 1],
        hash_rows(facts.exact[words]),
        lengths,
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
    with_left = (right.waiting_cells & left.head_cells > 0) + np.uint8(2) * (
        right.waiting_cells & left.last_noun_cells > 0
    )
    with_right = np.uint8(4) + (left.waiting_cells & right.head_cells > 0)
    agreement = follows * (AGREEMENTS + with_left) + precedes * (AGREEMENTS + with_right)
    joined = Pieces(
        left.scores + right.scores + fluency.pair_scores(left.lasts, right.firsts) + weights.take(agreement),
        left.masses + right.masses,
        left.firsts + right.firsts * (left.lengths == 0),
        right.lasts + left.lasts * (right.lengths == 0),
        left.hashes + _SHIFTS.take(left.lengths) * right.hashes,
        left.lengths + right.lengths,
        _first_cells(left.head_cells * ~precedes, right.head_cells),
        _first_cells(right.last_noun_cells * ~follows, left.last_noun_cells),
        left.waiting_cells * ~precedes | right.waiting_cells * ((left.waiting_cells == 0) & ~follows),
    )
    return joined, agreement


def _first_cells(cells: np.ndarray, others: np.ndarray) -> np.ndarray:
    return cells | others * (cells == 0)
