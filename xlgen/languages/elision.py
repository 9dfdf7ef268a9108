"""How articles, prepositions and short forms change with the sound of the next word, number or code."""

import re
from functools import lru_cache

from xlgen.languages.conventions import Conventions
from xlgen.languages.grammar import Grammar

_LEADING_NUMBER = re.compile(r"\d{1,3}(?=[.,]\d{3}(?!\d))|\d{1,12}")
_SPELLED_OUT = re.compile(r"(?![B-DF-HJ-NP-TV-Z]{1,2}[AEIOU][A-Z]|[AEIO][A-Z][AEIOU])[A-Z](?![^\W\dA-Z])")
# Stand-ins for a word that starts with such a sound.
_VOWEL, _CONSONANT, _CLUSTER = "a", "b", "z"


class Elision:
    def __init__(self, grammar: Grammar, conventions: Conventions) -> None:
        self._grammar, self._conventions = grammar, conventions
        self._short_forms, self._habits = conventions.table("short_forms"), conventions.table("habits")
        self._cluster = re.compile(conventions.settings.get("cluster_onset", "(?!)"))
        self._spoken = lru_cache(1 << 15)(self._find_spoken)

    def before(self, form: str, following: str) -> str:
        """`form` as it is written before `following`: bel, quell', ed."""
        if form in self._short_forms:
            return self._short_forms[form].get(self._grammar.onset(self._spoken(following)), form)
        if form in self._habits:
            short, words = self._habits[form]
            if following.lower() in words.split() or following[:1].lower() == words:
                return short
        return self._grammar.before(form, self._spoken(following))

    def introduce(self, preposition: str, article: str, cell: int, following: str) -> list[str]:
        """The words that open a noun phrase whose noun is in `cell`: `gli` 8 studenti, `dell'` 80%, `an` SMS."""
        if preposition and not article:
            return [self.before(preposition, following)]
        return self._grammar.introduce(preposition, article, cell, self._spoken(following))

    def _find_spoken(self, text: str) -> str:
        """A word that starts with the sound that `text` does."""
        if (number := _LEADING_NUMBER.match(text)) and self._conventions.numbers:
            numbers, value = self._conventions.numbers, int(number[0])
            return numbers.ordinal_forms(1)[0] if text.startswith(self._grammar.ordinal("1")) else numbers.spell(value)
        if _SPELLED_OUT.match(text) and (vowels := self._conventions.settings.get("vowel_letters")):
            return _VOWEL if text[0] in vowels else _CONSONANT
        return _CLUSTER if self._cluster.match(text.lower().partition(" ")[0]) else text
