"""From the words of a dictionary or a list to the lexemes that they stand for."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import sparse

from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import NAME
from xlgen.languages.tags import ALL_CELLS, NOUN, PLURAL_CELLS
from xlgen.languages.terms import Inflector, Listed
from xlgen.languages.tokens import key_of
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

    def inflector(self, counts: Sequence[int], language: Resources, is_plural: bool | None = None) -> Inflector:
        """`counts` may be shorter than the lexemes. Of nouns that share a form, it prefers those with that number."""

        @cache
        def look_up(word: str) -> list[Listed]:
            form = language.grammar.full_spellings.get(word, word)
            found = [
                Listed(self.lexemes[i], i, self.lexemes[i].cells_by_form()[form], counts[i] if i < len(counts) else 0)
                for i in self.by_form.get(form, ())
            ]
            wanted = PLURAL_CELLS if is_plural else ALL_CELLS - PLURAL_CELLS
            if is_plural is None or not any(one.lexeme.pos == NOUN and one.cells & wanted for one in found):
                return found
            return [one for one in found if one.lexeme.pos != NOUN or one.cells & wanted]

        return Inflector(language.grammar, language.analogy, look_up, language.frequencies.get)

    def _register(self, index: int) -> None:
        for form in self.lexemes[index].cells_by_form():
            self.by_form[form].append(index)


def match_pair(words: Sequence[str], pos: Sequence[int | None], finders: Sequence[Finder]) -> list[tuple[int, int]]:
    """The pairs of lexemes that two words stand for: those with one part of speech, if there are any."""
    sources, targets = (finders[side].find(words[side], pos[side]) for side in (0, 1))
    pairs = [(source, target) for source in sources for target in targets]
    return [(s, t) for s, t in pairs if finders[0].lexemes[s].pos == finders[1].lexemes[t].pos] or pairs


def term_parts(finder: Finder) -> sparse.csr_array:
    """The words of each term. Shape: (lexemes, lexemes)."""
    cells = [
        (entry, part)
        for entry, lexeme in enumerate(finder.lexemes)
        if " " in lexeme.lemma
        for word in key_of(lexeme.lemma).split()
        for part in finder.find(word)[:1]
        if len(word) > 2
    ]
    rows, columns = np.array(cells, np.int32).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (len(finder.lexemes),) * 2)
