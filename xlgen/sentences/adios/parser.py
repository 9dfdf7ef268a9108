"""A bottom-up chart parser. Few new sentences parse whole, so it also gives partial covers."""

from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

from xlgen.corpus.vocabulary import END, Sentence
from xlgen.sentences.adios.grammar import Grammar


class Node(NamedTuple):
    """A word, pattern or class over the words [start, end). The one child of a class is its member."""

    symbol: int
    start: int
    end: int
    children: tuple["Node", ...] = ()


Chart = list[dict[int, dict[int, Node]]]  # By start, symbol and end.


class Parser:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._classes_of: defaultdict[int, list[int]] = defaultdict(list)
        self._patterns_from: dict[int, dict[int, list[int]]] = {}  # By first and second part.
        for symbol, members in grammar.classes.items():
            for member in members:
                self._classes_of[member].append(symbol)
        for symbol, parts in grammar.patterns.items():
            self._patterns_from.setdefault(parts[0], {}).setdefault(parts[1], []).append(symbol)

    def chart(self, sentence: Sentence) -> Chart:
        """Every symbol that derives a stretch of the sentence, with one derivation of it."""
        chart: Chart = [{} for _ in range(len(sentence) + 1)]
        for start in reversed(range(len(sentence))):
            agenda = [Node(sentence[start], start, start + 1)]
            for node in agenda:
                ends = chart[start].setdefault(node.symbol, {})
                if node.end in ends:
                    continue
                ends[node.end] = node
                agenda += [Node(symbol, start, node.end, (node,)) for symbol in self._classes_of.get(node.symbol, ())]
                by_second = self._patterns_from.get(node.symbol, {})
                for second in by_second.keys() & chart[node.end].keys():
                    for pattern in by_second[second]:
                        agenda += self._complete(pattern, node, chart)
        return chart

    def cover(self, sentence: Sentence) -> list[Node]:
        """The fewest patterns and bare words that make up the sentence; of equal covers, the older patterns."""
        chart = self.chart(sentence)
        covers: dict[int, list[Node]] = {len(sentence): []}
        for start in reversed(range(len(sentence))):
            symbols = sorted(chart[start].keys() - self.grammar.classes.keys())
            nodes = (node for symbol in symbols for node in chart[start][symbol].values())
            first = min(nodes, key=lambda node: len(covers[node.end]))
            covers[start] = [first, *covers[first.end]]
        return covers[0]

    def accepts(self, sentence: Sentence) -> bool:
        """Whether some path of the grammar derives the whole sentence."""
        chart = self.chart(sentence)
        reached: list[dict[int, Any]] = [{} for _ in chart]  # Branches of the tree of paths, each once.
        reached[0][0] = self._path_tree
        for start, symbols in enumerate(chart):
            for branch in reached[start].values():
                for symbol in branch.keys() & symbols.keys():
                    for end in symbols[symbol]:
                        reached[end][id(branch[symbol])] = branch[symbol]
        return any(END in branch for branch in reached[-1].values())

    def _complete(self, pattern: int, first: Node, chart: Chart) -> list[Node]:
        matches: dict[int, tuple[Node, ...]] = {first.end: (first,)}
        for part in self.grammar.patterns[pattern][1:]:
            matches = {
                end: (*children, node)
                for position, children in matches.items()
                if part in chart[position]
                for end, node in chart[position][part].items()
            }
        return [Node(pattern, first.start, end, children) for end, children in matches.items()]

    @cached_property
    def _path_tree(self) -> dict[int, Any]:
        tree: dict[int, Any] = {}
        for path in self.grammar.paths:
            branch = tree
            for symbol in (*path, END):
                branch = branch.setdefault(symbol, {})
        return tree
