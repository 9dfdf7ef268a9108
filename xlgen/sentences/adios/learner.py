"""One ADIOS learner: visit each path, distil its leading pattern, rewire, until a pass adds nothing."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import groupby, islice, product
from typing import Literal

import numpy as np

from xlgen.corpus.vocabulary import BEGIN, END, Sentence, flatten
from xlgen.errors import XlgenError
from xlgen.parallel.shards import map_shards
from xlgen.sentences.adios.counts import MAX_SPAN, SpanCounts
from xlgen.sentences.adios.grammar import Grammar
from xlgen.sentences.adios.homogeneity import Use, interchangeable
from xlgen.sentences.adios.mex import leading_span
from xlgen.sentences.adios.search import leading_pattern

Slots = tuple[frozenset[int], ...]
Text = tuple[Sequence[Sentence], int]  # with the size of its vocabulary


@dataclass(frozen=True)
class AdiosSettings:
    """`eta` is the ratio that counts as a drop, `alpha` its significance level, `width` the window L, and `omega`
    the overlap at which a class is reused. Mode A rewires a pattern everywhere, mode B only where it is significant.
    With `guard`, a class keeps only members whose sentences are alike; without it, the algorithm is as published.
    """

    eta: float = 0.9
    alpha: float = 0.01
    width: int = 5
    omega: float = 0.65
    mode: Literal["A", "B"] = "A"
    guard: bool = True

    def __post_init__(self) -> None:
        for name in ("eta", "alpha", "omega"):
            if not 0 < getattr(self, name) < 1:
                raise XlgenError(f"{name} is {getattr(self, name)}. Choose a value between 0 and 1.")
        if not 3 <= self.width <= MAX_SPAN:
            raise XlgenError(f"The width is {self.width}. Choose one from 3 to {MAX_SPAN}.")
        if self.mode not in ("A", "B"):
            raise XlgenError(f"There is no mode {self.mode!r}. Choose A or B.")


def learn_grammars(
    sentences: Sequence[Sentence], words: int, settings: AdiosSettings, learners: int, executor: Executor | None = None
) -> list[Grammar]:
    """Learning is greedy, so each learner, visiting the sentences in an order of its own, finds another grammar."""
    return learn_cohorts([(sentences, words)], settings, learners, executor)[0]


def learn_cohorts(
    texts: Sequence[Text], settings: AdiosSettings, learners: int, executor: Executor | None = None
) -> list[list[Grammar]]:
    """`learn_grammars` for several texts in one map, so that all their learners can run at once."""
    grammars = map_shards(partial(_learn, settings), product(texts, range(learners)), executor)
    return [list(islice(grammars, learners)) for _ in texts]


def _learn(settings: AdiosSettings, shard: tuple[Text, int]) -> Grammar:
    (sentences, words), seed = shard
    copies = Counter(sentences)
    distinct = list(dict.fromkeys(random.Random(seed).sample(sentences, len(sentences))))
    learner = _Learner(distinct, np.array([copies[sentence] for sentence in distinct]), words, settings)
    while learner.run_pass():
        pass
    final = dict(zip(distinct, learner.paths, strict=True))
    learner.grammar.paths = [final[sentence][1:-1] for sentence in sentences]
    return learner.grammar


class _Learner:
    def __init__(self, sentences: list[Sentence], weights: np.ndarray, words: int, settings: AdiosSettings) -> None:
        self.grammar = Grammar(words)
        self.paths = [(BEGIN, *sentence, END) for sentence in sentences]
        self._sentences = list(self.paths)
        self._bounds = [list(range(len(path) + 1)) for path in self.paths]  # Where each symbol's words start.
        self._weights, self._settings = weights, settings
        self._counts = SpanCounts(self.paths, weights, settings.width)
        self._thresholds = (settings.eta, math.log(settings.alpha), settings.omega)
        self._symbols: dict[Sentence | frozenset[int], int] = {}
        self._classes = flatten([])
        self._paths_with: defaultdict[int, set[int]] = defaultdict(set)  # May keep paths that lost the symbol.
        for index, path in enumerate(self.paths):
            for symbol in path:
                self._paths_with[symbol].add(index)
        self._longest = max(map(len, self.paths))
        self._grow_scratch()

    def run_pass(self) -> bool:
        """Visit every path once, and say whether anything was rewired."""
        has_changed = False
        fruitless: set[Sentence] = set()  # Rewiring makes many paths equal.
        for index in range(len(self.paths)):
            path = self.paths[index]
            if len(path) < 4 or path in fruitless:
                continue
            found = leading_pattern(
                self._counts.table,
                self._counts.windows,
                np.array(path, np.int32),
                self._classes,
                self._marks,
                self._members,
                self._thresholds,
            )
            if found:
                slots = tuple(frozenset(s for _, s in group) for _, group in groupby(found, lambda pair: pair[0]))
                self._rewire(slots, (index, found[0][0]))
                has_changed = True
            else:
                fruitless.add(path)
        return has_changed

    def _rewire(self, slots: Slots, origin: tuple[int, int]) -> None:
        if self._settings.guard:
            slots = self._narrow(slots, origin)
        parts = tuple(min(slot) if len(slot) == 1 else self._symbol(slot) for slot in slots)
        pattern = self._symbol(parts)
        chosen: list[tuple[int, int]] = []
        for index, start in self._occurrences(slots):
            if chosen and chosen[-1] > (index, start - len(slots)):
                continue  # Of two overlapping occurrences, the left one is kept.
            if self._settings.mode == "A" or (index, start) == origin or self._is_significant(index, start, slots):
                chosen.append((index, start))
        changes: dict[int, Sentence] = {}
        for index, start in reversed(chosen):
            path = changes.get(index, self.paths[index])
            for part, filler in zip(parts, path[start:], strict=False):
                if part in self.grammar.classes:
                    self.grammar.classes[part][filler] += int(self._weights[index])
            changes[index] = (*path[:start], pattern, *path[start + len(slots) :])
            del self._bounds[index][start + 1 : start + len(slots)]
        self._paths_with[pattern].update(changes)
        self._counts.replace(changes)

    def _narrow(self, slots: Slots, origin: tuple[int, int]) -> Slots:
        own = self.paths[origin[0]][origin[1] :]
        for offset, slot in enumerate(slots):
            if len(slot) > 1:
                uses = (self._use(index, start + offset) for index, start in self._occurrences(slots))
                slots = (*slots[:offset], interchangeable(uses, own[offset]), *slots[offset + 1 :])
        return slots

    def _use(self, index: int, position: int) -> Use:
        bounds = self._bounds[index]
        return self.paths[index][position], self._sentences[index], bounds[position], bounds[position + 1]

    def _occurrences(self, slots: Slots) -> Iterator[tuple[int, int]]:
        """(path, position) of every match, in order."""
        holders = (set().union(*(self._paths_with[symbol] for symbol in slot)) for slot in slots)
        for index in sorted(set.intersection(*holders)):
            path = self.paths[index]
            for start in range(1, len(path) - len(slots)):
                if path[start] in slots[0] and all(map(frozenset.__contains__, slots, path[start:])):
                    yield index, start

    def _is_significant(self, index: int, start: int, slots: Slots) -> bool:
        path, last = self.paths[index], start + len(slots) - 1
        members, starts = flatten([*zip(path[:start]), *map(tuple, slots), *zip(path[last + 1 :])])
        choices = np.column_stack((starts[:-1], starts[1:]))
        limits = (start, start, last, last)
        return leading_span(self._counts.table, members, choices, limits, *self._thresholds[:2])[0] < 0

    def _symbol(self, content: Sentence | frozenset[int]) -> int:
        """The symbol of a pattern (a tuple) or a class (a set), made if it is new."""
        if content not in self._symbols:
            symbol = self._symbols[content] = self.grammar.size
            if isinstance(content, tuple):
                self.grammar.patterns[symbol] = content
            else:
                self.grammar.classes[symbol] = dict.fromkeys(sorted(content), 0)
                self._classes = flatten([tuple(members) for members in self.grammar.classes.values()])
            if self.grammar.size > self._marks.shape[1]:
                self._grow_scratch()
        return self._symbols[content]

    def _grow_scratch(self) -> None:
        self._marks = np.zeros((self._settings.width, 2 * self.grammar.size), np.bool_)
        self._members = np.empty(self._longest + self._marks.size, np.int32)
