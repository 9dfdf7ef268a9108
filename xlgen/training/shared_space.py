"""The default method's space: the lemmas of both languages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from xlgen.alignment.maps import normalise, orthogonal_maps
from xlgen.errors import XlgenError
from xlgen.languages.lexicon import PLACEHOLDERS
from xlgen.languages.tags import ADJ
from xlgen.parallel.cache import Advance
from xlgen.spaces.encoder import encode_words
from xlgen.spaces.neighbours import is_nonzero, top_k, unit
from xlgen.spaces.space import Space
from xlgen.training.bilingual import Bilingual
from xlgen.training.finder import Finder, term_parts
from xlgen.training.inventory import Inventories, Inventory

FEWEST_SEEDS = 20
_LEMMA_SEEDS = 12_000
_RELIABLE_COUNT = 15
_LEAST_STAND_IN_COSINE = 0.5


@dataclass
class LemmaSpace:
    """By side. `corpus` and `encoder` have a row for each entry: of unit length, or zero where there is no vector.

    `context` joins them in fewer dimensions, for the first entries, and ends in a zero row. `context_rows` gives each
    entry its row there; a rare word has that of its nearest common word.
    """

    corpus: list[np.ndarray]
    encoder: list[np.ndarray]
    context: list[np.ndarray]
    context_rows: list[np.ndarray]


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
    corpus = _align([_lemma_vectors(*side) for side in zip(spaces, sides, strict=True)], seeds)
    encoder = _align(encoded, seeds) if encoded[0].size else [vectors.astype(np.float32) for vectors in encoded]
    joined = []
    for inventory, by_corpus, by_encoder in zip(sides, corpus, encoder, strict=True):
        rows = slice(0, np.count_nonzero((inventory.pos <= ADJ) & ~inventory.is_term))
        trust = (inventory.counts / (inventory.counts + _RELIABLE_COUNT))[rows, None].astype(np.float32)
        joined.append(unit(np.hstack([by_corpus[rows] * trust, by_encoder[rows]]), in_place=True))
    pooled = np.vstack([vectors[:words] for vectors in joined])
    axes = np.linalg.eigh(pooled.T @ pooled)[1][:, ::-1][:, :dimensions]
    reduced = [unit(vectors @ axes) for vectors in joined]
    for side, inventory in enumerate(sides):
        # The sum of a term's words tells a literal translation from a loose one.
        parts = term_parts(Finder(inventory.lexemes))
        for space in corpus, encoder:
            space[side][inventory.is_term] = unit(parts[inventory.is_term] @ space[side])
    context = [np.pad(vectors[:words], ((0, 1), (0, 0))) for vectors in reduced]
    return LemmaSpace(
        corpus, encoder, context, [_context_rows(*side, words) for side in zip(reduced, sides, strict=True)]
    )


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


def _align(sides: Sequence[np.ndarray], seeds: np.ndarray) -> list[np.ndarray]:
    centred = [np.zeros(vectors.shape, np.float32) for vectors in sides]
    for vectors, own in zip(sides, centred, strict=True):
        own[is_nonzero(vectors)] = normalise(vectors[is_nonzero(vectors)])
    seeds = seeds[is_nonzero(centred[0])[seeds[:, 0]] & is_nonzero(centred[1])[seeds[:, 1]]][:_LEMMA_SEEDS]
    check_seeds(len(seeds))
    maps = orthogonal_maps(centred[0][seeds[:, 0]], centred[1][seeds[:, 1]])
    return [unit(vectors @ own) for vectors, own in zip(centred, maps, strict=True)]


def check_seeds(count: int) -> None:
    if count < FEWEST_SEEDS:
        raise XlgenError(
            f"Only {count} dictionary pairs occur often enough in both corpora, and {FEWEST_SEEDS} are needed. "
            "Check that the dictionary runs from source to target, or add pairs or text."
        )
