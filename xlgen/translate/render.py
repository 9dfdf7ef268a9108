"""From chosen lemmas and links to words: order, agreement, articles and elision."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from xlgen.languages.grammar import DEFINITE, INDEFINITE
from xlgen.languages.links import ADJECTIVE_BEFORE, HAS_ARTICLE, IS_BARE, PREPOSITION, ROOT
from xlgen.languages.tags import ADJ, NOUN
from xlgen.model.phrases import Language
from xlgen.translate.results import Alignment
from xlgen.translate.shapes import Node, Shape
from xlgen.translate.words import MANNER, Word

Forms = tuple[str, ...]
# The cells to try for a singular and for a plural; a noun with one number keeps it.
_CELL_ORDER = ((0, 2, 1, 3), (1, 3, 0, 2))


class Rendered(NamedTuple):
    """`pieces` are the words and terms of `text`; `sources` gives the source word that each renders, if any."""

    text: str
    adjective: str | None
    noun: str | None
    pieces: Sequence[str]
    sources: tuple[int | None, ...]
    cell: int | None = None  # the gender and number of the head, if it is a noun

    def alignment(self) -> Alignment:
        """The links from source words to the target's words as split at spaces."""
        if self.text.count(" ") + 1 == len(self.pieces) and "'" not in self.text:
            return _one_to_one(self.sources)
        links: set[tuple[int, int]] = set()
        position = 0
        for piece, source in zip(self.pieces, self.sources, strict=True):
            last = position + piece.count(" ")
            if source is not None:
                links.update((source, target) for target in range(position, last + 1))
            position = last + (not piece.endswith("'"))
        return tuple(sorted(links))


class _Place(NamedTuple):
    """A node in target order. `agrees_with` is its noun; `opens` are the nouns whose phrases start here."""

    at: int
    node: Node
    agrees_with: int
    cell_order: tuple[int, ...]  # of that noun
    is_prenominal: bool
    opens: tuple[tuple[int, str, str, tuple[int, ...]], ...]  # (node, preposition, article, cell order), inmost first


class Renderer:
    def __init__(self, language: Language) -> None:
        self._language, self._grammar, self._lexicon = language, language.grammar, language.lexicon
        self.forms = lru_cache(1 << 17)(self._lexicon.forms)

    def render(
        self,
        words: Sequence[Word],
        shape: Shape,
        entries: Sequence[int],
        forms: Sequence[Forms],
        links: tuple[int, ...],
    ) -> Rendered:
        """`links` holds each node's link, with its bits inverted if it stands inside its earlier sibling."""
        layout = shape.layouts.get(links)
        if layout is None:
            layout = shape.layouts[links] = self._lay_out(shape, links)[::-1]
        # Backwards, since an article or a short form depends on the word after it.
        pieces: list[str] = []
        sources: list[int | None] = []
        adjective = noun = None
        for at, node, agrees_with, cell_order, is_prenominal, opens in layout:
            own, adverb = forms[at], ""
            if node.degree == MANNER:
                adverb = words[node.word - 1].adverb[0]
            elif node.degree:
                own, adverb = self._grade(entries[at], own, node.degree)
            form = own[_cell(forms[agrees_with], cell_order)] or next(filter(None, own))
            if is_prenominal and not adverb:
                form = self._grammar.before(form, pieces[-1])
            if at == 0:
                noun = form
            elif agrees_with != at and (agrees_with == 0 or adjective is None):
                adjective = form
            if node.label is not None:
                pieces.append(words[node.label].text)
                sources.append(node.label)
            pieces.append(form)
            sources.append(node.word)
            if adverb:
                pieces.append(adverb)
                sources.append(node.word - (node.degree == MANNER))
            for opened, preposition, article, opened_order in opens:
                source, cell = shape.nodes[opened], _cell(forms[opened], opened_order)
                if source.numeral is not None:
                    pieces.append(self._grammar.agree_numeral(words[source.numeral].text, cell))
                    sources.append(source.numeral)
                opening = self._grammar.introduce(preposition, article, cell, pieces[-1])
                pieces += opening[::-1]
                sources += [source.marker] * len(opening)
        if shape.nodes[0].pos != NOUN:
            adjective, noun = noun if shape.nodes[0].pos == ADJ else None, None
        elif noun and " " in noun:
            adjective, noun = self._split_term(noun, adjective)
        pieces.reverse()
        text = " ".join(pieces)
        if "' " in text:
            text = "".join(piece if piece.endswith("'") else f"{piece} " for piece in pieces).rstrip()
        head_cell = _cell(forms[0], _CELL_ORDER[links[0] & 1]) if noun else None
        return Rendered(text, adjective, noun, pieces, tuple(sources[::-1]), head_cell)

    def _grade(self, entry: int, forms: Forms, degree: str) -> tuple[Forms, str]:
        """The forms and the adverb of a degree: `bigger` and none, or `grande` and `più`."""
        degrees = self._grammar.degrees
        alike = [name for name in ("more", "most", "not") if degrees.get(name) == degrees.get(degree)]
        graded = next(filter(None, (self._lexicon.graded.get((entry, name)) for name in alike)), None)
        return (self.forms(graded), "") if graded else (forms, degrees.get(degree, ""))

    def _split_term(self, term: str, adjective: str | None) -> tuple[str | None, str]:
        """The adjective, if any, and the noun of an entry such as `buco nero`."""
        parts = term.split(" ")
        noun = parts.pop(-1 if self._grammar.compounds_precede and not set(parts) & self._grammar.markers.keys() else 0)
        row = self._lexicon.spellings.find(parts[0].lower()) if len(parts) == 1 and adjective is None else -1
        is_adjective = row >= 0 and any(self._lexicon.pos[sense.entry] == ADJ for sense in self._lexicon.senses(row))
        return parts[0] if is_adjective else adjective, noun

    def _lay_out(self, shape: Shape, signed_links: tuple[int, ...]) -> list[_Place]:
        links = [link if link >= 0 else ~link for link in signed_links]

        def phrase(index: int) -> list[_Place]:
            node, link = shape.nodes[index], links[index]
            sides: tuple[list[int], list[int]] = ([], [])
            for child in range(index + 1, len(links)):
                if shape.nodes[child].parent == index:
                    side = sides[int(self._language.precedes_head[links[child]])]
                    side.insert(len(side) - (signed_links[child] < 0), child)
            noun = index if link >= ROOT else node.parent
            own = _Place(index, node, noun, _CELL_ORDER[links[noun] & 1], link == ADJECTIVE_BEFORE, ())
            places = [place for child in reversed(sides[1]) for place in phrase(child)]
            places += [own, *(place for child in sides[0] for place in phrase(child))]
            preposition = self._grammar.prepositions[PREPOSITION[link]] if PREPOSITION[link] >= 0 else ""
            keeps_article = index == 0 or (node.article == INDEFINITE and not IS_BARE[link])
            article = node.article if keeps_article else DEFINITE * bool(HAS_ARTICLE[link])
            if preposition or article or node.numeral is not None:
                places[0] = places[0]._replace(opens=(*places[0].opens, (index, preposition, article, own.cell_order)))
            return places

        return phrase(0)


def _cell(forms: Forms, order: tuple[int, ...]) -> int:
    for cell in order:
        if forms[cell]:
            return cell
    return 0


@lru_cache(1 << 12)
def _one_to_one(sources: tuple[int | None, ...]) -> Alignment:
    return tuple(sorted((source, target) for target, source in enumerate(sources) if source is not None))
