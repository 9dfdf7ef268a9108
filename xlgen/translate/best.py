"""The default method: parse, score candidates in context, search, inflect, and estimate the confidence."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Wording
from xlgen.translate.engine import Engine, Ranked
from xlgen.translate.parse import Forest, Parser
from xlgen.translate.results import Alignment, Result, Translation
from xlgen.translate.search import Beam
from xlgen.translate.words import ATOM, Word


class Span(NamedTuple):
    """A part of a row that is to be a noun phrase, and the row's other words, which help to choose its senses."""

    text: str
    outside: Sequence[str] = ()


class BestMethod:
    def __init__(
        self, direction: Direction, beam: Beam = Beam(), wordings: Sequence[Wording] = (), field: str | None = None
    ) -> None:
        self.direction = direction
        self.parser, self.engine = Parser(direction, wordings), Engine(direction, beam, field)

    def translate(self, rows: Sequence[str], top: int, explain: bool) -> list[Result]:
        return self.translate_spans([Span(row) for row in rows], top, explain)

    def translate_spans(self, spans: Sequence[Span], top: int, explain: bool = False) -> list[Result]:
        """A result for each span. `Translation.cell` has the gender and number of its head."""
        phrases = [span.text for span in spans]
        forest, refusals = self.parser.parse(phrases)
        found = self.engine.translate(forest, top, explain) if forest else []
        results = []
        for index, phrase in enumerate(phrases):
            if index in refusals:
                results.append(Result(phrase, refusals[index].status, (), refusals[index].reason))
            elif forest and found[index]:
                results.append(Result(phrase, "ok", tuple(_translation(forest, one, phrase) for one in found[index])))
            else:
                reason = "no translation is known for one of these words in this role"
                results.append(Result(phrase, "unknown-word", (), reason))
        return results


def _translation(forest: Forest, ranked: Ranked, phrase: str) -> Translation:
    rendered = ranked.rendered
    words, alignment = forest.trees[ranked.parse][0], rendered.alignment()
    if len(words) != phrase.count(" ") + 1:
        alignment = _by_spaces(alignment, words, phrase)
    scores = ranked.confidence, ranked.probability
    return Translation(
        *rendered[:3], *scores, alignment, ranked.evidence, ranked.origin, ranked.explanation, rendered.cell
    )


def _by_spaces(alignment: Alignment, words: Sequence[Word], phrase: str) -> Alignment:
    """Renumber the source side from words (`dell`, `acqua`, `black hole`) to what lies between spaces."""
    places = [at for at, piece in enumerate(phrase.split()) for _ in re.findall(ATOM, piece)]
    ends = [0, *accumulate(word.size for word in words)]
    return tuple(sorted({(at, target) for word, target in alignment for at in places[ends[word] : ends[word + 1]]}))
