"""The trees that a row of words can form: which is the head, and what modifies what."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np

from xlgen.languages.grammar import DEFINITE, INDEFINITE, Marker
from xlgen.languages.links import ADJECTIVE_AFTER, ADJECTIVE_BEFORE, BARE, ROOT, prepositional
from xlgen.languages.tags import ADJ, ALL_CELLS, NOUN, PLURAL_CELLS
from xlgen.model.phrases import Language
from xlgen.translate.words import Kind

_DISAGREEMENT = 0.0025


class Nodes(NamedTuple):
    """Many nodes, with an array for each of these fields of `Node`."""

    parent: np.ndarray
    link: np.ndarray
    pos: np.ndarray
    is_guessed: np.ndarray
    has_children: np.ndarray
    keeps_pos: np.ndarray
    number_is_open: np.ndarray
    number_is_fixed: np.ndarray
    is_graded: np.ndarray

    @classmethod
    def of(cls, shapes: Iterable["Shape"]) -> "Nodes":
        records = np.frombuffer(b"".join([shape.record for shape in shapes]), np.int8)
        return cls(*records.reshape(-1, len(cls._fields)).T.astype(np.intp, order="C"))


@dataclass
class Node:
    """`word`, `marker`, `numeral` and `label` are positions in the row of words; `parent` is one in the shape."""

    word: int
    reading: int = 0
    pos: int = NOUN
    parent: int = -1
    link: int = ROOT
    article: str = ""
    degree: str = ""
    marker: int | None = None
    numeral: int | None = None
    label: int | None = None
    is_guessed: bool = False
    disagrees: bool = False
    has_children: bool = False
    keeps_pos: bool = False
    number_is_open: bool = False
    number_is_fixed: bool = False
    is_graded: bool = False


class Arc(NamedTuple):
    """A reading of a word, and the reading of the `head` that it modifies; -1 for the root."""

    word: int
    reading: int
    link: int
    head: int = -1
    head_reading: int = 0


@dataclass(eq=False)
class Shape:
    """The root comes first, then each head's modifiers from the innermost out. `layouts` caches word orders."""

    nodes: list[Node]
    arcs: Sequence[int] = ()  # indices into `Shapes.arcs`
    agreement: float = 1.0  # the share of its probability that it keeps
    record: bytes = b""  # of `Nodes`
    layouts: dict = field(default_factory=dict)


class Shapes(NamedTuple):
    """The shapes of one row of words, and the distinct arcs that they are made of."""

    shapes: list[Shape]
    arcs: list[Arc]


@dataclass
class _Chunk:
    """The words between two prepositions. `items` are (position, degree)."""

    marker: Marker = Marker()  # noqa: RUF009
    marker_at: int | None = None
    numeral: int | None = None
    label: int | None = None
    items: list[tuple[int, str]] = field(default_factory=list)
    is_possessor: bool = False


def find_shapes(kinds: Sequence[Kind], language: Language) -> Shapes:
    chunks = _chunk(kinds)
    shapes: list[Shape] = []
    arcs: dict[Arc, int] = {}
    for nodes in _trees(kinds, chunks, language) if chunks else ():
        own = [arcs.setdefault(_arc(node, nodes), len(arcs)) for node in nodes]
        record = array("b", [getattr(node, name) for node in nodes for name in Nodes._fields]).tobytes()
        shapes.append(Shape(nodes, own, _DISAGREEMENT ** sum(node.disagrees for node in nodes), record))
    return Shapes(shapes, list(arcs))


def _arc(node: Node, nodes: Sequence[Node]) -> Arc:
    if node.parent < 0:
        return Arc(node.word, node.reading, ROOT)
    return Arc(node.word, node.reading, node.link, nodes[node.parent].word, nodes[node.parent].reading)


def _chunk(kinds: Sequence[Kind]) -> list[_Chunk]:
    chunks, degree = [_Chunk()], ""
    for at, kind in enumerate(kinds):
        chunk, following = chunks[-1], kinds[at + 1] if at + 1 < len(kinds) else None
        is_open = not chunk.items and chunk.numeral is None
        if kind.degree and following and not degree and any(reading[0] == ADJ for reading in following.readings):
            degree = kind.degree
        elif kind.marker and following and not degree and kind.marker.preposition and chunk.items:
            chunks.append(_Chunk(kind.marker, at))
        elif kind.marker and following and not kind.marker.preposition and is_open and not chunk.marker.article:
            chunk.marker = kind.marker._replace(preposition=chunk.marker.preposition)
        elif kind.is_possessive and following and chunk.items and len(chunks) == 1:
            chunk.is_possessor = True
            chunks.append(_Chunk())
        elif kind.numeral and is_open and following:
            chunk.numeral = at
        elif kind.numeral and chunk.items and chunk.label is None and (following is None or following.marker):
            chunk.label = at
        elif kind.readings and chunk.label is None:
            chunk.items.append((at, degree))
            degree = ""
        else:
            return []
    return chunks if all(chunk.items for chunk in chunks) else []


def _trees(kinds: Sequence[Kind], chunks: list[_Chunk], language: Language) -> Iterator[list[Node]]:
    items = [item for chunk in chunks for item in chunk.items]
    is_alone = len(items) == 1 and chunks[0].numeral is None and not chunks[0].marker.article
    choices = [
        [
            index
            for index, (pos, _, own_degree, _) in enumerate(kinds[at].readings)
            if (pos == ADJ and not own_degree if degree else pos <= ADJ or is_alone)
        ]
        for at, degree in items
    ]
    for picks in product(*choices):
        readings = {at: pick for (at, _), pick in zip(items, picks, strict=True)}
        is_noun = {at: is_alone or kinds[at].readings[pick][0] == NOUN for at, pick in readings.items()}
        for heads in product(*_possible_heads(chunks, is_noun, language)):
            parents = dict(zip(readings, heads, strict=True))
            if _is_projective(parents):
                yield _nodes(kinds, chunks, readings, parents, language)


def _possible_heads(chunks: list[_Chunk], is_noun: dict[int, bool], language: Language) -> list[list[int]]:
    """For each content word, the positions of the words that it may modify; -1 for the root."""
    nouns = [[at for at, _ in chunk.items if is_noun[at]] for chunk in chunks]
    if not all(nouns):
        return [[]]
    rightwards = language.grammar.compounds_precede
    heads = [own[-1] if rightwards else own[0] for own in nouns]
    found = []
    for index, (chunk, own, head) in enumerate(zip(chunks, nouns, heads, strict=True)):
        earlier = [at for at, other in zip(heads[:index], chunks, strict=False) if not other.is_possessor]
        for at, _ in chunk.items:
            left, right = [noun for noun in own if noun < at], [noun for noun in own if noun > at]
            if at == head:
                found.append([heads[index + 1]] if chunk.is_possessor else earlier or [-1])
            elif is_noun[at]:
                found.append(sorted({right[0] if rightwards else left[-1], head}))
            elif left and language.adjectives_follow:
                found.append(sorted({*earlier, head, left[-1]}))
            else:
                found.append(sorted({right[0], head if head > at else right[0]}) if right else [])
    return found


def _is_projective(parents: dict[int, int]) -> bool:
    arcs = [sorted(arc) for arc in parents.items()]
    return not any(a < c < b < d for a, b in arcs for c, d in arcs)


def _nodes(
    kinds: Sequence[Kind], chunks: list[_Chunk], readings: dict[int, int], parents: dict[int, int], language: Language
) -> list[Node]:
    grammar = language.grammar
    order = [at for at, parent in parents.items() if parent < 0]
    for head in order:
        children = (at for at, parent in parents.items() if parent == head)
        order += sorted(children, key=lambda at: ((at < head) == language.adjectives_follow, abs(at - head)))  # noqa: B023
    nodes: dict[int, Node] = {}
    allowed: dict[int, int] = {}  # the cells that each noun may still be in
    for at in order:
        chunk = next(chunk for chunk in chunks if at in dict(chunk.items))
        pos, cells, degree, is_guessed = kinds[at].readings[readings[at]]
        parent = parents[at]
        node = nodes[at] = Node(at, readings[at], pos, degree=degree or dict(chunk.items)[at], is_guessed=is_guessed)
        node.has_children, node.is_graded = at in parents.values(), bool(node.degree)
        if parent >= 0:
            node.parent, node.link = order.index(parent), BARE
        if pos != NOUN and parent >= 0:
            node.link = ADJECTIVE_BEFORE if at < parent else ADJECTIVE_AFTER
            node.disagrees = not cells & allowed[parent]
            allowed[parent] = cells & allowed[parent] or allowed[parent]
            is_superlative = nodes[parent].article == DEFINITE or at < parent
            if node.degree == "more" and is_superlative and grammar.degrees.get("more") == grammar.degrees.get("most"):
                node.degree = "most"
        elif parent not in dict(chunk.items):
            node.article, node.marker, node.numeral, node.label = (
                chunk.marker.article,
                chunk.marker_at,
                chunk.numeral,
                chunk.label,
            )
            preposition = grammar.genitive if chunk.is_possessor else chunk.marker.preposition
            if preposition:
                node.link = prepositional(grammar.prepositions.index(preposition), node.article == DEFINITE)
            node.number_is_fixed = node.article == INDEFINITE or chunk.numeral is not None
            node.keeps_pos = node.number_is_fixed or chunk.label is not None or preposition != grammar.genitive
            is_many = chunk.numeral is not None and kinds[chunk.numeral].numeral == "many"
            cells = cells & chunk.marker.cells & (PLURAL_CELLS if is_many else ALL_CELLS) or cells
        node.keeps_pos |= node.has_children or node.is_graded or parent < 0
        allowed[at] = cells
    for at, node in nodes.items():
        if node.pos == NOUN:
            node.link += not allowed[at] & ~PLURAL_CELLS
            node.number_is_open = bool(allowed[at] & PLURAL_CELLS and allowed[at] & ~PLURAL_CELLS)
    return list(nodes.values())
