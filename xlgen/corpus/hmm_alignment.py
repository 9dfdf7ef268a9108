"""Word alignment by two hidden Markov models, one each way, trained to agree (Liang, Taskar and Klein 2006)."""

from collections.abc import Callable, Sequence

import numpy as np

from xlgen.corpus.vocabulary import BEGIN, END, Sentence, flatten
from xlgen.jit import njit

ROUNDS = (5, 11)  # those that ignore the order of words, and all
MAX_JUMP = 7  # Longer jumps share one weight.
NULL_CHANCE = 0.04


def align_words(
    sources: Sequence[Sentence],
    targets: Sequence[Sentence],
    rounds: tuple[int, int] = ROUNDS,
    prior: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None,
) -> list[np.ndarray]:
    """For each pair, the chance of a link (source words + 2, target words + 2), markers included.

    It is the mean of the two directions: near 1 where they agree, and near 0.5 where only one wants the link.
    `prior` gives pairs of source and target words a count of links to start from.
    """
    sides = [flatten([(BEGIN, *sentence, END) for sentence in side]) for side in (sources, targets)]
    (source_text, source_starts), (target_text, target_starts) = sides
    shapes = np.column_stack((np.diff(source_starts), np.diff(target_starts)))
    rows = np.repeat(np.arange(len(source_text)), np.repeat(shapes[:, 1], shapes[:, 0]))
    columns = np.concatenate(
        [np.tile(np.arange(first, first + j), i) for first, (i, j) in zip(target_starts, shapes, strict=False)]
    )
    words = int(target_text.max()) + 1
    pairs, cells = np.unique(source_text[rows].astype(np.int64) * words + target_text[columns], return_inverse=True)
    pair_words = np.divmod(pairs, words)
    is_possible = (pair_words[0] == pair_words[1]) | (np.minimum(*pair_words) > END)  # A marker links only to itself.

    prior_counts = prior(*pair_words) if prior else 0
    counts: np.ndarray = np.ones(len(pairs))
    null_counts: list[np.ndarray] = [np.bincount(text) * 1.0 for text in (target_text, source_text)]
    jumps = np.ones((2, 2 * MAX_JUMP + 1))
    for round_number in range(rounds[1]):
        chances = []
        for side, (text, places) in enumerate(((target_text, columns), (source_text, rows))):
            smoothed = counts + prior_counts + 1e-6
            emission = is_possible * smoothed / (np.bincount(pair_words[side], smoothed) + 0.1)[pair_words[side]]
            null = NULL_CHANCE * (text > END) * (null_counts[side] / null_counts[side].sum())[text]
            links, jump_counts = _link_chances(emission[cells], null, shapes, jumps[side], bool(side))
            null_counts[side] = np.bincount(text, np.maximum(1 - np.bincount(places, links), 0) + 1e-3)
            if round_number >= rounds[0] - 1:
                jumps[side] = (
                    jump_counts + 1 + jump_counts.mean() / 2
                )  # Smoothed, or a rare reordering could never be learned.
            chances.append(links)
        counts = np.bincount(cells, chances[0] * chances[1])
    mean = np.split(((chances[0] + chances[1]) / 2).astype(np.float32), np.cumsum(shapes.prod(1))[:-1])
    return [flat.reshape(shape) for flat, shape in zip(mean, shapes, strict=True)]


@njit(cache=True)
def _link_chances(
    emission: np.ndarray, null: np.ndarray, shapes: np.ndarray, jumps: np.ndarray, is_reversed: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Forward-backward over all pairs: each cell's posterior, and the expected count of each jump.

    Cells run by pair, source word and target word. A word linked to nothing keeps the position of the one before.
    """
    links, jump_counts = np.zeros(len(emission)), np.zeros(len(jumps))
    longest = shapes.max()
    linked, total, move = np.zeros((longest, longest)), np.zeros((longest, longest)), np.zeros((longest, longest))
    scale, later, earlier = np.ones(longest), np.zeros(longest), np.zeros(longest)
    cell = word = 0
    for pair in range(len(shapes)):
        rows, columns = shapes[pair, 0], shapes[pair, 1]
        states, steps, state_stride, step_stride = (
            (columns, rows, 1, columns) if is_reversed else (rows, columns, columns, 1)
        )
        for k in range(states):
            mass = 0.0
            for i in range(states):
                sharing = k - MAX_JUMP + 1 if i <= k - MAX_JUMP else states - k - MAX_JUMP if i >= k + MAX_JUMP else 1
                move[k, i] = jumps[min(max(i - k, -MAX_JUMP), MAX_JUMP) + MAX_JUMP] / sharing
                mass += move[k, i]
            for i in range(states):
                move[k, i] /= mass
            total[0, k], later[k] = k == 0, 1.0
        for j in range(1, steps):
            scale[j] = 0.0
            for i in range(states):
                arriving = 0.0
                for k in range(states):
                    arriving += total[j - 1, k] * move[k, i]
                linked[j, i] = arriving * emission[cell + i * state_stride + j * step_stride]
                total[j, i] = linked[j, i] + total[j - 1, i] * null[word + j]
                scale[j] += total[j, i]
            for i in range(states):
                total[j, i] /= scale[j]
        for j in range(steps - 1, 0, -1):
            for k in range(states):
                earlier[k] = later[k] * null[word + j] / scale[j]
            for i in range(states):
                here = cell + i * state_stride + j * step_stride
                links[here] = linked[j, i] * later[i] / scale[j]
                onward = emission[here] * later[i] / scale[j]
                for k in range(states):
                    earlier[k] += move[k, i] * onward
                    jump_counts[min(max(i - k, -MAX_JUMP), MAX_JUMP) + MAX_JUMP] += (
                        total[j - 1, k] * move[k, i] * onward
                    )
            later, earlier = earlier, later
        links[cell] = 1.0
        cell, word = cell + rows * columns, word + steps
    return links, jump_counts
