"""A batch of noun phrases to their likely parses, as arrays."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Reading, Wording
from xlgen.translate.clauses import has_subject, noun_phrase_probability
from xlgen.translate.segmentations import Segmentation, Segmenter
from xlgen.translate.shapes import Nodes, Shape, Shapes
from xlgen.translate.spans.reader import SpanReader
from xlgen.translate.tokens import Token
from xlgen.translate.trees import find_shapes
from xlgen.translate.word_reader import WordReader
from xlgen.translate.words import Refusal, Word

_LEAST_ODDS, _MOST_PARSES = 0.05, 4  # of a parse against the best of its segmentation
_MOST_PARSES_IN_ALL = 10
_TRUST_IN_SEGMENTATION = 0.15
_TRUST_IN_LENIENT_PARSE = 0.6
_LEAST_NOUN_PHRASE_PROBABILITY = 0.25


class Parse(NamedTuple):
    probability: float
    words: Sequence[Word]
    shape: Shape
    sources: Sequence[Sequence[Token]]  # of each word


class Forest:
    """Parses, grouped by phrase. A parse has `sizes` of the `nodes`, from `firsts` on."""

    def __init__(self, phrases: list[int], parses: list[Parse], reading_probabilities: list[float]) -> None:
        self.trees = [(parse.words, parse.shape) for parse in parses]
        self.sources = [parse.sources for parse in parses]
        self.phrases = np.array(phrases)
        self.log_probabilities = np.log([parse.probability for parse in parses], dtype=np.float32)
        self.sizes = np.array([len(shape.nodes) for _, shape in self.trees])
        self.nodes = Nodes.of(shape for _, shape in self.trees)
        self.entries = np.array(
            [words[node.word].readings[node.reading].entry for words, shape in self.trees for node in shape.nodes]
        )
        self.is_modifier = self.nodes.parent >= 0
        self.firsts = (~self.is_modifier).nonzero()[0]
        self.parses = np.arange(len(parses)).repeat(self.sizes)
        self.parents = self.firsts[self.parses] + self.nodes.parent * self.is_modifier  # the root is its own
        self.reading_probabilities = reading_probabilities  # by phrase: that it was read rightly at all
        self.outside: Sequence[Sequence[int]] = ()  # by phrase: the entries of the row's other words

    def reading(self, node: int) -> Reading:
        words, shape = self.trees[self.parses[node]]
        found = shape.nodes[node - self.firsts[self.parses[node]]]
        return words[found.word].readings[found.reading]


class Parser:
    def __init__(self, direction: Direction, wordings: Sequence[Wording] = (), field: str | None = None) -> None:
        self._language = direction.source
        self.reader = WordReader(direction)
        self.spans = SpanReader(direction, self.reader, wordings, field)
        self.segmenter = Segmenter(self.reader, wordings)
        self._shapes = lru_cache(1 << 15)(self._find_shapes)

    def parse(self, phrases: Sequence[str | Sequence[Token]]) -> tuple[Forest | None, dict[int, Refusal]]:
        """The parses of the phrases that have any, and the refusal of each other one."""
        refusals: dict[int, Refusal] = {}
        owners: list[int] = []
        parses: list[Parse] = []
        reading_probabilities = [1.0] * len(phrases)
        for index, phrase in enumerate(phrases):
            try:
                found, reading_probabilities[index] = self._parse(
                    self.spans.read(phrase) if isinstance(phrase, str) else phrase
                )
            except Refusal as refusal:
                refusals[index] = refusal.with_traceback(None)
            else:
                parses += found
                owners += [index] * len(found)
        return Forest(owners, parses, reading_probabilities) if parses else None, refusals

    def _parse(self, tokens: Sequence[Token]) -> tuple[list[Parse], float]:
        """The best few parses with their shares, and the probability that the phrase was read rightly at all."""
        segmentations, refusal = self.segmenter.segment(tokens)
        found, certainty = self._weigh_all(segmentations, is_lenient=False), 1.0
        if not found and not refusal and not has_subject(segmentations[0].words):
            found, certainty = self._weigh_leniently(segmentations), _TRUST_IN_LENIENT_PARSE
        if not found:
            raise refusal or Refusal("unsupported", "this is not a noun with its modifiers")
        totals = [sum([probability for probability, _ in shapes]) for _, shapes in found]
        if not _is_heading(tokens):
            is_noun_phrase = noun_phrase_probability(found[0][0].words, sum(totals), self._language.grammar.genitive)
            if is_noun_phrase < _LEAST_NOUN_PHRASE_PROBABILITY:
                raise Refusal("unsupported", "this reads as a clause with a verb, not as a noun phrase")
            certainty *= is_noun_phrase
        if len(found) == 1:
            (words, sources, _), shapes = found[0]
            parses = [Parse(weight / totals[0], words, shape, sources) for weight, shape in _best(shapes)]
            return parses, certainty * _certainty(words)
        # A term and its words are two views of one text, so their counts hardly say which translates better.
        certainties = [_certainty(segmentation.words) for segmentation, _ in found]
        weights = [
            total**_TRUST_IN_SEGMENTATION * segmentation.odds * sureness
            for (segmentation, _), total, sureness in zip(found, totals, certainties, strict=True)
        ]
        shares = [weight / sum(weights) for weight in weights]
        parses = [
            Parse(weight / total * share, words, shape, sources)
            for ((words, sources, _), shapes), total, share in zip(found, totals, shares, strict=True)
            for weight, shape in _best(shapes)
        ]
        if len(parses) > _MOST_PARSES_IN_ALL:
            parses = sorted(parses, key=itemgetter(0), reverse=True)[:_MOST_PARSES_IN_ALL]
        return parses, certainty * sum([share * sureness for share, sureness in zip(shares, certainties, strict=True)])

    def _weigh_leniently(
        self, segmentations: Sequence[Segmentation]
    ) -> list[tuple[Segmentation, list[tuple[float, Shape]]]]:
        """With adjectives after their nouns; failing that, with adjectives and rare verbs as nouns."""
        if found := self._weigh_all(segmentations, is_lenient=True):
            return found
        as_nouns = [each._replace(words=list(map(self.reader.as_noun, each.words))) for each in segmentations]
        return self._weigh_all(as_nouns, is_lenient=True)

    def _weigh_all(
        self, segmentations: Sequence[Segmentation], is_lenient: bool
    ) -> list[tuple[Segmentation, list[tuple[float, Shape]]]]:
        weighed = [(each, self._weigh(each.words, len(segmentations) > 1, is_lenient)) for each in segmentations]
        return [(segmentation, shapes) for segmentation, shapes in weighed if shapes]

    def _weigh(self, words: Sequence[Word], has_rivals: bool, is_lenient: bool) -> list[tuple[float, Shape]]:
        """The shapes of a row, best first. A shape's probability is that of its words, times the lift of each link."""
        shapes, arcs = self._shapes(tuple([word.kind_number for word in words]), is_lenient)
        if len(shapes) == 1 and not has_rivals and not any(word.verb_odds for word in words):
            return [(1.0, shapes[0])]
        lift, tokens, weights = self._language.usage.lift, self._language.tokens, []
        for at, reading_number, link, head, head_reading in arcs:
            reading = words[at].readings[reading_number]
            link_lift = lift(words[head].readings[head_reading].entry, reading.entry, link) if head >= 0 else 1
            weights.append(reading.occurrences / tokens * link_lift)
        weighed = [(prod([weights[arc] for arc in shape.arcs]) * shape.agreement, shape) for shape in shapes]
        return sorted(weighed, key=itemgetter(0), reverse=True)

    def _find_shapes(self, kind_numbers: tuple[int, ...], is_lenient: bool) -> Shapes:
        return find_shapes([self.reader.maker.kinds[number] for number in kind_numbers], self._language, is_lenient)


def _best(shapes: list[tuple[float, Shape]]) -> list[tuple[float, Shape]]:
    return [(weight, shape) for weight, shape in shapes[:_MOST_PARSES] if weight >= _LEAST_ODDS * shapes[0][0]]


def _certainty(words: Sequence[Word]) -> float:
    """An adverb alone is the engine's to translate."""
    return 1.0 if len(words) == 1 and words[0].kind.degree else prod([word.certainty for word in words])


def _is_heading(tokens: Sequence[Token]) -> bool:
    """A clause is not written in Title Case: `Stair Lifts`."""
    return tokens[-1].text.istitle() and not any(len(token.text) > 3 and token.text.islower() for token in tokens)
