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
    from xlgen.phrases.about import describe_model as describe_model
    from xlgen.phrases.paraphrase.paraphraser import Paraphraser as Paraphraser
    from xlgen.phrases.paraphrase.paraphraser import load_paraphraser as load_paraphraser
    from xlgen.phrases.results import Result as Result
    from xlgen.phrases.results import Translation as Translation
    from xlgen.phrases.translator import Translator as Translator
    from xlgen.phrases.translator import load as load
    from xlgen.tables.export import export as export
    from xlgen.tables.glossary import glossary as glossary
    from xlgen.tables.terms import find_terms as find_terms
    from xlgen.tables.terms import frequent_phrases as frequent_phrases
    from xlgen.training.pipeline import train as train
    from xlgen.training.word_model import align as align

# Each name is imported on first use, so that a translation does not pay for the training libraries.
_HOMES = {
    "Paraphraser": "phrases.paraphrase.paraphraser",
    "Result": "phrases.results",
    "Translation": "phrases.results",
    "Translator": "phrases.translator",
    "XlgenError": "errors",
    "describe_model": "phrases.about",
    "load": "phrases.translator",
    "load_paraphraser": "phrases.paraphrase.paraphraser",
    "train": "training.pipeline",
    "align": "training.word_model",
    "evaluate": "evaluation.accuracy",
    "export": "tables.export",
    "find_terms": "tables.terms",
    "frequent_phrases": "tables.terms",
    "glossary": "tables.glossary",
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
