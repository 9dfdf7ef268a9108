"""How far a conjunction reaches: which words of one conjunct belong to the other too."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlgen.languages.conventions import conventions_of
from xlgen.languages.tags import ADJ, NOUN
from xlgen.model.phrases import Language
from xlgen.model.usage import FACT_COUNTS, pair_keys
from xlgen.translate.word_reader import WordReader
from xlgen.translate.words import CODE, LABEL, Word

Words = Sequence[Word]
# The probability of a reading that grammar forces, that it suggests, and that is little better than its rival.
_FORCED, _SUGGESTED, _DOUBTFUL = 0.9, 0.75, 0.6
_LEAD = 3  # An adjective that goes with one conjunct this many times as often belongs to it alone.


class Shared(NamedTuple):
    size: int  # in words
    probability: float


_NOTHING = Shared(0, 1.0)


class Scope:
    def __init__(self, language: Language, reader: WordReader) -> None:
        self._language, self._reader, self._conventions = language, reader, conventions_of(language.code)
        self._head_is_last = language.grammar.compounds_precede

    def prefix(self, left: Words, right: Words) -> Shared:
        """The words at the start of `left` that belong to `right` too."""
        preposition = last_preposition(left)
        if _is_preposition(right[0]):
            if preposition < 0 and not self._head_is_last and len(left) > 1 and _may_be_adjective(left[-1]):
                return Shared(len(left) - 1, _SUGGESTED)  # cavi ottici e per fotocamere
            return Shared(max(preposition, 0), _FORCED)  # dolore del collo e della schiena
        if len(left) == 1:
            return _NOTHING
        is_labelled = left[-1].kind.satellite == LABEL or (left[-1].kind.satellite == CODE and not self._head_is_last)
        if is_labelled and len(right) == 1 and right[0].kind.is_literal:
            return Shared(len(left) - 1, _FORCED)  # vitamins A and D
        if not self._head_is_last and _may_be_adjective(left[-1]) and all(map(_may_follow_noun, _first_chunk(right))):
            has_degree = len(left) > 2 and bool(left[-2].kind.degree)
            return Shared(len(left) - 1 - has_degree, _FORCED)  # diritti civili e politici
        if preposition >= 0 and last_preposition(right) < 0:
            return self._shared_preposition(left, preposition, right)
        if self._head_is_last and preposition < 0 and len(right) == 1 and not _wants_noun(left[-1]):
            return self._shared_modifiers(left, right[0])
        return _NOTHING

    def suffix(self, left: Words, right: Words) -> Shared:
        """The words at the end of `right` that belong to `left` too."""
        last, chunk = left[-1], _first_chunk(right)
        if _is_preposition(last) and _is_preposition(right[0]):
            return Shared(len(right) - 1, _FORCED)  # with or without sugar
        possessives = [at for at, word in enumerate(right) if word.kind.is_possessive]
        if last.kind.is_possessive and possessives:
            return Shared(len(right) - possessives[0] - 1, _FORCED)  # men's and women's shoes
        lacks_noun = all(_wants_noun(word) or not word.is_noun for word in left[last_preposition(left) + 1 :])
        if len(chunk) > 1 and _wants_noun(last) and (lacks_noun or self._head_is_last):
            if _wants_noun(chunk[0]) or (self._head_is_last and not chunk[0].kind.marker):
                has_degree = len(chunk) > 2 and bool(chunk[0].kind.degree)
                return Shared(len(right) - 1 - has_degree, _FORCED)  # economic and social rights
            return Shared(0, _DOUBTFUL)
        if len(right) == 1:
            return _NOTHING
        return self._shared_head(left, right) if self._head_is_last else self._shared_complement(left, right)

    def splits(self, term: Words, following: Word) -> bool:
        """Whether a word belongs to the last noun of a joined term alone.

        It does in `olio e aceto balsamico` and `latte e panna fresca`, but not in `frutta e verdura fresca`.
        """
        first, last = term[0], term[-1]
        if self._head_is_last or not first.is_noun or not _may_be_adjective(following) or following.is_plural:
            return False
        agrees = any(
            noun.cells & other.cells for noun in first.readings for other in following.readings if other.pos == ADJ
        )
        return not agrees or self._times_together(last, following) > _LEAD * (
            self._times_together(first, following) + 1
        )

    def _shared_preposition(self, left: Words, at: int, right: Words) -> Shared:
        """`ulcer of heel and foot`, but not `cups of tea and biscuits`, whose last noun is more like the first."""
        marker, head, complement = left[at].kind.marker, left[:at], left[at + 1 :]
        if marker and marker.article:  # then it would have been repeated
            return Shared(0, _DOUBTFUL)
        if head and complement and not right[0].kind.marker:
            side = -1 if self._head_is_last else 0
            if head[side].is_plural and right[side].is_plural and not complement[side].is_plural:
                return Shared(0, _DOUBTFUL)
        return Shared(at + 1, _SUGGESTED)

    def _shared_modifiers(self, left: Words, noun: Word) -> Shared:
        """`clarinet pegs and stands`, but not `red wine and cheese`."""
        modifier = left[-2]
        if modifier.kind.numeral or modifier.kind.marker or modifier.kind.is_possessive or noun.kind.is_literal:
            return Shared(0, _FORCED)
        are_alike = left[-1].is_plural and noun.is_plural
        return Shared(len(left) - 1 if are_alike or self._times_together(noun, modifier) else 0, _DOUBTFUL)

    def _shared_head(self, left: Words, right: Words) -> Shared:
        """`desk and shelf clocks`, but not `dollies and hand trucks` or `salt and black pepper`."""
        last, chunk = left[-1], _first_chunk(right)
        if len(chunk) < 2 or chunk[0].kind.marker or chunk[0].kind.numeral or last_preposition(left) > 0:
            return _NOTHING
        modifier_size = 2 if len(chunk) > 2 and (_wants_noun(chunk[0]) or self._is_term(chunk[:2])) else 1
        modifier, head, size = chunk[modifier_size - 1], chunk[-1], len(right) - modifier_size
        if last.is_plural:  # arts and crafts supplies, sports and energy drinks
            return Shared(size, _DOUBTFUL) if modifier.is_plural or self._is_term([last, head]) else Shared(0, _FORCED)
        if self._times_together(head, last) or self._is_term([last, head]):
            return Shared(size, _SUGGESTED)
        if _wants_noun(modifier) and not head.is_plural:
            return Shared(0, _SUGGESTED)
        if head.is_plural and not self._conventions.is_mass(last.text):
            return Shared(size, _FORCED)
        stands_alone = self._is_term(chunk) or _wants_noun(modifier) or (not head.is_plural and len(left) > 1)
        return Shared(0 if stands_alone else size, _DOUBTFUL)

    def _shared_complement(self, left: Words, right: Words) -> Shared:
        """`cerchi e ruote per auto`, but not `pane e olio d'oliva`."""
        chunk = _first_chunk(right)
        if len(left) > 1 or not chunk or not (left[0].is_plural and chunk[0].is_plural):
            return Shared(0, _SUGGESTED)
        is_shared = len(chunk) == 1 or chunk[1].is_plural or not _may_be_adjective(chunk[1])
        return Shared(len(right) - 1 if is_shared else 0, _DOUBTFUL)

    def _times_together(self, head: Word, modifier: Word) -> float:
        """How often the source's text has the one modify the other."""
        pairs = [
            (noun.entry, other.entry)
            for noun in head.readings
            for other in modifier.readings
            if noun.pos == NOUN and other.pos <= ADJ and not noun.is_closed and not other.is_closed
        ]
        return FACT_COUNTS.take(self._language.usage.pair_facts(pair_keys(*np.array(pairs).T))).sum() if pairs else 0

    def _is_term(self, words: Words) -> bool:
        return self._reader.listed(" ".join(word.key for word in words)) is not None


def last_preposition(words: Words) -> int:
    return max((at for at, word in enumerate(words) if _is_preposition(word)), default=-1)


def _first_chunk(words: Words) -> Words:
    return words[: next((at for at, word in enumerate(words) if _is_preposition(word)), len(words))]


def _is_preposition(word: Word) -> bool:
    return bool(word.kind.marker and word.kind.marker.preposition)


def _wants_noun(word: Word) -> bool:
    if word.kind.numeral or word.kind.determiner or word.kind.satellite not in ("", LABEL):
        return True
    return _may_be_adjective(word) and not word.is_noun


def _may_be_adjective(word: Word) -> bool:
    return word.noun_share < 0.8 and any(reading.pos == ADJ for reading in word.readings)


def _may_follow_noun(word: Word) -> bool:
    return _may_be_adjective(word) or bool(word.kind.degree)
