"""The model's one space: the lemmas of both languages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from xlgen.alignment.maps import orthogonal_maps
from xlgen.languages.lexicon import PLACEHOLDERS
from xlgen.languages.tags import ADJ
from xlgen.parallel.cache import Advance
from xlgen.spaces.encoder import encode_words
from xlgen.spaces.neighbours import is_nonzero, top_k, unit
from xlgen.spaces.space import Space
from xlgen.training.bilingual import Bilingual
from xlgen.training.finder import Finder, term_parts
from xlgen.training.inventory import Inventories, Inventory
from xlgen.training.seeds import check_seeds

_LEMMA_SEEDS = 12_000
_RELIABLE_COUNT = 15
_LEAST_STAND_IN_COSINE = 0.5
_WIDE_DIMENSIONS = 160  # two words must fit in one vector for the paper's method, so it needs more than the default


class SideMap(NamedTuple):
    """Takes one language's vectors of one kind to where they meet the other language's."""

    centre: np.ndarray
    matrix: np.ndarray

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return unit(_centred(vectors, self.centre) @ self.matrix, in_place=True)


@dataclass
class LemmaSpace:
    """By side. `corpus` and `encoder` have a row for each entry: of unit length, or zero where there is no vector.

    `context` joins them in fewer dimensions, for the first entries, and ends in a zero row. `context_rows` gives each
    entry its row there; a rare word has that of its nearest common word.

    `wide` is `context` with further dimensions on the same scale, and no last row.
    """

    corpus: list[np.ndarray]
    encoder: list[np.ndarray]
    context: list[np.ndarray]
    context_rows: list[np.ndarray]
    wide: list[np.ndarray]
    corpus_maps: list[SideMap]
    encoder_maps: list[SideMap]
    axes: np.ndarray  # (corpus and encoder dimensions, wide dimensions)

    def project(self, side: int, by_corpus: np.ndarray, by_encoder: np.ndarray) -> np.ndarray:
        """Where other vectors of one language, such as those of phrases, lie in the wide space."""
        return np.hstack([self.corpus_maps[side](by_corpus), self.encoder_maps[side](by_encoder)]) @ self.axes


def encode_lemmas(inventories: Inventories, encoder: str, advance: Advance = int) -> list[np.ndarray]:
    """The encoder's vectors of the nouns and adjectives that are one word and in some use."""
    chosen = [
        {
            i: x.lemma
            for i, x in enumerate(side.lexemes)
            if x.pos <= ADJ and " " not in x.lemma and side.zipfs[i] + side.counts[i] > 1.5
        }
        for side in inventories.sides
    ]
    words = sorted({word for side in chosen for word in side.values()}) if encoder else []
    vectors = encode_words(words, encoder, advance).astype(np.float16) if words else np.zeros((0, 0), np.float16)
    rows, found = {word: row for row, word in enumerate(words)}, []
    for inventory, side in zip(inventories.sides, chosen, strict=True):
        found.append(np.zeros((len(inventory.lexemes), vectors.shape[1]), np.float16))
        if words:
            found[-1][list(side)] = vectors[[rows[word] for word in side.values()]]
    return found


def lemma_space(
    spaces: Sequence[Space],
    inventories: Inventories,
    encoded: Sequence[np.ndarray],
    bilingual: Bilingual,
    words: int,
    dimensions: int,
) -> LemmaSpace:
    sides, seeds = inventories.sides, bilingual.seeds
    observed = [_lemma_vectors(*side) for side in zip(spaces, sides, strict=True)]
    corpus_maps, encoder_maps = _fit_maps(observed, seeds), _fit_maps(encoded, seeds)
    corpus = [corpus_maps[side](observed[side]) for side in (0, 1)]
    encoder = [encoder_maps[side](encoded[side]) for side in (0, 1)]
    joined = []
    for inventory, by_corpus, by_encoder in zip(sides, corpus, encoder, strict=True):
        rows = slice(0, np.count_nonzero((inventory.pos <= ADJ) & ~inventory.is_term))
        trust = (inventory.counts / (inventory.counts + _RELIABLE_COUNT))[rows, None].astype(np.float32)
        joined.append(unit(np.hstack([by_corpus[rows] * trust, by_encoder[rows]]), in_place=True))
    pooled = np.vstack([vectors[:words] for vectors in joined])
    axes = np.linalg.eigh(pooled.T @ pooled)[1][:, ::-1][:, : max(dimensions, _WIDE_DIMENSIONS)]
    wide = [vectors @ axes for vectors in joined]
    for vectors in wide:
        vectors /= np.linalg.norm(vectors[:, :dimensions], axis=1, keepdims=True).clip(1e-9)
    reduced = [np.ascontiguousarray(vectors[:, :dimensions]) for vectors in wide]
    for side, inventory in enumerate(sides):
        # The sum of a term's words tells a literal translation from a loose one.
        parts = term_parts(Finder(inventory.lexemes))
        for space in corpus, encoder:
            space[side][inventory.is_term] = unit(parts[inventory.is_term] @ space[side])
    context = [np.pad(vectors[:words], ((0, 1), (0, 0))) for vectors in reduced]
    context_rows = [_context_rows(*side, words) for side in zip(reduced, sides, strict=True)]
    wide = [vectors[:words] for vectors in wide]
    return LemmaSpace(corpus, encoder, context, context_rows, wide, corpus_maps, encoder_maps, axes)


def _context_rows(vectors: np.ndarray, inventory: Inventory, words: int) -> np.ndarray:
    kept = min(words, len(vectors))
    rows = np.full(len(inventory.lexemes), kept)
    known = np.flatnonzero(is_nonzero(vectors))
    common, rare = known[known < kept], known[known >= kept]
    rows[common] = common
    if len(rare):
        nearest, cosines = top_k(vectors[rare], vectors[common], 1)
        rows[rare] = np.where(cosines[:, 0] >= _LEAST_STAND_IN_COSINE, common[nearest[:, 0]], kept)
    return rows


def _lemma_vectors(space: Space, inventory: Inventory) -> np.ndarray:
    """The mean of each entry's forms, the commoner ones weighing more."""
    rows = {word: row for row, word in enumerate(space.words)}
    members = [
        (entry, rows[form, lexeme.pos])
        for entry, lexeme in enumerate(inventory.lexemes)
        for form in lexeme.cells_by_form()
        if (form, lexeme.pos) in rows and entry >= len(PLACEHOLDERS)
    ]
    entries, forms = np.array(members, np.int32).reshape(-1, 2).T
    weights = np.minimum(space.counts[forms], inventory.counts[entries] + 1) ** 0.75
    return unit(sparse.csr_array((weights, (entries, forms)), (len(inventory.lexemes), len(rows))) @ space.vectors)


def _fit_maps(sides: Sequence[np.ndarray], seeds: np.ndarray) -> list[SideMap]:
    if not sides[0].size:  # there is no encoder
        return [SideMap(np.zeros(0, np.float32), np.zeros((0, 0), np.float32))] * 2
    seeds = seeds[is_nonzero(sides[0])[seeds[:, 0]] & is_nonzero(sides[1])[seeds[:, 1]]][:_LEMMA_SEEDS]
    check_seeds(len(seeds))
    centres = [unit(side[is_nonzero(side)]).mean(axis=0, dtype=np.float64).astype(np.float32) for side in sides]
    source, target = (_centred(sides[side][seeds[:, side]], centres[side]) for side in (0, 1))
    return [SideMap(*side) for side in zip(centres, orthogonal_maps(source, target), strict=True)]


def _centred(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Unit rows about the centre. A zero row stays zero."""
    centred = unit(vectors)
    centred[is_nonzero(centred)] -= centre
    return unit(centred, in_place=True)
