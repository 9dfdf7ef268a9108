"""Which content word translates which in parallel text: IBM model 2 in both directions, trained to agree.

The preference for the diagonal is that of Dyer et al. (2013), and the agreement that of Liang et al. (2006).
"""

from collections.abc import Callable

import numpy as np
from numba import njit
from scipy import sparse

from xlgen.corpus.corpus import Corpus
from xlgen.corpus.text import LINE_END
from xlgen.languages.lexicon import NAME
from xlgen.languages.tags import NUM

ROUNDS = 6
_LONGEST_SENTENCE = 60  # content words
_DIAGONAL, _SHORT_PAIR = 5.0, 16
_UNLINKED = 2e-4
_SMOOTHING = 0.5
_SURE = 0.3


def link_words(
    source: Corpus, target: Corpus, source_span: slice, target_span: slice, advance: Callable[[int], object] = int
) -> np.ndarray:
    """Token positions (source, target) of linked words, for spans with equally many lines. Shape: (links, 2)."""
    sides = [_content_words(source, source_span), _content_words(target, target_span)]
    lengths = [np.diff(starts) for _, _, starts in sides]
    lines = np.flatnonzero((np.minimum(*lengths) > 0) & (np.maximum(*lengths) <= _LONGEST_SENTENCE))
    incidence = [sparse.csr_matrix((np.ones(len(words), np.bool_), words, starts))[lines] for _, words, starts in sides]
    together = (incidence[0].T.tocsr() @ incidence[1]).tocsr()
    together.sort_indices()
    (source_at, source_words, source_starts), (target_at, target_words, target_starts) = sides
    cells = np.empty(int(lengths[0][lines] @ lengths[1][lines]), np.int32)
    sentences = (lines, source_starts, target_starts)
    _find_cells(*sentences, source_words, target_words, together.indptr, together.indices, cells)
    rows = np.repeat(np.arange(together.shape[0], dtype=np.int32), np.diff(together.indptr))
    chances = np.full((together.nnz, 2), 0.1, np.float32)
    partners = np.empty(len(source_words), np.int64)
    for round_ in range(ROUNDS):
        counts = _expect(*sentences, cells, chances, round_ > 0, partners)
        for direction, given in enumerate((rows, together.indices)):
            chances[:, direction] = counts / (np.bincount(given, counts) + _SMOOTHING)[given]
        advance(1)
    linked = np.flatnonzero(partners >= 0)
    return np.column_stack([source_at[linked], target_at[partners[linked]]])


def _content_words(corpus: Corpus, span: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Their positions, their lemma numbers, and where each line starts among them."""
    ids, entries = corpus.text.ids[span], corpus.lemmas.entries[span]
    positions = np.flatnonzero((entries >= 0) | (corpus.tags[span] == NUM))
    words = np.where(entries > NAME, entries, len(corpus.lemmas.lexemes) + ids)[positions]
    starts = np.append(0, np.searchsorted(positions, np.flatnonzero(ids == LINE_END)))
    return positions + span.start, words.astype(np.int32), starts


@njit(cache=True, nogil=True)
def _find_cells(
    lines: np.ndarray,
    source_starts: np.ndarray,
    target_starts: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    row_starts: np.ndarray,
    columns: np.ndarray,
    cells: np.ndarray,
) -> None:
    """Look up each pair of words once, so that the rounds need no search."""
    filled = 0
    for line in lines:
        for word in source[source_starts[line] : source_starts[line + 1]]:
            row = columns[row_starts[word] : row_starts[word + 1]]
            for other in target[target_starts[line] : target_starts[line + 1]]:
                cells[filled] = row_starts[word] + np.searchsorted(row, other)
                filled += 1


@njit(cache=True, nogil=True, fastmath=True)
def _expect(
    lines: np.ndarray,
    source_starts: np.ndarray,
    target_starts: np.ndarray,
    cells: np.ndarray,
    chances: np.ndarray,
    agree: bool,
    partners: np.ndarray,
) -> np.ndarray:
    """Expected link counts; `partners` receives each source word's sure link."""
    counts = np.zeros(len(chances), np.float32)
    forward, backward = np.empty((2, _LONGEST_SENTENCE, _LONGEST_SENTENCE), np.float32)
    partners[:] = -1
    first = 0
    for line in lines:
        height, width = source_starts[line + 1] - source_starts[line], target_starts[line + 1] - target_starts[line]
        # In a short line, two neighbours that swap places must not count as far apart.
        pull = _DIAGONAL * min((height + width) / _SHORT_PAIR, 1.0)
        by_column, by_row = np.full(width, _UNLINKED), np.full(height, _UNLINKED)
        for i in range(height):
            for j in range(width):
                nearness = 1 / (1 + pull * abs((i + 0.5) / height - (j + 0.5) / width)) ** 2
                forward[i, j] = chances[cells[first + i * width + j], 0] * nearness
                backward[i, j] = chances[cells[first + i * width + j], 1] * nearness
                by_column[j] += forward[i, j]
                by_row[i] += backward[i, j]
        for i in range(height):
            surest = _SURE
            for j in range(width):
                one, other = forward[i, j] / by_column[j], backward[i, j] / by_row[i]
                counts[cells[first + i * width + j]] += one * other if agree else (one + other) / 2
                if one * other > surest:
                    surest, partners[source_starts[line] + i] = one * other, target_starts[line] + j
        first += height * width
    return counts
