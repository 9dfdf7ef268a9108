"""Approved terms, which win wherever they occur and are inflected to fit."""

from collections.abc import Iterable, Iterator, Sequence

from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import CELLS, NOUN
from xlgen.languages.terms import Inflector, Listed, Term, placeholder
from xlgen.languages.tokens import key_of
from xlgen.model.phrases import Direction, Language
from xlgen.terms.candidates import Candidate, Match, Reading

_COUNT = 100.0


class Glossary:
    """If a source has several rows, the first holds."""

    def __init__(self, pairs: Iterable[tuple[str, str]], direction: Direction) -> None:
        self.approved: dict[str, str] = {}
        for source, target in pairs:
            self.approved.setdefault(key_of(source), " ".join(target.split()))
        self._readings: dict[str, list[Reading]] = {}
        inflected: dict[str, list[Reading]] = {}
        inflectors = [_inflector(direction.source), _inflector(direction.target)]
        for source, target in self.approved.items():
            for form, reading in _readings(source, target, inflectors) if source and target else ():
                (self._readings if form == source else inflected).setdefault(form, []).append(reading)
        self._readings = inflected | self._readings
        self._longest = max((form.count(" ") + 1 for form in self._readings), default=0)

    def matches(self, words: Sequence[str], start: int) -> Iterator[Match]:
        for end in range(min(start + self._longest, len(words)), start, -1):
            if readings := self._readings.get(" ".join(words[start:end]).lower()):
                yield Match(end, readings, is_binding=True)


def _readings(source: str, target: str, inflectors: Sequence[Inflector]) -> Iterable[tuple[str, Reading]]:
    sources, targets = inflectors[0].analyse(source), inflectors[1].analyse(target)
    shared = [pos for pos in sources if pos in targets]
    for pos in shared or list(sources)[:1]:
        own = sources[pos]
        other = targets.get(pos) or Term(Lexeme(pos, (target, target, "", "")), placeholder(pos), 0)
        for form, cells in own.lexeme.cells_by_form().items():
            lexeme = other.lexeme
            if pos == NOUN:
                # The written number stays as written; the other number follows if the two sides agree in number.
                flips = form != source and own.cell % 2 == other.cell % 2
                cell = next((c for c in CELLS if flips and c % 2 != other.cell % 2 and lexeme.forms[c]), other.cell)
                lexeme = Lexeme(NOUN, tuple(lexeme.forms[c] if c == cell else "" for c in CELLS))
            yield (
                key_of(form),
                Reading(
                    pos, cells, own.entry, _COUNT, "", [Candidate(lexeme, "glossary", 1.0, other.entry)], is_closed=True
                ),
            )


def _inflector(language: Language) -> Inflector:
    lexicon = language.lexicon

    def look_up(word: str) -> list[Listed]:
        row = lexicon.spellings.find(word)
        senses = [sense for sense in (lexicon.senses(row) if row >= 0 else ()) if not sense.degree]
        return [
            Listed(Lexeme(int(lexicon.pos[entry]), lexicon.forms(entry)), entry, cells, occurrences)
            for entry, cells, _, occurrences in senses
        ]

    return Inflector(language.grammar, lexicon.analogy, look_up, lexicon.word_list.get)
