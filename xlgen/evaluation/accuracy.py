"""Scoring translations against references."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from xlgen.errors import XlgenError
from xlgen.evaluation.calibration import calibration_error, confident_half_accuracy, coverage_curve, reliability
from xlgen.evaluation.interfaces import Answer, Candidate, Translates
from xlgen.evaluation.report import Judgement, Report
from xlgen.formats.references import Reference, read_references, reverse_references
from xlgen.formats.streams import AnyPath

References = Mapping[str, Sequence[Reference]]


@dataclass(frozen=True)
class _Measure:
    """A translation is right if these of its fields equal those of one reference."""

    fields: tuple[tuple[str, str], ...]

    def applies_to(self, references: Sequence[Reference]) -> bool:
        return any(all(getattr(reference, field) for _, field in self.fields) for reference in references)

    def accepts(self, candidate: Candidate, references: Sequence[Reference]) -> bool:
        given = [_fold(getattr(candidate, field)) for field, _ in self.fields]
        expected = ([_fold(getattr(reference, field)) for _, field in self.fields] for reference in references)
        return all(given) and given in expected


_ADJECTIVE, _NOUN = ("adjective", "adjective"), ("noun", "noun")
# Strictest first.
_MEASURES = {
    "exact": _Measure((("text", "target"),)),
    "both": _Measure((_ADJECTIVE, _NOUN)),
    "noun": _Measure((_NOUN,)),
    "adjective": _Measure((_ADJECTIVE,)),
}


def evaluate(
    translator: Translates,
    references: AnyPath | References,
    *,
    method: str = "best",
    threshold: float = 0.0,
    top: int = 5,
    reverse: bool = False,
    column: str | None = None,
    encoding: str | None = None,
) -> Report:
    """Translate every source of a reference file and score the answers.

    With `reverse`, the file's targets are translated and its sources are the references.
    """
    if isinstance(references, str | os.PathLike):
        languages = (translator.target, translator.source) if reverse else (translator.source, translator.target)
        references = read_references(references, encoding, languages, column)
    elif not isinstance(references, Mapping) or not all(map(_are_references, references.values())):
        raise XlgenError("`references` must be a file, or a dict that gives each source a list of Reference.")
    if reverse:
        references = reverse_references(references)
    answers = translator.translate_many(list(references), top=top, threshold=threshold, method=method)
    settings = f"{translator.signature}|method:{method}|threshold:{threshold:g}|reverse:{'yes' if reverse else 'no'}"
    return score(answers, references, top, settings)


def score(answers: Iterable[Answer], references: References, top: int = 5, settings: str = "") -> Report:
    """Score one answer for each source of `references`, in its order. No answer counts as wrong."""
    measures = {
        name: measure for name, measure in _MEASURES.items() if any(map(measure.applies_to, references.values()))
    }
    if not measures:
        raise XlgenError("There is no reference to score against. Give each source a target, an adjective or a noun.")
    criterion = next(iter(measures))
    judgements = [
        _judge(source, answer.translations[:top], alternatives, measures)
        for (source, alternatives), answer in zip(references.items(), answers, strict=True)
    ]
    sources = len(judgements)
    answered = [judgement for judgement in judgements if judgement.answer is not None]
    confidences = np.array([judgement.confidence for judgement in answered], float)
    right = np.array([judgement.rank == 1 for judgement in answered], bool)
    shares = {name: sum(name in judgement.right_by for judgement in answered) / sources for name in measures}
    return Report(
        sources=sources,
        coverage=len(answered) / sources,
        adjective=shares.get("adjective"),
        noun=shares.get("noun"),
        both=shares.get("both"),
        exact=shares.get("exact"),
        criterion=criterion,
        top=top,
        in_top=sum(judgement.rank is not None for judgement in answered) / sources,
        confident_half=confident_half_accuracy(confidences, right, sources),
        calibration_error=calibration_error(confidences, right),
        by_pattern=_by_pattern(judgements),
        curve=coverage_curve(confidences, right, sources),
        bins=reliability(confidences, right),
        signature="|".join(filter(None, [settings, f"sources:{sources}", "case:folded"])),
        judgements=judgements,
    )


def _are_references(alternatives: object) -> bool:
    return isinstance(alternatives, Iterable) and all(isinstance(each, Reference) for each in alternatives)


def _judge(
    source: str, candidates: Sequence[Candidate], references: Sequence[Reference], measures: dict[str, _Measure]
) -> Judgement:
    expected = [ref.target or " ".join(filter(None, [ref.adjective, ref.noun])) for ref in references]
    pattern = next((reference.pattern for reference in references if reference.pattern), None)
    if not candidates:
        return Judgement(source, expected, pattern)
    strictest = next(iter(measures.values()))
    ranks = (rank for rank, candidate in enumerate(candidates, 1) if strictest.accepts(candidate, references))
    best = candidates[0]
    right_by = tuple(name for name, measure in measures.items() if measure.accepts(best, references))
    return Judgement(source, expected, pattern, best.text, best.confidence, next(ranks, None), right_by)


def _by_pattern(judgements: list[Judgement]) -> dict[str, tuple[int, float]]:
    groups: dict[str, list[bool]] = {}
    for judgement in judgements:
        if judgement.pattern:
            groups.setdefault(judgement.pattern, []).append(judgement.rank == 1)
    return {pattern: (len(right), sum(right) / len(right)) for pattern, right in sorted(groups.items())}


def _fold(text: str | None) -> str:
    return " ".join(normalize("NFC", text or "").casefold().replace("’", "'").split())
