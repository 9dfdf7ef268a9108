"""The mathematics of Dinu and Baroni (2014), on a model's vectors or your own. docs/vectors.md is the tutorial."""

from xlgen.alignment.spaces import align_spaces
from xlgen.composition.linear import Functions, compose, decompose, fit_composition, fit_decomposition, fit_reversal
from xlgen.composition.trees import compose_tree, decompose_tree
from xlgen.languages.tags import TAGS
from xlgen.paraphrase.model_spaces import load_space
from xlgen.paraphrase.space import STRUCTURES, Generated, PhraseSpace
from xlgen.spaces.neighbours import top_k, unit
from xlgen.spaces.space import Observed, Space
from xlgen.vectors.corpora import TrainedSpaces, phrase_spaces, train_spaces
from xlgen.vectors.fitting import fit_functions, fit_orthogonal_maps, fit_translation_matrix, project_subspace

__all__ = [
    "STRUCTURES",
    "TAGS",
    "Functions",
    "Generated",
    "Observed",
    "PhraseSpace",
    "Space",
    "TrainedSpaces",
    "align_spaces",
    "compose",
    "compose_tree",
    "decompose",
    "decompose_tree",
    "fit_composition",
    "fit_decomposition",
    "fit_functions",
    "fit_orthogonal_maps",
    "fit_reversal",
    "fit_translation_matrix",
    "load_space",
    "phrase_spaces",
    "project_subspace",
    "top_k",
    "train_spaces",
    "unit",
]
