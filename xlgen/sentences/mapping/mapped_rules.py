"""From two grammars and a dictionary to the rules of the paper's method, each with its prior."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xlgen.constructions.extraction import PAD, SOURCE_WIDTH, WIDTH
from xlgen.corpus.vocabulary import Sentence
from xlgen.sentences.adios.grammar import Grammar
from xlgen.sentences.adios.parser import Node, Parser
from xlgen.sentences.mapping.frames import Parse, Rule, RuleReader
from xlgen.sentences.mapping.links import estimate_priming, link_words
from xlgen.sentences.mapping.matrices import incidence, top_of_groups
from xlgen.sentences.mapping.spectra import ConstructionMap, Side, learn_map
from xlgen.sentences.rules.features import log_frequency
from xlgen.sentences.rules.table import RuleTable

MIN_SEED_CHANCE = 0.3
# A word may be translated as nothing if it went without a link this often, and in this share of its pairs.
MIN_COUNT_TO_DROP, MIN_SHARE_TO_DROP = 3, 0.3
MAX_ALTERNATIVES = 4  # Target sides kept for one source side.


class MappedRules(NamedTuple):
    """The one feature of a rule is its log prior. `priming` is as in `PaperDecoder`."""

    table: RuleTable
    priming: float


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
    pairs: Mapping[tuple[Sentence, Sentence], int],
    seeds: Collection[tuple[int, int]],
    spectra: bool,
    relax: bool,
) -> MappedRules:
    """`pairs` gives each sentence pair the number of times that it counts."""
    source_parser, target_parser = parsers = [Parser(grammar) for grammar in grammars]
    # Parsing twice costs less than holding every chart.
    source_side, target_side = (
        Side(parser.grammar, incidence((_parse(parser, pair[side]).nodes for pair in pairs), parser.grammar.size))
        for side, parser in enumerate(parsers)
    )
    mapping = learn_map(source_side, target_side, seeds, spectra, relax)
    all_links = [link_words(source, target, mapping, seeds) for source, target in pairs]
    rule_counts: Counter[Rule] = Counter()
    word_counts: Counter[int] = Counter()
    for ((source, target), weight), links in zip(pairs.items(), all_links, strict=True):
        reader = RuleReader(_parse(source_parser, source), _parse(target_parser, target), links)
        rule_counts.update(dict.fromkeys(reader.rules(grammars[0], mapping), weight))
        word_counts.update(dict.fromkeys(source, weight))
    _remove_chance_deletions(rule_counts, word_counts)
    _add_missing_words(rule_counts, word_counts, mapping, grammars[1].words)
    return MappedRules(_table(rule_counts), estimate_priming(all_links))


def _parse(parser: Parser, sentence: Sentence) -> Parse:
    nodes: dict[int, list[Node]] = {}
    for symbols in parser.chart(sentence):
        for symbol, ends in symbols.items():
            nodes.setdefault(symbol, []).extend(ends.values())
    return Parse(sentence, nodes)


def _remove_chance_deletions(rule_counts: Counter[Rule], word_counts: Counter[int]) -> None:
    """Hebrew has no word for `a`, which keeps its empty rule. A verb that once missed its link does not."""
    for word, count in word_counts.items():
        deletion = Rule((word,), ())
        if rule_counts[deletion] < max(MIN_COUNT_TO_DROP, MIN_SHARE_TO_DROP * count):
            del rule_counts[deletion]


def _add_missing_words(
    rule_counts: Counter[Rule], words: Collection[int], mapping: ConstructionMap, target_words: int
) -> None:
    """A word that is left with no rule gets the target word to which it is mapped most strongly."""
    translated = {rule.source for rule in rule_counts}
    for word in words:
        if (word,) not in translated:
            strongest = next(symbol for symbol in mapping[word] if symbol < target_words)
            rule_counts[Rule((word,), (strongest,))] = 1


def _table(rule_counts: Counter[Rule]) -> RuleTable:
    rules = sorted(rule_counts, key=lambda rule: (len(rule.target), rule))  # Of equal counts, the shortest is first.
    rows = np.full((len(rules), WIDTH), PAD, np.int32)
    for row, (source, target) in zip(rows, rules, strict=True):
        row[: len(source)] = source
        row[SOURCE_WIDTH : SOURCE_WIDTH + len(target)] = target
    counts = np.array([rule_counts[rule] for rule in rules])
    source_ids = np.unique(rows[:, :SOURCE_WIDTH], axis=0, return_inverse=True)[1].ravel()
    priors = log_frequency(counts, source_ids)
    best = top_of_groups(source_ids, priors, MAX_ALTERNATIVES)
    return RuleTable.build(rows[best], priors[best, None], counts[best])
