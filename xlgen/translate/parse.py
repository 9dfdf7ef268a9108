"""A batch of noun phrases to their likely parses."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Wording
from xlgen.translate.agreement import with_agreement
from xlgen.translate.clauses import NO_VERB, clause_odds, has_subject
from xlgen.translate.forest import Forest
from xlgen.translate.segmentations import Segmentation, Segmenter
from xlgen.translate.shapes import Shape, Shapes
from xlgen.translate.spans.reader import SpanReader
from xlgen.translate.tokens import Token
from xlgen.translate.trees import find_shapes
from xlgen.translate.weighing import Parsed, weigh
from xlgen.translate.word_reader import WordReader
from xlgen.translate.words import Refusal

_TRUST_IN_LENIENT_PARSE = 0.6
_CLAUSE = Refusal("unsupported", "this reads as a clause with a verb, not as a noun phrase")


class Parser:
    def __init__(self, direction: Direction, wordings: Sequence[Wording] = (), field: str | None = None) -> None:
        self._language = direction.source
        self.reader = WordReader(direction)
        self.spans = SpanReader(direction, self.reader, wordings, field)
        self.segmenter = Segmenter(self.reader, wordings)
        self._shapes, self._trees = lru_cache(1 << 16)(self._find_shapes), lru_cache(1 << 14)(self._find_trees)

    def parse(self, phrases: Sequence[str | Sequence[Token]]) -> tuple[Forest | None, dict[int, Refusal]]:
        """The parses of the phrases that have any, and the refusal of each other one."""
        refusals: dict[int, Refusal] = {}
        parsed = Parsed([], [], [], [1.0] * len(phrases), [NO_VERB] * len(phrases))
        for index, phrase in enumerate(phrases):
            try:
                self._parse(self.spans.read(phrase) if isinstance(phrase, str) else phrase, index, parsed)
            except Refusal as refusal:
                refusals[index] = refusal.with_traceback(None)
        if not parsed.segmentations:
            return None, refusals
        forest, clauses = weigh(parsed, self._language)
        return forest, refusals | dict.fromkeys(clauses, _CLAUSE)

    def _parse(self, tokens: Sequence[Token], index: int, parsed: Parsed) -> None:
        """Add the phrase with this `index` to `parsed`."""
        segmentations, refusal = self.segmenter.segment(tokens)
        first = len(parsed.segmentations)
        if not self._add_shapes(segmentations, False, index, parsed):
            if refusal or has_subject(segmentations[0].words) or not self._add_leniently(segmentations, index, parsed):
                raise refusal or Refusal("unsupported", "this is not a noun with its modifiers")
            parsed.trusts[index] = _TRUST_IN_LENIENT_PARSE
        if not _is_heading(tokens):
            parsed.clause_odds[index] = clause_odds(parsed.segmentations[first].words, self._language.grammar.genitive)

    def _add_leniently(self, segmentations: Sequence[Segmentation], index: int, parsed: Parsed) -> bool:
        """With adjectives after their nouns; failing that, with adjectives and rare verbs as nouns."""
        if self._add_shapes(segmentations, True, index, parsed):
            return True
        as_nouns = [replace(each, words=list(map(self.reader.as_noun, each.words))) for each in segmentations]
        return self._add_shapes(as_nouns, True, index, parsed)

    def _add_shapes(self, segmentations: Sequence[Segmentation], is_lenient: bool, index: int, parsed: Parsed) -> bool:
        """Whether any of the segmentations has a shape."""
        is_found = False
        for segmentation in segmentations:
            shapes = self._shapes(is_lenient, *[word.kind_number for word in segmentation.words])
            if shapes.shapes:
                parsed.segmentations.append(segmentation)
                parsed.shapes.append(shapes)
                parsed.phrases.append(index)
                is_found = True
        return is_found

    def _find_shapes(self, is_lenient: bool, *kind_numbers: int) -> Shapes:
        maker = self.reader.maker
        trees = self._trees(is_lenient, *map(maker.roles.__getitem__, kind_numbers))
        return with_agreement(trees, list(map(maker.kinds.__getitem__, kind_numbers)))

    def _find_trees(self, is_lenient: bool, *role_numbers: int) -> list[Shape]:
        return find_shapes([self.reader.maker.kinds[number] for number in role_numbers], self._language, is_lenient)


def _is_heading(tokens: Sequence[Token]) -> bool:
    """A clause is not written in Title Case: `Stair Lifts`."""
    return tokens[-1].text.istitle() and not any(len(token.text) > 3 and token.text.islower() for token in tokens)
