"""Paradigms for the words and terms that dictionaries and lists bring, and that neither lexicon nor corpus has."""

from collections.abc import Sequence

from xlgen.corpus.corpus import Corpus
from xlgen.corpus.text import count_values
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.speller import Speller
from xlgen.languages.tags import ADJ, ADV, NOUN, PROPN, VERB
from xlgen.training.dictionary import Translatable
from xlgen.training.finder import Finder
from xlgen.training.lists.attestations import Attestation
from xlgen.training.lists.rows import DICTIONARY, LABELLED
from xlgen.training.paradigms import Paradigms
from xlgen.training.resources import Resources

_LEAST_SPELLING_PROBABILITY = 0.05
_LEAST_LOAN_FREQUENCY = 1e-7
_LOAN_SHARE = 0.04  # a word may be a loan if the other language uses it this often, relative to its own
_FEWEST_USES_FOR_GENDER, _MANY_USES = 3, 50


class Vocabulary:
    """One language's lexemes so far. `other` is the language that it may have borrowed from."""

    def __init__(self, corpus: Corpus, rows: Corpus | None, language: Resources, other: Resources) -> None:
        self._language, self._other, self._paradigms = language, other, Paradigms(language, other)
        self._counts = count_values(corpus.lemmas.entries, len(corpus.lemmas.lexemes) + 1, -1)[1:].tolist()
        self._in_rows = Finder(rows.lemmas.lexemes if rows else [])
        claimed = {
            form for lexeme in corpus.lemmas.lexemes if lexeme.pos <= ADJ and lexeme.weight for form in lexeme.forms
        }
        checked = map(self._paradigms.checked, corpus.lemmas.lexemes)
        self.finder = Finder([self._paradigms.with_attested_plural(lexeme, claimed) for lexeme in checked])
        self.renew_inflectors()
        self.finder = Finder([self._inflected(lexeme) for lexeme in self.finder.lexemes])
        self.renew_inflectors()

    def renew_inflectors(self) -> None:
        """So that terms inflect by the words that have been added. Each prefers a number: `vite`, screw or lives."""
        self._inflectors = {
            is_plural: self.finder.inflector(self._counts, self._language, is_plural)
            for is_plural in (None, False, True)
        }

    def take(self, lexeme: Lexeme, uses: int, may_add: bool) -> int:
        """The index here of a lexeme of the lists, or -1. Their articles and adjectives correct a guessed gender.

        They also outvote a corpus that uses the word less: old novels have `le file` (rows), and never `il file`.
        """
        found = self.finder.find(lexeme.lemma, lexeme.pos)
        if not found:
            return self.finder.add(self._paradigms.checked(lexeme)) if may_add else -1
        for index in found:
            if bool(self.finder.lexemes[index].forms[0]) == bool(lexeme.forms[0]):
                return index
        index, earlier = found[0], self.finder.lexemes[found[0]]
        in_corpus = self._counts[index] if index < len(self._counts) else 0
        is_guessed = earlier.weight < 1 and in_corpus < _FEWEST_USES_FOR_GENDER
        if (is_guessed or uses > max(in_corpus, _MANY_USES)) and set(earlier.forms) == set(lexeme.forms):
            self.finder.lexemes[index] = lexeme
        return index

    def looks_plural(self, text: str, hint: bool | None = None) -> bool:
        term = self._inflectors[hint].analyse(text).get(NOUN)
        return term is not None and term.cell % 2 == 1

    def add_word(self, word: str, pos: int | None, is_lemma: bool = False, by_any_pos: bool = False) -> None:
        """Unless a lexeme has that form: with this part of speech, or `by_any_pos` with any."""
        if word.lower() in self._language.grammar.function_words and pos != ADV:
            return
        if pos == PROPN or (word[0].isupper() and pos in (None, NOUN) and not self.finder.find(word)):
            if all(word not in self.finder.lexemes[index].forms for index in self.finder.find(word, NOUN)):
                self.finder.add(self._paradigms.name(word))
        elif not self.finder.find(word, None if by_any_pos else pos):
            in_rows = [self._in_rows.lexemes[index] for index in self._in_rows.find(word, pos)]
            lexeme = next((found for found in in_rows if found.pos <= ADJ and found.weight), None)
            self.finder.add(lexeme or self._paradigms.guess(word, pos, is_lemma))

    def add_term(self, text: str, pos: int | None, keeps_number: bool, is_plural: bool | None = None) -> None:
        """With `keeps_number`, a term that is given in the plural has no singular. `is_plural` is a hint."""
        holders = self.finder.find(text, NOUN if pos == PROPN else pos)
        if any(pos != PROPN or text in self.finder.lexemes[index].forms for index in holders):
            return
        found = self._inflectors[is_plural].analyse(text)
        if pos == ADJ and ADJ not in found:
            self.finder.add(self._adjectival(text))
        elif pos in (None, NOUN, PROPN) and NOUN in found:
            self.finder.add(found[NOUN].as_listed() if keeps_number or pos == PROPN else found[NOUN].lexeme)
        elif pos in (None, ADJ) and ADJ in found:
            self.finder.add(found[ADJ].lexeme)
        else:
            self.finder.add(Lexeme(NOUN if pos in (None, PROPN) else pos, (text, "", "", "")))

    def add_look_alikes(self, lexeme: Lexeme, speller: Speller) -> set[int]:
        """The lexemes here that are spelled as the other language's `lexeme` would be. Attested new ones are added."""
        language, lemma, found = self._language, lexeme.lemma.lower(), set()
        borrowed, native = language.frequencies.get(lemma, 0), self._other.frequencies.get(lemma, 0)
        is_loan = lexeme.weight > 0 and native > borrowed > max(_LOAN_SHARE * native, _LEAST_LOAN_FREQUENCY)
        respelled = speller.spell(lemma, lexeme.pos)
        spellings = [spelling for spelling, p in respelled if p >= _LEAST_SPELLING_PROBABILITY and spelling != lemma]
        for spelling in spellings + [lemma] * is_loan:
            found.update(known := self.finder.find(spelling, lexeme.pos))
            if known or len(spelling) < (4 if spelling == lemma else 7) or spelling in language.grammar.function_words:
                continue
            if spelling == lemma:
                guessed = Lexeme(NOUN, (lemma, lemma, "", ""))
                is_attested = lexeme.pos == NOUN and not self.finder.find(lemma)
            else:
                guessed = language.analogy.inflect(spelling, lexeme.pos, language.frequencies.get)
                unclaimed = [form for form in guessed.forms if not self.finder.find(form)]
                is_attested = any(self._is_native(form) for form in unclaimed)
            if is_attested:
                found.add(self.finder.add(guessed._replace(weight=0.0)))
        return found

    def _adjectival(self, text: str) -> Lexeme:
        """Its adjectives agree, up to any preposition: `fatto a mano`, `geneticamente modificato`."""
        words, paradigms = text.split(" "), []
        for at, word in enumerate(words):
            is_open = not any(
                earlier.partition("'")[0] in self._language.grammar.markers for earlier in words[: at + 1]
            )
            adjectives = [self.finder.lexemes[index] for index in self.finder.find(word, ADJ)] if is_open else []
            paradigms.append(next((found.forms for found in adjectives if found.forms[0] == word), ("",) * 4))
        inflecting = [at for at, forms in enumerate(paradigms) if all(forms)]
        if len(inflecting) != 1 or any(self.finder.find(word, NOUN) for word in words[: inflecting[0]]):
            return Lexeme(ADJ, (text, "", "", ""))  # compound colours are invariable too: verde scuro
        at = inflecting[0]
        return Lexeme(ADJ, tuple(" ".join([*words[:at], form, *words[at + 1 :]]) for form in paradigms[at]))

    def _inflected(self, term: Lexeme) -> Lexeme:
        """A lexicon's term inflects as the corpus shows its words to."""
        if term.pos != NOUN or " " not in term.lemma or not term.lemma.islower():
            return term
        is_frozen = len({form.partition(" ")[2] for form in term.forms if form}) == 1
        found = self._inflectors[False].analyse(term.lemma).get(NOUN) if is_frozen else None
        return term._replace(forms=found.lexeme.forms) if found else term

    def _is_native(self, form: str) -> bool:
        return self._language.frequencies.get(form, 0) > self._other.frequencies.get(form, 0)


def add_attested(vocabularies: Sequence[Vocabulary], attestations: Sequence[Attestation]) -> None:
    """Words go before the terms that hold them, and a term with both numbers before one with its plural alone."""
    terms = []
    for attestation in attestations:
        texts, pos = attestation.texts, attestation.pos
        if pos == VERB:
            continue
        is_listed = attestation.kind in (DICTIONARY, LABELLED) and not attestation.is_mined
        is_plural = pos in (None, NOUN) and all(map(Vocabulary.looks_plural, vocabularies, texts, (True, True)))
        for vocabulary, text in zip(vocabularies, texts, strict=True):
            if " " in text:
                terms.append((vocabulary, text, pos, is_listed, is_plural))
            else:
                vocabulary.add_word(text, pos, is_lemma=is_listed and not is_plural, by_any_pos=not is_listed)
    for vocabulary in vocabularies:
        vocabulary.renew_inflectors()
    terms.sort(key=lambda term: term[3] and term[0].looks_plural(term[1], term[4]))
    for vocabulary, text, pos, keeps_number, is_plural in terms:
        vocabulary.add_term(text, pos, keeps_number, is_plural)


def add_dictionary(vocabularies: Sequence[Vocabulary], dictionary: Sequence[Translatable]) -> None:
    for row in dictionary:
        for vocabulary, word, pos in zip(vocabularies, row.words, row.pos, strict=True):
            if not word[0].isalpha():
                continue
            if " " in word:
                vocabulary.add_term(word, pos, keeps_number=True, is_plural=False)
            else:
                vocabulary.add_word(word, pos, by_any_pos=True)
