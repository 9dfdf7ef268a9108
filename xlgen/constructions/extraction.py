"""The rules that one aligned sentence pair supports (Chiang 2005): phrase pairs, with up to two cut out as slots.

A rule is a row of SOURCE_WIDTH source symbols and TARGET_WIDTH target symbols, each side padded with PAD. A source
slot is SLOT; in the target, SLOT stands for the first source slot and SECOND_SLOT for the second.
"""

import numpy as np

from xlgen.jit import njit

SOURCE_WIDTH, TARGET_WIDTH = 7, 10
WIDTH = SOURCE_WIDTH + TARGET_WIDTH
SLOT, SECOND_SLOT, PAD = -1, -2, -3
MAX_SPAN = 24  # The most source words that a rule covers, its slots included.
MAX_UNLINKED = 2  # The most unlinked words that a phrase takes in at one edge.


@njit(cache=True)
def extract_rules(
    source: np.ndarray, target: np.ndarray, links: np.ndarray, max_symbols: int, max_slots: int, out: np.ndarray
) -> int:
    """Fill `out` (rules, WIDTH) as far as it goes, and return the number of rules.

    The sentences have their markers, which a slot never holds. `links` (source, target) is boolean, and
    `max_symbols` limits the source side of a rule with slots.
    """
    size, target_size = links.shape
    first_source, last_source = np.full(target_size, size), np.full(target_size, -1)
    first_target, last_target = np.full(size, target_size), np.full(size, -1)
    for i in range(size):
        for j in range(target_size):
            if links[i, j]:
                first_source[j], last_source[j] = min(first_source[j], i), i
                first_target[i], last_target[i] = min(first_target[i], j), j

    # Phrase pairs [start, end) x [low, high) that no link leaves, in order of their start.
    phrases = []
    for start in range(size):
        low, high = target_size, 0
        for end in range(start + 1, min(size, start + MAX_SPAN) + 1):
            low, high = min(low, first_target[end - 1]), max(high, last_target[end - 1] + 1)
            is_closed = low < high
            for j in range(low, high):
                is_closed = is_closed and first_source[j] >= start and last_source[j] < end
            if is_closed:
                phrases.append((start, end, low, high))

    count, no_slot = 0, (-1, -1, -1, -1)
    for start, end, low, high in phrases:
        for wider_low in range(low, low - MAX_UNLINKED - 1, -1):
            if wider_low < low and (wider_low < 0 or last_source[wider_low] >= 0):
                break
            for wider_high in range(high, high + MAX_UNLINKED + 1):
                if wider_high > high and (wider_high > target_size or last_source[wider_high - 1] >= 0):
                    break
                count += _write(source, target, (start, end, wider_low, wider_high), no_slot, no_slot, out, count)

    tight = [phrase for phrase in phrases if last_target[phrase[0]] >= 0 and last_target[phrase[1] - 1] >= 0]
    for whole in tight:
        start, end = whole[0], whole[1]
        inner = [part for part in tight if max(start, 1) <= part[0] and part[1] <= min(end, size - 1)]
        for index, one in enumerate(inner):
            symbols = end - start - (one[1] - one[0]) + 1
            if 1 < symbols <= max_symbols:
                count += _write(source, target, whole, one, no_slot, out, count)
            for other_index in range(index + 1, len(inner) if max_slots > 1 else 0):
                other = inner[other_index]
                if other[0] > one[1] and symbols - (other[1] - other[0]) + 1 <= max_symbols:
                    count += _write(source, target, whole, one, other, out, count)
    return count


Phrase = tuple[int, int, int, int]


@njit(cache=True)
def _write(
    source: np.ndarray, target: np.ndarray, whole: Phrase, one: Phrase, other: Phrase, out: np.ndarray, row: int
) -> bool:
    """Write the rule in `out[row]`, and say whether it fitted."""
    if row == len(out):
        return False
    for side in range(2):
        words, column, limit = (target, SOURCE_WIDTH, WIDTH) if side else (source, 0, SOURCE_WIDTH)
        position = whole[2 * side]
        while position < whole[2 * side + 1]:
            if column == limit:
                return False
            if position == one[2 * side]:
                out[row, column], position = SLOT, one[2 * side + 1]
            elif position == other[2 * side]:
                out[row, column], position = SECOND_SLOT if side else SLOT, other[2 * side + 1]
            else:
                out[row, column], position = words[position], position + 1
            column += 1
        for rest in range(column, limit):
            out[row, rest] = PAD
    return True
