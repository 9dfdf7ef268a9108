"""The words that a noun phrase is parsed from, and what the parser may know of each."""

from collections.abc import Sequence
from dataclasses import fields
from operator import attrgetter
from typing import NamedTuple

from xlgen.languages.conventions import Forms
from xlgen.languages.grammar import Marker
from xlgen.languages.tags import ALL_CELLS
from xlgen.records import record
from xlgen.terms.candidates import Reading
from xlgen.translate.results import Status

MOST_READINGS = 3
MANNER = "manner"  # the degree that an ordinary adverb gives its adjective

# Numerals stand before their noun. An amount leaves its number open: 500 g of, 100%.
ONE, MANY, ORDINAL, AMOUNT = "one", "many", "ordinal", "amount"
# Satellites are written as they are, beside a noun. A label follows it (vitamin B12); a code stands where a compound's
# modifier does (USB cable, cavo USB); and so does a measure, but outside all else (bottiglia di vetro da 500 ml).
LABEL, CODE, MEASURE = "label", "code", "measure"


class Refusal(Exception):
    """A phrase that gets no translation."""

    may_be_copied = False  # an unknown word that is no slip, and so may pass through among known ones

    def __init__(self, status: Status, reason: str) -> None:
        self.status, self.reason = status, reason


class ReadingKind(NamedTuple):
    pos: int
    cells: int
    degree: str
    has_candidates: bool


class Kind(NamedTuple):
    """All that the shape of a phrase depends on, so that phrases of the same kinds share their shapes.

    `determiner` and `preposition` are meanings in the languages' conventions. A word with a `preposition` is written
    from those, whatever link the engine chooses.
    """

    readings: tuple[ReadingKind, ...] = ()
    marker: Marker | None = None
    degree: str = ""
    numeral: str = ""
    satellite: str = ""
    determiner: str = ""
    preposition: str = ""
    is_possessive: bool = False
    is_literal: bool = False  # a name, code or value, which keeps its number
    keeps_preposition: bool = False  # the one that the source puts before it
    is_owner: bool = False  # a person, who takes the genitive or the possessive: Crohn's disease
    takes_article: bool = False  # a value that some languages give one, and others none: del 10%, of 10%
    is_measure: bool = False  # what follows it keeps its preposition: 2 cups of flour
    is_proper: bool = False  # a place, or the like, that the lexicon translates
    has_capital: bool = False  # in the target too: an institution, a place
    follows_noun: bool = False  # an adjective that is a phrase: senza glutine

    def role(self) -> "Kind":
        """Without gender, number and candidates, which have no bearing on what trees can be built."""
        readings = tuple([ReadingKind(reading.pos, ALL_CELLS, reading.degree, False) for reading in self.readings])
        return self._replace(readings=readings, marker=self.marker and self.marker._replace(cells=ALL_CELLS))


@record
class Word:
    """`kind_number` is the same for equal kinds, and quicker to hash."""

    text: str
    kind: Kind
    kind_number: int
    readings: Sequence[Reading]
    packed: bytes  # the entry and the occurrences of each reading, as floats, padded to `MOST_READINGS`
    forms: Forms = ()  # the translation of a numeral, a satellite or an adverb, by the cell of its noun
    certainty: float = 1.0  # that it was read, and `forms` were chosen, rightly
    frequency: float = 1.0  # as a noun or an adjective, if it can be one
    noun_share: float = 0.0  # of that
    verb_odds: float = 0.0  # against that
    is_plural: bool = False
    key: str = ""  # how terms spell it; nothing if no term may take it in
    code: str = ""  # what the translation of such a term must hold to the letter
    parts: tuple["Word", ...] = ()  # of a hyphenated word

    def copy(self) -> "Word":
        return Word(*_WORD_FIELDS(self))

    @property
    def is_noun(self) -> bool:
        """Whether it is one more often than not."""
        return self.noun_share >= 0.5 and not self.kind.marker


_WORD_FIELDS = attrgetter(*(field.name for field in fields(Word)))
