"""The compiled inner loop of the text reader: NumPy's own parsers take several times as long."""

import numpy as np

from xlgen.jit import njit

_MAX_POWER = 60
_POWERS = 10.0 ** np.arange(-_MAX_POWER, _MAX_POWER + 1)
_SPACE, _TAB, _RETURN, _NEWLINE, _MINUS, _PLUS, _POINT, _ZERO, _NINE, _E, _CAPITAL_E = b" \t\r\n-+.09eE"
# An unsigned position spares each look-up the test for a negative index.
_ONE = np.uint64(1)


@njit(cache=True, nogil=True)
def parse_lines(data: np.ndarray, start: int, end: int, values: np.ndarray, spans: np.ndarray) -> tuple[int, int]:
    """Parse lines of one word and d decimal numbers from `data[start:end]`, which ends in a newline.

    Fills `values` (rows, d), and `spans` (rows, 2) with where each word starts and ends. Stops when they are full, or
    before a line of any other shape. Returns the rows parsed and the position after them.
    """
    for row in range(len(values)):
        if start >= end:
            return row, start
        at = np.uint64(start)
        while data[at] != _SPACE and data[at] != _TAB and data[at] != _NEWLINE:
            at += _ONE
        spans[row, 0], spans[row, 1] = start, at
        if spans[row, 1] == start:
            return row, start
        for column in range(values.shape[1]):
            if data[at] != _SPACE and data[at] != _TAB:
                return row, start
            while data[at] == _SPACE or data[at] == _TAB:
                at += _ONE
            is_negative = data[at] == _MINUS
            at += np.uint64(is_negative)
            mantissa, digits, power = 0, 0, 0
            while _ZERO <= data[at] <= _NINE:
                mantissa, digits = mantissa * 10 + (data[at] - _ZERO), digits + 1
                at += _ONE
            if digits == 0 or digits > 15:
                return row, start
            if data[at] == _POINT:
                at += _ONE
                while _ZERO <= data[at] <= _NINE:
                    if mantissa < 10**17:
                        mantissa, power = mantissa * 10 + (data[at] - _ZERO), power - 1
                    at += _ONE
            if data[at] == _E or data[at] == _CAPITAL_E:
                at += _ONE
                sign = -1 if data[at] == _MINUS else 1
                at += np.uint64(data[at] == _MINUS or data[at] == _PLUS)
                exponent, digits = 0, 0
                while _ZERO <= data[at] <= _NINE and digits < 3:
                    exponent, digits = exponent * 10 + (data[at] - _ZERO), digits + 1
                    at += _ONE
                power += sign * exponent
                if digits == 0:
                    return row, start
            if not -_MAX_POWER <= power <= 18:
                return row, start
            values[row, column] = mantissa * _POWERS[power + _MAX_POWER] * (1 - 2 * is_negative)
        while data[at] == _SPACE or data[at] == _TAB or data[at] == _RETURN:
            at += _ONE
        if data[at] != _NEWLINE:
            return row, start
        start = int(np.int64(at)) + 1
    return len(values), start
