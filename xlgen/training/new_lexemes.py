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
from xlgen.training.resources import Resources

_LEAST_SPELLING_PROBABILITY = 0.05
_LEAST_LOAN_FREQUENCY = 1e-7
_LOAN_SHARE = 0.04  # a word may be a loan if the other language uses it this often, relative to its own
_LEAST_PLURAL_SHARE = 0.01  # of a loan's uses, under which its regular plural is not a word
_LEAST_LEMMA_PROBABILITY = 0.02


class Vocabulary:
    """One language's lexemes so far. `other` is the language that it may have borrowed from."""

    def __init__(self, corpus: Corpus, language: Resources, other: Resources) -> None:
        self._language, self._other = language, other
        self._counts = count_values(corpus.lemmas.entries, len(corpus.lemmas.lexemes) + 1, -1)[1:].tolist()
        self.finder = Finder([self._without_invented_forms(lexeme) for lexeme in corpus.lemmas.lexemes])
        self.renew_inflector()
        self.finder = Finder([self._inflected(lexeme) for lexeme in self.finder.lexemes])
        self.renew_inflector()

    def renew_inflector(self) -> None:
        """So that terms inflect by the words that have been added."""
        self._inflector = self.finder.inflector(self._counts, self._language)

    def take(self, lexeme: Lexeme, may_add: bool) -> int:
        """The index of another corpus's lexeme here, or -1."""
        found = self.finder.find(lexeme.lemma, lexeme.pos)
        same_gender = [index for index in found if bool(self.finder.lexemes[index].forms[0]) == bool(lexeme.forms[0])]
        if found or not may_add:
            return (same_gender or found or [-1])[0]
        return self.finder.add(self._without_invented_forms(lexeme))

    def looks_plural(self, text: str) -> bool:
        term = self._inflector.analyse(text).get(NOUN)
        return term is not None and term.cell % 2 == 1

    def add_word(self, word: str, pos: int | None, is_lemma: bool = False, by_any_pos: bool = False) -> None:
        """Unless a lexeme has that form: with this part of speech, or `by_any_pos` with any."""
        if word.lower() in self._language.grammar.function_words and pos != ADV:
            return
        if pos == PROPN or (word[0].isupper() and pos == NOUN and not self.finder.find(word)):
            if all(word not in self.finder.lexemes[index].forms for index in self.finder.find(word, NOUN)):
                self.finder.add(self._name(word))
        elif not self.finder.find(word, None if by_any_pos else pos):
            self.finder.add(self._word(word, pos, is_lemma))

    def add_term(self, text: str, pos: int | None, keeps_number: bool) -> None:
        """With `keeps_number`, a term that is given in the plural has no singular."""
        holders = self.finder.find(text, NOUN if pos == PROPN else pos)
        if any(pos != PROPN or text in self.finder.lexemes[index].forms for index in holders):
            return
        found = self._inflector.analyse(text)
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

    def _word(self, word: str, pos: int | None, is_lemma: bool) -> Lexeme:
        if pos in (ADV, VERB):
            return Lexeme(pos, (word, "", "", ""))
        analyses = self._language.analogy.analyse(word.lower(), self._language.frequencies.get)
        fitting = [found for found in analyses if found.lexeme.pos in ((NOUN, ADJ) if pos is None else (pos,))]
        lemmas = [found for found in fitting if found.lexeme.lemma == word.lower() and is_lemma]
        lemmas = [found for found in lemmas if found.probability >= _LEAST_LEMMA_PROBABILITY]
        if fitting and (lemmas or not is_lemma):
            return self._without_invented_forms((lemmas or fitting)[0].lexeme, is_new=True)
        return Lexeme(ADJ, (word, "", "", "")) if pos == ADJ else self._name(word, has_plural=True)

    def _name(self, word: str, has_plural: bool = False) -> Lexeme:
        """With the gender of words that end alike."""
        analyses = self._language.analogy.analyse(word.lower())
        is_feminine = next((found.cell == 2 for found in analyses if found.lexeme.pos == NOUN), False)
        forms = (word, word * has_plural)
        return Lexeme(NOUN, ("", "", *forms) if is_feminine and not word.isupper() else (*forms, "", ""))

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
        found = self._inflector.analyse(term.lemma).get(NOUN) if is_frozen else None
        return term._replace(forms=found.lexeme.forms) if found else term

    def _without_invented_forms(self, lexeme: Lexeme, is_new: bool = False) -> Lexeme:
        """A loan keeps its one form where analogy would give it others that nobody writes: smartphoni."""
        lemma, frequencies = lexeme.lemma, self._language.frequencies
        is_guessed = is_new or lexeme.weight < 1
        if not is_guessed or lexeme.pos > ADJ or self._other.frequencies.get(lemma, 0) <= frequencies.get(lemma, 0):
            return lexeme
        least = _LEAST_PLURAL_SHARE * frequencies.get(lemma, 0)
        if any(frequencies.get(form, 0) > least for form in set(lexeme.forms) - {lemma}):
            return lexeme
        return lexeme._replace(forms=tuple(lemma if form else "" for form in lexeme.forms))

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
        is_plural = pos in (None, NOUN) and all(map(Vocabulary.looks_plural, vocabularies, texts))
        for vocabulary, text in zip(vocabularies, texts, strict=True):
            if " " in text:
                terms.append((vocabulary, text, pos, is_listed))
            else:
                vocabulary.add_word(text, pos, is_lemma=is_listed and not is_plural, by_any_pos=not is_listed)
    for vocabulary in vocabularies:
        vocabulary.renew_inflector()
    terms.sort(key=lambda term: term[3] and term[0].looks_plural(term[1]))
    for vocabulary, text, pos, keeps_number in terms:
        vocabulary.add_term(text, pos, keeps_number)


def add_dictionary(vocabularies: Sequence[Vocabulary], dictionary: Sequence[Translatable]) -> None:
    for row in dictionary:
        for vocabulary, word, pos in zip(vocabularies, row.words, row.pos, strict=True):
            if not word[0].isalpha():
                continue
            if " " in word:
                vocabulary.add_term(word, pos, keeps_number=True)
            else:
                vocabulary.add_word(word, pos, by_any_pos=True)
