"""The candidates that spelling and vectors propose."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from xlgen.alignment.csls import csls_top_k, quick_hubness
from xlgen.languages.speller import Speller
from xlgen.model.features import NO_VECTOR_SIMILARITY, STEPS_PER_SIMILARITY
from xlgen.spaces.neighbours import is_nonzero, unit
from xlgen.training.finder import Finder
from xlgen.training.inventory import Inventories, Inventory, is_spellable
from xlgen.training.matrices import tally
from xlgen.training.shared_space import LemmaSpace

NEIGHBOURS = 6
_SEARCHED_WORDS = 25_000
_SHORTEST_RESPELLED, _LEAST_SHORT_PROBABILITY = 5, 0.1  # a short word respells into some other by chance
_SAME_SPELLING_PROBABILITY = 0.002
_LEAST_COUNT_BESIDE_ENCODER = 25
_BLOCK = 50_000


@dataclass
class Similar:
    """For one source side."""

    spelled: sparse.csr_array
    likeliest_spellings: list[str]
    neighbours: sparse.csr_array


def measure_hubness(side: int, space: LemmaSpace) -> list[np.ndarray]:
    """Of each entry of one side, among the other's: in the corpus's space, and in the encoder's."""
    found = []
    for vectors in (space.corpus, space.encoder):
        others = vectors[1 - side][is_nonzero(vectors[1 - side])][:_SEARCHED_WORDS]
        found.append(np.zeros(len(vectors[side]), np.float32))
        if others.size:
            rows = is_nonzero(vectors[side])
            found[-1][rows] = quick_hubness(vectors[side][rows], others)
    return found


def find_similar(
    side: int, inventories: Inventories, space: LemmaSpace, target_hubness: Sequence[np.ndarray]
) -> Similar:
    sides = [inventories.sides[side], inventories.sides[1 - side]]
    spelled, likeliest = _respell(sides, inventories.spellers[side])
    return Similar(spelled, likeliest, _neighbours(side, sides, space, target_hubness))


def similarity_bytes(
    sources: np.ndarray, targets: np.ndarray, vectors: Sequence[np.ndarray], hubness: Sequence[np.ndarray]
) -> np.ndarray:
    """The CSLS of each pair. `vectors` and `hubness` are the source's and then the target's."""
    blocks = np.array_split(np.arange(len(sources)), len(sources) // _BLOCK + 1)
    products = [np.einsum("ij,ij->i", vectors[0][sources[rows]], vectors[1][targets[rows]]) for rows in blocks]
    cosines = np.concatenate(products)
    csls = 2 * cosines - hubness[0][sources] - hubness[1][targets]
    return np.where(cosines != 0, STEPS_PER_SIMILARITY * 0.7 * (csls + 0.7), NO_VECTOR_SIMILARITY)


def _respell(sides: Sequence[Inventory], speller: Speller) -> tuple[sparse.csr_array, list[str]]:
    source, target = sides
    finder, probabilities, likeliest = Finder(target.lexemes), {}, []
    for entry, lexeme in enumerate(source.lexemes):
        lemma = lexeme.lemma.lower()
        spellings = speller.spell(lemma, lexeme.pos) if is_spellable(lexeme) else []
        if len(lemma) < _SHORTEST_RESPELLED:
            spellings = [found for found in spellings if found[1] >= _LEAST_SHORT_PROBABILITY]
        likeliest.append(spellings[0][0] if spellings else lemma)
        for spelling, probability in [(lemma, _SAME_SPELLING_PROBABILITY), *spellings]:
            for found in finder.find(spelling, lexeme.pos):
                if target.lexemes[found].lemma.lower() == spelling:
                    probabilities[entry, found] = probability
    rows, columns = np.array(list(probabilities), np.int32).reshape(-1, 2).T
    return tally(rows, columns, sides, np.array(list(probabilities.values()))), likeliest


def _neighbours(
    side: int, sides: Sequence[Inventory], space: LemmaSpace, target_hubness: Sequence[np.ndarray]
) -> sparse.csr_array:
    """Of words alone: a term's neighbours are other terms that share a word with it."""
    source, target = sides
    has_encoder = space.encoder[0].size > 0
    hubness = np.mean(target_hubness[: 1 + has_encoder], axis=0)

    def joined(of_side: int, rows: np.ndarray) -> np.ndarray:
        return unit(np.hstack([space.corpus[of_side][rows], space.encoder[of_side][rows]]), in_place=True)

    # An encoder knows a rare word by its pieces, so its neighbours only look like it: derailleur, derviscio.
    is_query = ~source.is_term & is_nonzero(space.corpus[side])
    is_query &= source.counts >= _LEAST_COUNT_BESIDE_ENCODER * has_encoder
    is_searched = ~target.is_term & (is_nonzero(space.corpus[1 - side]) | is_nonzero(space.encoder[1 - side]))
    pairs = [np.empty((3, 0))]
    for pos in np.unique(source.pos):
        queries = np.flatnonzero((source.pos == pos) & is_query)
        searched = np.flatnonzero((target.pos == pos) & is_searched)[:_SEARCHED_WORDS]
        if len(queries) and len(searched):
            rows, scores = csls_top_k(joined(side, queries), joined(1 - side, searched), NEIGHBOURS, hubness[searched])
            pairs.append(np.array([queries.repeat(rows.shape[1]), searched[rows].ravel(), scores.ravel() + 9]))
    sources, targets, scores = np.hstack(pairs)
    return tally(sources.astype(int), targets.astype(int), sides, scores)
