"""The rules that one sentence pair supports: T(x1 bites x2) = T(x1) muerde T(x2) (section 3).

The source side of a rule is a word or a pattern of the source grammar, so `a hen pushes a bee` might give:

    a word                          hen          => תרנגולת
    a pattern                       pushes a bee => דוחפת דבורה
    a pattern with shared slots     pushes a X1  => דוחפת X1
    a word's frame                  X1 pushes X2 => X1 דוחפת X2
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from xlgen.constructions.extraction import MAX_UNLINKED, SECOND_SLOT, SLOT, SOURCE_WIDTH, TARGET_WIDTH
from xlgen.corpus.vocabulary import Sentence
from xlgen.sentences.adios.grammar import Grammar
from xlgen.sentences.adios.parser import Node
from xlgen.sentences.mapping.spectra import ConstructionMap

MIN_PATTERN_STRENGTH = 0.1

Span = tuple[int, int]  # The words [start, end).


class Rule(NamedTuple):
    source: Sentence
    target: Sentence


class Parse(NamedTuple):
    """A sentence, with the places at which each symbol of its grammar occurs."""

    words: Sentence
    nodes: Mapping[int, Sequence[Node]]


class RuleReader:
    """`links` (source words, target words) says which words of the two sentences correspond."""

    def __init__(self, source: Parse, target: Parse, links: np.ndarray) -> None:
        self._source, self._target = source, target
        self._targets_of: list[list[int]] = [[] for _ in source.words]
        self._sources_of: list[list[int]] = [[] for _ in target.words]
        for i, j in np.argwhere(links).tolist():
            self._targets_of[i].append(j)
            self._sources_of[j].append(i)
        self._counterparts: dict[Span, Span | None] = {}

    def rules(self, grammar: Grammar, mapping: ConstructionMap) -> set[Rule]:
        """`grammar` is that of the source."""
        spans = {(node.start, node.end) for nodes in self._source.nodes.values() for node in nodes}
        spans.add((0, len(self._source.words)))
        constructions = {span: other for span in spans if (other := self._counterpart(span))}
        rules = {
            *self._unmatched_words(),
            *(self._rule(span, other) for span, linked in constructions.items() for other in self._widened(*linked)),
            *(self._rule(span, other) for span, other in self._mapped_patterns(grammar, mapping)),
        }
        for span, slots in {*self._patterns_with_slots(grammar), *self._frames(constructions)}:
            has_a_word = sum(end - start for start, end in slots) < span[1] - span[0]  # To be evoked by.
            if has_a_word and (other := self._counterpart(span)):
                rules.add(self._rule(span, other, slots))
        return {rule for rule in rules if len(rule.source) <= SOURCE_WIDTH and len(rule.target) <= TARGET_WIDTH}

    def _counterpart(self, span: Span) -> Span | None:
        """The target words from the span's first link to its last, unless any of them is linked outside the span."""
        if span not in self._counterparts:
            start, end = span
            linked = [j for targets in self._targets_of[start:end] for j in targets]
            low, high = min(linked, default=0), max(linked, default=-1) + 1
            is_closed = all(start <= i < end for sources in self._sources_of[low:high] for i in sources)
            self._counterparts[span] = (low, high) if linked and is_closed else None
        return self._counterparts[span]

    def _widened(self, low: int, high: int) -> list[Span]:
        """A target span, also with the unlinked words at its edges: Hebrew's object marker has no English word."""
        is_linked = self._sources_of
        lows = [k for k in range(max(low - MAX_UNLINKED, 0), low + 1) if not any(is_linked[k:low])]
        highs = [k for k in range(high, min(high + MAX_UNLINKED, len(is_linked)) + 1) if not any(is_linked[high:k])]
        return list(product(lows, highs))

    def _unmatched_words(self) -> Iterator[Rule]:
        """A word with no counterpart of its own is translated as its first link, or as nothing."""
        for i, word in enumerate(self._source.words):
            if not self._counterpart((i, i + 1)):
                yield Rule((word,), tuple(self._target.words[j] for j in self._targets_of[i][:1]))

    def _mapped_patterns(self, grammar: Grammar, mapping: ConstructionMap) -> Iterator[tuple[Span, Span]]:
        """Each pattern with the strongest of its mapped constructions from which no link leads elsewhere."""
        for symbol in self._source.nodes.keys() & grammar.patterns.keys():
            strong = (other for other, strength in mapping.get(symbol, {}).items() if strength > MIN_PATTERN_STRENGTH)
            present = [node for other in strong for node in self._target.nodes.get(other, ())]
            for node in self._source.nodes[symbol]:
                if other := next((other for other in present if self._correspond(node, other)), None):
                    yield (node.start, node.end), (other.start, other.end)

    def _correspond(self, node: Node, other: Node) -> bool:
        linked = self._counterpart((node.start, node.end))
        if linked is None or linked[0] < other.start or linked[1] > other.end:
            return False
        return not any(self._sources_of[other.start : linked[0]] + self._sources_of[linked[1] : other.end])

    def _patterns_with_slots(self, grammar: Grammar) -> Iterator[tuple[Span, tuple[Span, ...]]]:
        """One or two classes of a pattern are opened as shared slots. Its other classes keep their words."""
        for symbol in self._source.nodes.keys() & grammar.patterns.keys():
            for node in self._source.nodes[symbol]:
                classes = [span for span in _class_spans(grammar, node) if self._counterpart(span)]
                for slots in (*combinations(classes, 1), *combinations(classes, 2)):
                    yield (node.start, node.end), slots

    def _frames(self, constructions: Collection[Span]) -> Iterator[tuple[Span, tuple[Span, ...]]]:
        """Each word with a slot for the construction before it, the one after it, or both."""
        for i in range(len(self._source.words)):
            before = [span for span in constructions if span[1] == i]
            after = [span for span in constructions if span[0] == i + 1]
            yield from (((left[0], i + 1), (left,)) for left in before)
            yield from (((i, right[1]), (right,)) for right in after)
            yield from (((left[0], right[1]), (left, right)) for left, right in product(before, after))

    def _rule(self, span: Span, other: Span, slots: Sequence[Span] = ()) -> Rule:
        source_slots = dict.fromkeys(slots, SLOT)
        target_slots = dict(zip(filter(None, map(self._counterpart, slots)), (SLOT, SECOND_SLOT), strict=False))
        return Rule(_spell(self._source.words, span, source_slots), _spell(self._target.words, other, target_slots))


def _class_spans(grammar: Grammar, node: Node) -> Iterator[Span]:
    for child in node.children:
        yield from [(child.start, child.end)] if child.symbol in grammar.classes else _class_spans(grammar, child)


def _spell(sentence: Sentence, span: Span, slots: Mapping[Span, int]) -> Sentence:
    """The words of the span, with each slot's words replaced by its symbol."""
    symbols = sentence[: span[1]]
    for start, end in sorted(slots, reverse=True):
        symbols = (*symbols[:start], slots[start, end], *symbols[end:])
    return symbols[span[0] :]
