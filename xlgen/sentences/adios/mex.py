"""MEX, the test that finds where paths fan in and fan out.

A search path is `members[choices[i, 0]:choices[i, 1]]` for each position i: one symbol, or a set matched by any.
"""

import math

import numpy as np

from xlgen.jit import njit
from xlgen.sentences.adios.counts import COUNT, MAX_SPAN, ROOT, find_row


@njit(cache=True)
def log_binomial_tail(successes: int, trials: int, chance: float) -> float:
    """log F(k; n, p), for k below the mean. Frequent spans have p-values far under the smallest float."""
    failures = trials - successes
    top = math.lgamma(trials + 1.0) - math.lgamma(successes + 1.0) - math.lgamma(failures + 1.0)
    top += successes * math.log(chance) + failures * math.log1p(-chance)
    term = total = 1.0
    for count in range(successes, 0, -1):
        term *= count * (1 - chance) / ((trials - count + 1) * chance)
        total += term
        if term < 1e-7 * total:
            break
    return top + math.log(total)


@njit(cache=True)
def _log_drop(longer: int, span: int, shorter: int, eta: float) -> float:
    """log B, from the counts of three nested spans; 0 if the chance of going on does not fall below eta."""
    if span < 2 or longer * shorter >= eta * span * span:
        return 0.0
    return log_binomial_tail(longer, span, eta * span / shorter)


@njit(cache=True)
def leading_span(
    table: np.ndarray,
    members: np.ndarray,
    choices: np.ndarray,
    limits: tuple[int, int, int, int],
    eta: float,
    log_alpha: float,
) -> tuple[float, int, int]:
    """The most significant span [a, b] as (log p, a, b), with log p = 0 if there is none.

    `limits` is the lowest and highest a, then the lowest and highest b. A span's p-value is the larger of its left
    and right ones, each the smallest over the contexts that hold the span. Ties go to the more frequent span, then
    to the longer, then to the leftmost.
    """
    size = len(choices)
    low_a, high_a, low_b, high_b = limits
    low_a, high_b = max(low_a, 1, low_b + 3 - MAX_SPAN), min(high_b, size - 2, high_a + MAX_SPAN - 3)
    counts = np.zeros((size + 1, MAX_SPAN + 1), np.int64)  # counts[i, n] is c(i, i + n - 1).
    nodes, cursors = np.empty(MAX_SPAN + 1, np.int64), np.empty(MAX_SPAN + 1, np.int64)
    for first in range(max(0, low_b + 2 - MAX_SPAN), min(size, high_a + 2)):
        depth, nodes[0], cursors[0] = 0, ROOT, choices[first, 0]
        while depth >= 0:
            if cursors[depth] == choices[first + depth, 1]:
                depth -= 1
                continue
            node = find_row(table, nodes[depth], members[cursors[depth]])
            cursors[depth] += 1
            counts[first, depth + 1] += table[node, COUNT]
            if table[node, COUNT] > 0 and depth + 1 < min(MAX_SPAN, size - first):
                depth += 1
                nodes[depth], cursors[depth] = node, choices[first + depth, 0]

    right = np.zeros((size, MAX_SPAN))  # right[b, b - a]
    for b in range(low_b, high_b + 1):
        lowest = 0.0
        for i in range(max(0, b + 2 - MAX_SPAN), min(b, high_a + 1)):
            n = b + 2 - i
            lowest = min(lowest, _log_drop(counts[i, n], counts[i, n - 1], counts[i, n - 2], eta))
            right[b, b - i] = lowest

    best, best_a, best_b = (0.0, 0, 0), 0, 0
    for a in range(low_a, high_a + 1):
        lowest = 0.0
        for b in range(min(size - 1, a + MAX_SPAN - 2), max(a, low_b - 1), -1):
            n = b + 2 - a
            lowest = min(lowest, _log_drop(counts[a - 1, n], counts[a, n - 1], counts[a + 1, n - 2], eta))
            rank = (max(lowest, right[b, b - a]), -counts[a, n - 1], a - b)
            if b <= high_b and rank[0] < log_alpha and rank < best:
                best, best_a, best_b = rank, a, b
    return best[0], best_a, best_b
