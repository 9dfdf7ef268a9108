"""Sentence pairs from loosely aligned text (section 3), in which a line's translation is only somewhere near it.

Words that co-occur within a window of lines give a rough dictionary, the dictionary shows which lines correspond, and
those give a better dictionary. The window follows the drift that missing lines cause.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from xlgen.corpus.vocabulary import Vocabulary
from xlgen.sentences.mapping.matrices import blocks, incidence, top_of_groups, unit_rows
from xlgen.sentences.text.tokens import fold, split_words

ROUNDS = 8
MAX_DRIFT = 500  # Lines away from where proportion alone would put a translation.
PARTNERS = 3  # Translations kept for a word.
MIN_LIKENESS = 0.35  # As a share of the median pair's.


def pair_lines(
    sources: Sequence[str], targets: Sequence[str], window: int, dictionary: Sequence[tuple[str, str]] = ()
) -> list[tuple[int, int]]:
    """The numbers of the lines that translate each other, each line at most once."""
    words = [[split_words(fold(line)) for line in side] for side in (sources, targets)]
    vocabulary = Vocabulary(word for side in words for line in side for word in line)
    left, right = (incidence((set(vocabulary.encode(line)) for line in side), len(vocabulary)) for side in words)
    # Besides the dictionary, a word that both sides spell alike is taken to translate itself.
    known = [vocabulary.encode(map(fold, entry)) for entry in dictionary] + [(w, w) for w in range(len(vocabulary))]
    seeds = csr_array((np.full(len(known), 0.2), tuple(np.transpose(known))), (len(vocabulary),) * 2)

    reach = window + min(MAX_DRIFT, 20 + abs(len(sources) - len(targets)) + int(len(sources) ** 0.5))
    lines = np.arange(len(sources))
    band: np.ndarray = (lines * len(targets) // len(sources))[:, None] + np.arange(-reach, reach + 1, dtype=np.int32)
    is_inside, band = (band >= 0) & (band < len(targets)), np.clip(band, 0, len(targets) - 1)
    lengths = [np.log([len(line) + 5 for line in side], dtype=np.float32) for side in (sources, targets)]
    alike = np.exp(-8 * (lengths[0][:, None] - lengths[0].mean() - lengths[1][band] + lengths[1].mean()) ** 2)
    likeness = alike * is_inside
    for round_number in range(ROUNDS + 1):
        path = _monotone_path(likeness + likeness.mean() * is_inside, band)
        is_near = is_inside & (np.abs(band - np.interp(lines, *path)[:, None]) <= window + 0.5)
        rows, places = np.nonzero(is_near & (likeness > 0))
        columns = band[rows, places]
        if round_number > 1:
            rows, columns = _one_to_one(rows, columns, likeness[rows, places])
        if round_number == ROUNDS:
            break
        pairs = csr_array((np.ones(len(rows)), (rows, columns)), (len(sources), len(targets)))
        likeness = (
            _line_likeness(left, right, _associations(left, right, pairs) + seeds, band) * alike**0.25 * is_inside
        )
    return sorted(zip(rows.tolist(), columns.tolist(), strict=True))


def _associations(left: csr_array, right: csr_array, pairs: csr_array) -> csr_array:
    """For each source word, the target words that share the most line pairs with it beyond chance."""
    shared = (left.T @ pairs @ right).tocoo()
    a, b = shared.coords
    source_counts, target_counts = (pairs.sum(1) @ left)[a], (pairs.sum(0) @ right)[b]
    expected = source_counts * target_counts / pairs.sum()
    # Two standard deviations are taken off, so that a chance meeting of rare words counts for nothing.
    strength = (shared.data - expected - 2 * np.sqrt(expected) - 1) / np.sqrt(source_counts * target_counts)
    kept = np.intersect1d(top_of_groups(a, strength, PARTNERS), top_of_groups(b, strength, PARTNERS))
    return csr_array((np.maximum(strength[kept], 0), (a[kept], b[kept])), shared.shape)


def _line_likeness(left: csr_array, right: csr_array, dictionary: csr_array, band: np.ndarray) -> np.ndarray:
    """The cosine of each source line, translated word by word, with each target line of its band."""
    counts = right.sum(0)
    rarity = diags_array(np.log((right.shape[0] + 1) / (counts + 0.5)) ** 0.5 * (counts > 0))
    translated, bags = unit_rows(left @ dictionary @ rarity), unit_rows(right @ rarity)
    likeness = np.empty(band.shape, np.float32)
    for block in blocks(len(band), 256):
        low, high = band[block].min(), band[block].max() + 1
        likeness[block] = np.take_along_axis((translated[block] @ bags[low:high].T).toarray(), band[block] - low, 1)
    return likeness


def _monotone_path(gains: np.ndarray, band: np.ndarray) -> tuple[list[int], list[int]]:
    """The pairs, rising on both sides, with the greatest total gain."""
    best = np.zeros(band.max() + 2)  # best[j]: with the target lines before j.
    moves = np.zeros(band.shape, np.int8)  # 0 skips the source line, 1 pairs the two, 2 skips the target line.
    for row, columns in enumerate(band):
        paired, skipped = best[columns] + gains[row], np.maximum.accumulate(best[columns + 1])
        best[columns + 1] = totals = np.maximum.accumulate(np.maximum(paired, skipped))
        moves[row] = np.where(totals == paired, 1, np.where(totals == skipped, 0, 2))
    path, row, column = [], len(band) - 1, int(band[-1, -1])
    while row >= 0 and column >= 0:
        column = min(column, band[row, -1])
        place = np.searchsorted(band[row], column, side="right") - 1
        move = moves[row, place] if place >= 0 else 0
        if move == 1:
            path.append((row, column))
        row, column = row - (move != 2), column - (move != 0)
    path = path[::-1] or [(0, 0)]
    return [row for row, _ in path], [column for _, column in path]


def _one_to_one(rows: np.ndarray, columns: np.ndarray, likeness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Take the most alike pairs first, and then leave out the weak ones."""
    taken_rows, taken_columns, chosen = set(), set(), []
    for index in np.argsort(-likeness, kind="stable").tolist():
        if rows[index] not in taken_rows and columns[index] not in taken_columns:
            taken_rows.add(rows[index])
            taken_columns.add(columns[index])
            chosen.append(index)
    kept = [index for index in chosen if likeness[index] >= MIN_LIKENESS * likeness[chosen[len(chosen) // 2]]]
    return rows[kept], columns[kept]
