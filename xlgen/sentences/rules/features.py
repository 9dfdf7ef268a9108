"""What can be read off a rule itself."""

from typing import TYPE_CHECKING

import numpy as np

from xlgen.constructions.extraction import PAD, SECOND_SLOT, SLOT, SOURCE_WIDTH
from xlgen.corpus.vocabulary import END
from xlgen.jit import njit
from xlgen.sentences.rules.table import find_sorted

if TYPE_CHECKING:
    from scipy.sparse import coo_array

# The columns of a table's features, with the weights that tuning starts from. The first four are log probabilities.
RULE_WEIGHTS = {
    "target given source": 0.8,
    "source given target": 0.7,
    "target words given source": 0.2,
    "source words given target": 0.4,
    "rarity": -0.3,
    "mapped": 0.0,  # Only a table of format 1 holds rules of the construction map.
    "words": 1.4,
    "rules": -0.5,
    "slots": 0.3,
    "reordering rules": 0.0,
    "dropped words": -0.5,
}
LEXICAL_FLOOR = 1e-4


def log_frequency(counts: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The log of each count's share of its group, discounted so that 1 of 1 is less sure than 9 of 10."""
    return np.log(np.maximum(counts - 0.5, 0.25) / (np.bincount(groups, counts)[groups] + 0.5))


def shape_features(rows: np.ndarray, lexicon: "coo_array") -> dict[str, np.ndarray]:
    """The features that need no rule counts. `lexicon` counts links by source and target word, END being no word."""
    sources, targets = rows[:, :SOURCE_WIDTH], rows[:, SOURCE_WIDTH:]
    lexicon.sum_duplicates()
    source, target = lexicon.coords
    chances = lexicon.data[:, None] / (np.column_stack((lexicon.sum(1)[source], lexicon.sum(0)[target])) + 0.5)
    starts = np.searchsorted(source, np.arange(lexicon.shape[0] + 1))
    lexical = _lexical_weights(starts, target.astype(np.int32), chances, rows)
    return {
        "target words given source": lexical[:, 0],
        "source words given target": lexical[:, 1],
        "words": (targets > END).sum(1),
        "rules": np.ones(len(rows)),
        "slots": (sources == SLOT).sum(1),
        "reordering rules": _reorders(sources, targets),
        "dropped words": targets[:, 0] == PAD,
    }


def _reorders(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Whether a rule swaps its slots, or moves a slot from one edge to the other."""
    (source_first, source_last), (target_first, target_last) = (
        (side[:, 0] < 0, side[np.arange(len(side)), (side != PAD).sum(1) - 1] < 0) for side in (sources, targets)
    )
    swaps = (targets == SECOND_SLOT).any(1) & ((targets == SECOND_SLOT).argmax(1) < (targets == SLOT).argmax(1))
    return swaps | ((source_first != source_last) & (target_first == source_last) & (target_last == source_first))


@njit(cache=True)
def _lexical_weights(starts: np.ndarray, partners: np.ndarray, chances: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """(rules, 2): the log probability of each target word given its best source word or none, and the reverse."""
    weights, best = np.zeros((len(rows), 2)), np.zeros(rows.shape[1] + 1)
    for row in range(len(rows)):
        for column in range(len(best)):
            best[column] = LEXICAL_FLOOR
        for i in range(-1, SOURCE_WIDTH):
            source = rows[row, i] if i >= 0 else END
            for j in range(SOURCE_WIDTH, len(best) if source >= END else 0):
                target = rows[row, j] if j < rows.shape[1] else END
                index = find_sorted(partners, starts[source], starts[source + 1], target) if target >= END else -1
                if index >= 0:
                    best[j], best[i] = max(best[j], chances[index, 0]), max(best[i], chances[index, 1])
        for column in range(rows.shape[1]):
            if rows[row, column] > END:
                weights[row, int(column < SOURCE_WIDTH)] += np.log(best[column])
    return weights
