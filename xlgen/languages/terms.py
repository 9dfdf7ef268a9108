"""All the forms of a term, from one form as someone wrote it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from xlgen.languages.analogy import Analogy
from xlgen.languages.grammar import Grammar
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import UNLISTED_ADJECTIVE, UNLISTED_NOUN, placeholder
from xlgen.languages.tags import ADJ, ALL_CELLS, CELLS, NOUN, PLURAL_CELLS

_LEAST_ADJECTIVE_SHARE = 0.1  # under which a word beside the head is a noun, and stays: vagoni letto


class Listed(NamedTuple):
    """A reading of a spelling, with the mask of the `cells` that the spelling fills."""

    lexeme: Lexeme
    entry: int
    cells: int
    occurrences: float


class Term(NamedTuple):
    """A term in all its forms. `entry` is that of its head, and `cell` the one that was written."""

    lexeme: Lexeme
    entry: int
    cell: int
    occurrences: float = 0.0

    def as_listed(self) -> Lexeme:
        """A term that a dictionary gives in the plural has no singular: arresti domiciliari."""
        forms = self.lexeme.forms
        return self.lexeme._replace(forms=tuple(forms[c] if c == self.cell or not self.cell % 2 else "" for c in CELLS))

    def with_gender(self, is_feminine: bool) -> "Term":
        """A noun with its written singular and plural moved to that gender's cells."""
        first = self.cell & 2
        numbers, absent = self.lexeme.forms[first : first + 2], ("", "")
        forms = absent + numbers if is_feminine else numbers + absent
        return self._replace(lexeme=Lexeme(NOUN, forms), cell=2 * is_feminine + self.cell % 2)


@dataclass
class Inflector:
    """`look_up` gives the readings of a word in lower case, and `is_word` says whether it is attested at all."""

    grammar: Grammar
    analogy: Analogy
    look_up: Callable[[str], list[Listed]]
    is_word: Callable[[str], object]

    def analyse(self, term: str) -> dict[int, Term]:
        """The term as a noun and, if it is one word, as an adjective: whichever it can be, the likelier first."""
        words = term.split(" ")
        if len(words) == 1:
            found = {pos: word for pos in (NOUN, ADJ) if (word := self._listed(term, pos))}
            return dict(sorted(found.items(), key=lambda item: -item[1].occurrences)) or self._guessed(term)
        markers = self.grammar.markers
        end = next((at for at, word in enumerate(words) if word.lower().partition("'")[0] in markers), len(words))
        if end == 0:
            return {ADJ: Term(Lexeme(ADJ, (term, "", "", "")), UNLISTED_ADJECTIVE, 0)}
        if graded := self._graded_adjective(words):
            return {ADJ: graded}
        nouns = [self._listed(word, NOUN) for word in words[:end]]
        adjectives = [self._adjective(word, noun) for word, noun in zip(words, nouns, strict=False)]
        at = end - 1 if self.grammar.compounds_precede else int(_opens_with_adjective(nouns, adjectives))
        head = nouns[at] or self._guessed(words[at])[NOUN]
        if at + 1 < end and (following := adjectives[at + 1]) and not nouns[at + 1]:
            head = _agreeing(head, following.lexeme, words[at + 1])
        forms = []
        for cell, form in enumerate(head.lexeme.forms):
            changed = list(words)
            for index, adjective in enumerate(adjectives):
                if adjective and adjective.lexeme.forms[head.cell] == words[index]:
                    changed[index] = adjective.lexeme.forms[cell] or words[index]
                elif adjective and words[index] in self.grammar.short_spellings(adjective.lexeme.forms[head.cell]):
                    own = self.grammar.before(adjective.lexeme.forms[cell], form)
                    changed[index] = words[index] if cell == head.cell else own
                elif adjective and not nouns[index] and cell != head.cell and any(adjective.lexeme.forms[1:]):
                    form = ""  # they disagree, so the head was misread, and only what was written is safe
            changed[at] = form
            forms.append(" ".join(changed) if form else "")
        return {NOUN: head._replace(lexeme=Lexeme(NOUN, tuple(forms)))}

    def _graded_adjective(self, words: list[str]) -> Term | None:
        """An adjective after a negation or a degree: non valido, molto grande."""
        adverb = words[0].lower()
        if len(words) != 2 or not (adverb in self.grammar.negations or adverb in self.grammar.degrees.values()):
            return None
        found = self._adjective(words[1], self._listed(words[1], NOUN))
        if found is None:
            return None
        forms = tuple(form and f"{words[0]} {form}" for form in found.lexeme.forms)
        return found._replace(lexeme=Lexeme(ADJ, forms), entry=UNLISTED_ADJECTIVE)

    def _adjective(self, word: str, noun: Term | None) -> Term | None:
        found = self._listed(word, ADJ)
        if noun:
            return found if found and found.occurrences >= _LEAST_ADJECTIVE_SHARE * noun.occurrences else None
        return found or self._guessed(word).get(ADJ)

    def _listed(self, word: str, pos: int) -> Term | None:
        readings = [own for own in self.look_up(word.lower()) if own.lexeme.pos == pos]
        if not readings:
            return None
        lexeme, entry, cells, occurrences = max(readings, key=lambda own: own.occurrences)
        cells = cells & (ALL_CELLS - PLURAL_CELLS) or cells
        cell = next(cell for cell in CELLS if cells >> cell & 1)
        return Term(_as_written(word, lexeme, cell), entry, cell, occurrences)

    def _guessed(self, word: str) -> dict[int, Term]:
        found: dict[int, Term] = {}
        for _, lexeme, cell in self.analogy.analyse(word, self.is_word) if word.isalpha() and word.islower() else ():
            if lexeme.pos in (NOUN, ADJ):
                found.setdefault(lexeme.pos, Term(lexeme, placeholder(lexeme.pos), cell))
        return found | {NOUN: found.get(NOUN) or Term(Lexeme(NOUN, (word, word, "", "")), UNLISTED_NOUN, 0)}


def _agreeing(head: Term, adjective: Lexeme, written: str) -> Term:
    """An invariable noun has the gender and number that its adjective shows: app predefinite."""
    cells = [cell for cell in CELLS if adjective.forms[cell] == written]
    if head.cell in cells or not any(adjective.forms[1:]) or len(set(head.lexeme.forms) - {""}) > 1:
        return head
    if not cells or not head.lexeme.forms[head.cell ^ 1]:
        return head
    return head.with_gender(cells[0] >= 2)._replace(cell=cells[0])


def _opens_with_adjective(nouns: list[Term | None], adjectives: list[Term | None]) -> bool:
    """Whether the second word is the head: alto funzionario, but not tecnico informatico."""
    if len(nouns) < 2 or not adjectives[0] or not nouns[1]:
        return False
    first, second, as_adjective = (own.occurrences + 0.1 if own else 0 for own in (*nouns[:2], adjectives[1]))
    return adjectives[0].occurrences > first and adjectives[0].occurrences * second > first * as_adjective


def _as_written(word: str, lexeme: Lexeme, cell: int) -> Lexeme:
    """The paradigm in the writer's spelling and letter case: `Colour`, `Colours`."""
    listed = lexeme.forms[cell]

    def respell(form: str) -> str:
        if listed and form.startswith(listed):
            return word + form[len(listed) :]
        return form.upper() if word.isupper() else form[:1].upper() + form[1:] if word[0].isupper() else form

    forms = tuple(word if c == cell else form and respell(form) for c, form in enumerate(lexeme.forms))
    return Lexeme(lexeme.pos, forms)
