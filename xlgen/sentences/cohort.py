"""The grammar of one language, as words in and words out: what `xlgen sentences grammar` shows."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from typing import Any

from xlgen.corpus.vocabulary import Vocabulary
from xlgen.errors import XlgenError
from xlgen.formats.pcfg import Symbol, write_pcfg
from xlgen.formats.streams import AnyPath
from xlgen.sentences.adios.grammar import Grammar, merge
from xlgen.sentences.adios.learner import AdiosSettings, learn_grammars
from xlgen.sentences.adios.parser import Node, Parser
from xlgen.sentences.text.tokens import keep_short, split_words


def learn_grammar(
    lines: Iterable[str], learners: int = 1, executor: Executor | None = None, **settings: Any
) -> "Cohort":
    """Run ADIOS on a sentence a line. `settings` are those of `AdiosSettings`."""
    if learners < 1:
        raise XlgenError(f"{learners} learners were asked for. Ask for at least one.")
    checked = AdiosSettings(**settings)
    sentences = [sentence for (sentence,) in keep_short([(split_words(line),) for line in lines])]
    vocabulary = Vocabulary(word for sentence in sentences for word in sentence)
    encoded = [vocabulary.encode(sentence) for sentence in sentences]
    return Cohort(vocabulary, learn_grammars(encoded, len(vocabulary), checked, learners, executor))


class Cohort:
    """Several learners as one grammar: it accepts what any of them accepts, and generates as a random one does."""

    def __init__(self, vocabulary: Vocabulary, grammars: Sequence[Grammar]) -> None:
        self.vocabulary, self.grammar = vocabulary, merge(grammars)
        self._parser = Parser(self.grammar)

    def accepts(self, line: str) -> bool:
        return self._parser.accepts(self.vocabulary.encode(split_words(line)))

    def generate(self, count: int, seed: int = 0) -> list[str]:
        rng = random.Random(seed)
        return [" ".join(self.vocabulary.decode(self.grammar.generate(rng))) for _ in range(count)]

    def parse(self, line: str) -> str:
        """The sentence with brackets around the patterns of its cover, which need not be whole."""
        words = split_words(line)

        def spell(node: Node) -> str:
            inner = " ".join(map(spell, node.children)) or words[node.start]
            return f"[{self._name(node.symbol)} {inner}]" if node.symbol in self.grammar.patterns else inner

        return " ".join(map(spell, self._parser.cover(self.vocabulary.encode(words))))

    def describe(self) -> Iterator[str]:
        """A line for each pattern, the most used first and with its commonest wording; then one for each class."""
        grammar = self.grammar
        uses = Counter(symbol for path in grammar.paths for symbol in path)
        for symbol in reversed(range(grammar.words, grammar.size)):
            uses.update(grammar.classes.get(symbol, {}))
            for part in grammar.patterns.get(symbol, ()):
                uses[part] += uses[symbol]
        for symbol in sorted(grammar.patterns, key=lambda symbol: -uses[symbol]):
            parts = " ".join(map(self._name, grammar.patterns[symbol]))
            yield f'{self._name(symbol)} = {parts}    ({uses[symbol]} uses, as in "{self._example(symbol)}")'
        for symbol, members in grammar.classes.items():
            names = (self._name(member) for member, _ in Counter(members).most_common())
            yield f"{self._name(symbol)} = {{{' | '.join(names)}}}"

    def write_pcfg(self, path: AnyPath) -> None:
        def symbols(parts: Iterable[int]) -> list[Symbol]:
            return [Symbol(self._name(part), part < self.grammar.words) for part in parts]

        rules = self.grammar.productions()
        write_pcfg(path, ((self._name(left) if left else "S", symbols(parts), chance) for left, parts, chance in rules))

    def _name(self, symbol: int) -> str:
        if symbol < self.grammar.words:
            return self.vocabulary.words[symbol]
        return f"{'P' if symbol in self.grammar.patterns else 'E'}{symbol - self.grammar.words + 1}"

    def _example(self, symbol: int) -> str:
        if symbol in self.grammar.classes:
            return self._example(Counter(self.grammar.classes[symbol]).most_common(1)[0][0])
        return " ".join(map(self._example, self.grammar.patterns.get(symbol, ()))) or self._name(symbol)
