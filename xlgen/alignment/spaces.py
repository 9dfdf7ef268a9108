"""Two whole spaces, words and observed phrases, brought into one."""

from collections.abc import Sequence

import numpy as np

from xlgen.alignment.maps import orthogonal_maps, translation_matrix
from xlgen.alignment.subspace import smooth, subspace_projection
from xlgen.errors import XlgenError
from xlgen.spaces.count import CountSpace, split_rows
from xlgen.spaces.neighbours import top_k, unit
from xlgen.spaces.space import Observed, Space

LEMMAS = "lemmas"  # no map of the corpora's forms: they are made of the default method's lemmas
FORM_ALIGNMENTS = ("matrix", "reverse-matrix", "orthogonal", "subspace")
NEEDS_COUNTS = (
    "Subspace projection keeps the dimensions that stand for dictionary words, and a cbow space's dimensions stand for "
    'no words. Set space = "count", or alignment = "matrix".'
)
_SEARCHED_WORDS = 50_000


def align_spaces(spaces: Sequence[Space], pairs: np.ndarray, method: str) -> list[Space]:
    """By one of `FORM_ALIGNMENTS`. `pairs` (k, 2) are rows of the source and the target space."""
    if method == "subspace":
        return _project(spaces, pairs)
    source, target = (space.vectors[rows] for space, rows in zip(spaces, pairs.T, strict=True))
    if method == "matrix":
        return [_mapped(spaces[0], translation_matrix(source, target)), spaces[1]]
    if method == "reverse-matrix":
        return [spaces[0], _mapped(spaces[1], translation_matrix(target, source))]
    return [_mapped(*side) for side in zip(spaces, orthogonal_maps(source, target), strict=True)]


def word_accuracy(aligned: Sequence[Space], pairs: np.ndarray) -> float:
    """The share of `pairs` (k, 2) whose target is the frequent word nearest to their source."""
    nearest = top_k(aligned[0].vectors[pairs[:, 0]], aligned[1].vectors[:_SEARCHED_WORDS], 1)[0][:, 0]
    return float((nearest == pairs[:, 1]).mean())


def _mapped(space: Space, matrix: np.ndarray) -> Space:
    phrases = {name: Observed(found.words, unit(found.vectors @ matrix)) for name, found in space.phrases.items()}
    return Space(space.words, space.counts, unit(space.vectors @ matrix), phrases)


def _project(spaces: Sequence[Space], pairs: np.ndarray) -> list[Space]:
    associations = [space.associations for space in spaces if isinstance(space, CountSpace)]
    if len(associations) < len(spaces):
        raise XlgenError(NEEDS_COUNTS)
    projected = []
    for space, rows in zip(spaces, subspace_projection(associations, pairs, spaces[1].vectors.shape[1]), strict=True):
        rows = smooth(rows, np.vstack([space.vectors, *(found.vectors for found in space.phrases.values())]))
        phrases = {name: found.words for name, found in space.phrases.items()}
        projected.append(Space(space.words, space.counts, *split_rows(rows, len(space.words), phrases)))
    return projected
