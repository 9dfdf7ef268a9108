"""From chosen lemmas and links to words: order, agreement, articles and elision."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from xlgen.languages.grammar import DEFINITE, INDEFINITE
from xlgen.languages.links import ADJECTIVE_BEFORE, HAS_ARTICLE, IS_BARE, PREPOSITION, ROOT
from xlgen.languages.tags import ADJ, NOUN
from xlgen.phrases.model import Language
from xlgen.phrases.shapes import Node, Shape
from xlgen.phrases.words import Word

Forms = tuple[str, ...]
Alignment = tuple[tuple[int, int], ...]
# The cells to try for a singular and for a plural; a noun with one number keeps it.
_CELL_ORDER = ((0, 2, 1, 3), (1, 3, 0, 2))


class Rendered(NamedTuple):
    text: str
    adjective: str | None
    noun: str | None
    alignment: Alignment


class _Place(NamedTuple):
    """A node in target order. `agrees_with` is its noun; `opens` are the nouns whose phrases start here."""

    index: int
    node: Node
    agrees_with: int
    is_plural: bool
    is_prenominal: bool
    opens: tuple[tuple[int, str, str], ...]  # (node, preposition, article), innermost first


class Renderer:
    def __init__(self, language: Language) -> None:
        self._language, self._grammar, self._lexicon = language, language.grammar, language.lexicon
        self.forms = lru_cache(1 << 17)(self._lexicon.forms)

    def render(
        self, words: Sequence[Word], shape: Shape, entries: Sequence[int], forms: Sequence[Forms], links: tuple[int, ...]
    ) -> Rendered:
        """`links` holds each node's link, negated and less one if it stands inside its earlier sibling."""
        layout = shape.layouts.get(links)
        if layout is None:
            layout = shape.layouts[links] = self._lay_out(shape, links)
        cells = {}
        for place in layout:
            if place.agrees_with == place.index:
                own = forms[place.index]
                cells[place.index] = next(cell for cell in _CELL_ORDER[place.is_plural] if own[cell])
        pieces: list[tuple[str, int | None]] = []  # backwards, each with the source word that it renders
        adjective = noun = None
        for index, node, agrees_with, _, is_prenominal, opens in reversed(layout):
            own, adverb = forms[index], ""
            if node.degree:
                own, adverb = self._grade(entries[index], own, node.degree)
            form = own[cells[agrees_with]] or next(filter(None, own))
            if is_prenominal and not adverb:
                form = self._grammar.before(form, pieces[-1][0])
            if agrees_with != index:
                adjective = form if agrees_with == 0 or adjective is None else adjective
            elif index == 0:
                noun = form
            if node.label is not None:
                pieces.append((words[node.label].text, node.label))
            pieces.append((form, node.word))
            if adverb:
                pieces.append((adverb, node.word))
            for opened, preposition, article in opens:
                source = shape.nodes[opened]
                if source.numeral is not None:
                    pieces.append((self._grammar.agree_numeral(words[source.numeral].text, cells[opened]), source.numeral))
                opening = self._grammar.introduce(preposition, article, cells[opened], pieces[-1][0])
                pieces += [(word, source.marker) for word in reversed(opening)]
        if shape.nodes[0].pos != NOUN:
            adjective, noun = noun if shape.nodes[0].pos == ADJ else None, None
        elif noun and " " in noun:
            adjective, noun = self._split_term(noun, adjective)
        text, alignment = _join(pieces[::-1])
        return Rendered(text, adjective, noun, alignment)

    def _grade(self, entry: int, forms: Forms, degree: str) -> tuple[Forms, str]:
        """The forms and the adverb of a degree: `bigger` and none, or `grande` and `più`."""
        degrees = self._grammar.degrees
        alike = [name for name in ("more", "most") if degrees.get(name) == degrees.get(degree)]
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
            own = _Place(index, node, index if link >= ROOT else node.parent, bool(link & 1), link == ADJECTIVE_BEFORE, ())
            places = [place for child in reversed(sides[1]) for place in phrase(child)]
            places += [own, *(place for child in sides[0] for place in phrase(child))]
            preposition = self._grammar.prepositions[PREPOSITION[link]] if PREPOSITION[link] >= 0 else ""
            keeps_article = index == 0 or (node.article == INDEFINITE and not IS_BARE[link])
            article = node.article if keeps_article else DEFINITE * bool(HAS_ARTICLE[link])
            if preposition or article or node.numeral is not None:
                places[0] = places[0]._replace(opens=(*places[0].opens, (index, preposition, article)))
            return places

        return phrase(0)


def _join(pieces: list[tuple[str, int | None]]) -> tuple[str, Alignment]:
    """The text, and the links from source words to the target's words as split at spaces."""
    text, position, links = "", 0, set()
    for piece, source in pieces:
        last = position + piece.count(" ")
        if source is not None:
            links.update((source, target) for target in range(position, last + 1))
        is_elided = piece.endswith("'")
        text += piece if is_elided else f"{piece} "
        position = last + (not is_elided)
    return text.rstrip(), tuple(sorted(links))
