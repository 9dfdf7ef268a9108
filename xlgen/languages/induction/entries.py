"""Paradigms for a dictionary's words, where the tagged text does not show them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from xlgen.languages.analogy import Analogy
from xlgen.languages.induction.paradigms import Filler
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ, CELLS, NOUN

_WEIGHT = 0.5  # as if seen half a time

Entry = tuple[str, int]


def word_lexemes(
    entries: Iterable[Entry], seen: Sequence[Lexeme], is_word: Callable[[str], object]
) -> Iterator[Lexeme]:
    known = {(form, lexeme.pos) for lexeme in seen for form in lexeme.cells_by_form()}
    filler = Filler(seen, is_word)
    # The part of speech is given, so words of another must not crowd out the paradigms of an ending.
    analogies = {pos: Analogy.learn(own for own in seen if own.pos == pos) for pos in (NOUN, ADJ)}

    def inflect(word: str, pos: int) -> Lexeme:
        guessed = analogies[pos].inflect(word, pos, is_word)
        if len(set(guessed.forms) - {""}) > 1:
            return guessed
        # Analogy's last resort is a word that never changes, but the entry may be a plural or a feminine.
        _, other, cell = next(iter(analogies[pos].analyse(word, is_word)), (0, guessed, 0))
        if other.lemma != word and is_word(other.lemma):
            return other if pos == ADJ else Lexeme(pos, tuple(word * (at == cell) for at in CELLS))
        return filler.fill(Lexeme(pos, tuple(form * (at % 2 == 0) for at, form in enumerate(guessed.forms))))

    # Shorter words go first, so that a singular brings its plural.
    for word, pos in sorted(entries, key=lambda entry: len(entry[0])):
        if word.isalpha() and (word, pos) not in known:
            lexeme = inflect(word, pos)
            known.update((form, pos) for form in lexeme.forms)
            yield lexeme._replace(weight=_WEIGHT)
