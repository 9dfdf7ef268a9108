"""A term and its translation, as someone wrote them once, in all their forms."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from xlgen.formats.term_entries import UNMARKED, Traits
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import UNLISTED_NOUN, placeholder
from xlgen.languages.tags import ADJ, ALL_CELLS, NOUN, PLURAL_CELLS
from xlgen.languages.terms import Inflector, Listed, Term
from xlgen.languages.tokens import key_of
from xlgen.model.phrases import Direction
from xlgen.terms.vocabulary import Vocabulary

_SINGULAR_CELLS = ALL_CELLS - PLURAL_CELLS
_STATED_POS = {"noun": [NOUN], "adjective": [ADJ], "other": []}
_MOSTLY, _SELDOM = 0.9, 0.1


class TermPair(NamedTuple):
    """`pos` is the source's. A pair `is_forced` if the target is of another part of speech, and is left as it is."""

    source: Term
    target: Term
    is_forced: bool = False

    @property
    def pos(self) -> int:
        return self.source.lexeme.pos

    @property
    def agrees_in_number(self) -> bool:
        """False for `information` and `informazioni`, where the target keeps the number that it was written in."""
        return self.source.cell % 2 == self.target.cell % 2

    def target_in(self, is_plural: bool) -> Lexeme:
        """The target noun with the one form that translates the source's singular or plural."""
        forms, cell = self.target.lexeme.forms, self.target.cell
        if self.agrees_in_number and is_plural != cell % 2 and forms[cell ^ 1]:
            cell ^= 1
        return Lexeme(NOUN, tuple(form if index == cell else "" for index, form in enumerate(forms)))


class PairAnalyser:
    def __init__(self, direction: Direction) -> None:
        self.source, self.target = Vocabulary(direction.source), Vocabulary(direction.target)

    def analyse(self, source: str, target: str, traits: Traits = UNMARKED) -> Iterator[TermPair]:
        """The pair as a noun, as an adjective, or both; as neither if it is a verb. `source` is a key."""
        sources, targets = self._analyse_both(source, target)
        if traits.is_kept:
            is_feminine = " " not in target and NOUN in targets and targets[NOUN].cell >= 2
            targets = {NOUN: _invariable(target, NOUN).with_gender(is_feminine)}
        for pos in _STATED_POS[traits.pos] if traits.pos else self._likely_pos(source, target, sources, targets):
            terms = sources.get(pos) or _invariable(source, pos), targets.get(pos) or _invariable(target, pos)
            pair = TermPair(*terms, is_forced=pos == NOUN and NOUN not in targets and not traits.pos)
            yield self._with_stated(self._matched_in_number(pair), traits) if pos == NOUN else pair

    def as_attested(self, source: str, target: str) -> Iterator[TermPair]:
        """The pair as each part of speech that the source may be. The target keeps its own: `bank`, `bancario`."""
        sources, targets = self._analyse_both(source, target)
        is_modifier = ADJ in sources and ADJ in targets and not self.source.is_only_verb(source)
        if self._has_verb_head(source, target) or (not is_modifier and self._is_verb(source, target)):
            return
        likeliest = next(iter(targets.values()))
        for pos, term in sources.items():
            same = targets.get(pos)
            if pos == ADJ and NOUN in sources and (not same or same.occurrences < _SELDOM * likeliest.occurrences):
                continue  # `uscita` for `output` is no form of `uscito`
            pair = TermPair(term, same or likeliest)
            yield self._matched_in_number(pair) if pos == pair.target.lexeme.pos == NOUN else pair

    def _analyse_both(self, source: str, target: str) -> tuple[dict[int, Term], dict[int, Term]]:
        sources, targets = self.source.inflector.analyse(source), self.target.inflector.analyse(target)
        if NOUN in sources and NOUN in targets:
            if self.target.has_gender:
                targets = _with_loans(self.target, self.source, source, sources[NOUN]).analyse(target)
            if self.source.has_gender:
                sources = _with_loans(self.source, self.target, key_of(target), targets[NOUN]).analyse(source)
        return sources, targets

    def _likely_pos(self, source: str, target: str, sources: dict[int, Term], targets: dict[int, Term]) -> list[int]:
        if ADJ in sources and ADJ in targets:
            return [pos for pos in sources if pos in targets]
        if self._is_verb(source, target):
            return []
        # A noun that is translated by an adjective modifies: default, predefinito. It may still stand as a head.
        return [pos for pos in sources if pos in targets] or list(dict.fromkeys([*targets, *sources]))

    def _is_verb(self, source: str, target: str) -> bool:
        source_word, target_word = source.partition(" ")[0], target.partition(" ")[0].lower()
        if target_word == source_word or target_word in self.target.grammar.function_words:
            return False
        source_share, target_share = self.source.verb_share(source_word), self.target.verb_share(target_word)
        return (target_share == 1 and source_share > 0) or (source_share > _MOSTLY and target_share > 0)

    def _has_verb_head(self, source: str, target: str) -> bool:
        """An unknown word is taken for a verb if it does not end like a noun and translates a verb: `reimposta`."""
        head = key_of(target).split(" ")[-1 if self.target.grammar.compounds_precede else 0]
        is_borrowed = head in source.split(" ") or self.source.zipf(head) > self.target.zipf(head)
        if is_borrowed or head in self.target.grammar.function_words:
            return False
        if self.target.readings(head) or self.target.verb_share(head):
            return self.target.is_only_verb(head)
        guesses = self.target.inflector.analogy.analyse(head, self.target.inflector.is_word)
        is_nominal = sum(guess.probability for guess in guesses if guess.lexeme.pos == NOUN) > 0.5
        return not is_nominal and self.source.verb_share(source.partition(" ")[0]) > _SELDOM

    def _matched_in_number(self, pair: TermPair) -> TermPair:
        """Where articles show the number, a noun that does not has its partner's: `computers`, `computer`."""
        source, target, _ = pair
        if pair.agrees_in_number:
            return pair
        if self.target.has_gender and _is_invariable(target):
            return pair._replace(target=target._replace(cell=target.cell ^ 1))
        if self.source.has_gender and _is_invariable(source):
            return pair._replace(source=source._replace(cell=source.cell ^ 1))
        return pair

    def _with_stated(self, pair: TermPair, traits: Traits) -> TermPair:
        target = pair.target
        if traits.is_plural is not None and traits.is_plural != target.cell % 2 and self.target.has_gender:
            written = _invariable(target.lexeme.forms[target.cell], NOUN).lexeme
            target = target._replace(lexeme=written, cell=int(traits.is_plural)).with_gender(target.cell >= 2)
        if traits.is_feminine is not None and self.target.has_gender:
            target = target.with_gender(traits.is_feminine)
        return pair._replace(target=target)


def _with_loans(borrower: Vocabulary, lender: Vocabulary, lender_key: str, lender_noun: Term) -> Inflector:
    """An inflector for which a borrowed word is not the plural that it looks like: `file`, not `fila` and `file`."""
    lent = lender.lemmas(lender_key).split(" ")

    def look_up(word: str) -> list[Listed]:
        readings = borrower.readings(word)
        nouns = [reading for reading in readings if reading.lexeme.pos == NOUN]
        if all(noun.cells & _SINGULAR_CELLS for noun in nouns):
            return readings
        is_foreign = lender.zipf(word) >= borrower.zipf(word) and lender.readings(word)
        is_native_singular = any(noun.cells & _SINGULAR_CELLS and not noun.cells & PLURAL_CELLS for noun in nouns)
        if is_native_singular or (word not in lent and not (is_foreign and lender_noun.cell % 2 == 0)):
            return readings
        # A lexicon's feminine for such a loan was mostly read off the native plural.
        loans = [noun for noun in nouns if noun.cells & 1]
        return loans or [Listed(Lexeme(NOUN, (word, word, "", "")), UNLISTED_NOUN, 0b0011, 1.0)]

    return replace(borrower.inflector, look_up=look_up)


def _invariable(text: str, pos: int) -> Term:
    return Term(Lexeme(pos, (text, text if pos == NOUN else "", "", "")), placeholder(pos), 0)


def _is_invariable(noun: Term) -> bool:
    return noun.lexeme.forms[noun.cell] == noun.lexeme.forms[noun.cell ^ 1]
