"""The construction map as rules: T(x1 bites x2) = T(x1) muerde T(x2) (section 3).

Wherever two mapped constructions stand in a sentence pair, classes with corresponding fillers become shared slots.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import product

import numpy as np

from xlgen.constructions.extraction import PAD, SECOND_SLOT, SLOT, SOURCE_WIDTH, TARGET_WIDTH, WIDTH
from xlgen.corpus.vocabulary import Sentence
from xlgen.sentences.adios.grammar import Grammar
from xlgen.sentences.adios.parser import Node, Parser
from xlgen.sentences.mapping.matrices import incidence
from xlgen.sentences.mapping.spectra import ConstructionMap, Side, learn_map

MIN_STRENGTH = 0.1
MIN_COUNT_TO_DROP = 10
MIN_SEED_CHANCE = 0.3


def induce_dictionary(
    sources: Sequence[Sentence], targets: Sequence[Sentence], chances: Sequence[np.ndarray]
) -> set[tuple[int, int]]:
    """The word pairs that are linked in a good share of the places where the rarer of the two occurs."""
    source_counts, target_counts = (Counter(word for line in side for word in line) for side in (sources, targets))
    links = Counter(
        (source[i], target[j])
        for source, target, chance in zip(sources, targets, chances, strict=True)
        for i, j in np.argwhere(chance[1:-1, 1:-1] > 0.5).tolist()
    )
    return {(a, b) for (a, b), n in links.items() if n >= MIN_SEED_CHANCE * min(source_counts[a], target_counts[b])}


def map_constructions(
    grammars: tuple[Grammar, Grammar],
    pairs: Sequence[tuple[Sentence, Sentence]],
    seeds: Collection[tuple[int, int]],
    spectra: bool,
    relax: bool,
) -> list[np.ndarray]:
    """For each sentence pair, the rules (rules, WIDTH) of the mapped constructions that it holds."""
    parsers = [Parser(grammar) for grammar in grammars]
    # Parsing twice costs less than holding every chart.
    sides = [
        Side(parser.grammar, incidence((_nodes(parser, pair[side]) for pair in pairs), parser.grammar.size))
        for side, parser in enumerate(parsers)
    ]
    reader = _RuleReader(parsers, learn_map(sides[0], sides[1], seeds, spectra, relax), seeds, sides[0])
    return [np.array(list(reader.rules(*pair)), np.int32).reshape(-1, WIDTH) for pair in pairs]


def _nodes(parser: Parser, sentence: Sentence) -> dict[int, list[Node]]:
    nodes: dict[int, list[Node]] = {}
    for symbols in parser.chart(sentence):
        for symbol, ends in symbols.items():
            nodes.setdefault(symbol, []).extend(ends.values())
    return nodes


class _RuleReader:
    def __init__(
        self, parsers: Sequence[Parser], links: ConstructionMap, seeds: Collection[tuple[int, int]], source: Side
    ) -> None:
        self._parsers, self._links, self._seeds = parsers, links, seeds
        self._counts = source.occurrences.sum(0)

    def rules(self, source: Sentence, target: Sentence) -> set[Sentence]:
        source_nodes, target_nodes = _nodes(self._parsers[0], source), _nodes(self._parsers[1], target)
        seeded = [(i, j) for i, a in enumerate(source) for j, b in enumerate(target) if (a, b) in self._seeds]
        rules, grammar = set(), self._parsers[0].grammar
        for symbol in source_nodes.keys() - grammar.classes.keys():
            is_word, links = symbol < grammar.words, self._links.get(symbol, {})
            may_drop = is_word and self._counts[symbol] >= MIN_COUNT_TO_DROP
            floor = MIN_STRENGTH if may_drop or not is_word else 0
            present = [n for b, strength in links.items() if strength > floor for n in target_nodes.get(b, ())]
            for node in source_nodes[symbol]:
                other = next((other for other in present if _is_closed(seeded, node, other)), None)
                if other is not None:
                    slots = self._shared_slots(node, other, seeded)
                    rules.add(_row(_spell(source, node, slots, 0), _spell(target, other, slots, 1)))
                elif may_drop and not present:
                    rules.add(_row((symbol,), ()))
        return {row for row in rules if len(row) == WIDTH}

    def _shared_slots(self, node: Node, other: Node, seeded: list[tuple[int, int]]) -> list[tuple[Node, Node]]:
        """Up to two pairs of classes with corresponding fillers, in source order. Other classes keep their words."""
        pairs = product(_slots(self._parsers[0].grammar, node), _slots(self._parsers[1].grammar, other))
        fitting = [
            (x, y) for x, y in pairs if any(x.start <= i < x.end for i, _ in seeded) and _is_closed(seeded, x, y)
        ]
        chosen: list[tuple[Node, Node]] = []
        for x, y in sorted(fitting, key=lambda pair: -self._links.get(pair[0].symbol, {}).get(pair[1].symbol, 0)):
            if len(chosen) < 2 and all(x is not taken[0] and y is not taken[1] for taken in chosen):
                chosen.append((x, y))
        if sum(x.end - x.start for x, _ in chosen) == node.end - node.start:
            chosen.pop()  # A rule needs a word to be evoked by.
        return sorted(chosen, key=lambda pair: pair[0].start)


def _is_closed(seeded: list[tuple[int, int]], node: Node, other: Node) -> bool:
    """Whether each word of either node that the dictionary finds in the other sentence is found in the other node."""
    inside = [(i, j) for i, j in seeded if node.start <= i < node.end and other.start <= j < other.end]
    rows, columns = {i for i, _ in inside}, {j for _, j in inside}
    return all(
        (i in rows or not node.start <= i < node.end) and (j in columns or not other.start <= j < other.end)
        for i, j in seeded
    )


def _slots(grammar: Grammar, node: Node) -> Iterator[Node]:
    for child in node.children:
        yield from [child] if child.symbol in grammar.classes else _slots(grammar, child)


def _spell(sentence: Sentence, node: Node, slots: list[tuple[Node, Node]], side: int) -> Sentence:
    symbols = list(sentence[: node.end])
    named = zip((pair[side] for pair in slots), (SLOT, SECOND_SLOT if side else SLOT), strict=False)
    for slot, name in sorted(named, key=lambda pair: -pair[0].start):
        symbols[slot.start : slot.end] = [name]
    return tuple(symbols[node.start :])


def _row(source: Sentence, target: Sentence) -> Sentence:
    return (*source, *[PAD] * (SOURCE_WIDTH - len(source)), *target, *[PAD] * (TARGET_WIDTH - len(target)))
