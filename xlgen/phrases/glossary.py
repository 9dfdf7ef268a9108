"""Approved terms, which win wherever they occur and are inflected to fit."""

from collections.abc import Iterable
from typing import NamedTuple

from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import UNLISTED_ADJECTIVE, UNLISTED_NOUN
from xlgen.languages.tags import ADJ, ALL_CELLS, CELLS, NOUN, PLURAL_CELLS
from xlgen.languages.tokens import key_of
from xlgen.phrases.guessing import Guess
from xlgen.phrases.model import Direction, Language
from xlgen.phrases.words import Reading, Word, WordReader

_COUNT = 100.0


class _Term(NamedTuple):
    """A term in all its forms. `entry` is that of its head, and `cell` the one that the user wrote."""

    lexeme: Lexeme
    entry: int
    cell: int
    occurrences: float = 0.0


class Glossary:
    """If a source has several rows, the first holds."""

    def __init__(self, pairs: Iterable[tuple[str, str]], direction: Direction, reader: WordReader) -> None:
        self.approved: dict[str, str] = {}
        for source, target in pairs:
            self.approved.setdefault(key_of(source), " ".join(target.split()))
        self._readings: dict[str, list[Reading]] = {}
        self._reader = reader
        inflected: dict[str, list[Reading]] = {}
        for source, target in self.approved.items():
            for form, reading in _readings(source, target, direction) if source and target else ():
                (self._readings if form == source else inflected).setdefault(form, []).append(reading)
        self._readings = inflected | self._readings
        self._longest = max((form.count(" ") + 1 for form in self._readings), default=0)

    def mark(self, tokens: list[str]) -> list[str | Word]:
        """The tokens, with each approved term as one word. The longest match wins."""
        marked: list[str | Word] = []
        start = 0
        while start < len(tokens):
            texts = (" ".join(tokens[start:end]).lower() for end in range(start + self._longest, start, -1))
            text = next((text for text in texts if text in self._readings), None)
            marked.append(self._reader.word(text, self._readings[text], is_approved=True) if text else tokens[start])
            start += text.count(" ") + 1 if text else 1
        return marked


def _readings(source: str, target: str, direction: Direction) -> Iterable[tuple[str, Reading]]:
    sources, targets = _analyse(source, direction.source), _analyse(target, direction.target)
    shared = [pos for pos in sources if pos in targets]
    for pos in shared or list(sources)[:1]:
        own = sources[pos]
        other = targets.get(pos) or _Term(Lexeme(pos, (target, target, "", "")), _placeholder(pos), 0)
        for form, cells in own.lexeme.cells_by_form().items():
            lexeme = other.lexeme
            if pos == NOUN:
                # The written number stays as written; the other number follows if the two sides agree in number.
                flips = form != source and own.cell % 2 == other.cell % 2
                cell = next((c for c in CELLS if flips and c % 2 != other.cell % 2 and lexeme.forms[c]), other.cell)
                lexeme = Lexeme(NOUN, tuple(lexeme.forms[c] if c == cell else "" for c in CELLS))
            yield (
                key_of(form),
                Reading(pos, cells, own.entry, _COUNT, "", [Guess(lexeme, chance=1.0, entry=other.entry)]),
            )


def _analyse(term: str, language: Language) -> dict[int, _Term]:
    """The term as a noun and, if it is one word, as an adjective: whichever it can be, the likelier first."""
    words = term.split(" ")
    if len(words) == 1:
        found = {pos: word for pos in (NOUN, ADJ) if (word := _listed(term, pos, language))}
        return dict(sorted(found.items(), key=lambda item: -item[1].occurrences)) or _guessed(
            term, language, (NOUN, ADJ)
        )
    markers = language.grammar.markers
    end = next((at for at, word in enumerate(words) if word.lower().partition("'")[0] in markers), len(words))
    if end == 0:
        return {ADJ: _Term(Lexeme(ADJ, (term, "", "", "")), UNLISTED_ADJECTIVE, 0)}
    nouns, adjectives = ([_listed(word, pos, language) for word in words[:end]] for pos in (NOUN, ADJ))
    opens_with_adjective = (
        adjectives[0] and any(nouns[1:]) and adjectives[0].occurrences > (nouns[0].occurrences if nouns[0] else 0)
    )
    at = end - 1 if language.grammar.compounds_precede else int(bool(opens_with_adjective))
    head = nouns[at] or _guessed(words[at], language, (NOUN,))[NOUN]
    forms = []
    for cell, form in enumerate(head.lexeme.forms):
        changed = list(words)
        for index, adjective in enumerate(adjectives):
            if adjective and adjective.lexeme.forms[head.cell] == words[index]:
                changed[index] = adjective.lexeme.forms[cell] or words[index]
        changed[at] = form
        forms.append(" ".join(changed) if form else "")
    return {NOUN: head._replace(lexeme=Lexeme(NOUN, tuple(forms)))}


def _listed(word: str, pos: int, language: Language) -> _Term | None:
    lexicon = language.lexicon
    row = lexicon.spellings.find(word.lower())
    senses = [s for s in (lexicon.senses(row) if row >= 0 else ()) if lexicon.pos[s.entry] == pos and not s.degree]
    if not senses:
        return None
    sense = max(senses, key=lambda sense: sense.occurrences)
    cells = sense.cells & (ALL_CELLS - PLURAL_CELLS) or sense.cells
    cell = next(cell for cell in CELLS if cells >> cell & 1)
    return _Term(_as_written(word, Lexeme(pos, lexicon.forms(sense.entry)), cell), sense.entry, cell, sense.occurrences)


def _guessed(word: str, language: Language, allowed: tuple[int, ...]) -> dict[int, _Term]:
    found: dict[int, _Term] = {}
    is_common = word.isalpha() and word.islower()
    for _, lexeme, cell in language.lexicon.analogy.analyse(word, language.lexicon.word_list.get) if is_common else ():
        if lexeme.pos in allowed:
            found.setdefault(lexeme.pos, _Term(lexeme, _placeholder(lexeme.pos), cell))
    return found | {NOUN: found.get(NOUN) or _Term(Lexeme(NOUN, (word, word, "", "")), UNLISTED_NOUN, 0)}


def _as_written(word: str, lexeme: Lexeme, cell: int) -> Lexeme:
    """The paradigm in the user's spelling and letter case: `Colour`, `Colours`."""
    listed = lexeme.forms[cell]

    def respell(form: str) -> str:
        if form.startswith(listed):
            return word + form[len(listed) :]
        return form.upper() if word.isupper() else form[:1].upper() + form[1:] if word[0].isupper() else form

    forms = tuple(word if c == cell else form and respell(form) for c, form in enumerate(lexeme.forms))
    return Lexeme(lexeme.pos, forms)


def _placeholder(pos: int) -> int:
    return UNLISTED_ADJECTIVE if pos == ADJ else UNLISTED_NOUN
