"""Every tree that a row of words can form, up to a limit."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from xlgen.languages.conventions import conventions_of
from xlgen.languages.grammar import DEFINITE, INDEFINITE
from xlgen.languages.links import ADJECTIVE_AFTER, ADJECTIVE_BEFORE, BARE
from xlgen.languages.noun_phrases import compound_head, link_after
from xlgen.languages.tags import ADJ, NOUN
from xlgen.model.phrases import Language
from xlgen.translate.chunks import Chunk, find_chunks
from xlgen.translate.shapes import BOUND, FOLLOWING, FREE, LEADING, STATED, TRAILING, Node, Shape
from xlgen.translate.words import AMOUNT, LABEL, MEASURE, ORDINAL, Kind

_MOST_READING_CHOICES, _MOST_TREES_A_CHOICE, _MOST_SHAPES = 600, 12, 72
_FARTHEST_HEAD = 2  # chunks back, besides the first


def find_shapes(kinds: Sequence[Kind], language: Language, is_lenient: bool = False) -> list[Shape]:
    """With `is_lenient`, an adjective may follow its noun in any language: `heart replaced by transplant`."""
    chunks = find_chunks(kinds, language.grammar.compounds_precede)
    trees = islice(_Trees(kinds, chunks, language, is_lenient), _MOST_SHAPES) if chunks else ()
    return [Shape(nodes) for nodes in trees]


class _Trees:
    def __init__(self, kinds: Sequence[Kind], chunks: list[Chunk], language: Language, is_lenient: bool) -> None:
        self._kinds, self._chunks, self._language, self._is_lenient = kinds, chunks, language, is_lenient
        self._grammar, self._meanings = language.grammar, conventions_of(language.code).prepositions
        self._vague = conventions_of(language.code).words("vague_prepositions")
        self._chunk_of = {at: chunk for chunk in chunks for at in chunk.items}

    def __iter__(self) -> Iterator[list[Node]]:
        first = self._chunks[0]
        is_opened = first.marker.article or first.marker.preposition or first.determiners
        is_counted = any(self._kinds[at].numeral != AMOUNT for at in first.numerals)
        is_counted |= bool(first.satellites) and any(
            each.pos == NOUN for at in first.items for each in self._kinds[at].readings
        )
        is_alone = len(self._chunk_of) == 1 and not is_opened and not is_counted
        choices = [self._possible_readings(at, is_alone) for at in self._chunk_of]
        # A word's readings are in order of frequency, so the likeliest choices come first.
        for picks in sorted(islice(product(*choices), _MOST_READING_CHOICES), key=sum):
            readings = dict(zip(self._chunk_of, picks, strict=True))
            is_noun = {at: is_alone or self._kinds[at].readings[pick].pos == NOUN for at, pick in readings.items()}
            trees = (dict(zip(readings, heads, strict=True)) for heads in product(*self._possible_heads(is_noun)))
            for parents in islice(filter(_is_projective, trees), _MOST_TREES_A_CHOICE):
                yield self._nodes(readings, parents)

    def _possible_readings(self, at: int, is_alone: bool) -> list[int]:
        readings = enumerate(self._kinds[at].readings)
        chunk = self._chunk_of[at]
        is_before_numeral = any(at < numeral < max(chunk.items) for numeral in chunk.numerals)
        if chunk.items[at] or is_before_numeral:
            return [
                index for index, reading in readings if reading.pos == ADJ and not (reading.degree and chunk.items[at])
            ]
        return [index for index, reading in readings if reading.pos <= ADJ or is_alone]

    def _possible_heads(self, is_noun: dict[int, bool]) -> list[list[int]]:
        """For each item, the positions of the words that it may modify; -1 for the root."""
        nouns_by_chunk = [[at for at in chunk.items if is_noun[at]] for chunk in self._chunks]
        if not all(nouns_by_chunk):
            return [[]]
        rightwards = self._grammar.compounds_precede
        heads = [compound_head(nouns, rightwards) for nouns in nouns_by_chunk]
        found = []
        for index, (chunk, nouns, head) in enumerate(zip(self._chunks, nouns_by_chunk, heads, strict=True)):
            earlier = [at for at in heads[:index] if not self._chunk_of[at].is_possessor]
            earlier = sorted({*earlier[:1], *earlier[-_FARTHEST_HEAD:]}, reverse=True)
            for at in chunk.items:
                left, right = [noun for noun in nouns if noun < at], [noun for noun in nouns if noun > at]
                if at == head:
                    found.append([heads[index + 1]] if chunk.is_possessor else earlier or [-1])
                elif is_noun[at]:
                    found.append(sorted({right[0] if rightwards else left[-1], head}))
                elif left and self._language.adjectives_follow:
                    found.append(sorted({*earlier, head, left[-1]}, reverse=True))
                elif right:
                    found.append(sorted({right[0], head if head > at else right[0]}))
                else:
                    found.append([head] if self._is_lenient else [])
        return found

    def _nodes(self, readings: dict[int, int], parents: dict[int, int]) -> list[Node]:
        order = self._order(parents)
        nodes: dict[int, Node] = {}
        for at in order:
            kind, chunk, parent = self._kinds[at], self._chunk_of[at], parents[at]
            pos, _, degree, _ = kind.readings[readings[at]]
            node = nodes[at] = Node(at, readings[at], pos, degree=degree or chunk.items[at])
            node.has_children, node.number_is_fixed = at in parents.values(), kind.is_literal
            if parent >= 0:
                node.parent, node.link = order.index(parent), BARE
            if pos != NOUN and parent >= 0:
                self._place_adjective(node, nodes[parent])
            elif parent not in chunk.items:
                self._open(node, chunk, parent)
            if kind.is_owner and node.link >= BARE and node.preposition in ("", "of", "by") and not chunk.preposition:
                node.preposition, node.binding = "of", BOUND
            node.keeps_pos |= node.has_children or bool(node.degree) or kind.has_capital or parent < 0
        self._attach_satellites(nodes)
        return list(nodes.values())

    def _order(self, parents: dict[int, int]) -> list[int]:
        """The root, then each head's modifiers from the innermost out."""
        order = [at for at, parent in parents.items() if parent < 0]
        for head in order:
            before = [at for at, parent in reversed(parents.items()) if parent == head > at]
            after = [at for at, parent in parents.items() if parent == head < at]
            order += after + before if self._language.adjectives_follow else before + after
        return order

    def _place_adjective(self, node: Node, noun: Node) -> None:
        follows = node.word > noun.word
        node.link = ADJECTIVE_AFTER if follows and self._language.adjectives_follow else ADJECTIVE_BEFORE
        has_agent = any(chunk.preposition == "by" and chunk.marker_at == node.word + 1 for chunk in self._chunks)
        if follows and (has_agent or not self._language.adjectives_follow):
            node.stance = TRAILING
        elif self._kinds[node.word].follows_noun:
            node.stance = FOLLOWING
        elif any(node.word < at and self._kinds[at].numeral != ORDINAL for at in noun.numerals):
            node.stance = LEADING
        node.keeps_pos = bool(node.stance)
        degrees = self._grammar.degrees
        is_superlative = noun.article == DEFINITE or not follows
        if node.degree == "more" and is_superlative and degrees.get("more") == degrees.get("most"):
            node.degree = "most"

    def _open(self, node: Node, chunk: Chunk, parent: int) -> None:
        """Give the head of a chunk its preposition, article, determiners and numerals."""
        grammar = self._grammar
        marker = chunk.marker._replace(preposition=grammar.genitive) if chunk.is_possessor else chunk.marker
        node.marker, node.article = chunk.marker_at, marker.article
        node.determiners, node.numerals, node.agreeing_markers = (
            chunk.determiners,
            chunk.numerals,
            chunk.agreeing_markers,
        )
        node.preposition = chunk.preposition or self._meanings.get(marker.preposition, "")
        is_counted = bool(marker.article == INDEFINITE or chunk.numerals or chunk.determiners)
        node.number_is_fixed |= is_counted
        node.binding = self._binding(node, chunk, parent) if marker.preposition else FREE
        node.stance = TRAILING if chunk.preposition else ""
        node.keeps_pos = is_counted or node.binding == BOUND or marker.preposition != grammar.genitive
        if marker.preposition and parent >= 0:
            # The engine has links to propose for the genitive, whatever else is fixed.
            is_worded = node.binding == BOUND and node.preposition
            node.link = link_after(marker._replace(preposition=grammar.genitive) if is_worded else marker, grammar)

    def _binding(self, node: Node, chunk: Chunk, parent: int) -> int:
        kind = self._kinds[node.word]
        if chunk.preposition or parent < 0:
            return BOUND
        if chunk.is_possessor or chunk.marker.preposition == self._grammar.genitive:
            is_measured = self._kinds[parent].is_measure or self._kinds[parent].numeral
            if is_measured or chunk.determiners or kind.keeps_preposition:
                return BOUND
            return STATED if chunk.numerals else FREE
        if node.number_is_fixed and chunk.marker.preposition not in self._vague:
            return BOUND
        # `replaced by`: the preposition belongs to the adjective before it, of which the engine knows nothing.
        before = self._kinds[(chunk.marker_at or 0) - 1].readings
        follows_adjective = self._is_lenient and all(reading.pos != NOUN for reading in before)
        is_stated = chunk.determiners or chunk.numerals or kind.is_proper or kind.is_literal or follows_adjective
        return STATED if is_stated else FREE

    def _attach_satellites(self, nodes: dict[int, Node]) -> None:
        """A label goes with the noun before it, a measure with the head, and a code with the next noun towards that."""
        for chunk in [chunk for chunk in self._chunks if chunk.satellites]:
            nouns = [at for at in chunk.items if nodes[at].pos == NOUN] or list(chunk.items)
            head = compound_head(nouns, self._grammar.compounds_precede)
            for at in chunk.satellites:
                left, right = [noun for noun in nouns if noun < at], [noun for noun in nouns if noun > at]
                role = self._kinds[at].satellite
                if role == MEASURE:
                    host = head if self._grammar.compounds_precede else next(iter(nodes))
                elif role == LABEL or not self._grammar.compounds_precede:
                    host = left[-1] if left else head
                else:
                    host = right[0] if right else head
                nodes[host].satellites, nodes[host].keeps_pos = [*nodes[host].satellites, at], True
                nodes[host].number_is_fixed |= role == LABEL


def _is_projective(parents: dict[int, int]) -> bool:
    if len(parents) < 3:
        return True
    arcs = [sorted(arc) for arc in parents.items()]
    return not any(a < c < b < d for a, b in arcs for c, d in arcs)
