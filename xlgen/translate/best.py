"""The default method: parse, score candidates in context, search, inflect, and estimate the chance of being right."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from xlgen.languages.tokens import key_of
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Reading
from xlgen.translate.engine import Engine, Ranked
from xlgen.translate.parse import Forest, Parser
from xlgen.translate.render import Alignment, Forms
from xlgen.translate.results import Result, Translation
from xlgen.translate.search import Beam
from xlgen.translate.words import ATOM, Refusal, Word


class BestMethod:
    def __init__(self, direction: Direction, beam: Beam = Beam()) -> None:  # noqa: B008
        self.direction = direction
        self.parser, self.engine = Parser(direction), Engine(direction, beam)

    def translate(self, phrases: Sequence[str], top: int, explain: bool) -> list[Result]:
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

    def word_probabilities(self, word: str, least: float) -> dict[str, float]:
        """p(target lemma | `word`) out of context, under each of the lemma's spellings."""
        found = self.parser.reader.read(word) if word else ()
        shares: dict[str, float] = defaultdict(float)
        for part in () if isinstance(found, Refusal) else found:
            total = sum(reading.occurrences for reading in part.readings)
            if self.parser.reader.kinds[part.kind].numeral:
                shares[key_of(part.text)] = 1
            for reading in part.readings:
                for forms, chance in self._translations_of(reading):
                    spellings = {token for form in forms for token in key_of(form).split()}
                    for spelling in spellings.union(*map(self.direction.target.grammar.short_spellings, spellings)):
                        shares[spelling] += chance * reading.occurrences / total
        return {spelling: min(max(share, least), 1.0) for spelling, share in shares.items()}

    def _translations_of(self, reading: Reading) -> list[tuple[Forms, float]]:
        if reading.candidates:
            return [(guess.lexeme.forms, 1 / len(reading.candidates)) for guess in reading.candidates]
        return [
            (self.engine.renderer.forms(entry), chance) for entry, chance in self.direction.translations(reading.entry)
        ]


def _translation(forest: Forest, ranked: Ranked, phrase: str) -> Translation:
    words, alignment = forest.trees[ranked.parse][0], ranked.rendered.alignment()
    if len(words) != phrase.count(" ") + 1:
        alignment = _by_spaces(alignment, words, phrase)
    return Translation(*ranked.rendered[:3], ranked.confidence, ranked.probability, alignment, ranked.evidence)


def _by_spaces(alignment: Alignment, words: Sequence[Word], phrase: str) -> Alignment:
    """Renumber the source side from words (`dell`, `acqua`, `black hole`) to what lies between spaces."""
    places = [at for at, piece in enumerate(phrase.split()) for _ in re.findall(ATOM, piece)]
    ends = [0, *accumulate(word.size for word in words)]
    return tuple(sorted({(at, target) for word, target in alignment for at in places[ends[word] : ends[word + 1]]}))
