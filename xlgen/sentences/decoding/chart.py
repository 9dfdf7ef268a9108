"""Beam search over the chart of a sentence, by cube pruning (Chiang 2007), with several n-gram models at once."""

import heapq
from typing import NamedTuple

import numpy as np

from xlgen.constructions.extraction import PAD, SLOT
from xlgen.corpus.ngrams import ORDER, advance
from xlgen.jit import njit
from xlgen.sentences.rules.table import GROUP, SLOTS, START, STOP

MODELS = 2  # Over words, and over word classes.
HEAD = ORDER - 1  # The first words of a hypothesis, whose probability depends on what comes to stand before them.

# A hypothesis is a match, a rule of that match's group, and a hypothesis for each slot. `text` is a polynomial hash
# of its words, and `shift` what that hash multiplies by to make room for them.
HYPOTHESIS = np.dtype(
    [(name, "i4") for name in ("match", "rule", "first", "second", "length")]
    + [("head", "i4", HEAD), ("state", "i4", MODELS), ("fluency", "f4", MODELS), ("head_fluency", "f4", MODELS)]
    + [("score", "f4"), ("text", "i8"), ("shift", "i8")],
    align=True,
)
_BASE = 0x100000001B3
# Most hypotheses ask a model what others have asked, so recent answers are kept.
_ANSWER = np.dtype([("question", "i8"), ("log_chance", "f4"), ("state", "i4")])
_ANSWERS = 1 << 12


class Options(NamedTuple):
    """What a sentence evokes. The matches are sorted by width and start, and the last covers the sentence. The rules
    of group g are `groups[g]` to `groups[g + 1]`, best first. `symbols` (MODELS, words) is what a model calls a word.
    """

    matches: np.ndarray
    groups: np.ndarray
    targets: np.ndarray
    rule_scores: np.ndarray
    match_scores: np.ndarray
    symbols: np.ndarray


@njit(cache=True)
def search(
    options: Options, models: tuple[np.ndarray, ...], weights: np.ndarray, pool: np.ndarray, beam: int, final_beam: int
) -> tuple[int, int]:
    """Fill `pool` with hypotheses, and return the range of those for the whole sentence: distinct, best first."""
    matches, groups = options.matches, options.groups
    size = matches[-1, STOP]
    cells = np.zeros((size + 1, size + 1, 2), np.int32)  # The range of each span's hypotheses.
    answers = np.zeros(_ANSWERS, _ANSWER)
    used = match = 0
    while match < len(matches):
        start, stop = matches[match, START], matches[match, STOP]
        limit = final_beam if stop - start == size else beam
        free = used + limit  # Candidates are built past the room for those that are kept.
        pending = [(0, 0, 0, 0) for _ in range(0)]
        while match < len(matches) and matches[match, START] == start and matches[match, STOP] == stop:
            first, second = _fillers(cells, matches, match, 0)[0], _fillers(cells, matches, match, 1)[0]
            pending.append((match, groups[matches[match, GROUP]], first, second))
            match += 1
        heap, kept = [(0.0, 0) for _ in range(0)], used
        for _ in range(limit):
            for candidate in pending:
                _combine(options, models, weights, answers, pool, free, candidate)
                heapq.heappush(heap, (0.0 - pool[free].score, free))
                free += 1
            pending.clear()
            if not heap:
                break
            index = heapq.heappop(heap)[1]
            kept = _keep(pool, used, kept, index)
            # Each neighbour is reached one way only, so no record of visits is needed.
            here, rule, first, second = pool[index].match, pool[index].rule, pool[index].first, pool[index].second
            firsts, seconds = _fillers(cells, matches, here, 0), _fillers(cells, matches, here, 1)
            if second + 1 < seconds[1]:
                pending.append((here + 0, rule + 0, first + 0, second + 1))
            if second == seconds[0] and first + 1 < firsts[1]:
                pending.append((here + 0, rule + 0, first + 1, second + 0))
            if second == seconds[0] and first == firsts[0] and rule + 1 < groups[matches[here, GROUP] + 1]:
                pending.append((here + 0, rule + 1, first + 0, second + 0))
        cells[start, stop, 0], cells[start, stop, 1] = used, kept
        used = kept
    return cells[0, size, 0], cells[0, size, 1]


@njit(cache=True, inline="always")
def _fillers(cells: np.ndarray, matches: np.ndarray, match: int, slot: int) -> tuple[int, int]:
    start, stop = matches[match, SLOTS + 2 * slot], matches[match, SLOTS + 2 * slot + 1]
    return (cells[start, stop, 0] + 0, cells[start, stop, 1] + 0) if start >= 0 else (-1, -1)


@njit(cache=True)
def _keep(pool: np.ndarray, low: int, high: int, index: int) -> int:
    """Insert a candidate in the sorted range, unless its words are there with a better score. Returns the new end."""
    place = low
    while place < high and pool[place].text != pool[index].text:
        place += 1
    if place < high and pool[place].score >= pool[index].score:
        return high
    end = max(high, place + 1)
    while place > low and pool[place - 1].score < pool[index].score:
        pool[place] = pool[place - 1]
        place -= 1
    pool[place] = pool[index]
    return end


@njit(cache=True, inline="always")
def _combine(
    options: Options,
    models: tuple[np.ndarray, ...],
    weights: np.ndarray,
    answers: np.ndarray,
    pool: np.ndarray,
    index: int,
    candidate: tuple[int, int, int, int],
) -> None:
    """Build in `pool[index]` the hypothesis of a rule with its slots filled."""
    new, targets, symbols = pool[index], options.targets, options.symbols
    match, rule, first, second = candidate
    new.match, new.rule, new.first, new.second = candidate
    score = options.rule_scores[rule] + options.match_scores[match]
    for m in range(MODELS):
        state, length, fluency, head_fluency, text, shift = 0, 0, 0.0, 0.0, 0, 1
        for column in range(targets.shape[1]):
            symbol = targets[rule, column]
            if symbol == PAD:
                break
            is_slot = symbol < 0
            child = pool[index if not is_slot else first if symbol == SLOT else second]
            words = child.length if is_slot else 1
            if is_slot and length == 0:  # Nothing stands before the filler, so its scores hold.
                state, fluency, head_fluency = child.state[m], child.head_fluency[m], child.head_fluency[m]
                for k in range(HEAD):
                    new.head[k] = child.head[k]
            for k in range(0 if is_slot and length == 0 else min(words, HEAD)):
                word = child.head[k] if is_slot else symbol
                question = ((state << 24 | symbols[m, word]) * MODELS + m) + 1
                answer = answers[(question * 0x1E3779B97F4A7C15 >> 40) & (_ANSWERS - 1)]
                if answer.question != question:
                    answer.question = question
                    answer.log_chance, answer.state = advance(models[m], int(state), symbols[m, word])
                log_chance, state = answer.log_chance, answer.state
                fluency += log_chance
                if length + k < HEAD:
                    new.head[length + k] = word
                    head_fluency += log_chance
            length += words
            if is_slot:
                fluency += child.fluency[m] - child.head_fluency[m]
                state = child.state[m] if words > HEAD else state
                score += (child.score if m == 0 else 0.0) - weights[m] * child.fluency[m]
                text, shift = text * child.shift + child.text, shift * child.shift
            else:
                text, shift = text * _BASE + symbol + 1, shift * _BASE
        new.state[m], new.fluency[m], new.head_fluency[m] = state, fluency, head_fluency
        new.length, new.text, new.shift = length, text, shift
        score += weights[m] * fluency
    new.score = score


@njit(cache=True)
def read_out(pool: np.ndarray, low: int, high: int, targets: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The words of each hypothesis of a range, padded with PAD, and the hypotheses that it is built of, with -1."""
    longest = 0
    for index in range(low, high):
        longest = max(longest, pool[index].length)
    words, parts = np.full((high - low, longest), PAD, np.int32), np.full((high - low, 2 * size), -1, np.int32)
    for row in range(high - low):
        pending, count = [(low + row, 0)], 0
        while pending:
            index, position = pending.pop()
            parts[row, count] = index
            count += 1
            for symbol in targets[pool[index].rule]:
                if symbol >= 0:
                    words[row, position] = symbol
                    position += 1
                elif symbol != PAD:
                    child = pool[index].first if symbol == SLOT else pool[index].second
                    pending.append((child + 0, position))
                    position += pool[child].length
    return words, parts
