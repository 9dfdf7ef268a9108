"""The lexicon's terms and negative words, less the translations that would lose a part of their meaning."""

import re
from collections.abc import Callable
from functools import lru_cache

from xlgen.languages.conventions import Forms, conventions_of
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import NOUN, PLURAL_CELLS
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Candidate, Reading
from xlgen.translate.derived_words import DerivedWords
from xlgen.translate.word_maker import WordMaker
from xlgen.translate.words import Word

_TRUST = 0.9
_LIKELY_NAME = 0.15
_SURE = 0.75  # the share of a translation that is trusted though it looks unlike its source


class WholeTerms:
    """Word alignment leaves `black and white` with the candidate `nero`, and `United States` with `unito`."""

    def __init__(
        self, direction: Direction, maker: WordMaker, derived: DerivedWords, listed: Callable[[str], Word | None]
    ) -> None:
        self._direction, self._maker, self._derived, self._listed = direction, maker, derived, listed
        source, target = (conventions_of(side.code) for side in (direction.source, direction.target))
        self._conjunctions = set(source.meanings("conjunctions"))
        self._target_conjunctions = set(target.meanings("conjunctions"))
        self._negations = {source.written("prepositions", "without"), *source.words("negations"), "non", "no"}
        self.holding = lru_cache(1 << 12)(self._holding)
        self.find = lru_cache(1 << 15)(self._find)

    def negative(self, word: Word, stem: Word) -> Word | None:
        """A word such as `nonprofit`, without the translations of its stem."""
        lexicon = self._direction.target.lexicon
        options = (option for reading in stem.readings for option in self._direction.translations(reading.entry))
        positive = {form for entry, _ in options for form in lexicon.forms(entry)}
        return self._keeping(
            word, lambda text, share: text not in positive and (share > _SURE or self._derived.is_negative(text))
        )

    def place(self, word: Word) -> Word:
        """A name with its likely translations alone, since no context makes `Munich` another city."""
        return self._keeping(word, lambda _, share: share > _LIKELY_NAME) or word

    def _holding(self, key: str, codes: tuple[str, ...]) -> Word | None:
        """A term with codes in it, with the translations that keep them, in their own letter case: `lettore MP3`."""
        patterns = [re.compile(rf"(?<![\w-]){re.escape(code)}(?![\w-])", re.IGNORECASE) for code in codes]

        def respelled(_: Reading, entry: int) -> Forms:
            forms = self._direction.target.lexicon.forms(entry)
            for pattern, code in zip(patterns, codes, strict=True):
                forms = tuple(pattern.sub(code.replace("\\", r"\\"), form) for form in forms)
            return forms

        term = self._listed(key)
        return term and self._keeping(
            term, lambda text, _: all(len(each.findall(text)) == 1 for each in patterns), respelled, is_sure=True
        )

    def _find(self, key: str) -> Word | None:
        term, words = self._listed(key), key.split(" ")
        if not term or not term.readings:
            return term
        if not self._negations.isdisjoint(words) or words[-1] == "free":
            return self._keeping(term, lambda text, _: self._derived.is_negative(text))
        if not self._conjunctions.isdisjoint(words):
            return self._keeping(term, lambda text, share: self._is_whole(text, share), self._in_attested_number)
        lemmas = [self._direction.source.lexicon.lemma(each.entry) for each in term.readings]
        if not all(map(str.islower, lemmas)):
            return self._keeping(term, lambda text, share: self._is_name(text, share, words, lemmas[0]))
        return term

    def _is_whole(self, text: str, share: float) -> bool:
        has_conjunction = not self._target_conjunctions.isdisjoint(text.replace("-", " ").split())
        return has_conjunction or (share > _SURE and " " in text)

    def _is_name(self, text: str, share: float, words: list[str], lemma: str) -> bool:
        """`Regno Unito` and `Sudafrica` are; `UE`, `britannico` and the `Parigi` of `capital of France` are not."""
        if " " in text:
            return True
        is_spelled_alike = text[:2].lower() == lemma[:2].lower() or text[-4:-1] in lemma.lower()
        is_complete = not text.isupper() and not self._translates_one(text, words)
        return is_complete and (text[0].isupper() and is_spelled_alike or (share > _SURE and lemma[0].isupper()))

    def _translates_one(self, text: str, words: list[str]) -> bool:
        parts = filter(None, map(self._listed, words))
        translations = (
            each for part in parts for reading in part.readings for each in self._derived.translations(reading)
        )
        return text.lower() in words or any(text in forms for forms, _ in translations)

    def _in_attested_number(self, reading: Reading, entry: int) -> Forms:
        """Only a term's first conjunct inflects, so the plural `fruit and vegetables` is no `frutte e verdura`."""
        forms, is_plural = self._direction.target.lexicon.forms(entry), not reading.cells & ~PLURAL_CELLS
        attested = self._direction.attested_number(reading.entry, entry, is_plural)
        if attested is None or attested == is_plural or reading.pos != NOUN or not any(forms[attested::2]):
            return forms
        return tuple(form if cell % 2 == attested else "" for cell, form in enumerate(forms))

    def _keeping(
        self,
        term: Word,
        is_faithful: Callable[[str, float], bool],
        forms_of: Callable[[Reading, int], Forms] | None = None,
        is_sure: bool = False,
    ) -> Word | None:
        """`term` with its faithful translations alone. `forms_of` may change the forms of each.

        If none is dropped or changed, the word scorer still weighs them, unless the term `is_sure`.
        """
        lexicon = self._direction.target.lexicon
        readings: list[Reading] = []
        for reading in term.readings:
            options = sorted(self._direction.translations(reading.entry), key=lambda option: -option[1])
            kept = {entry: share for entry, share in options if is_faithful(lexicon.lemma(entry), share)}
            forms = {entry: forms_of(reading, entry) if forms_of else lexicon.forms(entry) for entry in kept}
            is_unchanged = len(kept) == len(options) and all(forms[entry] == lexicon.forms(entry) for entry in kept)
            if is_unchanged and not is_sure:
                readings.append(reading)
            elif (total := sum(kept.values())) > 0.05:
                candidates = [
                    Candidate(
                        Lexeme(int(lexicon.pos[entry]), forms[entry]), "attested", _TRUST * share / total**0.5, entry
                    )
                    for entry, share in kept.items()
                ]
                readings.append(reading._replace(candidates=candidates, is_closed=True))
        return self._maker.changed(term, readings) if readings else None
