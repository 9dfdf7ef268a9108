"""From one token to its word: listed in the lexicon, derived from one that is, respelled, or else copied."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial

from xlgen.languages.conventions import conventions_of
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import UNLISTED_ADJECTIVE, placeholder
from xlgen.languages.tags import ADJ, ADV, NOUN
from xlgen.languages.word_list import NOMINAL, OTHER
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Candidate, Reading
from xlgen.translate.derived_words import DerivedWords
from xlgen.translate.guessing import Guessed, guess_word, is_international
from xlgen.translate.near_spellings import NearSpellings
from xlgen.translate.undoing import undoes_verb
from xlgen.translate.whole_terms import WholeTerms
from xlgen.translate.word_maker import GUESSED_COUNT, PLAIN, WordMaker
from xlgen.translate.words import MANNER, Kind, Refusal, Word

_CACHED_WORDS = 1 << 17
# The probability that a copy is right: if the target is known to use the word, if it has a capital, and otherwise.
_SHARED_WORD, _UNKNOWN_NAME, _UNKNOWN_WORD = 0.6, 0.18, 0.1
# What is left of a proper name's count beside a common word's, in lower case and with a capital: turkey, Turkey.
_NAME_WEIGHTS = {False: 0.01, True: 0.2}
_COMMON_VERB = 3.7  # Zipf. A rarer word that is listed as a verb alone may well be a noun too: caseinate
_FORCED_NOUN = 0.4  # the probability that a word which is not listed as a noun is one, when nothing else parses
_NOT_A_COMMAND = 0.15  # the probability that a word like `unmute` is a noun or an adjective


class WordReader:
    def __init__(self, direction: Direction) -> None:
        self._direction, self._lexicon, self._grammar = direction, direction.source.lexicon, direction.source.grammar
        self._conventions = conventions_of(direction.source.code)
        self._degrees = {word: name for name, word in reversed(self._grammar.degrees.items())}
        self._degrees |= dict.fromkeys(self._conventions.words("negations"), "not")
        self._near_spellings = NearSpellings(self._lexicon)
        self.read, self.listed = lru_cache(_CACHED_WORDS)(self._read), lru_cache(_CACHED_WORDS)(self._listed)
        self.maker = WordMaker(direction)
        self._function_kinds = {
            text: Kind(
                marker=self._grammar.markers.get(text),
                degree=self._degrees.get(text, ""),
                is_possessive=text == self._grammar.possessive,
            )
            for text in (*self._grammar.markers, *self._degrees, self._grammar.possessive)
        }
        self.derived = DerivedWords(direction, self.maker, self.listed, self.single)
        self._terms = WholeTerms(direction, self.maker, self.derived, self.listed)
        self.term, self.term_with_codes = self._terms.find, self._terms.holding

    def single(self, token: str) -> Word | None:
        """The token's word, unless it is refused or is several."""
        found = self.read(token)
        return None if isinstance(found, Refusal) or len(found) > 1 else found[0]

    def whole(self, text: str) -> Word | None:
        """The lexicon's word for `text`, however it hyphenates it. It is the caller's to change."""
        word = self.listed(text)
        if not word and "-" in text:
            word = self.listed(text.replace("-", "")) or self.term(text.replace("-", " "))
        return word and word.copy()

    def is_spelling(self, text: str) -> bool:
        """Whether the lexicon has a word or a term that is spelled so, in lower case."""
        return self._lexicon.spellings.find(text) >= 0

    def keyed(self, word: Word, text: str) -> Word:
        """`word`, made ready to be a part of the lexicon's terms."""
        word.key = text.lower().replace("-", " ")
        return word

    def keyed_code(self, word: Word, text: str) -> Word:
        """A code, which a term may take in only if its translation keeps it."""
        word.code = word.forms[0]
        return self.keyed(word, text)

    def unknown(self, token: str) -> Word:
        if token.istitle() and self._conventions.has_ending(token, "common_endings"):
            token = token.lower()
        return self.maker.name(token, _UNKNOWN_WORD if token.islower() else _UNKNOWN_NAME)

    def is_proper(self, reading: Reading) -> bool:
        """Whether the lexicon writes it with a capital."""
        return reading.entry > UNLISTED_ADJECTIVE and self._lexicon.lemma(reading.entry)[0].isupper()

    def as_proper(self, word: Word, has_capital: bool = False) -> Word:
        """With its capitalised readings alone. `l'Italia` is `Italy`, without the article."""
        readings = [reading for reading in word.readings if self.is_proper(reading)]
        drops_article = self._conventions.articles_before_values and " " not in word.text
        word = self.maker.changed(word, readings, is_proper=True, takes_article=drops_article, has_capital=has_capital)
        return self._terms.place(word) if has_capital and " " not in word.text else word

    def as_noun(self, word: Word) -> Word:
        """An adjective or a rare verb with a reading as a noun, for a phrase that has no other parse."""
        if word.noun_share or not word.readings or word.kind.marker or word.kind.degree:
            return word
        reading, attested = word.readings[0], self._lexicon.word_list.get(word.text)
        if reading.pos == ADJ and not reading.degree and (translations := self.derived.translations(reading)):
            candidates = [Candidate(Lexeme(NOUN, forms), "composed", share) for forms, share in translations]
            noun = Reading(NOUN, reading.cells, placeholder(NOUN), reading.occurrences / 50, "", candidates, True)
            made = self.maker.changed(word, [reading, noun])
        elif reading.pos > ADJ and reading.pos != ADV and not (attested and attested.zipf > _COMMON_VERB):
            guesses = guess_word(word.text, self._direction)
            made = self._guessed(word.text, guesses) if guesses else self.unknown(word.text)
        else:
            return word
        made.certainty *= _FORCED_NOUN
        return made

    def recast(self, word: Word) -> Word:
        """`word`, where a reading has no translation of its own part of speech, with the others put in that role."""
        lexicon, readings = self._direction.target.lexicon, []
        for reading in word.readings:
            options = [] if self.derived.translations(reading) else self._direction.translations(reading.entry)
            lexemes = [
                (Lexeme(reading.pos, lexicon.forms(entry)), share)
                for entry, share in options
                if lexicon.pos[entry] <= ADJ
            ]
            candidates = [Candidate(lexeme, "composed", _FORCED_NOUN * share) for lexeme, share in lexemes]
            readings.append(reading._replace(candidates=candidates, is_closed=True) if candidates else reading)
        return self.maker.changed(word, readings)

    def _read(self, token: str) -> tuple[Word, ...] | Refusal:
        """A token is one word, unless it is a hyphenated compound that the model lacks."""
        if not token[0].isalnum():
            return Refusal("unsupported", f"{token!r} is punctuation or a symbol, and cannot stand here")
        word = self.whole(token.lower())
        found = self._reconsider(token, word) if word else self._unlisted(token)
        if not isinstance(found, Word):
            return found
        if not found.kind.is_literal and undoes_verb(token.lower(), self._direction):
            found.certainty *= _NOT_A_COMMAND
        return (self.keyed(found, token),)

    def _reconsider(self, token: str, word: Word) -> Word:
        """A listed word, unless the lexicon is known to be wrong about its like."""
        text = token.lower()
        if not word.readings or word.kind.marker:
            return word
        if not word.frequency < 1:  # neither a noun nor an adjective
            plural = self.derived.plural(text)
            return self.maker.word(text, [*plural.readings, *word.readings]) if plural else word
        is_untranslated = all(self._direction.is_untranslated(reading.entry) for reading in word.readings)
        if derived := self.derived.in_place_of(word, is_untranslated):
            return derived
        prefix = self._grammar.degrees.get("not", "")
        stem = self.listed(text.removeprefix(prefix).removeprefix("-")) if prefix and text.startswith(prefix) else None
        if stem and len(stem.text) > 3:
            return self._terms.negative(word, stem) or self.unknown(token)
        proper = [self.is_proper(reading) for reading in word.readings]
        if is_untranslated and (is_international(text, self._direction) or (all(proper) and word.is_noun)):
            return self.maker.name(token, _SHARED_WORD)
        if any(proper) and not all(proper) and word.is_noun:
            weight = _NAME_WEIGHTS[token != text]
            counts = [r.occurrences * weight**is_name for r, is_name in zip(word.readings, proper, strict=True)]
            readings = [r._replace(occurrences=count) for r, count in zip(word.readings, counts, strict=True)]
            word = self.maker.changed(word, readings)
        if all(proper) and word.is_noun:
            word = self.as_proper(word)
        if "-" in text and text.rpartition("-")[2] not in self._conventions.table("suffixes"):  # as in sugar-free
            word.parts = self._split(token)
        return word

    def _unlisted(self, token: str) -> Word | tuple[Word, ...] | Refusal:
        text = token.lower()
        attested = self._lexicon.word_list.get(text)
        is_other = attested is not None and attested.kind == OTHER and attested.zipf > 0
        if text not in self._grammar.function_words and (derived := self.derived.find(text)):
            return self.maker.changed(derived)
        if text in self._grammar.function_words or (attested and is_other and attested.zipf > _COMMON_VERB - 1):
            return Refusal("unsupported", f"{token!r} is not a noun or an adjective, so this is no noun phrase")
        slips = self._near_spellings
        is_nominal = attested is not None and attested.kind == NOMINAL
        if not is_nominal and is_international(text, self._direction, partial(slips, text)):
            return self.maker.name(token, _SHARED_WORD)
        if guesses := guess_word(text, self._direction, partial(slips.is_one_slip, text)):
            return self._guessed(text, guesses)
        if parts := self._split(token):
            return parts
        is_slip = not is_nominal and not self._is_shared(text) and slips.suggests_slip(text)
        if not is_slip and (attested or token != text or not text.isalpha()):
            return self.unknown(token)
        advice = f"; near spellings: {', '.join(near)}" if (near := slips(text)) else ""
        refusal = Refusal("unknown-word", f"{token!r} is not a known {self._grammar.name} word{advice}")
        refusal.may_be_copied = not is_slip or token != text
        return refusal

    def _is_shared(self, text: str) -> bool:
        """Whether the target uses it as much as the source does, as it does no misspelling: `gouda`."""
        ours, theirs = (side.lexicon.word_list.get(text) for side in (self._direction.source, self._direction.target))
        return bool(len(text) > 3 and ours and theirs and theirs.zipf >= ours.zipf)

    def _guessed(self, text: str, guesses: Sequence[Guessed]) -> Word:
        readings = [
            Reading(pos, cells, placeholder(pos), GUESSED_COUNT * probability, "", candidates, is_closed=True)
            for pos, cells, probability, candidates in guesses
        ]
        return self.maker.word(text, readings)

    def _split(self, token: str) -> tuple[Word, ...]:
        """The parts of a hyphenated word, if all can be read."""
        words: list[Word] = []
        for part in token.split("-") if "-" in token else ():
            found = self.read(part)
            if isinstance(found, Refusal) or (token[0].isupper() and found[0].kind.is_literal):  # Kayser-Fleischer
                return ()
            words += found
        return tuple(words)

    def _listed(self, text: str) -> Word | None:
        row, kind = self._lexicon.spellings.find(text), self._function_kinds.get(text)
        if row < 0:
            return kind and self.maker.word(text, (), kind)
        pos, candidate_counts = self._by_entry
        readings = [
            Reading(pos[sense.entry], sense.cells, sense.entry, sense.occurrences, sense.degree)
            for sense in self._lexicon.senses(row)
            if candidate_counts[sense.entry]
        ]
        if not kind and not readings:
            return None
        word = self.maker.word(text, readings, kind or PLAIN, self._lexicon.verb_count(row))
        if not kind and word.readings[0].pos == ADV and (adverbs := self.derived.translations(word.readings[0])):
            word = self.maker.word(text, readings, Kind(degree=MANNER))
            word.forms, word.certainty = adverbs[0]
        return word

    @cached_property
    def _by_entry(self) -> tuple[memoryview, memoryview]:
        """The part of speech and the number of candidates, which are quicker to read so than from an array."""
        return self._lexicon.pos.data, self._direction.candidate_counts.data
