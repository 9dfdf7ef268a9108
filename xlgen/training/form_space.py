"""The space of the paper's method by default: the default method's lemmas, widened, and inflected into forms."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xlgen.formats.squeeze import narrow, squeeze
from xlgen.formats.strings import StringTable
from xlgen.languages.lexicon import PLACEHOLDERS
from xlgen.languages.links import ADJECTIVE_AFTER, ADJECTIVE_BEFORE
from xlgen.languages.tags import ADP, ALL_CELLS, CELLS, FEMININE_CELLS, NOUN, TAGS
from xlgen.model.forms import INFLECTION_SCALE, form_vectors
from xlgen.model.phrases import VECTOR_SCALE
from xlgen.parallel.cache import Advance
from xlgen.spaces.encoder import encode_words
from xlgen.spaces.neighbours import is_nonzero
from xlgen.spaces.space import Observed, Space
from xlgen.training.bilingual import Bilingual
from xlgen.training.inventory import Inventories, Inventory
from xlgen.training.monolingual import Counted
from xlgen.training.paper_space import function_arrays, prepositions_of, vocabulary_arrays
from xlgen.training.resources import Resources
from xlgen.training.shared_space import LemmaSpace

Encoded = Mapping[str, np.ndarray]  # by relation, a row for each of its first phrases; and "P", for the prepositions

_ENCODED_PHRASES = {"AN": 6000, "PN": 3000}
_WHITENING = 0.25  # the first axes, which say little of a word, would otherwise decide the cosines
_LEAST_VARIANCE = 0.02  # of the mean; keeps the empty axes of a tiny corpus from being blown up
_UNSEEN_SHARE = 0.05  # of a lemma's count, spread over its forms
_GENDER_RIDGE = 1.0


class Forms(NamedTuple):
    """The (form, tag) pairs of one language, most frequent first."""

    words: list[tuple[str, int]]
    counts: np.ndarray
    lemmas: np.ndarray  # each form's entry
    cells: np.ndarray  # the mask of the cells that it fills

    @property
    def pos(self) -> np.ndarray:
        return np.array([pos for _, pos in self.words], np.uint8)

    @property
    def has_gender(self) -> bool:
        return bool((self.cells[self.pos == NOUN] & ~np.uint8(FEMININE_CELLS) == 0).any())


class FormSpace(NamedTuple):
    """By side, the forms and observed phrases in one space; and the arrays that hold the forms in a model."""

    spaces: list[Space]
    arrays: dict[str, np.ndarray]


def encode_phrases(
    spaces: Sequence[Space], counted: Sequence[Counted], encoder: str, advance: Advance = int
) -> list[Encoded]:
    """The encoder's vectors of each side's commonest phrases and its prepositions. With no encoder, they are empty."""
    texts = [_texts(*side, is_limited=bool(encoder)) for side in zip(spaces, counted, strict=True)]
    distinct = sorted({text for side in texts for group in side.values() for text in group})
    vectors = encode_words(distinct, encoder, advance) if encoder and distinct else np.zeros((len(distinct), 0))
    rows = {text: row for row, text in enumerate(distinct)}
    return [
        {name: vectors[[rows[text] for text in group]].astype(np.float16) for name, group in side.items()}
        for side in texts
    ]


def _texts(space: Space, counted: Counted, is_limited: bool) -> dict[str, list[str]]:
    after, before = counted.edges.link_totals[[ADJECTIVE_AFTER, ADJECTIVE_BEFORE]]
    texts = {"P": [space.words[row][0] for row in prepositions_of(space)]}
    for relation, observed in space.phrases.items():
        pairs = observed.words[: _ENCODED_PHRASES[relation] if is_limited else None]
        in_order = pairs[:, ::-1] if relation == "AN" and after > before else pairs
        texts[relation] = [" ".join(space.words[row][0] for row in pair) for pair in in_order.tolist()]
    return texts


def form_space(
    spaces: Sequence[Space],
    lemma_space: LemmaSpace,
    encoded: Sequence[Encoded],
    inventories: Inventories,
    counted: Sequence[Counted],
    languages: Sequence[Resources],
    bilingual: Bilingual,
    sizes: dict[int, int],
) -> FormSpace:
    """`sizes` says how many forms of each part of speech are searched."""
    lemmas = [np.rint(vectors * VECTOR_SCALE).clip(-127, 127).astype(np.int8) for vectors in lemma_space.wide]
    variances = np.square(np.vstack(lemmas), dtype=np.float32).mean(axis=0)
    axis_weights = (variances / variances.mean() + _LEAST_VARIANCE) ** -np.float32(_WHITENING)
    forms = [_list_forms(*side) for side in zip(inventories.sides, counted, languages, lemmas, strict=True)]
    inflections = _inflections(forms, lemmas, bilingual.seeds)
    result = FormSpace([], {"paper.axis_weights": axis_weights})
    for side, language in enumerate(languages):
        vectors = form_vectors(lemmas[side][forms[side].lemmas], inflections[side], axis_weights)
        inflected = Space(forms[side].words, forms[side].counts, vectors, {})
        space = _with_phrases(
            inflected, inflections[side], spaces[side], encoded[side], lemma_space, side, axis_weights
        )
        result.spaces.append(space)
        result.arrays[f"{language.code}.paper.further"] = lemmas[side][:, lemma_space.context[side].shape[1] :]
        result.arrays.update(vocabulary_arrays(space, language.code, {}))
        for pos, size in sizes.items():
            result.arrays.update(_pack(forms[side], inflections[side], pos, size, language.code))
    return result


def form_space_arrays(space: FormSpace) -> dict[str, np.ndarray]:
    return space.arrays | function_arrays(space.spaces)


def _list_forms(inventory: Inventory, counted: Counted, language: Resources, vectors: np.ndarray) -> Forms:
    """Every form of each lemma that has a vector. A form of two lemmas belongs to the one that uses it more."""
    found: dict[tuple[str, int], tuple[float, int, int]] = {}
    expected = _UNSEEN_SHARE * inventory.counts + 10 ** (inventory.zipfs - 2.5)
    for entry in np.flatnonzero(is_nonzero(vectors)).tolist():
        lexeme = inventory.lexemes[entry]
        cells_by_form = lexeme.cells_by_form() if entry >= len(PLACEHOLDERS) else {}
        for form, cells in cells_by_form.items():
            if lexeme.weight > 0 or form not in language.grammar.closed_words:
                use = (counted.form_counts[entry, form] + expected[entry] / len(cells_by_form), entry, cells)
                found[form, lexeme.pos] = max(use, found.get((form, lexeme.pos), use))
    words = sorted(found, key=lambda word: -found[word][0])
    counts, entries, masks = np.array([found[word] for word in words]).reshape(-1, 3).T
    return Forms(words, counts, entries.astype(np.intp), masks.astype(np.uint8))


def _inflections(forms: Sequence[Forms], lemmas: Sequence[np.ndarray], seeds: np.ndarray) -> list[np.ndarray]:
    """Each form's number and gender: -1 for singular or masculine, 1 for plural or feminine, 0 for either; scaled.

    In a language with no gender, a noun has the gender that its vector predicts for its translation.
    """
    signs = np.array([(2 * (cell % 2) - 1, 2 * (cell // 2) - 1) for cell in CELLS], np.float32)
    members = np.arange(ALL_CELLS + 1)[:, None] >> np.array(CELLS) & 1  # (masks, cells)
    by_mask = members @ signs / members.sum(axis=1, keepdims=True).clip(1)
    inflections = [by_mask[side.cells] for side in forms]
    for side, other in ((0, 1), (1, 0)):
        if forms[side].has_gender:
            continue
        inflections[side][:, 1] = 0
        if forms[other].has_gender:
            genders, is_noun = np.zeros(len(lemmas[other])), forms[other].pos == NOUN
            genders[forms[other].lemmas[is_noun]] = inflections[other][is_noun, 1]
            predicted = _predict_genders(lemmas[side] / VECTOR_SCALE, genders, seeds[:, [side, other]])
            inflections[side][:, 1] = predicted[forms[side].lemmas] * (forms[side].pos == NOUN)
    return [np.rint(side.clip(-1, 1) * INFLECTION_SCALE).astype(np.int8) for side in inflections]


def _predict_genders(vectors: np.ndarray, target_genders: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """One more column of the map: ridge regression on the seed pairs. Shapes: (n, d), (m,) and (k, 2) to (n,)."""
    seeds = seeds[(seeds < (len(vectors), len(target_genders))).all(axis=1)]
    seeds = seeds[target_genders[seeds[:, 1]] != 0]
    known = vectors[seeds[:, 0]]
    gram = known.T @ known + _GENDER_RIDGE * np.eye(vectors.shape[1])
    return vectors @ np.linalg.solve(gram, known.T @ target_genders[seeds[:, 1]])


def _with_phrases(
    inflected: Space,
    inflections: np.ndarray,
    corpus: Space,
    encoded: Encoded,
    lemma_space: LemmaSpace,
    side: int,
    axis_weights: np.ndarray,
) -> Space:
    """`inflected` with the corpus's prepositions, and its observed phrases, which have their head's inflection."""

    def mapped(by_corpus: np.ndarray, by_encoder: np.ndarray, inflections: np.ndarray) -> np.ndarray:
        if not len(by_corpus):
            return inflected.vectors[:0]
        return form_vectors(lemma_space.project(side, by_corpus, by_encoder), inflections, axis_weights)

    prepositions = prepositions_of(corpus)
    words = inflected.words + [(corpus.words[row][0], ADP) for row in prepositions]
    added = mapped(corpus.vectors[prepositions], encoded["P"], np.zeros((len(prepositions), 2), np.int8))
    rows = {word: row for row, word in enumerate(words)}
    new_rows = np.array([rows.get(word, -1) for word in corpus.words])
    phrases = {}
    for relation, observed in corpus.phrases.items():
        pairs = new_rows[observed.words[: len(encoded[relation])]]
        kept = np.flatnonzero((pairs >= 0).all(axis=1))
        vectors = mapped(observed.vectors[kept], encoded[relation][kept], inflections[pairs[kept, 1]])
        phrases[relation] = Observed(pairs[kept], vectors)
    counts = np.append(inflected.counts, corpus.counts[prepositions])
    return Space(words, counts, np.vstack([inflected.vectors, added]), phrases)


def _pack(forms: Forms, inflections: np.ndarray, pos: int, searched: int, code: str) -> dict[str, np.ndarray]:
    by_frequency = np.flatnonzero(forms.pos == pos)
    rows = np.array(sorted(by_frequency.tolist(), key=forms.words.__getitem__), np.intp)
    name = f"{code}.paper.{TAGS[pos]}"
    return StringTable.pack((forms.words[row][0] for row in rows), name) | {
        f"{name}.counts": squeeze(forms.counts[rows]),
        f"{name}.lemmas": narrow(forms.lemmas[rows]),
        f"{name}.inflections": inflections[rows],
        f"{name}.searched": narrow(np.argsort(rows)[:searched]),
    }
