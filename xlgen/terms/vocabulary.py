"""What a model knows of single words, as the user's terms need it. Each word is looked up once."""

from functools import lru_cache

from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ, FEMININE_CELLS, NOUN, PART
from xlgen.languages.terms import Inflector, Listed
from xlgen.languages.tokens import key_of
from xlgen.languages.word_list import OTHER, UNLISTED
from xlgen.model.phrases import Language

_CACHED_WORDS = 1 << 17


def is_capitalised(word: str) -> bool:
    """`Invoice` is; `3D`, `X` and `PDF` are not."""
    return word[:1].isupper() and word[1:].islower()


class Vocabulary:
    """Words are in lower case."""

    def __init__(self, language: Language) -> None:
        self.code, self.grammar, self._lexicon = language.code, language.grammar, language.lexicon
        self.has_gender = any(marker.cells & ~FEMININE_CELLS == 0 for marker in self.grammar.markers.values())
        cached = lru_cache(_CACHED_WORDS)
        self.readings, self.forms, self.lemma = cached(self._readings), cached(self._forms), cached(self._lemma)
        self.verb_share = cached(self._verb_share)
        self.inflector = Inflector(self.grammar, self._lexicon.analogy, self.readings, self._lexicon.word_list.get)

    def lemmas(self, key: str) -> str:
        return " ".join([self.lemma(word) for word in key.split(" ")])

    def zipf(self, word: str) -> float:
        attested = self._lexicon.word_list.get(word)
        return attested.zipf if attested else 0.0

    def nominal_readings(self, word: str) -> list[Listed]:
        return [reading for reading in self.readings(word) if reading.lexeme.pos in (NOUN, ADJ)]

    def is_name(self, word: str) -> bool:
        """Whether the word is mostly written with a capital."""
        readings = self.nominal_readings(word)
        return bool(readings) and max(readings, key=lambda reading: reading.occurrences).lexeme.lemma[0].isupper()

    def is_common_word(self, word: str) -> bool:
        """Whether a dictionary of the language lists it, in lower case."""
        attested = self._lexicon.word_list.get(word)
        is_listed = attested is not None and attested.kind != UNLISTED
        is_used = any(reading.occurrences >= 1 for reading in self.readings(word))
        return (is_listed or is_used or word in self.grammar.function_words) and not self.is_name(word)

    def noun_share(self, word: str) -> float:
        """How often the word is a noun, of the times that it is a noun or an adjective. An unknown word is one."""
        readings = self.nominal_readings(word)
        as_adjective = sum(reading.occurrences for reading in readings if reading.lexeme.pos == ADJ)
        return 1 - as_adjective / sum(reading.occurrences for reading in readings) if as_adjective else 1.0

    def may_be_verb(self, word: str) -> bool:
        return self.verb_share(word) > 0 or not self.nominal_readings(word)

    def is_only_verb(self, word: str) -> bool:
        """Whether it is neither a noun, an adjective nor a participle."""
        return self.verb_share(word) == 1 and all(reading.lexeme.pos != PART for reading in self.readings(word))

    def _verb_share(self, word: str) -> float:
        """How often the word is a verb, or anything else but a noun or an adjective."""
        nominal = sum(reading.occurrences for reading in self.nominal_readings(word))
        if not nominal:
            attested = self._lexicon.word_list.get(word)
            return float(bool(self.readings(word)) or (attested is not None and attested.kind == OTHER))
        verbal = self._lexicon.verb_count(self._lexicon.spellings.find(word))
        return verbal / (verbal + nominal)

    def _readings(self, word: str) -> list[Listed]:
        lexicon = self._lexicon
        row = lexicon.spellings.find(word)
        return [
            Listed(
                Lexeme(int(lexicon.pos[sense.entry]), lexicon.forms(sense.entry)),
                sense.entry,
                sense.cells,
                sense.occurrences,
            )
            for sense in (lexicon.senses(row) if row >= 0 else ())
            if not sense.degree
        ]

    def _forms(self, word: str) -> tuple[str, ...]:
        """The word, and then every other form that it may have as a noun or an adjective."""
        full = self.grammar.full_spellings.get(word, word)
        lexemes = [reading.lexeme for reading in self.nominal_readings(full)]
        if not lexemes and word.isalpha():
            lexemes = [term.lexeme for term in self.inflector.analyse(word).values()]
        forms = [key_of(form) for lexeme in lexemes for form in lexeme.forms if form]
        short = [spelling for form in forms for spelling in sorted(self.grammar.short_spellings(form))]
        return tuple(dict.fromkeys([word, *forms, *short]))

    def _lemma(self, word: str) -> str:
        """What the forms of a noun or an adjective share, and what a preposition shares with its contractions."""
        if marker := self.grammar.markers.get(word):
            return marker.preposition or marker.article
        if readings := self.nominal_readings(word):
            return max(readings, key=lambda reading: reading.occurrences).lexeme.lemma.lower()
        if not word.isalpha() or self.verb_share(word):
            return word
        return next(iter(self.inflector.analyse(word).values())).lexeme.lemma
