"""The paper's recipe (Dinu and Baroni 2014, section 6): the corpora's word forms in one space, and its functions."""

import logging
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from xlgen.alignment.spaces import LEMMAS, align_spaces, word_accuracy
from xlgen.composition.linear import Functions
from xlgen.formats.squeeze import squeeze, squeeze_directions
from xlgen.formats.strings import StringTable
from xlgen.languages.tags import ADP, NOUN, TAGS
from xlgen.paraphrase.model_spaces import pack_own_space
from xlgen.spaces.space import Space
from xlgen.training.bilingual import Bilingual
from xlgen.training.inventory import Inventories
from xlgen.training.seeds import check_seeds

_HELD_OUT = slice(4, 10_000, 10)


class Choice(NamedTuple):
    """An alignment and its dictionary size, with its accuracy on held-out words if it had rivals."""

    method: str
    seed_size: int
    accuracy: float | None = None

    def __str__(self) -> str:
        if self.method == LEMMAS:
            return f"{LEMMAS}, the default method's space"
        tested = "" if self.accuracy is None else f", {self.accuracy:.1%} of held-out words right"
        return f"{self.method}, up to {self.seed_size:,} pairs{tested}"


def form_pairs(spaces: Sequence[Space], inventories: Inventories, bilingual: Bilingual) -> np.ndarray:
    """The seeds as rows of the spaces: singular with singular and plural with plural, most frequent first."""
    rows = [{word: row for row, word in enumerate(space.words)} for space in spaces]
    pairs: dict[int, int] = {}
    for seed in bilingual.seeds.tolist():
        lexemes = [inventory.lexemes[entry] for inventory, entry in zip(inventories.sides, seed, strict=True)]
        for number in (0, 1) if lexemes[0].pos == NOUN else (0,):
            forms = (((x.forms[number] or x.forms[number + 2]).lower(), x.pos) for x in lexemes)
            source, target = (own.get(form) for own, form in zip(rows, forms, strict=True))
            if source is not None and target is not None:
                pairs.setdefault(source, target)
    check_seeds(len(pairs))
    return np.array(sorted(pairs.items()))


def choose_alignment(
    spaces: Sequence[Space], pairs: np.ndarray, methods: Sequence[str], sizes: Sequence[int]
) -> Choice:
    """The method and the dictionary size that best translate a tenth of the frequent `pairs` from the others."""
    choices = [Choice(method, size) for method, size in product(methods, sizes)]
    if len(choices) == 1:
        return choices[0]
    rest, accuracies = np.delete(pairs, _HELD_OUT, axis=0), []
    for choice in choices:
        accuracies.append(
            word_accuracy(align_spaces(spaces, rest[: choice.seed_size], choice.method), pairs[_HELD_OUT])
        )
        logging.getLogger("xlgen").info(f"alignment: {choice._replace(accuracy=accuracies[-1])}")
    return choices[int(np.argmax(accuracies))]._replace(accuracy=max(accuracies))


def paper_arrays(
    spaces: Sequence[Space], codes: Sequence[str], pairs: np.ndarray, choice: Choice, sizes: dict[int, int]
) -> dict[str, np.ndarray]:
    """Translation uses functions fitted once on both languages' phrases; paraphrase uses each language's own."""
    aligned = align_spaces(spaces, pairs[: choice.seed_size], choice.method)
    arrays = function_arrays(aligned)
    for code, own, space in zip(codes, spaces, aligned, strict=True):
        stored, original = (vocabulary_arrays(which, code, sizes) for which in (space, own))
        arrays |= stored | pack_own_space(code, stored, original, function_arrays([own]))
    return arrays


def function_arrays(spaces: Sequence[Space]) -> dict[str, np.ndarray]:
    """Eqs. 1 to 3 for each relation, on the pooled phrases of spaces that share their dimensions."""
    arrays: dict[str, np.ndarray] = {}
    for relation in spaces[0].phrases:
        modifiers, heads = (np.vstack([s.vectors[s.phrases[relation].words[:, k]] for s in spaces]) for k in (0, 1))
        phrases = np.vstack([space.phrases[relation].vectors for space in spaces])
        functions = Functions.fit(modifiers, heads, phrases)._asdict()
        arrays |= {f"{relation}.{name}": matrix.astype(np.float16) for name, matrix in functions.items()}
    return arrays


def prepositions_of(space: Space) -> list[int]:
    """The rows of the prepositions that phrases were seen with."""
    return np.unique(space.phrases["PN"].words[:, 0]).tolist()


def vocabulary_arrays(space: Space, code: str, sizes: dict[int, int]) -> dict[str, np.ndarray]:
    """The most frequent forms of each part of speech in `sizes`, and the prepositions that phrases were seen with."""
    arrays: dict[str, np.ndarray] = {}
    prepositions = set(prepositions_of(space))
    for pos, size in (sizes | {ADP: len(prepositions)}).items():
        rows = [row for row, (_, tag) in enumerate(space.words) if tag == pos and (pos != ADP or row in prepositions)]
        rows, name = sorted(rows[:size], key=space.words.__getitem__), f"{code}.paper.{TAGS[pos]}"
        arrays |= StringTable.pack((space.words[row][0] for row in rows), name)
        arrays[f"{name}.counts"] = squeeze(space.counts[rows])
        arrays[f"{name}.vectors"] = squeeze_directions(space.vectors[rows])
    return arrays
