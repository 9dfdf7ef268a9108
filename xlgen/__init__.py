"""Offline translation of terms and phrases, with a confidence you can trust."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xlgen.documents.export import export as export
    from xlgen.documents.fill import fill as fill
    from xlgen.documents.glossary import glossary as glossary
    from xlgen.documents.learn import learn as learn
    from xlgen.documents.terms import find_terms as find_terms
    from xlgen.documents.terms import frequent_phrases as frequent_phrases
    from xlgen.errors import XlgenError as XlgenError
    from xlgen.evaluation.accuracy import evaluate as evaluate
    from xlgen.model.about import describe_model as describe_model
    from xlgen.paraphrase.model_spaces import load_space as load_space
    from xlgen.paraphrase.paraphraser import Paraphraser as Paraphraser
    from xlgen.paraphrase.paraphraser import load_paraphraser as load_paraphraser
    from xlgen.sentences.cohort import learn_grammar as learn_grammar
    from xlgen.sentences.evaluation import evaluate_sentences as evaluate_sentences
    from xlgen.sentences.training import train_sentences as train_sentences
    from xlgen.sentences.translator import load_sentences as load_sentences
    from xlgen.training.build import train as train
    from xlgen.training.word_model import align as align
    from xlgen.translate.results import Result as Result
    from xlgen.translate.results import Translation as Translation
    from xlgen.translate.translator import Translator as Translator
    from xlgen.translate.translator import load as load

# Each name is imported on first use, so that a translation does not pay for the training libraries.
_HOMES = {
    "Paraphraser": "paraphrase.paraphraser",
    "Result": "translate.results",
    "Translation": "translate.results",
    "Translator": "translate.translator",
    "XlgenError": "errors",
    "describe_model": "model.about",
    "load": "translate.translator",
    "load_paraphraser": "paraphrase.paraphraser",
    "load_space": "paraphrase.model_spaces",
    "train": "training.build",
    "align": "training.word_model",
    "evaluate": "evaluation.accuracy",
    "export": "documents.export",
    "fill": "documents.fill",
    "find_terms": "documents.terms",
    "frequent_phrases": "documents.terms",
    "glossary": "documents.glossary",
    "learn": "documents.learn",
    "evaluate_sentences": "sentences.evaluation",
    "learn_grammar": "sentences.cohort",
    "load_sentences": "sentences.translator",
    "train_sentences": "sentences.training",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'xlgen' has no attribute {name!r}")
    value = getattr(import_module(f"xlgen.{_HOMES[name]}"), name)
    if not isinstance(value, type):
        from xlgen.arguments import checking_arguments

        value = checking_arguments(value)
        value.__module__ = __name__  # where pickle must look for it
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return __all__
