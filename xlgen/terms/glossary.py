"""Approved terms, which win wherever they occur and are inflected to fit, and wordings that are never to be given.

Only the entries that an input touches are analysed, so a long glossary opens as fast as it can be read.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from xlgen.formats.term_entries import Entry
from xlgen.languages.tags import ALL_CELLS, NOUN, PLURAL_CELLS
from xlgen.languages.tokens import key_of, tokenise
from xlgen.terms.candidates import Candidate, Match, Reading
from xlgen.terms.capitals import has_capitals_of, without_styling
from xlgen.terms.pairs import PairAnalyser, TermPair
from xlgen.terms.term_index import Placed, TermIndex

_OCCURRENCES = 100.0  # what an approved term counts as, when the parser weighs its readings
_FORCED_OCCURRENCES = 0.1  # and what a noun does whose translation is an adjective
_CACHED = 1 << 16


class _Analysed(NamedTuple):
    """`words` are the source's, with only the capitals that count. `readings` are by the key of each source form."""

    words: list[str]
    readings: dict[str, list[Reading]]
    target_forms: frozenset[str]


class Glossary:
    def __init__(self, index: TermIndex, analyser: PairAnalyser) -> None:
        self._index, self._analyser = index, analyser
        self._keys = sorted(index.entries)
        self._analysed = lru_cache(_CACHED)(self._analyse)
        self._continuations = lru_cache(_CACHED)(self._find_continuations)

    def approved(self, row: str) -> list[Entry]:
        """The entries for `row` as a whole, best first: the synonyms of one glossary."""
        if not (found := self._index.entries.get(key_of(row))):
            return []
        fitting = self._fitting([placed for placed in found if not placed.is_forbidden], tokenise(row))
        first = fitting[0] if fitting else None
        return [
            placed.entry
            for placed in fitting
            if first and placed.file == first.file and placed.entry.source == first.entry.source
        ]

    def matches(self, words: Sequence[str], start: int) -> Iterator[Match]:
        for end, form, found in reversed(list(self._spans(words, start))):
            approved = [placed for placed in found if not placed.is_forbidden]
            # One entry may be a noun and another an adjective, or a verb, which has no reading.
            by_pos: dict[int, Reading] = {}
            fitting = self._fitting(approved, words[start:end])
            for placed in fitting:
                if placed is fitting[0] or placed.entry.target_traits.pos or not by_pos:
                    readings = self._analysed(placed).readings.get(form, [])
                    by_pos = {reading.pos: reading for reading in readings} | by_pos
            if by_pos:
                yield Match(end, list(by_pos.values()), is_binding=True)

    def forbidden(self, words: Sequence[str]) -> set[str]:
        """The keys of the wordings that are forbidden for exactly these words."""
        spans = self._spans(words, 0) if self._index.forbids else ()
        found = next((found for end, _, found in spans if end == len(words)), [])
        return self._target_forms([placed for placed in self._fitting(found, words) if placed.is_forbidden])

    def restriction(self, row: str) -> "Restriction | None":
        """What no translation of `row` may hold, if anything."""
        if not self._index.forbids:
            return None
        words = tokenise(row)
        forbidden: set[str] = set()
        approved: set[str] = set()
        for start in range(len(words)):
            for end, _, found in self._spans(words, start):
                fitting = self._fitting(found, words[start:end])
                banned = self._target_forms([placed for placed in fitting if placed.is_forbidden])
                forbidden |= banned
                approved |= self._target_forms(fitting) - banned
        return Restriction(forbidden, sorted(approved, key=len, reverse=True)) if forbidden else None

    def _target_forms(self, found: list[Placed]) -> set[str]:
        return {form for placed in found for form in self._analysed(placed).target_forms}

    def _spans(self, words: Sequence[str], start: int) -> Iterator[tuple[int, str, list[Placed]]]:
        """The end and key of each span from `start` that may be a form of some entries, with those, shortest first."""
        prefixes, form = [""], ""
        for end in range(start + 1, len(words) + 1):
            word = key_of(words[end - 1])
            keys = [key for prefix in prefixes for key in self._continuations(prefix, word)]
            if not keys:
                return
            form = f"{form} {word}".lstrip()
            if found := [placed for key in keys for placed in self._index.entries.get(key, ())]:
                yield end, form, found
            prefixes = [f"{key} " for key in keys]

    def _find_continuations(self, prefix: str, word: str) -> list[str]:
        """`prefix` with each form of `word`, where that is a key or opens one. The form as written comes first."""
        keys = []
        for form in self._analyser.source.forms(word):
            key = prefix + form
            at = bisect_left(self._keys, key)
            if at < len(self._keys) and f"{self._keys[at]} ".startswith(f"{key} "):
                keys.append(key)
        return keys

    def _fitting(self, found: list[Placed], words: Sequence[str]) -> list[Placed]:
        """The entries whose capitals `words` have. Those written just as `words` are come first."""
        fitting = [placed for placed in found if has_capitals_of(self._analysed(placed).words, words)]
        if len(fitting) < 2:
            return fitting
        key = key_of(" ".join(words))

        def distance(placed: Placed) -> tuple[bool, bool]:
            counted = self._analysed(placed).words
            return key_of(placed.entry.source) != key, not has_capitals_of(words, counted)

        return sorted(fitting, key=distance)

    def _analyse(self, placed: Placed) -> _Analysed:
        entry = without_styling(placed.entry, self._analyser, self._index.has_capitals[placed.file])
        source = key_of(entry.source)
        readings: dict[str, list[Reading]] = {}
        target_forms = {key_of(entry.target)}
        # `On, Attivo` is a label, and says nothing of `children on board`.
        is_function_word = source in self._analyser.source.grammar.closed_words and not entry.source[1:].isupper()
        for pair in () if is_function_word else self._analyser.analyse(source, entry.target, entry.target_traits):
            target_forms.update(key_of(form) for form in pair.target.lexeme.forms if form)
            for form, reading in _readings(pair):
                readings.setdefault(form, []).append(reading)
        return _Analysed(tokenise(entry.source), readings, frozenset(target_forms))


class Restriction(NamedTuple):
    """Keys of wordings. An `approved` one may hold a `forbidden` one: `disco fisso`, and `disco`."""

    forbidden: set[str]
    approved: list[str]

    def allows(self, translation: str) -> bool:
        text = f" {key_of(translation)} "
        for wording in self.approved:
            if not any(f" {wording} " in f" {longer} " and longer != wording for longer in self.forbidden):
                text = text.replace(f" {wording} ", " | ")
        return not any(f" {wording} " in text for wording in self.forbidden)


def _readings(pair: TermPair) -> Iterator[tuple[str, Reading]]:
    """Each form of the source with its reading. An approved noun keeps the number that the source shows."""
    for form, cells in pair.source.lexeme.cells_by_form().items():
        lexeme = pair.target.lexeme
        if pair.pos == NOUN:
            numbers = [mask for mask in (ALL_CELLS - PLURAL_CELLS, PLURAL_CELLS) if cells & mask]
            cells = sum(numbers)  # either gender is read, since the source's was only inferred
            if len(numbers) == 1 or not pair.agrees_in_number:
                lexeme = pair.target_in(cells == PLURAL_CELLS)
        candidate = Candidate(lexeme, "glossary", 1.0, pair.target.entry)
        occurrences = _FORCED_OCCURRENCES if pair.is_forced else _OCCURRENCES
        yield key_of(form), Reading(pair.pos, cells, pair.source.entry, occurrences, "", [candidate], is_closed=True)
