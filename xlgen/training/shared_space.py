"""The default method's space: the lemmas of both languages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from xlgen.alignment.maps import normalise, orthogonal_maps
from xlgen.errors import XlgenError
from xlgen.languages.lexicon import PLACEHOLDERS
from xlgen.languages.tags import ADJ
from xlgen.languages.tokens import key_of
from xlgen.parallel.cache import Advance
from xlgen.spaces.encoder import encode_words
from xlgen.spaces.neighbours import is_nonzero, unit
from xlgen.spaces.space import Space
from xlgen.training.bilingual import by_rows
from xlgen.training.inventory import Finder, Inventory

FEWEST_SEEDS = 20
_LEMMA_SEEDS = 12_000
_RELIABLE_COUNT = 15


@dataclass
class LemmaSpace:
    """By side, a row for each entry: unit length, or zero where there is no vector."""

    corpus: list[np.ndarray]
    encoder: list[np.ndarray]
    context: list[np.ndarray]


def choose_seeds(dictionary: sparse.csr_array, links: sparse.csr_array, inventories: Sequence[Inventory]) -> np.ndarray:
    """Each single source word with its best translation, most frequent first. Shape: (pairs, 2)."""
    scores = sparse.coo_array(by_rows(dictionary, 0.1) + 2 * by_rows(links, 5))
    rows, columns = scores.coords
    is_single = [np.array([" " not in lexeme.lemma for lexeme in side.lexemes]) for side in inventories]
    usable = (inventories[0].pos[rows] == inventories[1].pos[columns]) & is_single[0][rows] & is_single[1][columns]
    usable &= (scores.data > 0.12) & (inventories[0].counts[rows] > 0) & (inventories[1].counts[columns] > 0)
    rows, columns = rows[usable], columns[usable]
    order = np.lexsort((-scores.data[usable] * np.log1p(inventories[1].counts[columns]), rows))
    best = order[np.unique(rows[order], return_index=True)[1]]
    best = best[np.argsort(-inventories[0].counts[rows[best]], kind="stable")]
    return np.column_stack([rows[best], columns[best]])


def encode_lemmas(inventories: Sequence[Inventory], encoder: str, advance: Advance) -> list[np.ndarray]:
    """The encoder's vectors of the nouns and adjectives that are one word and in some use."""
    chosen = [
        {
            i: x.lemma
            for i, x in enumerate(side.lexemes)
            if x.pos <= ADJ and " " not in x.lemma and side.zipfs[i] + side.counts[i] > 1.5
        }
        for side in inventories
    ]
    words = sorted({word for side in chosen for word in side.values()}) if encoder else []
    vectors = encode_words(words, encoder, advance).astype(np.float16) if words else np.zeros((0, 0), np.float16)
    rows, found = {word: row for row, word in enumerate(words)}, []
    for inventory, side in zip(inventories, chosen, strict=True):
        found.append(np.zeros((len(inventory.lexemes), vectors.shape[1]), np.float16))
        if words:
            found[-1][list(side)] = vectors[[rows[word] for word in side.values()]]
    return found


def lemma_space(
    spaces: Sequence[Space],
    inventories: Sequence[Inventory],
    encoded: Sequence[np.ndarray],
    seeds: np.ndarray,
    words: int,
    dimensions: int,
) -> LemmaSpace:
    corpus = _align([_lemma_vectors(*side) for side in zip(spaces, inventories, strict=True)], seeds)
    encoder = _align(encoded, seeds) if encoded[0].size else [vectors.astype(np.float32) for vectors in encoded]
    joined = []
    for inventory, own, other in zip(inventories, corpus, encoder, strict=True):
        trust = (inventory.counts / (inventory.counts + _RELIABLE_COUNT))[:, None]
        joined.append(unit(np.hstack([own * trust, other])[:words]))
    pooled = np.vstack(joined)
    axes = np.linalg.eigh(pooled.T @ pooled)[1][:, ::-1][:, :dimensions]
    for side, inventory in enumerate(inventories):
        parts = _term_parts(Finder(inventory.lexemes))
        for space in corpus, encoder:
            space[side] += unit(parts @ space[side])
    return LemmaSpace(corpus, encoder, [unit(np.vstack([side @ axes, np.zeros(axes.shape[1])])) for side in joined])


def _term_parts(finder: Finder) -> sparse.csr_array:
    """The words of each term. Their sum serves as its vector, which tells a literal translation from a loose one."""
    cells = [
        (entry, part)
        for entry, lexeme in enumerate(finder.lexemes)
        if " " in lexeme.lemma
        for word in key_of(lexeme.lemma).split()
        for part in finder.find(word)[:1]
        if len(word) > 2
    ]
    rows, columns = np.array(cells, np.int32).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (len(finder.lexemes),) * 2)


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
