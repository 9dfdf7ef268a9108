"""What one learner knows: patterns, equivalence classes and the paths that the sentences were reduced to."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from xlgen.corpus.vocabulary import Sentence, flatten, unflatten


@dataclass
class Grammar:
    """Symbols below `words` are terminals. Any other refers only to lower symbols, so there are no cycles.

    `classes` gives each member's count in training, and `paths` one path for each training sentence, without markers.
    """

    words: int
    patterns: dict[int, Sentence] = field(default_factory=dict)
    classes: dict[int, dict[int, int]] = field(default_factory=dict)
    paths: list[Sentence] = field(default_factory=list)

    @property
    def size(self) -> int:
        return self.words + len(self.patterns) + len(self.classes)

    def member_chances(self, symbol: int) -> dict[int, float]:
        """p(member | class). Half a count is added, since a member may never have been rewired."""
        members = self.classes[symbol]
        total = sum(members.values()) + len(members) / 2
        return {member: (count + 0.5) / total for member, count in members.items()}

    def productions(self) -> Iterator[tuple[int | None, Sentence, float]]:
        """The grammar as a PCFG: (left side, right side, probability), where None is the start symbol."""
        for path, count in Counter(self.paths).most_common():
            yield None, path, count / len(self.paths)
        for symbol, parts in self.patterns.items():
            yield symbol, parts, 1.0
        for symbol in self.classes:
            for member, chance in self.member_chances(symbol).items():
                yield symbol, (member,), chance

    def generate(self, rng: random.Random) -> Sentence:
        pending, sentence = list(reversed(rng.choice(self.paths))), []
        while pending:
            symbol = pending.pop()
            if symbol in self.patterns:
                pending.extend(reversed(self.patterns[symbol]))
            elif symbol in self.classes:
                chances = self.member_chances(symbol)
                pending.extend(rng.choices(list(chances), list(chances.values())))
            else:
                sentence.append(symbol)
        return tuple(sentence)

    def pack(self, name: str) -> dict[str, np.ndarray]:
        """A row of parts for each symbol past the words; counts are -1 in a pattern."""
        symbols = range(self.words, self.size)
        parts, starts = flatten([self.patterns.get(symbol) or tuple(self.classes[symbol]) for symbol in symbols])
        counts, _ = flatten(
            [tuple(self.classes[s].values()) if s in self.classes else (-1,) * len(self.patterns[s]) for s in symbols]
        )
        return {f"{name}.parts": parts, f"{name}.counts": counts, f"{name}.starts": starts}

    @classmethod
    def unpack(cls, arrays: Mapping[str, np.ndarray], name: str, words: int) -> "Grammar":
        """The patterns and classes that `pack` wrote. The paths, which are training text, are not kept."""
        grammar, starts = cls(words), arrays[f"{name}.starts"]
        rows = zip(unflatten(arrays[f"{name}.parts"], starts), unflatten(arrays[f"{name}.counts"], starts), strict=True)
        for symbol, (parts, counts) in enumerate(rows, words):
            if counts[0] < 0:
                grammar.patterns[symbol] = parts
            else:
                grammar.classes[symbol] = dict(zip(parts, counts, strict=True))
        return grammar


def merge(grammars: Sequence[Grammar]) -> Grammar:
    """The union of several learners' grammars, in which equal patterns and equal classes are one symbol."""
    merged = Grammar(grammars[0].words)
    symbols: dict[Sentence | frozenset[int], int] = {}
    for grammar in grammars:
        renamed = list(range(grammar.words))
        for symbol in range(grammar.words, grammar.size):
            if symbol in grammar.patterns:
                parts = tuple(renamed[part] for part in grammar.patterns[symbol])
                renamed.append(symbols.setdefault(parts, merged.size))
                merged.patterns[renamed[-1]] = parts
            else:
                counts = Counter({renamed[member]: count for member, count in grammar.classes[symbol].items()})
                renamed.append(symbols.setdefault(frozenset(counts), merged.size))
                counts.update(merged.classes.get(renamed[-1], {}))
                merged.classes[renamed[-1]] = dict(counts)
        merged.paths += [tuple(renamed[symbol] for symbol in path) for path in grammar.paths]
    return merged
