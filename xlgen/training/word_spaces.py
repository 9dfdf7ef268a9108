"""Two imported spaces, the maps between them, and how well held-out words cross."""

from typing import Literal

import numpy as np

from xlgen.alignment.csls import quick_hubness
from xlgen.alignment.maps import orthogonal_maps, translation_matrix
from xlgen.spaces.neighbours import unit
from xlgen.training.word_seeds import Vocabulary
from xlgen.translate.word_ranking import Side, find_candidates

MapName = Literal["orthogonal", "matrix"]
Maps = tuple[np.ndarray, np.ndarray]
Sides = tuple[Side, Side]

COMMON_WORDS = 20_000
# The orthogonal maps order the dimensions by how well the languages agree on them, so the first are enough to search.
_SEARCH_DIMENSIONS, _HUBNESS_DIMENSIONS = 64, 128


class SpacePair:
    """The normalised vectors of both languages: `whole` as in the files, `source` and `target` by vocabulary row."""

    def __init__(self, vocabularies: tuple[Vocabulary, Vocabulary], whole: list[np.ndarray], method: MapName) -> None:
        self.vocabularies, self.whole, self.method = vocabularies, whole, method
        self.source, self.target = (
            matrix if len(vocabulary.words) == len(matrix) else matrix[vocabulary.file_rows]
            for vocabulary, matrix in zip(vocabularies, whole, strict=True)
        )
        self.search_dimensions = _SEARCH_DIMENSIONS if method == "orthogonal" else self.target.shape[1]

    def fit(self, pairs: np.ndarray) -> Maps:
        rows = self.source[pairs[:, 0]], self.target[pairs[:, 1]]
        if self.method == "orthogonal":
            return orthogonal_maps(*rows)
        return translation_matrix(*rows), np.eye(self.target.shape[1], dtype=np.float32)

    def mapped(self, maps: Maps, hubness_from: Sides | None = None) -> Sides:
        """Both vocabularies in the shared space. Hubness is slow to find and hardly moves between similar maps."""
        source, target = unit(self.source @ maps[0], in_place=True), unit(self.target @ maps[1], in_place=True)
        if hubness_from is None:
            x, z = (side[:, : max(self.search_dimensions, _HUBNESS_DIMENSIONS)] for side in (source, target))
            hubness = quick_hubness(x, z[:COMMON_WORDS]), quick_hubness(z, x[:COMMON_WORDS])
        else:
            hubness = hubness_from[0].hubness, hubness_from[1].hubness
        return (
            Side(self.vocabularies[0].words, source, hubness[0], self.search_dimensions),
            Side(self.vocabularies[1].words, target, hubness[1], self.search_dimensions),
        )

    def judge(self, source: Side, target: Side, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each source word of `pairs`, the evidence for its candidates, and which of them `pairs` lists."""
        rows, width = np.unique(pairs[:, 0]), len(target.words)
        found, evidence = find_candidates(source, target, rows)
        return evidence, np.isin(rows[:, None] * width + found, pairs[:, 0] * width + pairs[:, 1])
