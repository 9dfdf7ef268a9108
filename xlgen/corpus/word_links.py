"""Which content word translates which in parallel text: IBM model 2 in both directions, trained to agree.

The preference for the diagonal is that of Dyer et al. (2013), and the agreement that of Liang et al. (2006).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xlgen.corpus.corpus import Corpus
from xlgen.corpus.text import LINE_END
from xlgen.jit import njit
from xlgen.languages.lexicon import NAME
from xlgen.languages.tags import NUM

ROUNDS = 6
_LONGEST_SENTENCE = 60  # content words
_DIAGONAL, _SHORT_PAIR = 5.0, 16
_UNLINKED = 2e-4
_SMOOTHING = 0.5
_SURE = 0.3
_COUNT = 2  # the column after the chances in both directions


class Lines(NamedTuple):
    """The numbered `words` of all lines, int32 (words,), and where each line `starts`, int64 (lines + 1,)."""

    words: np.ndarray
    starts: np.ndarray


def link_words(
    source: Corpus, target: Corpus, source_span: slice, target_span: slice, advance: Callable[[int], object] = int
) -> np.ndarray:
    """Token positions (source, target) of linked words, for spans with equally many lines. Shape: (links, 2)."""
    source_at, source_lines = _content_words(source, source_span)
    target_at, target_lines = _content_words(target, target_span)
    partners = find_partners(source_lines, target_lines, advance=advance)
    linked = np.flatnonzero(partners >= 0)
    return np.column_stack([source_at[linked], target_at[partners[linked]]])


def find_partners(
    source: Lines,
    target: Lines,
    seed: Callable[[np.ndarray], np.ndarray] | None = None,
    advance: Callable[[int], object] = int,
) -> np.ndarray:
    """For each source word, the index of the target word that surely translates it, or -1. Shape: (source words,).

    Given pairs of word numbers, (pairs, 2), `seed` says how many links to credit each with beforehand.
    """
    lengths = [np.diff(side.starts) for side in (source, target)]
    lines = np.flatnonzero((np.minimum(*lengths) > 0) & (np.maximum(*lengths) <= _LONGEST_SENTENCE))
    size = int(lengths[0][lines] @ lengths[1][lines])
    cells = np.empty(size, np.int32 if size < 2**31 else np.int64)
    sentences = (lines, source.starts, target.starts)
    pairs = _number_pairs(*sentences, source.words, target.words, cells)
    table = np.zeros((len(pairs), 3), np.float32)  # in one row, a pair's figures cost one trip to memory
    table[:, :_COUNT] = 0.1
    credits = seed(pairs) if seed else None
    if credits is not None:
        table[:, :_COUNT] += credits[:, None]
    partners = np.empty(len(source.words), np.int64)
    for round_ in range(ROUNDS):
        _expect(*sentences, cells, table, round_ > 0, partners)
        if credits is not None:
            table[:, _COUNT] += credits
        _maximise(pairs, table)
        advance(1)
    return partners


def _content_words(corpus: Corpus, span: slice) -> tuple[np.ndarray, Lines]:
    """Their positions, and their lemma numbers line by line."""
    ids, entries = corpus.text.ids[span], corpus.lemmas.entries[span]
    positions = np.flatnonzero((entries >= 0) | (corpus.tags[span] == NUM))
    words = np.where(entries > NAME, entries, len(corpus.lemmas.lexemes) + ids)[positions]
    starts = np.append(0, np.searchsorted(positions, np.flatnonzero(ids == LINE_END)))
    return positions + span.start, Lines(words.astype(np.int32), starts)


@njit(cache=True, nogil=True)
def _number_pairs(
    lines: np.ndarray,
    source_starts: np.ndarray,
    target_starts: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    cells: np.ndarray,
) -> np.ndarray:
    """The distinct pairs of words that share a line, (pairs, 2). `cells` receives each line's grid of their numbers.

    All places of one source word are visited together, so a plain array tells which target words it has met.
    """
    ends = np.zeros(source.max() + 2 if len(lines) else 1, np.int64)
    for line in lines:
        for word in source[source_starts[line] : source_starts[line + 1]]:
            ends[word + 1] += 1
    ends = ends.cumsum()
    places, filled = np.empty((ends[-1], 3), np.int64), 0  # first cell, first target word, target words
    for line in lines:
        width = target_starts[line + 1] - target_starts[line]
        for word in source[source_starts[line] : source_starts[line + 1]]:
            places[ends[word]] = filled, target_starts[line], width
            ends[word] += 1
            filled += width
    numbers = np.full(target.max() + 1 if len(lines) else 0, -1, np.int64)
    pairs, count = np.empty((len(cells), 2), np.int32), 0  # only the rows that are written take memory
    for word in range(len(ends) - 1):
        first = count
        for place in range(ends[word - 1] if word else 0, ends[word]):
            cell, start, width = places[place]
            for column in range(width):
                other = target[start + column]
                if numbers[other] < first:
                    numbers[other], pairs[count, 0], pairs[count, 1] = count, word, other
                    count += 1
                cells[cell + column] = numbers[other]
    return pairs[:count].copy()


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _expect(
    lines: np.ndarray,
    source_starts: np.ndarray,
    target_starts: np.ndarray,
    cells: np.ndarray,
    table: np.ndarray,
    agree: bool,
    partners: np.ndarray,
) -> None:
    """Add the expected link counts to `table`; `partners` receives each source word's sure link."""
    forward, backward = np.empty((2, _LONGEST_SENTENCE**2), np.float32)
    by_column, by_row, column_places = np.empty((3, _LONGEST_SENTENCE))
    partners[:] = -1
    first = 0
    for line in lines:
        height, width = source_starts[line + 1] - source_starts[line], target_starts[line + 1] - target_starts[line]
        own = cells[first : first + height * width]
        for cell in range(len(own)):  # a loop of loads alone, so that they wait on memory together
            forward[cell], backward[cell] = table[own[cell], 0], table[own[cell], 1]
        # In a short line, two neighbours that swap places must not count as far apart.
        pull = _DIAGONAL * min((height + width) / _SHORT_PAIR, 1.0)
        for j in range(width):
            by_column[j], column_places[j] = _UNLINKED, (j + 0.5) / width
        for i in range(height):
            place, total = (i + 0.5) / height, _UNLINKED
            ones, others = forward[i * width :], backward[i * width :]
            for j in range(width):
                nearness = 1 / (1 + pull * abs(place - column_places[j])) ** 2
                ones[j] *= nearness
                others[j] *= nearness
                by_column[j] += ones[j]
                total += others[j]
            by_row[i] = 1 / total
        for j in range(width):
            by_column[j] = 1 / by_column[j]
        for i in range(height):
            surest = _SURE
            for j in range(width):
                one, other = forward[i * width + j] * by_column[j], backward[i * width + j] * by_row[i]
                table[own[i * width + j], _COUNT] += one * other if agree else (one + other) / 2
                if one * other > surest:
                    surest, partners[source_starts[line] + i] = one * other, target_starts[line] + j
        first += height * width


@njit(cache=True, nogil=True, error_model="numpy")
def _maximise(pairs: np.ndarray, table: np.ndarray) -> None:
    """Turn the counts into chances in both directions, and clear them."""
    totals = np.full((2, pairs.max() + 1 if len(pairs) else 0), _SMOOTHING)
    for pair in range(len(pairs)):
        for side in range(2):
            totals[side, pairs[pair, side]] += table[pair, _COUNT]
    for pair in range(len(pairs)):
        for side in range(2):
            table[pair, side] = table[pair, _COUNT] / totals[side, pairs[pair, side]]
        table[pair, _COUNT] = 0
