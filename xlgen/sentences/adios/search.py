"""The leading pattern of one path, over the plain path and every generalisation of it."""

import numpy as np

from xlgen.jit import njit
from xlgen.sentences.adios.counts import COUNT, FIRST, FRAME, LINK, NEXT, NODE, find_row
from xlgen.sentences.adios.mex import leading_span


@njit(cache=True)
def leading_pattern(
    table: np.ndarray,
    windows: np.ndarray,
    path: np.ndarray,
    classes: tuple[np.ndarray, np.ndarray],
    marks: np.ndarray,
    members: np.ndarray,
    thresholds: tuple[float, float, float],
) -> list[tuple[int, int]]:
    """(position, symbol) for every symbol that the pattern allows, in order; empty if no span is significant.

    `classes` holds the flattened equivalence classes and `thresholds` eta, log alpha and omega. `marks`
    (L, symbols), all false, and `members` (path + L * symbols) are scratch space.
    """
    eta, log_alpha, omega = thresholds
    size, width = len(path), len(marks)
    choices = np.empty((size, 2), np.int64)
    for position in range(size):
        members[position], choices[position, 0], choices[position, 1] = path[position], position, position + 1
    best, a, b = leading_span(table, members, choices, (0, size - 3, 0, size), eta, log_alpha)
    pattern = [(position, path[position]) for position in range(a, b + 1) if best < 0]

    for start in range(size - width + 1):
        row = table[find_row(table, FRAME - path[start], path[start + width - 1]), LINK]
        framed = []
        while row >= 0:
            if table[windows[row, NODE], COUNT] > 0:
                framed.append(row)
            row = windows[row, NEXT]
        if len(framed) < 2:
            continue

        # Bootstrapping: an interior position borrows the known class that best overlaps what the frame holds there.
        free = size
        for offset in range(1, width - 1):
            position = start + offset
            for row in framed:
                marks[0, windows[row, FIRST + offset]] = True
            end = _borrow_class(classes, marks[0], path[position], omega, members, free)
            for row in framed:
                marks[0, windows[row, FIRST + offset]] = False
            if end > free:
                choices[position, 0], choices[position, 1], free = free, end, end
            for index in range(choices[position, 0], choices[position, 1]):
                marks[offset, members[index]] = True

        # Generalisation: one slot is open to whatever fills it when the rest of the window matches.
        for slot in range(1, width - 1):
            position, end = start + slot, free
            for row in framed:
                filler = windows[row, FIRST + slot]
                is_new = not marks[0, filler]
                for offset in range(1, width - 1):
                    is_new = is_new and (offset == slot or marks[offset, windows[row, FIRST + offset]])
                if is_new:
                    marks[0, filler], members[end] = True, filler
                    end += 1
            for index in range(free, end):
                marks[0, members[index]] = False
            if end - free < 2:
                continue
            closed = choices[position, 0], choices[position, 1]
            choices[position, 0], choices[position, 1] = free, end
            score, a, b = leading_span(table, members, choices, (0, position, position, size), eta, log_alpha)
            if score < best:
                best = score
                pattern = [(i, members[k]) for i in range(a, b + 1) for k in range(choices[i, 0], choices[i, 1])]
            choices[position, 0], choices[position, 1] = closed

        for position in range(start + 1, start + width - 1):
            for index in range(choices[position, 0], choices[position, 1]):
                marks[position - start, members[index]] = False
            choices[position, 0], choices[position, 1] = position, position + 1
    return pattern


@njit(cache=True)
def _borrow_class(
    classes: tuple[np.ndarray, np.ndarray], seen: np.ndarray, own: int, omega: float, members: np.ndarray, free: int
) -> int:
    """Write the seen members of the best class that holds `own` at `members[free:]`, and return where they end."""
    symbols, starts = classes
    best, best_shared, end = omega, 0, free
    for index in range(len(starts) - 1):
        shared, holds_own = 0, False
        for k in range(starts[index], starts[index + 1]):
            shared += seen[symbols[k]]
            holds_own |= symbols[k] == own
        overlap = shared / (starts[index + 1] - starts[index])
        if holds_own and (overlap > best or (overlap == best and shared > best_shared > 0)):
            best, best_shared, end = overlap, shared, free
            for k in range(starts[index], starts[index + 1]):
                if seen[symbols[k]]:
                    members[end] = symbols[k]
                    end += 1
    return end
