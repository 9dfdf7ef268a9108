"""The default decoder: a sentence evokes rules, the chart search threads them, and the best few are scored again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from xlgen.constructions.extraction import MAX_SPAN, PAD, SECOND_SLOT, SLOT, TARGET_WIDTH
from xlgen.corpus.ngrams import advance
from xlgen.corpus.vocabulary import BEGIN, END, UNKNOWN, Sentence
from xlgen.jit import njit
from xlgen.sentences.decoding.candidates import Candidates, Extra, Step, make_step
from xlgen.sentences.decoding.chart import HYPOTHESIS, Options, read_out, search
from xlgen.sentences.decoding.features import COLUMN, FEATURES, LOG_CHANCES
from xlgen.sentences.decoding.grammar_evidence import GrammarEvidence
from xlgen.sentences.lm.context import ContextModel
from xlgen.sentences.lm.word_classes import ClassModel
from xlgen.sentences.rules.table import GROUP, RULES, RULES_END, SLOTS, START, STOP, RuleTable, match_rules

BEAM = 12
FINAL_BEAM = 40
MIN_LIST = 6  # The confidence compares the best translation with its rivals.
_JOIN, _SWAP = 0, 1  # The first two groups: neighbours in their order, and the other way round.
_NGRAMS = [COLUMN["word n-grams"], COLUMN["class n-grams"]]
_EXPECTED = [COLUMN["expected words"], COLUMN["expected pairs"]]
_SPANS = [COLUMN["source patterns"], COLUMN["crossed source patterns"]]


@dataclass
class Decoder:
    table: RuleTable
    ngrams: np.ndarray
    class_model: ClassModel
    context: ContextModel
    grammars: GrammarEvidence | None = None

    def decode(self, sentence: Sentence, extras: Sequence[Extra], weights: np.ndarray, top: int = 1) -> Candidates:
        """Every word needs a rule of its own, in the table or among `extras`."""
        matches, groups, rules, targets, features = self._evoke(np.array((BEGIN, *sentence, END)), extras)
        known = np.arange(max(len(self.class_model.classes), targets.max() + 1), dtype=np.int32)
        known[len(self.class_model.classes) :] = UNKNOWN
        symbols = np.array([known, self.class_model.classes[known]])
        log_odds = self.context.predict(sentence)
        # A rule is charged for unexpected words. Expected ones are rewarded in the end, when repeats are known.
        doubts = np.minimum(self.context.item_odds(log_odds, known[:, None])[:, 0, 0], 0)
        doubts[: END + 1] = 0
        sums = _word_sums(self.ngrams, targets, known, self.class_model.emissions[known], doubts)
        features[:, COLUMN["class n-grams"]], features[:, COLUMN["unexpected words"]] = sums[:, 1], sums[:, 2]
        scores = (features @ weights.astype(np.float32)).astype(float)

        # Within a group, the search tries rules in the order of their score with their own words as the only context.
        promise = scores + weights[_NGRAMS].sum() * sums[:, 0]
        order = np.argsort(np.repeat(np.arange(len(groups) - 1), np.diff(groups)) * (np.ptp(promise) + 1) - promise)
        rules, targets = rules[order], targets.take(order, axis=0)

        span_features = np.zeros((len(matches), len(_SPANS)))
        if self.grammars and self.grammars.parser:
            span_features = self.grammars.span_features(sentence)[matches[:, START], matches[:, STOP]]
        options = Options(matches, groups, targets, scores[order], span_features @ weights[_SPANS], symbols)
        final_beam, size = max(FINAL_BEAM, 2 * top), len(sentence) + 2
        pool = np.empty(size * min(size, MAX_SPAN + 1) * BEAM + len(matches) + 4 * final_beam, HYPOTHESIS)
        models = (self.ngrams, self.class_model.ngrams)
        low, high = search(options, models, weights[_NGRAMS], pool, BEAM, final_beam)
        words, parts = read_out(pool, low, high, targets, size)

        used, counts = parts[parts >= 0], (parts >= 0).sum(1)
        totals = np.add.reduceat(features[order[pool["rule"][used]]], np.cumsum(counts) - counts).astype(float)
        totals[:, _SPANS] = np.add.reduceat(span_features[pool["match"][used]], np.cumsum(counts) - counts)
        totals[:, _NGRAMS] += pool["fluency"][low:high]
        totals[:, _EXPECTED] = self.context.item_odds(log_odds, words).sum(2)
        # An empty translation comes last.
        is_empty = pool["length"][low:high] == 2
        best = np.lexsort((-totals @ weights, is_empty))[: max(MIN_LIST, 2 * top)]
        if self.grammars:  # The structural model is the dearest, so it sees only the best.
            rows = np.where(words[best] >= 0, known[words[best]], PAD)
            totals[best, COLUMN["structural model"]] = self.grammars.structural_gain(rows)
        ranking = best[np.lexsort((-totals[best] @ weights, is_empty[best]))]

        def steps(rank: int) -> list[Step]:
            chosen = pool[[part for part in parts[ranking[rank]] if part >= 0]]
            return [make_step(matches[each["match"]], targets[each["rule"]], rules[each["rule"]]) for each in chosen]

        sentences = [tuple(row[1 : row.index(END)]) for row in words[ranking].tolist()]
        return Candidates(sentences, totals[ranking] @ weights, totals[ranking], steps)

    def _evoke(self, words: np.ndarray, extras: Sequence[Extra]) -> tuple[np.ndarray, ...]:
        """The matches and their groups, then for each rule its row in the table, its target side and its features."""
        table, local = self.table, 2 + len(extras)
        matches = match_rules(table.trie, words)
        nodes, inverse = np.unique(matches[:, GROUP], return_inverse=True)
        matches[:, GROUP] = local + inverse
        sizes = table.trie[nodes, RULES_END] - table.trie[nodes, RULES]
        ends = np.cumsum(sizes)
        rules = np.repeat(table.trie[nodes, RULES_END] - ends, sizes) + np.arange(ends[-1])
        features = np.zeros((local + len(rules), len(FEATURES)), np.float32)
        features[local:, : table.features.shape[1]] = table.features.take(rules, axis=0)
        features[_JOIN, COLUMN["joins"]] = features[_SWAP, COLUMN["swaps"]] = 1

        targets = np.concatenate((np.full((local, TARGET_WIDTH), PAD, np.int32), table.targets.take(rules, axis=0)))
        targets[_JOIN, :2], targets[_SWAP, :2] = (SLOT, SECOND_SLOT), (SECOND_SLOT, SLOT)
        extra_matches = np.full((len(extras), matches.shape[1]), -1)
        for group, extra in enumerate(extras, 2):
            targets[group, : len(extra.words)] = extra.words
            extra_matches[group - 2, :SLOTS] = extra.start, extra.stop, group
            for name, value in _extra_features(extra).items():
                features[group, COLUMN[name]] = value

        matches = np.concatenate((matches, extra_matches, _joins(len(words))))
        spans = (matches[:, STOP] - matches[:, START]) * len(words) + matches[:, START]
        matches = matches.take(np.argsort(spans, kind="stable"), axis=0)
        groups = np.concatenate((np.arange(local + 1), local + ends))
        return matches, groups, np.append(np.full(local, -1), rules), targets, features


@njit(cache=True)
def _word_sums(
    ngrams: np.ndarray, targets: np.ndarray, known: np.ndarray, emissions: np.ndarray, doubts: np.ndarray
) -> np.ndarray:
    """For each rule, over its words: the n-gram log probability, the emissions and the doubts."""
    sums = np.zeros((len(targets), 3))
    for rule in range(len(targets)):
        state = 0
        for word in targets[rule]:
            if word < 0:
                state = 0
                continue
            log_chance, state = advance(ngrams, int(state), known[word])
            sums[rule, 0] += log_chance
            sums[rule, 1] += emissions[word]
            sums[rule, 2] += doubts[word]
    return sums


def _extra_features(extra: Extra) -> dict[str, float]:
    """A phrase model's answer is scored as a rule that is as likely as the answer is to be right."""
    chances = dict.fromkeys(LOG_CHANCES[:4], math.log(extra.confidence))
    return {**chances, "words": len(extra.words), "rules": 1, "copied words": 1}


@lru_cache(maxsize=64)
def _joins(size: int) -> np.ndarray:
    """The matches that put two neighbouring spans together. Past MAX_SPAN, a sentence only grows from its start."""
    rows = [
        (start, stop, group, start, middle, middle, stop)
        for start in range(size)
        for stop in range(start + 2, (min(size, start + MAX_SPAN) if start else size) + 1)
        for middle in range(max(start + 1, stop - MAX_SPAN), stop)
        for group in ((_JOIN, _SWAP) if start and stop < size else (_JOIN,))
    ]
    return np.array(rows)
