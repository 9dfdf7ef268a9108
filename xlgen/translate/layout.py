"""The target's word order for a shape and its links, as slots that the renderer fills."""

from collections.abc import Sequence

from xlgen.languages.conventions import Forms, conventions_of
from xlgen.languages.grammar import DEFINITE, INDEFINITE
from xlgen.languages.links import ADJECTIVE_BEFORE, HAS_ARTICLE, IS_BARE, PREPOSITION, ROOT
from xlgen.model.phrases import Language
from xlgen.records import record
from xlgen.translate.shapes import BOUND, FOLLOWING, LEADING, STATED, TRAILING, Node, Shape
from xlgen.translate.words import LABEL, MEASURE, Word

# The cells to try for a singular and for a plural; a noun with one number keeps it.
CELL_ORDERS = ((0, 2, 1, 3), (1, 3, 0, 2))
# As lists, which are quicker to index one link at a time.
_HAS_ARTICLE, _IS_BARE, _PREPOSITION = HAS_ARTICLE.tolist(), IS_BARE.tolist(), PREPOSITION.tolist()


@record
class Agreement:
    """The node of the noun that a word agrees with, and the cells to try for that noun."""

    noun: int
    cell_order: tuple[int, ...]


@record
class Content:
    """A noun or an adjective, whose lemma the engine chose."""

    agreement: Agreement
    position: int  # in the shape
    node: Node
    is_prenominal: bool
    has_capital: bool
    is_possessor: bool


@record
class Fixed:
    """A determiner or a worded preposition, with its `forms`; or else a numeral or a satellite, with its word's."""

    agreement: Agreement
    source: int
    forms: Forms = ()
    is_prenominal: bool = False


@record
class Opening:
    """A preposition and an article, which may contract. A possessive's article is left out before a relative."""

    agreement: Agreement
    source: int | None
    preposition: str
    article: str
    yields_to_relative: bool = False


Slot = Content | Fixed | Opening


class Layout:
    """`signed_links` hold each node's link, with its bits inverted if it stands inside its earlier sibling.

    It depends on the kinds of the words alone, and so serves all phrases of the shape.
    """

    def __init__(self, language: Language, words: Sequence[Word], shape: Shape, signed_links: Sequence[int]) -> None:
        self._language, self._grammar, self._conventions = language, language.grammar, conventions_of(language.code)
        self._kinds, self._nodes = [word.kind for word in words], shape.nodes
        self._links = [link if link >= 0 else ~link for link in signed_links]
        self._parents = [node.parent for node in shape.nodes]
        self._is_inside = [link < 0 for link in signed_links]
        self._stances = list(map(self._stance, range(len(self._nodes))))
        self.slots = self._phrase(0, False)

    def _phrase(self, index: int, is_in_name: bool) -> list[Slot]:
        node = self._nodes[index]
        agreement = self._agreement(index if self._links[index] >= ROOT else node.parent)
        has_capital = bool(self._kinds) and self._kinds[node.word].has_capital
        is_in_name = (is_in_name or has_capital) and self._conventions.has_title_case
        is_prenominal = self._links[index] == ADJECTIVE_BEFORE and node.stance in ("", LEADING)
        content = Content(agreement, index, node, is_prenominal, has_capital or is_in_name, self._is_possessor(index))
        if not (index in self._parents or node.satellites or node.numerals):
            return [*self._opening(index, agreement, False), content]
        before, after = self._sides(index)
        placed: dict[str, list[Slot]] = {"before": [], "after": [], LEADING: [], FOLLOWING: [], TRAILING: []}
        compounds_from = None  # where the nouns start among the slots before it
        for side, children in (("before", before), ("after", after)):
            for child in children:
                if side == "before" and compounds_from is None and _IS_BARE[self._links[child]]:
                    compounds_from = len(placed[side])
                placed[self._stances[child] or side] += self._phrase(child, is_in_name)

        labels, codes, measures = self._satellites(node, agreement)
        if self._grammar.compounds_precede:  # new 500 ml USB glass bottle
            at = len(placed["before"]) if compounds_from is None else compounds_from
            placed["before"][at:at] = measures + codes
            measures, codes = [], []
        numerals = [Fixed(agreement, at, is_prenominal=True) for at in node.numerals]
        return [
            *self._opening(index, agreement, any(map(self._is_possessor, before))),
            *(*placed[LEADING], *numerals, *placed["before"]),
            *(content, *labels, *codes),
            *(*placed["after"], *placed[FOLLOWING], *measures, *placed[TRAILING]),
        ]

    def _sides(self, index: int) -> tuple[list[int], list[int]]:
        """The modifiers before the node and after it, each from left to right."""
        before: list[int] = []
        after: list[int] = []
        for child, node in enumerate(self._nodes):
            if node.parent == index:
                side = before if self._precedes(child) else after
                side.insert(len(side) - (self._is_inside[child] and not self._stances[child]), child)
        return before[::-1], after

    def _precedes(self, index: int) -> bool:
        if stance := self._stances[index]:
            return stance == LEADING
        return not self._wording(index) and bool(self._language.precedes_head[self._links[index]])

    def _stance(self, index: int) -> str:
        node = self._nodes[index]
        if self._is_possessor(index):
            return LEADING
        if node.stance or node.marker is None or node.marker > node.word or node.parent < 0:
            return node.stance
        # A phrase with a preposition stays behind what must stand outside the noun's other modifiers.
        siblings = [other for other in self._nodes if other.parent == node.parent and other.word < node.word]
        has_measure = any(self._kinds[at].satellite == MEASURE for at in self._nodes[node.parent].satellites)
        is_behind = any(other.stance == TRAILING for other in siblings) or (
            node.preposition != "of" and (has_measure or any(other.stance == FOLLOWING for other in siblings))
        )
        return TRAILING if is_behind and _PREPOSITION[self._links[index]] >= 0 else ""

    def _is_possessor(self, index: int) -> bool:
        node = self._nodes[index]
        is_owner = node.binding == BOUND and node.preposition == "of" and self._kinds[node.word].is_owner
        return (
            is_owner
            and bool(self._grammar.possessive)
            and node.parent >= 0
            and not self._nodes[node.parent].determiners
        )

    def _wording(self, index: int) -> str:
        """The preposition from the conventions that takes the place of the engine's link, if any."""
        node, link = self._nodes[index], self._links[index]
        is_vague = _PREPOSITION[link] < 0 or self._grammar.prepositions[_PREPOSITION[link]] == self._grammar.genitive
        if node.binding == BOUND or (node.binding == STATED and is_vague):
            return self._conventions.written("prepositions", node.preposition)
        return ""

    def _agreement(self, noun: int) -> Agreement:
        is_plural = bool(self._links[noun] & 1)
        for at in self._nodes[noun].determiners:
            demanded = self._conventions.determiners[self._kinds[at].determiner].is_plural
            is_plural = is_plural if demanded is None or self._nodes[noun].numerals else demanded
        return Agreement(noun, CELL_ORDERS[is_plural])

    def _satellites(self, node: Node, agreement: Agreement) -> tuple[list[Slot], list[Slot], list[Slot]]:
        labels: list[Slot] = []
        codes: list[Slot] = []
        measures: list[Slot] = []
        for at in node.satellites:
            {LABEL: labels, MEASURE: measures}.get(self._kinds[at].satellite, codes).append(Fixed(agreement, at))
        return labels, codes, measures

    def _opening(self, index: int, agreement: Agreement, has_possessor: bool) -> list[Slot]:
        """What stands before all of a noun's modifiers: `dovuto` `a` `tutti` `i` `miei`."""
        node, link = self._nodes[index], self._links[index]
        if link < ROOT or self._is_possessor(index):
            return []
        slots: list[Slot] = []
        preposition = self._grammar.prepositions[_PREPOSITION[link]] if _PREPOSITION[link] >= 0 else ""
        if wording := self._wording(index):
            start, _, preposition = wording.rpartition(" ")
            if preposition not in self._grammar.prepositions:
                start, preposition = wording, ""
            if start and node.marker is not None:
                head = self._agreement(node.parent) if node.parent >= 0 else Agreement(-1, CELL_ORDERS[0])
                slots.append(Fixed(head, node.marker, self._conventions.inflect(start)))
        article = "" if has_possessor else self._article(index, bool(wording))
        inner: list[Slot] = []
        yields = False
        for at in node.determiners:
            forms, where, _ = self._conventions.determiners[self._kinds[at].determiner]
            word = Fixed(agreement, at, forms, is_prenominal=True)
            if where in ("after", "optional"):
                slots += [Opening(agreement, node.marker, preposition, ""), word]
                keeps_article = where == "after" or (article and agreement.cell_order == CELL_ORDERS[0])
                preposition, article = "", DEFINITE if keeps_article else ""
            else:
                inner.append(word)
                article = {"before": node.article or DEFINITE, "indefinite": INDEFINITE}.get(where, "")
                yields = where == "before" and len(set(forms)) > 1
        if preposition or article:
            slots.append(Opening(agreement, node.marker, preposition, article, yields))
        return slots + inner

    def _article(self, index: int, is_worded: bool) -> str:
        node, link = self._nodes[index], self._links[index]
        if self._kinds and self._kinds[node.word].takes_article:
            is_introduced = is_worded or _PREPOSITION[link] >= 0 or node.article
            return DEFINITE if is_introduced and self._conventions.articles_before_values else ""
        head = self._kinds[self._nodes[node.parent].word] if node.binding == BOUND and node.parent >= 0 else None
        is_share = head and head.is_measure and head.takes_article and link & 1
        if is_share or (node.numerals and node.preposition in ("under", "over")):  # 25% degli utenti, sotto i 3 anni
            return DEFINITE if self._conventions.articles_before_values else ""
        if index == 0 or (is_worded and node.binding == BOUND) or (node.article == INDEFINITE and not _IS_BARE[link]):
            return node.article
        return DEFINITE if _HAS_ARTICLE[link] else ""
