"""The word forms that the paper's method reads and writes, with their vectors in the shared space.

Under `LANG.paper.NOUN`, `.ADJ` and `.ADP`, a model holds the forms in alphabetical order (`text`), their `counts`, and
either their `vectors` or what makes them up:

    LANG.paper.POS.lemmas       (forms,)             each form's row of `LANG.vectors`
    LANG.paper.POS.inflections  (forms, 2)           its number and gender, from -127 to 127
    LANG.paper.POS.searched     (searched,)          the commonest forms, among which a translation is sought
    LANG.paper.further          (lemmas, further)    the dimensions that follow those of `LANG.vectors`, on their scale
    paper.axis_weights          (dimensions - 2,)    what each dimension of a lemma is multiplied by

So `rossa` is the lemma `rosso`, singular and feminine, and four forms take little more room than one.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from xlgen.formats.strings import StringTable
from xlgen.languages.tags import TAGS
from xlgen.spaces.neighbours import unit

INFLECTION_SCALE = 127
# Beside a lemma of length 1. Any more, and agreement counts for more than meaning.
_NUMBER_AND_GENDER_WEIGHTS = np.array([0.15, 0.2], np.float32)


def form_vectors(lemmas: np.ndarray, inflections: np.ndarray, axis_weights: np.ndarray) -> np.ndarray:
    """Shapes: (n, d), (n, 2) and (d,) to unit rows (n, d + 2)."""
    meanings = unit(lemmas * axis_weights, in_place=True)
    return unit(np.hstack([meanings, inflections * (_NUMBER_AND_GENDER_WEIGHTS / INFLECTION_SCALE)]), in_place=True)


class Vocabulary:
    """The forms of one part of speech."""

    def __init__(self, arrays: Mapping[str, np.ndarray], code: str, pos: int) -> None:
        self._arrays, self._code, self._name = arrays, code, f"{code}.paper.{TAGS[pos]}"
        self.words = StringTable(arrays, self._name)
        self.counts = arrays[f"{self._name}.counts"]

    def rows(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        """The unit vectors of some forms."""
        arrays, name, rows = self._arrays, self._name, np.asarray(rows, np.intp)
        if f"{name}.vectors" in arrays:
            return unit(arrays[f"{name}.vectors"][rows])
        lemmas = arrays[f"{name}.lemmas"][rows]
        parts = [arrays[f"{self._code}.{part}"].take(lemmas, axis=0) for part in ("vectors", "paper.further")]
        return form_vectors(np.hstack(parts), arrays[f"{name}.inflections"][rows], arrays["paper.axis_weights"])

    @cached_property
    def vectors(self) -> np.ndarray:
        return self.rows(np.arange(len(self.words)))

    @cached_property
    def searched(self) -> np.ndarray:
        return self._arrays.get(f"{self._name}.searched", np.arange(len(self.words)))

    @cached_property
    def searched_vectors(self) -> np.ndarray:
        return self.rows(self.searched)
