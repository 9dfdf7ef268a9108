"""A batch of phrases to their likely parses, as arrays."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import prod
from operator import itemgetter

import numpy as np

from xlgen.languages.tokens import tokenise
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Reading, Wording
from xlgen.translate.shapes import Nodes, Shape, Shapes, find_shapes
from xlgen.translate.words import Refusal, Word, WordReader

MAX_WORDS = 6
MAX_PHRASE_LENGTH = 300
_LEAST_ODDS, _MOST_PARSES = 0.05, 4  # of a parse against the best
_TRUST_IN_SEGMENTATION = 0.15
_CLAUSE_ODDS = 0.004  # that input with a possible verb is a clause, before its words are weighed
_LEAST_NOUN_PHRASE_CHANCE = 0.25
_TOO_LONG = f"a phrase may have {MAX_WORDS} words, besides articles and degree adverbs"
_NO_NOUN_PHRASE = "this is not a noun with its modifiers"


Parse = tuple[float, Sequence[Word], Shape]


class Forest:
    """Parses, grouped by phrase. A parse has `sizes` of the `nodes`, from `firsts` on."""

    def __init__(self, phrases: list[int], parses: list[Parse], reading_chances: list[float]) -> None:
        self.trees = [(words, shape) for _, words, shape in parses]
        self.phrases = np.array(phrases)
        self.chances = np.log([parse[0] for parse in parses], dtype=np.float32)
        self.sizes = np.array([len(shape.nodes) for _, shape in self.trees])
        self.nodes = Nodes.of(shape for _, shape in self.trees)
        self.entries = np.array(
            [words[node.word].readings[node.reading].entry for words, shape in self.trees for node in shape.nodes]
        )
        self.is_modifier = self.nodes.parent >= 0
        self.firsts = (~self.is_modifier).nonzero()[0]
        self.parses = np.arange(len(parses)).repeat(self.sizes)
        self.parents = self.firsts[self.parses] + self.nodes.parent * self.is_modifier  # the root is its own
        self.reading_chances = reading_chances  # by phrase: that it was read rightly at all

    def reading(self, node: int) -> Reading:
        words, shape = self.trees[self.parses[node]]
        own = shape.nodes[node - self.firsts[self.parses[node]]]
        return words[own.word].readings[own.reading]


def clean_tokens(phrase: str) -> list[str]:
    if len(phrase) > MAX_PHRASE_LENGTH:
        raise Refusal("unsupported", f"a phrase may have {MAX_PHRASE_LENGTH} characters, and this has {len(phrase):,}")
    tokens = tokenise(phrase.strip().strip('"“”«»„').rstrip(".,;:…"))
    if not tokens:
        raise Refusal("unsupported", "there is no word here")
    return tokens


class Parser:
    def __init__(self, direction: Direction, wordings: Sequence[Wording] = ()) -> None:
        self._language = direction.source
        grammar = direction.source.grammar
        articles = (word for word, marker in grammar.markers.items() if not marker.preposition)
        self._uncounted = {*grammar.degrees.values(), *articles, grammar.possessive}
        self.reader = WordReader(direction)
        self.wordings = list(wordings)
        self._shapes = lru_cache(1 << 15)(self._find_shapes)

    def parse(self, phrases: Sequence[str]) -> tuple[Forest | None, dict[int, Refusal]]:
        """The parses of the phrases that have any, and the refusal of each other one."""
        refusals: dict[int, Refusal] = {}
        owners: list[int] = []
        parses: list[Parse] = []
        reading_chances = [1.0] * len(phrases)
        for index, phrase in enumerate(phrases):
            try:
                own, reading_chances[index] = self._parse(phrase)
            except Refusal as refusal:
                refusals[index] = refusal.with_traceback(None)
            else:
                parses += own
                owners += [index] * len(own)
        return Forest(owners, parses, reading_chances) if parses else None, refusals

    def _parse(self, phrase: str) -> tuple[list[Parse], float]:
        """The best few parses with their shares, and the chance that the phrase was read rightly at all."""
        segmentations, refusal = self._segmentations(clean_tokens(phrase))
        found = [(words, parses) for words in segmentations if (parses := self._weigh(words, len(segmentations) > 1))]
        if not found:
            raise refusal or Refusal("unsupported", _NO_NOUN_PHRASE)
        words, totals = found[0][0], [sum([parse[0] for parse in parses]) for _, parses in found]
        chance = 1 / (1 + _clause_probability(words) / sum(totals))
        if chance < _LEAST_NOUN_PHRASE_CHANCE:
            raise Refusal("unsupported", "this reads as a clause with a verb, not as a noun phrase")
        # A term and its words are two views of one text, so their counts hardly say which translates better.
        weights = [total**_TRUST_IN_SEGMENTATION for total in totals]
        kept: list[Parse] = [
            (own / total * weight / sum(weights), row, shape)
            for (row, parses), total, weight in zip(found, totals, weights, strict=True)
            for own, shape in parses[:_MOST_PARSES]
            if own >= _LEAST_ODDS * parses[0][0]
        ]
        return kept, chance * prod([word.adverb[1] for word in words]) if len(words) > 1 else chance

    def _weigh(self, words: Sequence[Word], has_rivals: bool) -> list[tuple[float, Shape]]:
        """The shapes of a row, best first. A shape's probability is that of its words, times the lift of each link."""
        shapes, arcs = self._shapes(tuple([word.kind for word in words]))
        if len(shapes) == 1 and not has_rivals and not any(word.verb_odds for word in words):
            return [(1.0, shapes[0])]
        lift, tokens, weights = self._language.usage.lift, self._language.tokens, []
        for at, reading, link, head, head_reading in arcs:
            own = words[at].readings[reading]
            link_lift = lift(words[head].readings[head_reading].entry, own.entry, link) if head >= 0 else 1
            weights.append(own.occurrences / tokens * link_lift)
        weighed = [(prod([weights[arc] for arc in shape.arcs]) * shape.agreement, shape) for shape in shapes]
        return sorted(weighed, key=itemgetter(0), reverse=True)

    def _find_shapes(self, kinds: tuple[int, ...]) -> Shapes:
        return find_shapes([self.reader.kinds[kind] for kind in kinds], self._language)

    def _segmentations(self, tokens: list[str]) -> tuple[list[list[Word]], Refusal | None]:
        """The phrase word by word, and once more for each term of several words or listed hyphenated word in it.

        The refusal is that of the first word that cannot be read, which stands unless a term takes the word in.
        """
        if len(tokens) > MAX_WORDS and sum(token.lower() not in self._uncounted for token in tokens) > MAX_WORDS:
            raise Refusal("unsupported", _TOO_LONG)
        words: list[Word] = []
        refusal = None
        for token in self._bind(tokens) if self.wordings else tokens:
            if isinstance(token, Word):
                words.append(token)
            elif isinstance(found := self.reader.read(token), Refusal):
                words.append(self.reader.unread(token))
                refusal = refusal or found
            else:
                words += found
        segmentations = [words]
        for start, word in enumerate(words):
            if word.parts:
                segmentations.append([*words[:start], *word.parts, *words[start + 1 :]])
            key = word.key
            for end in range(start + 1, len(words)) if word.terms else ():
                key = f"{key} {words[end].key}"  # an approved word has none
                if key in word.terms and (term := self.reader.term(key)):
                    segmentations.append([*words[:start], term, *words[end + 1 :]])
        short = [own for own in segmentations if len(own) <= MAX_WORDS or self._fits(own)]
        if not short:
            raise refusal or Refusal("unsupported", _TOO_LONG)
        return short, refusal

    def _bind(self, tokens: list[str]) -> Iterator[str | Word]:
        """The tokens, with each binding term as one word."""
        start = 0
        while start < len(tokens):
            matches = (match for wording in self.wordings for match in wording.matches(tokens, start))
            match = next((match for match in matches if match.is_binding), None)
            if match:
                yield self.reader.word(" ".join(tokens[start : match.end]).lower(), match.readings, is_approved=True)
            else:
                yield tokens[start]
            start = match.end if match else start + 1

    def _fits(self, words: list[Word]) -> bool:
        """Splitting at hyphens may make a short phrase long."""
        return sum(word.text not in self._uncounted for word in words) <= MAX_WORDS and len(words) <= 2 * MAX_WORDS


def _clause_probability(words: Sequence[Word]) -> float:
    """The rival reading: any one of the words is a verb, and the words are independent."""
    odds, probability = words[0].verb_odds, words[0].frequency
    for before, word in pairwise(words):
        # A verb follows a noun, and tends to look the other number: dogs bark, dog barks.
        suits_verb = 0.2 if word.is_plural == before.is_plural else 3 + 40 * before.is_plural
        odds += word.verb_odds * before.noun_share * suits_verb
        probability *= word.frequency
    return _CLAUSE_ODDS * odds * probability * (len(words) > 1)
