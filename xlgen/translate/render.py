"""From chosen lemmas and links to words: agreement, articles and elision."""

from collections.abc import Sequence
from functools import lru_cache

from xlgen.languages.conventions import Forms, conventions_of
from xlgen.languages.elision import Elision
from xlgen.languages.tags import ADJ, FEMININE_CELLS, NOUN
from xlgen.model.phrases import Language
from xlgen.records import record
from xlgen.translate.layout import Content, Fixed, Layout
from xlgen.translate.shapes import Node, Shape
from xlgen.translate.words import MANNER, Word


@record
class Rendered:
    """`pieces` are the words and terms of `text`; `sources` gives the source word that each renders, if any."""

    text: str
    adjective: str | None
    noun: str | None
    pieces: Sequence[str]
    sources: Sequence[int | None]
    cell: int | None = None  # the gender and number of the head, if it is a noun
    adjective_forms: Forms = ()  # of the head, if it is an adjective, so that it can agree with a noun elsewhere


class Renderer:
    def __init__(self, language: Language) -> None:
        self._language, self._grammar, self._lexicon = language, language.grammar, language.lexicon
        conventions = conventions_of(language.code)
        self._relatives, self._conjunctions = conventions.words("relatives"), conventions.conjunctions
        self._hyphenated = {prefix[:-1] for prefix in self._grammar.opposite_prefixes if prefix.endswith("-")}  # non-
        self._not = conventions.settings.get("negations", "")
        self.elision = Elision(language.grammar, conventions)
        self.forms = self._lexicon.forms
        self._is_adjective = lru_cache(1 << 15)(self._has_adjective_sense)
        self._cell_after = lru_cache(1 << 15)(self._find_cell_after)

    def render(
        self,
        words: Sequence[Word],
        shape: Shape,
        entries: Sequence[int],
        forms: Sequence[Forms],
        links: tuple[int, ...],
    ) -> Rendered:
        """`links` holds each node's link, with its bits inverted if it stands inside its earlier sibling."""
        slots = shape.layouts.get(links)
        if slots is None:
            slots = shape.layouts[links] = Layout(self._language, words, shape, links).slots[::-1]
        # Backwards, since an article or a short form depends on the word after it.
        pieces: list[str] = []
        sources: list[int | None] = []
        adjective = noun = None
        head_cell, head_forms = 0, forms[0]
        for slot in slots:
            agrees_with, cell = slot.agreement.noun, 0
            if agrees_with >= 0:
                for cell in slot.agreement.cell_order:
                    if forms[agrees_with][cell]:
                        break
            if isinstance(slot, Content):
                index, node = slot.position, slot.node
                lemma_forms, adverb = forms[index], ""
                if agrees_with != index and not slot.is_prenominal and " " in forms[agrees_with][cell]:
                    cell = self._cell_after(forms[agrees_with][cell], cell)
                if node.degree:
                    lemma_forms, adverb = self._grade(entries[index], lemma_forms, node, words)
                form = lemma_forms[cell] or next(filter(None, lemma_forms))
                if slot.is_prenominal and not adverb and pieces:
                    form = self.elision.before(form, pieces[-1])
                if slot.has_capital:
                    form = form[0].upper() + form[1:]
                if index == 0:
                    noun, head_cell, head_forms = form, cell, lemma_forms
                elif agrees_with != index and (agrees_with == 0 or adjective is None):
                    adjective = form
                if adverb and adverb in self._hyphenated:
                    form, adverb = (f"{adverb}-{form}", "") if index else (form, self._not)
                pieces.append(f"{form}'{self._grammar.possessive}" if slot.is_possessor else form)
                sources.append(node.word)
                if adverb:
                    pieces.append(adverb)
                    sources.append(node.word - (node.degree == MANNER))
            elif isinstance(slot, Fixed):
                form = (slot.forms or words[slot.source].forms)[cell]
                pieces.append(self.elision.before(form, pieces[-1]) if slot.is_prenominal and pieces else form)
                sources.append(slot.source)
            else:
                is_bare = slot.yields_to_relative and pieces[-2] in self._relatives and not cell % 2
                opening = self.elision.introduce(slot.preposition, "" if is_bare else slot.article, cell, pieces[-1])
                pieces += opening[::-1]
                sources += [slot.source] * len(opening)
        pieces.reverse()
        sources.reverse()
        text, pos = join_pieces(pieces), shape.nodes[0].pos
        if pos == ADJ:
            return Rendered(text, noun, None, pieces, sources, None, head_forms)
        if pos != NOUN:
            return Rendered(text, None, None, pieces, sources)
        if noun and " " in noun:
            adjective, noun = self._split_term(noun, adjective)
        return Rendered(text, adjective, noun, pieces, sources, head_cell)

    def _grade(self, entry: int, forms: Forms, node: Node, words: Sequence[Word]) -> tuple[Forms, str]:
        """The forms and the adverb of a degree: `bigger` and none, or `grande` and `più`."""
        if node.degree == MANNER:
            return forms, words[node.word - 1].forms[0]
        degrees, degree = self._grammar.degrees, node.degree
        alike = [name for name in ("more", "most", "not") if degrees.get(name) == degrees.get(degree)]
        graded = next(filter(None, (self._lexicon.graded.get((entry, name)) for name in alike)), None)
        return (self.forms(graded), "") if graded else (forms, degrees.get(degree, ""))

    def _find_cell_after(self, term: str, cell: int) -> int:
        """The cell of an adjective that follows a term whose head has `cell`.

        After two nouns that differ it is plural, and masculine unless both are feminine: `latte e panna freschi`.
        """
        words = term.split(" ")
        if len(words) != 3 or self._conjunctions.get(words[1]) != "and":
            return cell
        nouns = [sense for sense in self._lexicon.senses_of(words[2]) if self._lexicon.pos[sense.entry] == NOUN]
        cells = max(nouns, key=lambda sense: sense.occurrences).cells if nouns else 1 << cell
        if cells & 1 << cell:
            return cell
        return 2 * (cell >= 2 and cells & FEMININE_CELLS > 0) + 1

    def _split_term(self, term: str, adjective: str | None) -> tuple[str | None, str]:
        """The adjective, if any, and the noun of an entry such as `buco nero`."""
        parts = term.split(" ")
        noun = parts.pop(
            -1 if self._grammar.compounds_precede and self._grammar.markers.keys().isdisjoint(parts) else 0
        )
        return parts[0] if len(parts) == 1 and adjective is None and self._is_adjective(parts[0]) else adjective, noun

    def _has_adjective_sense(self, spelling: str) -> bool:
        return any(self._lexicon.pos[sense.entry] == ADJ for sense in self._lexicon.senses_of(spelling.lower()))


def is_elided(piece: str) -> bool:
    """Whether the next word follows with no space: `dell'`, but not `po'`."""
    return piece.endswith("'") and piece[-2:-1].isalpha() and piece[-2] not in "aeiousAEIOUS"


def join_pieces(pieces: Sequence[str]) -> str:
    text = " ".join(pieces)
    if "' " not in text:
        return text
    return "".join(piece if is_elided(piece) else f"{piece} " for piece in pieces).rstrip()
