"""p(target word | source word) out of context, for the lexical weights of a phrase table."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from xlgen.languages.tokens import key_of
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Reading
from xlgen.translate.parse import Parser
from xlgen.translate.tokens import MAX_ROW_LENGTH

_LEAST_PROBABILITY = 1e-4


class WordProbabilities:
    def __init__(self, direction: Direction, parser: Parser) -> None:
        self._direction, self._parser = direction, parser
        self._distribution = lru_cache(1 << 17)(self._find_distribution)

    def __call__(self, source_word: str, target_word: str) -> float:
        distribution = self._distribution(_without_elision(source_word))
        return min(max(distribution.get(key_of(_without_elision(target_word)), 0), _LEAST_PROBABILITY), 1.0)

    def _find_distribution(self, source_word: str) -> dict[str, float]:
        """p(target lemma | `source_word`), under each of the lemma's spellings."""
        tokens = self._parser.spans.read(source_word[:MAX_ROW_LENGTH])
        segmentations, _ = self._parser.segmenter.segment(tokens)
        shares: dict[str, float] = defaultdict(float)
        for word in segmentations[0].words:
            total = sum(reading.occurrences for reading in word.readings)
            for reading in word.readings:
                for forms, probability in self._translations(reading):
                    for spelling in self._spellings(forms):
                        shares[spelling] += probability * reading.occurrences / total
        return shares

    def _translations(self, reading: Reading) -> list[tuple[Sequence[str], float]]:
        if reading.candidates:
            return [(candidate.lexeme.forms, 1 / len(reading.candidates)) for candidate in reading.candidates]
        forms_of = self._direction.target.lexicon.forms
        return [(forms_of(entry), probability) for entry, probability in self._direction.translations(reading.entry)]

    def _spellings(self, forms: Sequence[str]) -> set[str]:
        tokens = {token for form in forms for token in key_of(form).split()}
        return tokens.union(*map(self._direction.target.grammar.short_spellings, tokens))


def _without_elision(word: str) -> str:
    """`dell'acqua` -> `acqua`."""
    return word.rpartition("'")[2] or word
