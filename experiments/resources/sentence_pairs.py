"""Pairs up the sentences of a document and its translation, by the words that they share."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

STEM = 5  # letters; words that start alike count as the same
LEAST_LIKENESS = 0.1
LONGEST_RATIO = 1.5


def pair_sentences(
    sources: Sequence[str], targets: Sequence[str], translations: Mapping[str, Sequence[str]]
) -> list[tuple[int, int]]:
    """The line numbers of the likeliest one-to-one pairs that keep their order."""
    bags = [[{word[:STEM] for word in line.lower().split()} for line in lines] for lines in (sources, targets)]
    for bag, line in zip(bags[0], sources, strict=True):
        bag.update(other[:STEM] for word in line.lower().split() for other in translations.get(word, ()))
    columns = {stem: at for at, stem in enumerate(sorted(set().union(*bags[0]) & set().union(*bags[1])))}
    own, other = (_weighted(side, columns) for side in bags)
    lengths = [np.log([len(line) + 10 for line in lines]) for lines in (sources, targets)]
    gains = ((own @ other.T).toarray() - LEAST_LIKENESS) * (abs(np.subtract.outer(*lengths)) < np.log(LONGEST_RATIO))
    best = np.zeros((len(sources) + 1, len(targets) + 1))
    for row, gain in enumerate(gains):
        best[row + 1, 1:] = np.maximum.accumulate(np.maximum(best[row, 1:], best[row, :-1] + gain))
    pairs, row, column = [], len(sources), len(targets)
    while row and column:
        if best[row, column] == best[row - 1, column]:
            row -= 1
        elif best[row, column] == best[row, column - 1]:
            column -= 1
        else:
            row, column = row - 1, column - 1
            pairs.append((row, column))
    return pairs[::-1]


def _weighted(bags: Sequence[set[str]], columns: Mapping[str, int]) -> sparse.csr_array:
    """Unit-length rows in which rare stems weigh more."""
    rows, stems = np.array([(row, columns[stem]) for row, bag in enumerate(bags) for stem in bag if stem in columns]).T
    weights = np.log((len(bags) + 1) / np.bincount(stems)[stems])
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    return sparse.csr_array((weights, (rows, stems)), (len(bags), len(columns)))
