"""Which pairs of entries are candidates at all: those that some evidence proposes, less the incredible ones."""

from collections.abc import Collection

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from scipy import sparse

from xlgen.languages.lexicon import PLACEHOLDERS
from xlgen.languages.tags import ADJ
from xlgen.ragged import prune
from xlgen.training.evidence_tables import EvidenceTables
from xlgen.training.inventory import FEWEST_OCCURRENCES
from xlgen.training.matrices import at
from xlgen.training.similarity import NEIGHBOURS

_MOST_PROPOSED = 14
_MOST_SPELLINGS, _MOST_IN_A_FIELD = 3, 4
_STEM_PROBABILITY = 0.02
_FEWEST_ALIGNMENTS, _COGNATE_SIMILARITY = 1.4, 0.5


def propose_pairs(tables: EvidenceTables, without: Collection[str]) -> tuple[np.ndarray, np.ndarray]:
    """The source entry and the target entry of each pair, in order."""
    source, target = tables.sides
    proposals = [
        ("links", tables.aligned.probabilities, _MOST_PROPOSED),
        ("dictionary", tables.dictionary.probabilities, _MOST_PROPOSED),
        ("lists", tables.attested.probabilities, _MOST_PROPOSED),
        ("lists", tables.list_aligned.probabilities, _MOST_PROPOSED),
        *(("lists", table.probabilities, _MOST_IN_A_FIELD) for table in tables.by_field),
        ("spelling", tables.similar.spelled, _MOST_SPELLINGS),
        ("vectors", tables.similar.neighbours, NEIGHBOURS),
    ]
    keys = [_best_keys(matrix, most) for name, matrix, most in proposals if name not in without]
    keys.append(tables.clues[0] * len(target.lexemes) + tables.clues[1])
    sources, targets = np.divmod(np.unique(np.concatenate(keys)), len(target.lexemes))

    listed = tables.listed
    is_listed = at(listed, sources, targets) > 0
    is_hyphenated = np.array(["-" in lexeme.lemma for lexeme in source.lexemes])
    may_change = (source.pos[sources] <= ADJ) & (target.pos[targets] <= ADJ) & ~is_hyphenated[sources]
    kept = (source.pos[sources] == target.pos[targets]) | may_change
    kept &= (np.minimum(sources, targets) >= len(PLACEHOLDERS)) & ~np.isin(targets, tables.offensive)
    kept &= is_listed | _is_credible(tables, sources, targets)
    # An entry that is here only as another word's translation is left to be respelled like any unknown word.
    is_known = (source.counts >= FEWEST_OCCURRENCES) | (tables.dictionary.totals > 0) | (source.zipfs > 3)
    kept &= ((source.is_readable & is_known) | (tables.attested.totals > 0))[sources]

    # Alignments and vectors both take unclear for chiaro: what suits a word's stem better than it is ruled out.
    stems = np.arange(len(source.lexemes))
    stems[tables.senses.opposites[0]] = tables.senses.opposites[1]
    aligned = tables.aligned.probabilities + tables.list_aligned.probabilities
    suits_stem = at(aligned + listed, stems[sources], targets) > _STEM_PROBABILITY + at(aligned, sources, targets)
    kept &= (stems[sources] == sources) | ~suits_stem | is_listed
    return sources[kept], targets[kept]


def _is_credible(tables: EvidenceTables, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """For pairs that nothing lists. One alignment may be a slip, and one word of a term is seldom all of it."""
    source, target = tables.sides
    alignments = at(tables.aligned.shared + tables.list_aligned.shared, sources, targets)
    is_similar = at(tables.similar.spelled + tables.similar.neighbours, sources, targets) > 0
    lemmas = (
        [side.lexemes[entry].lemma for entry in entries]
        for side, entries in zip(tables.sides, (sources, targets), strict=True)
    )
    is_cognate = cpdist(*lemmas, scorer=Levenshtein.normalized_similarity) >= _COGNATE_SIMILARITY
    for_words = is_similar | is_cognate | (alignments >= _FEWEST_ALIGNMENTS)
    return np.where(source.is_term[sources], target.is_term[targets] & (alignments >= _FEWEST_ALIGNMENTS), for_words)


def _best_keys(matrix: sparse.csr_array, most: int) -> np.ndarray:
    """The largest cells of each row, as row * width + column."""
    cells = sparse.coo_array(matrix)
    rows, columns, values = (array[cells.data > 0] for array in (*cells.coords, cells.data))
    kept = prune(np.log(values), rows, 6.0, most)
    return rows[kept].astype(np.int64) * matrix.shape[1] + columns[kept]
