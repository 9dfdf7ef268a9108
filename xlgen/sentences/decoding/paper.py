"""The paper's decoder (section 4): the structural language model threads a bag of evoked constructions."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from xlgen.constructions.extraction import PAD
from xlgen.corpus.ngrams import log_chances
from xlgen.corpus.vocabulary import BEGIN, END, UNKNOWN, Sentence
from xlgen.sentences.decoding.candidates import Candidates, Extra, Step, make_step
from xlgen.sentences.lm.structural import StructuralModel, as_rows
from xlgen.sentences.rules.table import GROUP, RULES, RULES_END, SLOTS, START, STOP, RuleTable, match_rules

PRUNING = 1.05  # A path is dropped when its average perplexity is this many times that of the best.
MAX_PATHS = 32
SHORTLIST = 64
MAX_EVOKED = 4  # For one span.
MAX_FILLERS = 2  # For one slot.
MAX_LEAP = 16  # How far past the first untranslated word a construction may start.


class _Evoked(NamedTuple):
    """A target construction, its slots filled, for the source words [start, stop)."""

    log_prior: float
    words: Sentence
    steps: tuple[Step, ...]
    start: int
    stop: int


class _Path(NamedTuple):
    log_prior: float
    words: Sentence
    steps: tuple[Step, ...]
    covered: int  # A bit for each source position, BEGIN's included.
    stop: int


class _Extensions(NamedTuple):
    """Pairs of a path and an evoked construction, by their numbers, with a guess at the log perplexity of each."""

    paths: np.ndarray
    evoked: np.ndarray
    guesses: np.ndarray


@dataclass
class PaperDecoder:
    """`vocabulary` is the number of target words, and `priming` the log odds in favour of going on where the last
    construction stopped. Of the paths that compete, the structural model scores the `shortlist` that look best.
    """

    table: RuleTable
    language_model: StructuralModel
    vocabulary: int
    priming: float
    shortlist: int | None = SHORTLIST

    def decode(self, sentence: Sentence, extras: Sequence[Extra]) -> Candidates:
        """Extend every path by every unused construction. Paths over equally many source words compete."""
        evoked = _evoke(sentence, extras, self.table)
        bag = _Bag(evoked, self._scores_alone(evoked), len(sentence))
        survivors: list[_Path] = []
        stacks: list[list[_Extensions]] = [[] for _ in range(len(sentence) + 1)]  # By the source words covered.
        for count, stack in enumerate(stacks):
            if count and not stack:
                continue
            paths = self._shortlisted(stack, survivors, evoked) if count else [_Path(0.0, (), (), 1, 1)]
            rows = self._rows([path.words for path in paths], closed=count == len(sentence))
            scores = self.language_model.log_chances(rows) + [path.log_prior for path in paths]
            log_perplexities = -scores / [len(path.words) + 1 for path in paths]
            ranking = np.argsort(log_perplexities, kind="stable")[:MAX_PATHS]
            kept = ranking[log_perplexities[ranking] < log_perplexities[ranking[0]] + math.log(PRUNING)]
            first = len(survivors)
            survivors += [paths[index] for index in kept]
            for width, extensions in bag.extend(survivors[first:], scores[kept], first, self.priming):
                stacks[count + width].append(extensions)
        best = sorted(ranking, key=lambda index: not paths[index].words)
        sentences, no_features = [paths[index].words for index in best], np.empty((len(best), 0))
        return Candidates(sentences, -log_perplexities[best], no_features, lambda rank: [*paths[best[rank]].steps])

    def _rows(self, sentences: Sequence[Sentence], closed: bool) -> np.ndarray:
        rows = as_rows(sentences, closed)
        return np.where(rows < self.vocabulary, rows, UNKNOWN)

    def _scores_alone(self, evoked: Sequence[_Evoked]) -> np.ndarray:
        """Each construction's log prior, plus the n-gram log probability of its words with nothing before them."""
        rows = self._rows([each.words for each in evoked], closed=False)
        rows[:, 0] = PAD
        fluency = log_chances(self.language_model.ngrams, rows.ravel()).reshape(rows.shape).sum(1)
        return fluency + [each.log_prior for each in evoked]

    def _shortlisted(
        self, stack: Sequence[_Extensions], survivors: Sequence[_Path], evoked: Sequence[_Evoked]
    ) -> list[_Path]:
        """The distinct paths of a stack, in the order of their words, in which they are cheapest to score."""
        merged = _Extensions(*map(np.concatenate, zip(*stack, strict=True)))
        chosen = np.argsort(merged.guesses, kind="stable")[: self.shortlist]
        rivals: dict[tuple[Sentence, int], _Path] = {}
        for path_number, evoked_number in zip(merged.paths[chosen], merged.evoked[chosen], strict=True):
            path, added = survivors[path_number], evoked[evoked_number]
            longer = _Path(
                path.log_prior + added.log_prior - self.priming * (added.start != path.stop),
                path.words + added.words,
                path.steps + added.steps,
                path.covered | (1 << added.stop) - (1 << added.start),
                added.stop,
            )
            key = longer.words, longer.covered
            rivals[key] = max(longer, rivals.get(key, longer))
        return [rivals[key] for key in sorted(rivals)]


class _Bag:
    """The evoked constructions as arrays (evoked,), so that every path is tried with every one at once."""

    def __init__(self, evoked: Sequence[_Evoked], scores: np.ndarray, source_length: int) -> None:
        self._scores, self._positions = scores, source_length + 2
        self._starts, self._stops, self._lengths = np.array([(e.start, e.stop, len(e.words)) for e in evoked]).T

    def extend(
        self, paths: Sequence[_Path], scores: np.ndarray, first: int, priming: float
    ) -> Iterator[tuple[int, _Extensions]]:
        """The extensions of `paths`, which are numbered from `first`, by how many source words they add."""
        covered = np.array([[path.covered >> k & 1 for k in range(self._positions)] for path in paths])
        covered_so_far = covered.cumsum(1)  # (paths, positions)
        is_free = covered_so_far[:, self._stops - 1] == covered_so_far[:, self._starts - 1]  # (paths, evoked)
        is_near = self._starts <= covered.argmin(1)[:, None] + MAX_LEAP
        path, added = np.nonzero(is_free & is_near)
        stops, lengths = np.array([(each.stop, len(each.words)) for each in paths]).T
        totals = scores[path] + self._scores[added] - priming * (self._starts[added] != stops[path])
        guesses = -totals / (lengths[path] + self._lengths[added] + 1)
        widths = self._stops[added] - self._starts[added]
        for width in np.unique(widths).tolist():
            here = widths == width
            yield width, _Extensions(first + path[here], added[here], guesses[here])


def _evoke(sentence: Sentence, extras: Sequence[Extra], table: RuleTable) -> list[_Evoked]:
    """The likeliest target constructions for each source span. A slot holds what its own source span evokes."""
    evoked: defaultdict[tuple[int, int], list[_Evoked]] = defaultdict(list)
    for start, stop, words, confidence in extras:
        evoked[start, stop].append(_Evoked(math.log(confidence), words, (Step(start, stop, (), words),), start, stop))
    matches = match_rules(table.trie, np.array((BEGIN, *sentence, END)))
    matches = matches[np.argsort(matches[:, STOP] - matches[:, START], kind="stable")]
    rule_ranges = table.trie[matches[:, GROUP]][:, [RULES, RULES_END]].tolist()
    for match, row, (first_rule, rules_end) in zip(matches, matches.tolist(), rule_ranges, strict=True):
        slots = [(row[k], row[k + 1]) for k in (SLOTS, SLOTS + 2) if row[k] >= 0]
        fillings = list(product(*(evoked[span][:MAX_FILLERS] for span in slots)))
        found = evoked[row[START], row[STOP]]
        for rule in range(first_rule, rules_end)[:MAX_EVOKED]:
            rule_prior = float(table.features[rule, 0])
            for fillers in fillings:
                log_prior = rule_prior + sum(filler.log_prior for filler in fillers)
                if len(found) < MAX_EVOKED or log_prior >= found[-1].log_prior:
                    found.append(_fill(make_step(match, table.targets[rule], rule), fillers, log_prior))
                    found[:] = sorted({each.words: each for each in sorted(found)}.values(), reverse=True)[:MAX_EVOKED]
    return [each for found in evoked.values() for each in found]


def _fill(step: Step, fillers: Sequence[_Evoked], log_prior: float) -> _Evoked:
    words = tuple(word for symbol in step.target for word in (fillers[~symbol].words if symbol < 0 else [symbol]))
    steps = (step, *(inner for filler in fillers for inner in filler.steps))
    return _Evoked(log_prior, words, steps, step.start, step.stop)
