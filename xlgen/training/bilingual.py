"""What dictionaries and parallel text say of which entry translates which."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from xlgen.corpus.corpus import Corpus
from xlgen.training.aligned import Aligned, alignment_matrix, describe_aligned
from xlgen.training.dictionary import Translatable, match_dictionary
from xlgen.training.finder import Finder
from xlgen.training.inventory import Inventories, Inventory
from xlgen.training.matrices import by_rows, tally
from xlgen.training.resources import Resources
from xlgen.training.senses import Senses, describe_senses
from xlgen.training.term_alignments import align_terms

_HELD_OUT = 5  # one seed in so many


@dataclass
class Bilingual:
    """Every list is by source side."""

    dictionaries: list[sparse.csr_array]
    aligned: list[Aligned]
    aligned_terms: list[sparse.csr_array]
    senses: list[Senses]
    prepositions: list[tuple[str, str]]  # the dictionary's rows for them
    seeds: np.ndarray  # (pairs, 2) to align the spaces by
    held_out: np.ndarray  # pairs kept out of `seeds`, to calibrate on


def gather_bilingual(
    alignments: np.ndarray | None,
    corpora: Sequence[Corpus],
    inventories: Inventories,
    languages: Sequence[Resources],
    rows: Sequence[Translatable],
    holds_out: bool,
) -> Bilingual:
    sides = inventories.sides
    positions = np.empty((2, 0), np.int64) if alignments is None else alignments.T
    aligned = [describe_aligned(*side) for side in zip(positions, corpora, sides, languages, strict=True)]
    lexemes, texts = [inventory.lexemes for inventory in sides], [corpus.text for corpus in corpora]
    finders = [Finder(side) for side in lexemes]
    weights = match_dictionary(rows, finders)
    sources, targets = np.array(list(weights), np.int32).reshape(-1, 2).T
    dictionary = tally(sources, targets, sides, np.array(list(weights.values()), np.float32))
    seeds = _choose_seeds(dictionary, alignment_matrix(aligned, sides), sides)
    is_held_out = (np.arange(len(seeds)) % _HELD_OUT == _HELD_OUT - 1) & holds_out
    return Bilingual(
        dictionaries=[dictionary, sparse.csr_array(dictionary.T)],
        aligned=aligned,
        aligned_terms=align_terms(positions, [side.entries for side in aligned], lexemes, texts),
        senses=[describe_senses(side, rows, finders, languages[side].grammar) for side in (0, 1)],
        prepositions=[row.words for row in rows if row.words[0] in languages[0].grammar.prepositions],
        seeds=seeds[~is_held_out],
        held_out=seeds[is_held_out],
    )


def _choose_seeds(dictionary: sparse.csr_array, aligned: sparse.csr_array, sides: Sequence[Inventory]) -> np.ndarray:
    """Each single source word with its best translation, most frequent first. Shape: (pairs, 2)."""
    source, target = sides
    scores = sparse.coo_array(by_rows(dictionary, 0.1) + 2 * by_rows(aligned, 5))
    rows, columns = scores.coords
    usable = (source.pos[rows] == target.pos[columns]) & ~source.is_term[rows] & ~target.is_term[columns]
    usable &= (scores.data > 0.12) & (source.counts[rows] > 0) & (target.counts[columns] > 0)
    rows, columns = rows[usable], columns[usable]
    order = np.lexsort((-scores.data[usable] * np.log1p(target.counts[columns]), rows))
    best = order[np.unique(rows[order], return_index=True)[1]]
    best = best[np.argsort(-source.counts[rows[best]], kind="stable")]
    return np.column_stack([rows[best], columns[best]])
