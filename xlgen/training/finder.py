"""From the words of a dictionary or a list to the lexemes that they stand for."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import NAME
from xlgen.languages.terms import Inflector, Listed
from xlgen.training.resources import Resources


class Finder:
    """Finds a word's lexemes: by lemma if it is one, or else by any form."""

    def __init__(self, lexemes: Sequence[Lexeme]) -> None:
        self.lexemes = list(lexemes)
        self.by_form: dict[str, list[int]] = defaultdict(list)
        for index in range(NAME + 1, len(lexemes)):
            self._register(index)

    def add(self, lexeme: Lexeme) -> int:
        self.lexemes.append(lexeme)
        self._register(len(self.lexemes) - 1)
        return len(self.lexemes) - 1

    def find(self, word: str, pos: int | None = None) -> list[int]:
        if (holders := self.by_form.get(word.lower())) is None:
            return []
        found = [index for index in holders if pos in (None, self.lexemes[index].pos)]
        if len(found) < 2:
            return found
        as_written = [index for index in found if word in self.lexemes[index].forms]
        return [index for index in as_written if self.lexemes[index].lemma == word] or as_written or found

    def inflector(self, counts: Sequence[int], language: Resources) -> Inflector:
        """`counts` may be shorter than the lexemes."""

        @cache
        def look_up(word: str) -> list[Listed]:
            form = language.grammar.full_spellings.get(word, word)
            return [
                Listed(self.lexemes[i], i, self.lexemes[i].cells_by_form()[form], counts[i] if i < len(counts) else 0)
                for i in self.by_form.get(form, ())
            ]

        return Inflector(language.grammar, language.analogy, look_up, language.frequencies.get)

    def _register(self, index: int) -> None:
        for form in self.lexemes[index].cells_by_form():
            self.by_form[form].append(index)


def match_pair(words: Sequence[str], pos: Sequence[int | None], finders: Sequence[Finder]) -> list[tuple[int, int]]:
    """The pairs of lexemes that two words stand for: those with one part of speech, if there are any."""
    sources, targets = (finders[side].find(words[side], pos[side]) for side in (0, 1))
    pairs = [(source, target) for source in sources for target in targets]
    return [(s, t) for s, t in pairs if finders[0].lexemes[s].pos == finders[1].lexemes[t].pos] or pairs
