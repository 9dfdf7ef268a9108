"""The structural language model: the next word as predicted by every way of parsing the words so far.

For each learner, an n-gram model over the top-level symbols of its paths starts patterns and bare words, and patterns
unfold through their classes. A parser state is an n-gram history and the rest of the patterns under way. Given a
prefix, p(word) is the share of the states' weight that goes on to it, which sums to 1 over the vocabulary. The learners
are averaged, and mixed with a Kneser-Ney word model, which also takes over where a parse fails.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from xlgen.constructions.extraction import PAD
from xlgen.corpus.ngrams import advance, log_chances, train_ngrams
from xlgen.corpus.vocabulary import BEGIN, END, Sentence, flatten
from xlgen.jit import njit
from xlgen.sentences.adios.grammar import Grammar

PATH_ORDER = 4
MAX_STATES = 12  # The likeliest are kept and weighted anew, so the model stays normalised.
NEGLIGIBLE = 1e-10  # A lighter parse is not followed into a class, which bounds the work on deep grammars.
DEFAULT_SHARE = 0.3


class _Learner:
    def __init__(self, grammar: Grammar, top_level: np.ndarray) -> None:
        self.top_level = top_level
        parts: list[Sentence] = [()] * grammar.size
        chances: list[float] = []
        starters: list[set[int]] = [{word} for word in range(grammar.words)]  # The words that may open each symbol.
        for symbol in range(grammar.words, grammar.size):
            if symbol in grammar.patterns:
                parts[symbol] = (*grammar.patterns[symbol], -1)
                chances += [-1.0] * len(parts[symbol])
                starters.append(starters[parts[symbol][0]])
            else:
                parts[symbol] = tuple(grammar.classes[symbol])
                chances += grammar.member_chances(symbol).values()
                starters.append(set().union(*(starters[member] for member in parts[symbol])))
        opened: list[list[int]] = [[] for _ in range(grammar.words)]
        for symbol, words in enumerate(starters):
            for word in words:
                opened[word].append(symbol)
        self.grammar = (*flatten(parts), np.array(chances))
        self.opened = flatten(opened)


@dataclass
class StructuralModel:
    """`top_levels` has an n-gram model for each grammar, and `share` is the weight of the grammars in the mixture."""

    grammars: Sequence[Grammar]
    top_levels: Sequence[np.ndarray]
    ngrams: np.ndarray
    share: float = DEFAULT_SHARE

    def __post_init__(self) -> None:
        self._learners = [_Learner(*pair) for pair in zip(self.grammars, self.top_levels, strict=True)]

    @classmethod
    def train(cls, grammars: Sequence[Grammar], ngrams: np.ndarray) -> "StructuralModel":
        top_levels = [train_ngrams(grammar.paths, grammar.size, PATH_ORDER) for grammar in grammars]
        return cls(grammars, top_levels, ngrams)

    def recounted(self, ngrams: np.ndarray, kept: Sequence[int]) -> "StructuralModel":
        """The same grammars, with only the paths of the training sentences whose numbers are in `kept`."""
        grammars = [replace(grammar, paths=[grammar.paths[line] for line in kept]) for grammar in self.grammars]
        return replace(self.train(grammars, ngrams), share=self.share)

    def pack(self) -> dict[str, np.ndarray]:
        arrays = {"ngrams.words": self.ngrams}
        for index, (grammar, top_level) in enumerate(zip(self.grammars, self.top_levels, strict=True)):
            arrays |= {f"ngrams.paths{index}": top_level, **grammar.pack(f"target{index}")}
        return arrays

    @classmethod
    def unpack(cls, arrays: Mapping[str, np.ndarray], learners: int, words: int, share: float) -> "StructuralModel":
        grammars = [Grammar.unpack(arrays, f"target{index}", words) for index in range(learners)]
        top_levels = [arrays[f"ngrams.paths{index}"] for index in range(learners)]
        return cls(grammars, top_levels, arrays["ngrams.words"], share)

    def components(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """p(word | prefix) by the grammars and by Kneser-Ney, shaped as `rows`, with 1 for BEGIN and padding.

        Each row opens with BEGIN. Rows that share a prefix with the one above are cheaper.
        """
        flat = np.exp(log_chances(self.ngrams, np.pad(rows, ((0, 0), (0, 1)), constant_values=PAD).ravel()))
        plain = flat.reshape(len(rows), -1)[:, :-1]
        parsed = [_word_chances(each.top_level, each.grammar, each.opened, rows) for each in self._learners]
        return (np.mean(parsed, axis=0) if parsed else plain), plain

    def token_chances(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """The two components (2, tokens) of every word and END."""
        return np.hstack([np.array(self.components(as_rows([sentence])))[:, 0, 1:] for sentence in sentences])

    def log_chances(self, rows: np.ndarray) -> np.ndarray:
        """log p of each row (rows,)."""
        parsed, plain = self.components(rows)
        return np.log(self.share * parsed + (1 - self.share) * plain).sum(1)


def perplexities(token_chances: np.ndarray, share: float) -> tuple[float, float]:
    """Of the mixture and of Kneser-Ney alone. END and unknown words count in both."""
    parsed, plain = token_chances
    return float(np.exp(-np.log(share * parsed + (1 - share) * plain).mean())), float(np.exp(-np.log(plain).mean()))


def fit_share(token_chances: np.ndarray) -> float:
    """The weight of the grammars under which held-out tokens are likeliest. Kneser-Ney always keeps some."""
    return min((step / 20 for step in range(1, 20)), key=lambda share: perplexities(token_chances, share))


def as_rows(sentences: Sequence[Sentence], closed: bool = True) -> np.ndarray:
    """Sentences, or prefixes if not `closed`, with their markers and padding."""
    rows = np.full((len(sentences), max(map(len, sentences)) + 2), PAD, np.int32)
    for row, sentence in zip(rows, sentences, strict=True):
        row[: len(sentence) + 2] = (BEGIN, *sentence, END if closed else PAD)
    return rows


Arrays = tuple[np.ndarray, ...]


@njit(cache=True)
def _word_chances(top_level: np.ndarray, grammar: Arrays, opened: Arrays, rows: np.ndarray) -> np.ndarray:
    parts, starts, member_chances = grammar
    opened_symbols, opened_starts = opened
    width = rows.shape[1]
    result = np.ones(rows.shape)
    # The states after each word: a history, and the top of a stack of frames, or -1. A frame is the place in `parts`
    # where a pattern goes on, and the frame below.
    weights, states = np.zeros((width, MAX_STATES)), np.zeros((width, MAX_STATES, 2), np.int64)
    frames = [(0, 0)]
    frames_used = np.ones(width, np.int64)
    opens = np.zeros(len(starts), np.bool_)
    pending = [(0.0, 0, 0, 0) for _ in range(0)]
    weights[0, 0], states[0, 0, 0], states[0, 0, 1] = 1.0, top_level[1 + BEGIN].state, -1
    for row in range(len(rows)):
        is_shared = row > 0
        for at in range(1, width):
            word = rows[row, at]
            if word < 0:
                break
            is_shared = is_shared and word == rows[row - 1, at]
            if is_shared:
                result[row, at] = result[row - 1, at]
                continue
            while len(frames) > frames_used[at - 1]:
                frames.pop()
            for k in range(opened_starts[word], opened_starts[word + 1]):
                opens[opened_symbols[k]] = True
            for s in range(MAX_STATES):
                weight, history, frame = weights[at - 1, s], states[at - 1, s, 0], states[at - 1, s, 1]
                weights[at, s] = 0.0
                if weight > 0 and frame < 0:
                    for k in range(opened_starts[word], opened_starts[word + 1]):
                        log_chance, after = advance(top_level, history, opened_symbols[k])
                        pending.append((weight * np.exp(log_chance), after + 0, opened_symbols[k] + 0, -1))
                elif weight > 0 and opens[parts[frames[frame][0]]]:
                    place, below = frames[frame]
                    pending.append((weight, history, parts[place] + 0, _push(frames, parts, place + 1, below)))

            total = 0.0
            while pending:
                weight, history, symbol, frame = pending.pop()
                if symbol == word:
                    total += weight
                    _keep_state(weights[at], states[at], weight, history, frame)
                elif member_chances[starts[symbol]] < 0:
                    place = starts[symbol]
                    pending.append((weight, history, parts[place] + 0, _push(frames, parts, place + 1, frame)))
                else:
                    for k in range(starts[symbol], starts[symbol + 1]):
                        if opens[parts[k]] and weight > NEGLIGIBLE:
                            pending.append((weight * member_chances[k], history, parts[k] + 0, frame))
            for k in range(opened_starts[word], opened_starts[word + 1]):
                opens[opened_symbols[k]] = False
            result[row, at], frames_used[at] = total, len(frames)

            if total == 0:  # Every parse failed: start again at the top level, with the word as the only history.
                weights[at, 0], states[at, 0, 0], states[at, 0, 1] = 1.0, top_level[1 + word].state, -1
            kept = 0.0
            for s in range(MAX_STATES):
                kept += weights[at, s]
            for s in range(MAX_STATES):
                weights[at, s] /= kept
    return result


@njit(cache=True, inline="always")
def _push(frames: list[tuple[int, int]], parts: np.ndarray, place: int, below: int) -> int:
    if parts[place] < 0:
        return below
    frames.append((place, below))
    return len(frames) - 1


@njit(cache=True)
def _keep_state(weights: np.ndarray, states: np.ndarray, weight: float, history: int, frame: int) -> None:
    """Add to an equal state, or else take the place of the lightest."""
    lightest = 0
    for s in range(MAX_STATES):
        if weights[s] > 0 and states[s, 0] == history and states[s, 1] == frame:
            weights[s] += weight
            return
        lightest = s if weights[s] < weights[lightest] else lightest
    if weight > weights[lightest]:
        weights[lightest], states[lightest, 0], states[lightest, 1] = weight, history, frame
