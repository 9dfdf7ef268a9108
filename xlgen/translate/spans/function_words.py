"""Determiners, prepositions that a model's grammar lacks, and suffixes that are written apart."""

from functools import cached_property

from xlgen.languages.conventions import Meaning
from xlgen.languages.grammar import Marker
from xlgen.languages.noun_phrases import compound_head
from xlgen.languages.tags import ADJ, PLURAL_CELLS
from xlgen.translate.spans.row import Found, Row, SpanFinder
from xlgen.translate.words import Kind

_TRUST_IN_WORDING = 0.8  # that a translator chose the wording that the conventions give first


class Determiners(SpanFinder):
    @cached_property
    def _meanings(self) -> dict[str, Meaning]:
        known = self.target.table("determiners")
        return {
            wording: meaning for wording, meaning in self.source.determiner_meanings.items() if meaning.name in known
        }

    @cached_property
    def _first_words(self) -> set[str]:
        return {wording.split()[0] for wording in self._meanings}

    @cached_property
    def _durations(self) -> set[str]:
        """In the languages that put an article after `all`."""
        nouns = " ".join(self.source.table("durations").values()).split()
        return set(nouns) if self.source.determiners["all"].article == "after" else set()

    def may_start(self, spelling: str) -> bool:
        return spelling.lower() in self._first_words

    def find(self, row: Row, at: int) -> Found | None:
        if len(row.tokens) == 1 or not (found := row.longest(self._meanings, at)):
            return None
        (name, cells, certainty), end = found
        if not row.spelling(end) and not row.earlier_words():
            return None  # yes/no
        text, following = row.original(at, end), row.word(end)
        if text.lower() in self.grammar.degrees.values() and not (
            following and following.is_noun and not row.earlier_words()
        ):
            return None  # more useful
        nouns = row.nouns_from(end)
        head = compound_head(nouns, self.grammar.compounds_precede) if nouns else None
        if head and f"{name}_amount" in self.target.determiners and self.source.is_mass(head.text):
            name = f"{name}_amount"
        if name == "some" and not cells & PLURAL_CELLS:
            name = "a_few"  # qualche libro
        if name == "all" and row.lower(end) in self.grammar.markers and row.lower(end + 1) in self._durations:
            name, end = "every" if cells & PLURAL_CELLS else name, end + 1  # tutti i giorni, tutto il giorno
        word = self.maker.word(text.lower(), (), Kind(marker=Marker(cells=cells), determiner=name))
        word.certainty = certainty
        return Found(end, self.reader.keyed(word, text))


class Prepositions(SpanFinder):
    """Those of several words, and those that the model has no link for: `due to`, `near`, `a base di`."""

    @cached_property
    def _meanings(self) -> dict[str, tuple[str, Marker]]:
        """By wording, with its last word contracted in every way: `vicino a`, `vicino alla`."""
        markers, found = self.grammar.markers, {}
        spellings: dict[str, list[str]] = {}
        for spelling, marker in markers.items():
            spellings.setdefault(marker.preposition, []).append(spelling)
        for wording, meaning in self.source.prepositions.items():
            start, _, last = wording.rpartition(" ")
            if not self._is_worded(wording) or meaning not in self.target.table("prepositions"):
                continue
            for spelling in spellings.get(last, [last]) if start else [last]:
                marker = markers.get(spelling, Marker()) if start and last in spellings else Marker()
                found[f"{start} {spelling}".strip()] = meaning, marker._replace(preposition=self.grammar.genitive)
        return found

    @cached_property
    def _first_words(self) -> set[str]:
        return {wording.split()[0] for wording in self.source.prepositions if self._is_worded(wording)}

    def _is_worded(self, wording: str) -> bool:
        return wording not in self.grammar.markers or wording in self.source.words("unlinked_prepositions")

    def may_start(self, spelling: str) -> bool:
        return spelling.lower() in self._first_words

    def find(self, row: Row, at: int) -> Found | None:
        if not (found := row.longest(self._meanings, at)) or found[1] == len(row.tokens):
            return None
        (meaning, marker), end = found
        text = row.original(at, end).lower()
        if self._is_content_here(row, at, end):
            return None
        meaning = self.target.table("fields").get(self.field or "", {}).get(meaning, meaning)
        word = self.maker.word(text, (), Kind(marker=marker, preposition=meaning))
        word.certainty = _TRUST_IN_WORDING
        return Found(end, self.reader.keyed(word, text))

    def _is_content_here(self, row: Row, at: int, end: int) -> bool:
        """Many are nouns or adjectives too: `outside wall`, `secondo piano`, `cavo lungo`, `il prodotto in offerta`."""
        word = self.reader.listed(row.lower(at))
        if not word or not word.frequency < 1 or word.kind.marker or word.kind.degree:
            return False
        follows_noun = any(earlier.noun_share for earlier in row.earlier_words())
        if end > at + 1:
            return not follows_noun and word.is_noun and not (at == 0 and row.is_capitalised(end))
        following = self.grammar.markers.get(row.lower(end))
        if following:
            return bool(following.preposition) or not (follows_noun or at == 0)
        is_function_word = row.lower(at) in self.grammar.function_words or self.grammar.compounds_precede
        return not (is_function_word and (follows_noun or row.spelling(end)[:1].isupper() or row.lower(end).isdigit()))


class Agents(SpanFinder):
    """After a participle, `by` and `da` mean one thing only: `certified by`, `firmato da`."""

    def may_start(self, spelling: str) -> bool:
        marker = self.grammar.markers.get(spelling.lower())
        return marker is not None and marker.preposition == self.source.table("prepositions").get("by")

    def find(self, row: Row, at: int) -> Found | None:
        previous = row.previous
        if not previous or not self.source.has_ending(previous.text, "participle_endings") or not self.target.settings:
            return None
        adjectives = [reading for reading in previous.readings if reading.pos == ADJ]
        if not adjectives or (previous.noun_share > 0.3 and not (row.is_capitalised(at + 1) and at == 1)):
            return None
        row.read[-1] = row.read[-1].read_as(self.maker.changed(previous, adjectives))
        marker = self.grammar.markers[row.lower(at)]._replace(preposition=self.grammar.genitive)
        return Found(at + 1, self.maker.word(row.lower(at), (), Kind(marker=marker, preposition="by")))


class Suffixes(SpanFinder):
    """`sugar free`, `USB powered`."""

    def may_start(self, spelling: str) -> bool:
        return spelling.lower() in self.source.table("suffixes")

    def find(self, row: Row, at: int) -> Found | None:
        suffix, stem = row.lower(at), row.previous
        is_suffix = row.is_hyphenated(at) or suffix in self.source.words("spaced_suffixes", "joining")
        if not is_suffix or not stem or stem.noun_share < 0.2 or stem.kind.marker or stem.kind.numeral:
            return None
        if row.lower(at + 1) in self.grammar.prepositions or self._starts_term(row, at):
            return None
        word = self.reader.derived.with_suffix(stem, suffix)
        return Found(at + 1, self.reader.keyed(word, word.text), takes_previous=True) if word else None

    def _starts_term(self, row: Row, at: int) -> bool:
        """`free trade`, `free kick`."""
        return not row.is_hyphenated(at) and bool(self.reader.listed(f"{row.lower(at)} {row.lower(at + 1)}"))
