"""Interpolated modified Kneser-Ney (Chen and Goodman 1998), stored as an automaton.

There is a record for each n-gram seen, in trie order. Record 0 is the empty history and record 1 + w the symbol w.
"""

from collections.abc import Sequence

import numpy as np

from xlgen.corpus.vocabulary import BEGIN, END, Sentence, flatten
from xlgen.jit import njit

ORDER = 5

# `children` to `children_end` are the longer n-grams, `suffix` the one without the first symbol, and `state` the
# longest suffix that is ever continued.
RECORD = np.dtype(
    [(name, "<i4") for name in ("symbol", "children", "children_end", "suffix", "state")]
    + [("log_chance", "<f4"), ("log_backoff", "<f4")]
)


def train_ngrams(sentences: Sequence[Sentence], symbols: int, order: int) -> np.ndarray:
    """A model in which every symbol but BEGIN has some probability after any history."""
    text, starts = flatten([(BEGIN, *sentence, END) for sentence in sentences])
    position = np.arange(len(text)) - np.repeat(starts[:-1], np.diff(starts))
    ending = text.astype(np.int64) + 1  # The record of the n-gram that ends at each place.
    empty = np.zeros(symbols + 1, np.int64)
    levels = [(empty, np.arange(-1, symbols), empty, np.bincount(ending, minlength=symbols + 1), empty)]
    bounds = [1, symbols + 1]
    for size in range(2, order + 1):
        places = np.flatnonzero(position >= size - 1)
        keys, first, inverse, counts = np.unique(
            ending[places - 1] * symbols + text[places], return_index=True, return_inverse=True, return_counts=True
        )
        opens = position[places[first]] == size - 1
        levels.append((keys // symbols, keys % symbols, ending[places[first]], counts, opens | (size == order)))
        ending[places] = bounds[-1] + inverse
        bounds.append(bounds[-1] + len(keys))
    parent, symbol, suffix, raw, keeps_raw = map(np.concatenate, zip(*levels, strict=True))
    count = np.where(keeps_raw, raw, np.bincount(suffix, minlength=len(raw)))

    model = np.zeros(len(raw), RECORD)
    model["symbol"], model["suffix"] = symbol, suffix
    model["children"] = 1 + np.searchsorted(parent[1:], np.arange(len(raw)))
    model["children_end"] = 1 + np.searchsorted(parent[1:], np.arange(len(raw)), side="right")
    chance, backoff = np.full(len(raw), 1 / (symbols - 1)), np.ones(len(raw))
    for low, high in zip(bounds, bounds[1:], strict=False):
        level, histories = slice(low, high), parent[low:high]
        discount = _discounts(count[level])[np.minimum(count[level], 3)]
        total = np.bincount(histories, count[level])[histories]
        backoff[histories] = np.bincount(histories, discount)[histories] / total
        chance[level] = (count[level] - discount) / total + backoff[histories] * chance[suffix[level]]
        is_continued = model["children"][level] < model["children_end"][level]
        model["state"][level] = np.where(is_continued, np.arange(low, high), model["state"][suffix[level]])
    model["log_chance"], model["log_backoff"] = np.log(chance), np.log(backoff)
    model["log_chance"][1 + BEGIN] = 0  # It is given, never predicted.
    model.flags.writeable = False  # As it is when loaded, so that the kernels are compiled once.
    return model


def _discounts(counts: np.ndarray) -> np.ndarray:
    """For counts of 0, 1, 2, and 3 or more. The limits matter on tiny or repetitive text, where the estimate fails."""
    n = np.bincount(np.minimum(counts, 5), minlength=6) + 1.0
    k = np.arange(1, 4)
    return np.append(0, np.clip(k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k], 0.2 * k, 0.95 * k))


@njit(cache=True)
def advance(model: np.ndarray, state: int, symbol: int) -> tuple[float, int]:
    """log p(symbol | state), and the next state. State 0 knows no history."""
    penalty = 0.0
    while state:
        low, high = model[state].children, model[state].children_end
        while high - low > 1:
            middle = (low + high) >> 1
            low, high = (middle, high) if model[middle].symbol <= symbol else (low, middle)
        if model[low].symbol == symbol:
            return penalty + model[low].log_chance, model[low].state
        penalty += model[state].log_backoff
        state = model[state].suffix
    return penalty + model[1 + symbol].log_chance, model[1 + symbol].state


@njit(cache=True)
def log_chances(model: np.ndarray, symbols: np.ndarray) -> np.ndarray:
    """log p of each symbol of running text. A negative symbol is a gap, which scores 0 and ends the history."""
    result, state = np.zeros(len(symbols)), 0
    for index, symbol in enumerate(symbols):
        if symbol < 0:
            state = 0
        else:
            result[index], state = advance(model, int(state), symbol)
    return result
