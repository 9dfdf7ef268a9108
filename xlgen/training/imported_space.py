"""A space from another tool's word vectors, with phrase vectors derived from the corpus."""

import logging
from pathlib import Path

import numpy as np
from scipy import sparse

from xlgen.alignment.maps import normalise, translation_matrix
from xlgen.corpus.corpus import Corpus
from xlgen.corpus.units import BREAK, Units
from xlgen.errors import XlgenError
from xlgen.formats.vectors import read_vectors
from xlgen.spaces.neighbours import is_nonzero, unit
from xlgen.spaces.space import Observed, Space
from xlgen.training.seeds import FEWEST_SEEDS

_COMMON_SHARE = 1e-3  # a context word this frequent counts half
_PHRASES_PER_DIMENSION = 4  # composition has two unknowns a dimension, and fits noise on fewer


def import_space(file: Path, max_words: int, corpus: Corpus, units: Units, window: int) -> Space:
    """The corpus's words and then the lexicon's, where `file` has them. A form has one vector for all its tags."""
    imported = read_vectors(file, max_words)
    rows = {word.lower(): row for row, word in reversed(list(enumerate(imported.words)))}
    rows |= {word: row for row, word in enumerate(imported.words) if word.islower()}
    kept = np.array([number for number, (form, _) in enumerate(units.words) if form in rows], np.intp)
    if len(kept) < FEWEST_SEEDS:
        raise XlgenError(
            f"{file} has vectors for only {len(kept)} words of its side. Check its language, or raise `max_words`."
        )
    words = [units.words[number] for number in kept]
    listed = {(form, lexeme.pos) for lexeme in corpus.lemmas.lexemes for form in lexeme.cells_by_form() if form in rows}
    words += sorted(listed - set(words), key=lambda word: (rows[word[0]], word))
    # Imported vectors often share a large mean, which would swamp a sum of words.
    vectors = normalise(imported.matrix[[rows[form] for form, _ in words]])
    counts = np.append(units.counts[kept], np.ones(len(words) - len(kept), np.int64))
    return Space(words, counts, vectors, _observe(units, kept, vectors[: len(kept)], window))


def _observe(units: Units, kept: np.ndarray, vectors: np.ndarray, window: int) -> dict[str, Observed]:
    """A phrase's vector is the mean of its contexts, under the linear map that best does the same for words."""
    numbers = np.full(len(units.words) + 2, -1, np.int32)  # the last two stand for the stream's negative marks
    numbers[kept] = np.arange(len(kept))
    stream, lines = numbers[units.stream], np.cumsum(units.stream == BREAK, dtype=np.int32)
    counts = units.counts[kept]
    contexts = normalise(vectors) / (1 + counts / counts.sum() / _COMMON_SHARE)[:, None].astype(np.float32)

    def averages(ids: np.ndarray, starts: np.ndarray, ends: np.ndarray, size: int) -> np.ndarray:
        sums = np.zeros((size, vectors.shape[1]), np.float32)
        for distance in range(1, window + 1):
            # The text ends in a line end, which is where a position outside it lands.
            for positions in ((starts - distance).clip(-1), (ends + distance).clip(None, len(stream) - 1)):
                seen = (stream[positions] >= 0) & (lines[positions] == lines[starts])
                cells = np.ones(seen.sum(), np.float32), (ids[seen], stream[positions[seen]])
                sums += sparse.csr_array(cells, (size, len(kept))) @ contexts
        return unit(sums)

    tokens, weights = np.flatnonzero(stream >= 0), np.log1p(counts)[:, None]
    mapping = translation_matrix(weights * averages(stream[tokens], tokens, tokens, len(kept)), weights * vectors)
    observed = {}
    for relation, phrases in units.phrases.items():
        found = unit(averages(phrases.ids, phrases.starts, phrases.ends, len(phrases.words)) @ mapping)
        usable = (numbers[phrases.words] >= 0).all(axis=1) & is_nonzero(found)
        if 0 < usable.sum() < (needed := _PHRASES_PER_DIMENSION * vectors.shape[1]):
            logging.getLogger("xlgen").warning(
                f"The text repeats {usable.sum():,} {relation} phrases, too few to fit composition on: {needed:,} are "
                "needed. They are left out."
            )
            usable[:] = False
        observed[relation] = Observed(numbers[phrases.words[usable]], found[usable])
    return observed
