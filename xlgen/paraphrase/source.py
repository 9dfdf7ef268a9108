"""From the phrase to be paraphrased to its noun and its adjective."""

from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from xlgen.errors import XlgenError
from xlgen.languages.affixes import Affixes, Derivation
from xlgen.languages.lexicon import UNLISTED_ADJECTIVE
from xlgen.languages.links import ADJECTIVE_AFTER, ADJECTIVE_BEFORE
from xlgen.languages.tags import ADJ, ALL_CELLS, NOUN, PLURAL_CELLS
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Reading
from xlgen.translate.tokens import plain_words
from xlgen.translate.word_reader import WordReader
from xlgen.translate.words import Refusal

_DISAGREEMENT = 0.002
_SHAPES = "give one noun, or an adjective and a noun"


class Term(NamedTuple):
    form: str
    entry: int
    position: int


class Source(NamedTuple):
    noun: Term
    is_plural: bool
    adjective: Term | None = None


def direction_from(arrays: Mapping[str, np.ndarray], manifest: Mapping[str, Any], language: str | None) -> Direction:
    """The model's direction out of `language`, or else out of its first language."""
    codes = list(manifest["languages"])
    code = language.lower() if language else codes[0]
    if code not in codes:
        raise XlgenError(f"This model has no {language!r}. Choose {' or '.join(codes)} as the language.")
    return Direction(arrays, manifest, code, codes[codes.index(code) - 1])


class SourceReader:
    def __init__(self, direction: Direction) -> None:
        self._language, self._reader = direction.source, WordReader(direction)
        self._affixes = Affixes(direction.source.code)

    def read(self, phrase: str) -> Source:
        """The likeliest reading. Raises `Refusal` if there is none."""
        forms = [token.lower() for token in plain_words(phrase)]
        if len(forms) > 2 or not self._language.grammar.closed_words.isdisjoint(forms):
            raise Refusal("unsupported", _SHAPES)
        readings = [self._readings(form) for form in forms]
        link_counts, found = self._language.usage.link_counts, []
        for words in product(*readings):
            tags = [word.pos for word in words]
            if sorted(tags) not in ([NOUN], [NOUN, ADJ]):
                continue
            at, terms = tags.index(NOUN), [Term(forms[i], word.entry, i) for i, word in enumerate(words)]
            noun, adjective = words[at], words[at - 1]
            weight = noun.occurrences * (1 if noun.cells & adjective.cells else _DISAGREEMENT)
            if len(words) == 2:
                link = ADJECTIVE_BEFORE if at else ADJECTIVE_AFTER
                lift = np.exp(
                    self._language.usage.log_lift(*np.array([[noun.entry], [adjective.entry], [link]]))
                ).item()
                weight *= adjective.occurrences * lift * (link_counts[link] >= 1)
            is_plural = not (noun.cells & adjective.cells or noun.cells) & ~PLURAL_CELLS
            if weight > 0:
                found.append((weight, Source(terms[at], is_plural, terms[at - 1] if len(words) == 2 else None)))
        if not found:
            raise Refusal("unsupported", _SHAPES)
        return max(found, key=lambda reading: reading[0])[1]

    def derive(self, adjective: str) -> Derivation:
        return self._affixes.derive(adjective, lambda stem: self._language.lexicon.spellings.find(stem) >= 0)

    def _readings(self, form: str) -> list[Reading]:
        """An adjective that the model lacks is still understood if its affix and its stem are: pre-election."""
        words = self._reader.read(form)
        listed = (
            [] if isinstance(words, Refusal) or len(words) > 1 else [r for r in words[0].readings if not r.is_closed]
        )
        derivation = self.derive(form)
        is_derived = derivation.preposition and self._language.lexicon.spellings.find(derivation.stem) >= 0
        if is_derived and all(reading.pos != ADJ for reading in listed) and (not listed or "-" in form):
            listed.append(Reading(ADJ, ALL_CELLS, UNLISTED_ADJECTIVE, 1))
        if listed:
            return [reading for reading in listed if not reading.degree]
        raise words if isinstance(words, Refusal) else Refusal("unknown-word", f"the model does not list {form!r}")
