"""The forms of words that no lexicon lists, or lists on a guess, checked against the words that people write."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ, NOUN
from xlgen.training.resources import Resources

GUESSED_WEIGHT = 0.3
_LOAN_SHARE = 0.3  # a word may be a loan if the other language uses it at least this often, relative to this one
# A plural's share of its singular's uses: under which it is no word; from which it is read; and is written too.
_INVENTED_SHARE, _READ_SHARE, _WRITTEN_SHARE = 0.01, 0.004, 0.05
_SHORTEST_PART = 4  # of a compound
_LIKELY_PLURAL, _POSSIBLE_PLURAL = 0.5, 0.15


@dataclass
class Paradigms:
    """`other` is the language that this one may have borrowed from."""

    language: Resources
    other: Resources

    def guess(self, word: str, pos: int | None, is_lemma: bool) -> Lexeme:
        if not word.islower() and pos in (None, NOUN):
            return self.name(word)
        analogy, is_word, word = self.language.analogy, self.language.frequencies.get, word.lower()
        if pos not in (None, NOUN, ADJ):
            return Lexeme(pos, (word, "", "", ""))
        wanted = (NOUN, ADJ) if pos is None else (pos,)
        found = next((found.lexeme for found in analogy.analyse(word, is_word) if found.lexeme.pos in wanted), None)
        if found is None or (is_lemma and found.lemma != word):
            found = analogy.inflect(word, found.pos if found else wanted[0], is_word)
        return self.checked(found._replace(weight=GUESSED_WEIGHT))

    def name(self, word: str) -> Lexeme:
        """With no plural, and the gender of the words that end alike. A brand has the default gender: gli iPhone."""
        is_feminine = word.istitle() and not self.language.analogy.inflect(word.lower(), NOUN).forms[0]
        return Lexeme(NOUN, ("", "", word, "") if is_feminine else (word, "", "", ""))

    def plural_probability(self, word: str) -> float:
        """Of a word that is a noun."""
        if word in self._plurals:
            return 1.0
        nouns = [
            found
            for found in self.language.analogy.analyse(word, self.language.frequencies.get)
            if found.lexeme.pos == NOUN
        ]
        return sum(found.probability for found in nouns if found.cell % 2) / (
            sum(found.probability for found in nouns) or 1
        )

    def checked(self, lexeme: Lexeme) -> Lexeme:
        """A loan or a compound keeps its one form where analogy would invent others: smartphoni, apriscatoli."""
        lemma, frequencies = lexeme.lemma, self.language.frequencies
        if lexeme.weight >= 1 or lexeme.pos > ADJ or lemma not in frequencies:
            return lexeme
        if any(frequencies.get(form, 0) > _INVENTED_SHARE * frequencies[lemma] for form in set(lexeme.forms) - {lemma}):
            return lexeme
        is_loan = self.other.frequencies.get(lemma, 0) > _LOAN_SHARE * frequencies[lemma]
        tails = (lemma[at:] for at in range(_SHORTEST_PART, len(lemma) - _SHORTEST_PART))
        ends_in_a_plural = lexeme.pos == NOUN and bool(lexeme.forms[0]) and any(tail in self._plurals for tail in tails)
        if is_loan or ends_in_a_plural:
            return lexeme._replace(forms=tuple(lemma if form else "" for form in lexeme.forms))
        return lexeme

    def with_attested_plural(self, lexeme: Lexeme, claimed: Container[str]) -> Lexeme:
        """A lexicon's mass noun has a plural all the same in a catalogue: oils, flours."""
        lemma, frequencies = lexeme.lemma, self.language.frequencies
        if lexeme.pos != NOUN or lexeme.forms != (lemma, lemma, "", "") or lemma not in frequencies:
            return lexeme
        analyses = self.language.analogy.analyse(lemma, frequencies.get)
        regular = (found.lexeme.forms for found in analyses if found.lexeme.pos == NOUN and found.cell == 0)
        plural = next((forms[1] for forms in regular if forms[1].startswith(lemma) and forms[1] != lemma), "")
        share = frequencies.get(plural, 0) / frequencies[lemma]
        if plural in claimed or share < _READ_SHARE:
            return lexeme
        if share < _WRITTEN_SHARE:
            return lexeme._replace(variants=(*lexeme.variants, (plural, 1)))
        return lexeme._replace(forms=(lemma, plural, "", ""), variants=(*lexeme.variants, (lemma, 1)))

    @cached_property
    def _plurals(self) -> set[str]:
        """The forms that the lexicon knows as a noun's plural, and as no noun's singular."""
        nouns = [lexeme.forms for lexeme in self.language.lexemes if lexeme.pos == NOUN and lexeme.weight >= 1]
        return {form for forms in nouns for form in forms[1::2]} - {form for forms in nouns for form in forms[::2]}


def are_plural(words: tuple[str, str], paradigms: tuple[Paradigms, Paradigms]) -> bool:
    """Whether two words that translate each other are plurals. One may look singular: meninges, meningi."""
    least, most = sorted(map(Paradigms.plural_probability, paradigms, words))
    return most >= _LIKELY_PLURAL and least >= _POSSIBLE_PLURAL
