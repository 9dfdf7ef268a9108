"""The public paraphraser."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from xlgen.arguments import check_argument
from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath
from xlgen.model.folder import ModelFolder
from xlgen.model.phrases import BUNDLED, KIND
from xlgen.paraphrase.best import BestParaphraser
from xlgen.paraphrase.evidence import Evidence
from xlgen.paraphrase.results import Into, Method, Paraphrase, Structure
from xlgen.paraphrase.source import Source, SourceReader, direction_from
from xlgen.paraphrase.weights import Weights, read_weights
from xlgen.translate.results import Result
from xlgen.translate.shell import missing_result
from xlgen.translate.words import Refusal

if TYPE_CHECKING:  # The default method starts sooner without these.
    from xlgen.paraphrase.paper import PaperParaphraser
    from xlgen.paraphrase.space import PhraseSpace

MAX_TOP = 100


def load_paraphraser(model: AnyPath | None = None, language: str | None = None) -> "Paraphraser":
    """Open the bundled model, or the one in the folder `model`, for `language` or else its first language."""
    folder = ModelFolder(BUNDLED if model is None else model, KIND)
    return Paraphraser(folder, folder.manifest, language)


class Paraphraser:
    """Rewords nouns and adjective-noun phrases."""

    def __init__(
        self,
        arrays: Mapping[str, np.ndarray],
        manifest: Mapping[str, Any],
        language: str | None = None,
        weights: Weights | None = None,
    ) -> None:
        self._direction = direction_from(arrays, manifest, language)
        self.language: str = self._direction.source.code
        self.reader = SourceReader(self._direction)
        if weights is None:
            weights = read_weights(self.language, manifest["format"])
        self.best = BestParaphraser(Evidence(self._direction), self.reader, weights)

    @cached_property
    def space(self) -> "PhraseSpace":
        """This language's side of the model's shared space."""
        from xlgen.paraphrase.model_spaces import own_space, shared_space

        is_whole = "PN.composition" in self._direction.arrays  # in format 1, the shared space only translates
        return shared_space(self._direction) if is_whole else own_space(self._direction)

    def paraphrase(
        self, phrase: str, into: Into = "auto", top: int = 1, method: Method = "best", threshold: float | None = None
    ) -> Result:
        """Up to `top` paraphrases, as the result's `translations`.

        With `auto`, the structures compete by confidence, and a phrase is declined if none reaches the method's own
        threshold. In other cases the threshold is 0 unless given.
        """
        return next(self.paraphrase_many([phrase], into, top, method, threshold))

    def paraphrase_many(
        self,
        phrases: Iterable[str],
        into: Into = "auto",
        top: int = 1,
        method: Method = "best",
        threshold: float | None = None,
    ) -> Iterator[Result]:
        """One result for each phrase, in order."""
        if isinstance(phrases, str):
            raise XlgenError("paraphrase_many takes a list of phrases. For one phrase, call paraphrase.")
        for name, value, choices in (("structure", into, get_args(Into)), ("method", method, get_args(Method))):
            if value not in choices:
                raise XlgenError(f"There is no {name} {value!r}. Choose from: {', '.join(choices)}.")
        check_argument("phrases", phrases, Iterable)
        check_argument("threshold", threshold, float | None)
        if top not in range(1, MAX_TOP + 1) or not 0 <= (threshold or 0) <= 1:
            raise XlgenError(f"Ask for 1 to {MAX_TOP} paraphrases, with a threshold from 0 to 1.")
        engine = self.best if method == "best" else self._paper
        return (self._answer(phrase, engine, into, top, threshold) for phrase in phrases)

    @cached_property
    def _paper(self) -> "PaperParaphraser":
        from xlgen.paraphrase.model_spaces import own_space
        from xlgen.paraphrase.paper import PaperParaphraser

        return PaperParaphraser(own_space(self._direction))

    def _answer(
        self, phrase: str, engine: "BestParaphraser | PaperParaphraser", into: Into, top: int, threshold: float | None
    ) -> Result:
        if not isinstance(phrase, str):
            return missing_result(phrase)
        try:
            source = self.reader.read(phrase)
            structures = _structures(source, into)
        except Refusal as refusal:
            return Result(phrase, refusal.status, (), refusal.reason)
        found: list[Paraphrase] = []
        failure = Result(phrase, "unsupported", (), "the model has no words for this structure")
        for structure in structures:
            try:
                found += engine.paraphrase(source, structure, top)
            except Refusal as refusal:
                failure = Result(phrase, refusal.status, (), refusal.reason)
        if not found:
            return failure
        found.sort(key=lambda paraphrase: -paraphrase.confidence)
        if threshold is None:
            threshold = engine.least_confidence(source) if into == "auto" else 0
        if kept := [paraphrase for paraphrase in found[:top] if paraphrase.confidence >= threshold]:
            return Result(phrase, "ok", tuple(kept))
        reason = f"no paraphrase fits: the best has a confidence of {found[0].confidence:.2f}, under {threshold:g}"
        return Result(phrase, "below-threshold", (), reason)


def _structures(source: Source, into: Into) -> list[Structure]:
    possible: list[Structure] = ["N", "NPN"] if source.adjective else ["AN"]
    if chosen := [structure for structure in possible if into in ("auto", structure)]:
        return chosen
    kind = "an adjective and a noun" if source.adjective else "a noun"
    raise Refusal("unsupported", f"{kind} can be put into {' or '.join(possible)}, but not {into}")
