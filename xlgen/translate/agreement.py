"""Gender and number in the source's trees: what disagrees, and which nouns are plural."""

from array import array
from collections.abc import Sequence

from xlgen.languages.tags import ALL_CELLS, NOUN, PLURAL_CELLS
from xlgen.translate.shapes import Node, Shape, Shapes
from xlgen.translate.words import MANY, Kind


def with_agreement(shapes: Sequence[Shape], kinds: Sequence[Kind]) -> Shapes:
    """`shapes` were found for the `role` of each of `kinds`."""
    packed = array("b")
    for shape in shapes:
        allowed, disagreements = _agree(shape.nodes, kinds)
        for node, cells, disagrees in zip(shape.nodes, allowed, disagreements, strict=True):
            may_be_singular, may_be_plural = cells & ~PLURAL_CELLS > 0, cells & PLURAL_CELLS > 0
            is_noun, is_guessed = node.pos == NOUN, kinds[node.word].readings[node.reading].has_candidates
            link = node.link + (is_noun and not may_be_singular)
            number_is_open = is_noun and may_be_singular and may_be_plural
            packed.extend((  # the fields of `Nodes`
                node.word, node.reading, node.parent, link, node.pos, is_guessed, disagrees, node.has_children,
                node.keeps_pos, number_is_open, node.number_is_fixed, bool(node.degree),
            ))  # fmt: skip
    return Shapes(shapes, packed.tobytes())


def _agree(nodes: Sequence[Node], kinds: Sequence[Kind]) -> tuple[list[int], list[bool]]:
    """The cells that each node may be in, once its article and its adjectives have spoken; and whether it disagrees.

    `crisi` alone may be singular or plural. In `le crisi` it is plural, and in `le crisi grave`, `grave` disagrees.
    """
    allowed: list[int] = []
    disagreements = []
    for node in nodes:
        cells, disagrees = kinds[node.word].readings[node.reading].cells, False
        if node.pos != NOUN and node.parent >= 0:
            disagrees = not cells & allowed[node.parent]
            allowed[node.parent] = cells & allowed[node.parent] or allowed[node.parent]
        elif node.agreeing_markers or node.numerals:
            marked = ALL_CELLS
            for marker in filter(None, [kinds[at].marker for at in node.agreeing_markers]):
                marked = marked & marker.cells or marker.cells
            is_many = any(kinds[at].numeral == MANY for at in node.numerals)
            disagrees = not cells & marked & (PLURAL_CELLS if is_many else ALL_CELLS)
            cells = cells & marked or cells
            cells = cells & PLURAL_CELLS or PLURAL_CELLS if is_many else cells
        allowed.append(cells)
        disagreements.append(disagrees)
    return allowed, disagreements
