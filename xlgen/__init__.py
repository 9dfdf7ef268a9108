"""Offline translation of terms and phrases, with a confidence you can trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xlgen.constructions.cohort import learn_grammar as learn_grammar
    from xlgen.constructions.evaluation import evaluate_sentences as evaluate_sentences
    from xlgen.constructions.training import train_sentences as train_sentences
    from xlgen.constructions.translator import load_sentences as load_sentences
    from xlgen.errors import XlgenError as XlgenError
    from xlgen.evaluation.accuracy import evaluate as evaluate
    from xlgen.phrases.results import Result as Result
    from xlgen.phrases.results import Translation as Translation
    from xlgen.tables.export import export as export
    from xlgen.training.word_model import align as align

# Each name is imported on first use, so that a translation does not pay for the training libraries.
_HOMES = {
    "Result": "phrases.results",
    "Translation": "phrases.results",
    "XlgenError": "errors",
    "align": "training.word_model",
    "evaluate": "evaluation.accuracy",
    "export": "tables.export",
    "evaluate_sentences": "constructions.evaluation",
    "learn_grammar": "constructions.cohort",
    "load_sentences": "constructions.translator",
    "train_sentences": "constructions.training",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'xlgen' has no attribute {name!r}")
    return getattr(import_module(f"xlgen.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
