"""Genitives that name no owner: whom a thing is made for, and a substance as a whole."""

from functools import cached_property

from xlgen.languages.grammar import DEFINITE, Marker
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import UNLISTED_ADJECTIVE
from xlgen.languages.noun_phrases import compound_head
from xlgen.languages.tags import ADJ, ALL_CELLS
from xlgen.terms.candidates import Candidate, Reading
from xlgen.translate.spans.row import Found, Row, SpanFinder
from xlgen.translate.word_maker import GUESSED_COUNT
from xlgen.translate.words import Kind

_TRUST_IN_WORDING = 0.85


class Wearers(SpanFinder):
    """`men's boots` are `stivali da uomo`, but `women's rights` are `diritti delle donne`."""

    @cached_property
    def _meanings(self) -> dict[str, str]:
        meanings, ambiguous = self.source.meanings("wearers"), self.source.words("ambiguous_wearers")
        return {wording: meaning for wording, meaning in meanings.items() if meaning not in ambiguous}

    @cached_property
    def _first_words(self) -> set[str]:
        return {wording.split()[0] for wording in self._meanings} if self.target.table("wearers") else set()

    def may_start(self, spelling: str) -> bool:
        return spelling.lower() in self._first_words

    def find(self, row: Row, at: int) -> Found | None:
        meaning, end = row.longest(self._meanings, at) or ("", at)
        wording = self.target.written("wearers", meaning)
        if not wording or not self._is_worn(row, at, end):
            return None
        candidate = Candidate(Lexeme(ADJ, self.target.inflect(wording)), "composed", _TRUST_IN_WORDING)
        reading = Reading(ADJ, ALL_CELLS, UNLISTED_ADJECTIVE, GUESSED_COUNT, "", [candidate], is_closed=True)
        text = " ".join(row.lowered[at:end])
        follows_noun = not self.direction.target.grammar.compounds_precede
        return Found(end, self.reader.keyed(self.maker.word(text, [reading], Kind(follows_noun=follows_noun)), text))

    def _is_worn(self, row: Row, at: int, end: int) -> bool:
        """Whether it modifies something to wear. Where it follows its noun, its preposition says so."""
        if not self.grammar.compounds_precede:
            has_noun = any(word and word.is_noun for word in map(row.word, range(at)))
            return has_noun and row.lower(end) not in self.source.words("wearer_sequels")
        if row.lower(end) in self.source.conjunctions and (other := row.longest(self._meanings, end + 1)):
            end = other[1]  # men's and women's shoes
        if not (nouns := row.nouns_from(end)):
            return False
        head, lemma_of = compound_head(nouns, True), self.direction.source.lexicon.lemma
        return not self.source.words("worn_nouns").isdisjoint([head.text, *(lemma_of(r.entry) for r in head.readings)])


class Substances(SpanFinder):
    """`the price of bread` is that of all bread, which takes the article in Italian: `il prezzo del pane`."""

    def may_start(self, spelling: str) -> bool:
        return spelling.lower() == self.grammar.genitive and self.target.articles_before_values

    def find(self, row: Row, at: int) -> Found | None:
        is_attribute = row.lower(at - 1) in self.source.words("attribute_nouns")
        if not is_attribute or not self.source.is_mass(row.lower(row.content_end(at + 1) - 1)):
            return None
        marker = Marker(self.grammar.genitive, DEFINITE)
        return Found(at + 1, self.reader.keyed(self.maker.word(row.lower(at), (), Kind(marker=marker)), row.lower(at)))
