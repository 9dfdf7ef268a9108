"""What a model knows of the words of a text, looked up once each."""

from functools import lru_cache

from xlgen.languages.analogy import Analogy
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import Sense
from xlgen.languages.stop_words import StopWords
from xlgen.languages.tags import ADJ, NOUN, PLURAL_CELLS, VERB
from xlgen.languages.word_list import OTHER
from xlgen.model.phrases import Language
from xlgen.terms.vocabulary import Vocabulary
from xlgen.translate.translator import Translator

RAREST_FREQUENCY = 1e-7
_CACHED_WORDS = 1 << 18
_POS = {"N": NOUN, "A": ADJ}


@lru_cache(1)
def words_of(translator: Translator) -> "Words":
    """One for all the blocks that a process is given."""
    return Words(translator.source_language)


class Words:
    """The lexicon's tables are unpacked here, since a long text asks for most of their rows."""

    def __init__(self, language: Language) -> None:
        self.grammar, self.adjectives_follow = language.grammar, language.adjectives_follow
        self._lexicon = language.lexicon
        self._rows = {spelling: row for row, spelling in enumerate(self._lexicon.spellings)}
        self.analogy = Analogy(dict(self._lexicon.analogy.table))
        self.vocabulary = Vocabulary(language)
        self.stop_words = StopWords(language.code)
        cached = lru_cache(_CACHED_WORDS)
        self.lexemes, self.lemma, self.frequency = cached(self._lexemes), cached(self._lemma), cached(self._frequency)

    def lemmas(self, words: str, letters: str) -> str:
        """What the forms of one noun phrase share: its lemmas, with no determiner."""
        return " ".join(
            [
                self.lemma(word, _POS[letter])[0]
                if letter in _POS
                else self.grammar.genitive
                if letter == "L"
                else word
                for word, letter in zip(words.split(" "), letters, strict=True)
                if letter != "D"
            ]
        )

    def _senses(self, word: str) -> list[tuple[int, Sense]]:
        senses = self._lexicon.senses(self._rows[word]) if word in self._rows else []
        return [(int(self._lexicon.pos[sense.entry]), sense) for sense in senses]

    def _lexemes(self, word: str) -> list[Lexeme]:
        """The word as each part of speech that the model knows it as, weighted by its count."""
        readings = [(pos, sense.occurrences) for pos, sense in self._senses(word)]
        readings.append((VERB, self._lexicon.verb_count(self._rows[word]) if word in self._rows else 0))
        if not any(count for _, count in readings) and self._is_not_nominal(word):
            # Left to its ending, the tagger would take `expands` for a plural.
            guesses = [(lexeme.pos, share) for share, lexeme, _ in self.analogy.analyse(word)]
            readings = [(pos, share) for pos, share in guesses if pos not in (NOUN, ADJ)] or [(VERB, 1)]
        return [Lexeme(pos, (word, "", "", ""), count) for pos, count in readings if count]

    def _is_not_nominal(self, word: str) -> bool:
        attested = self._lexicon.word_list.get(word)
        return attested is not None and attested.kind == OTHER

    def _lemma(self, word: str, pos: int) -> tuple[str, bool]:
        """The word's lemma, and whether the word can only be plural."""
        if senses := [sense for own, sense in self._senses(word) if own == pos]:
            sense = max(senses, key=lambda sense: sense.occurrences)
            lemma = word if sense.degree else next(filter(None, self._lexicon.forms(sense.entry))).lower()
            return lemma, not sense.cells & ~PLURAL_CELLS
        analyses = self.analogy.analyse(word, self._lexicon.word_list.get)
        return next(((lexeme.lemma, cell % 2 == 1) for _, lexeme, cell in analyses if lexeme.pos == pos), (word, False))

    def _frequency(self, word: str) -> float:
        """The word's share of running text in general use."""
        attested = self._lexicon.word_list.get(word)
        return max(10**attested.zipf / 1e9 if attested else 0, RAREST_FREQUENCY)
