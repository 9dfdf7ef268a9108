"""The figures of an evaluation."""

from dataclasses import dataclass, field, fields
from typing import Any

from xlgen.evaluation.calibration import Bin, CoveragePoint
from xlgen.formats.streams import AnyPath


@dataclass(frozen=True, slots=True)
class Judgement:
    """One source: its best answer, the `rank` of its first right answer, and the measures that the best one meets."""

    source: str
    references: list[str]
    pattern: str | None
    answer: str | None = None
    confidence: float = 0.0
    rank: int | None = None
    right_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class Report:
    """Shares of all `sources`. A measure is None if the references lack its column.

    `criterion` names the strictest measure that the references allow, `exact` if they have targets. It decides what is
    right for `in_top` and all the figures after it. `by_pattern` gives each pattern's sources and accuracy.
    """

    sources: int
    coverage: float
    adjective: float | None
    noun: float | None
    both: float | None
    exact: float | None
    criterion: str
    top: int
    in_top: float
    confident_half: float
    calibration_error: float | None
    by_pattern: dict[str, tuple[int, float]]
    curve: list[CoveragePoint] = field(repr=False)
    bins: list[Bin] = field(repr=False)
    signature: str
    judgements: list[Judgement] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The figures as JSON values, without the judgements."""
        figures = {item.name: getattr(self, item.name) for item in fields(self) if item.name != "judgements"}
        figures["by_pattern"] = {
            pattern: {"sources": sources, "accuracy": share} for pattern, (sources, share) in self.by_pattern.items()
        }
        figures["curve"] = [point._asdict() for point in self.curve]
        figures["bins"] = [bin_._asdict() for bin_ in self.bins]
        return figures

    def figures(self) -> dict[str, float]:
        """The single figures, each under the label that it is printed with."""
        labelled = {
            "coverage": self.coverage,
            "adjective": self.adjective,
            "noun": self.noun,
            "both": self.both,
            "exact": self.exact,
            f"{self.criterion}, in the top {self.top}": self.in_top,
            f"{self.criterion}, most confident half": self.confident_half,
            "calibration error": self.calibration_error,
        }
        for pattern, (sources, share) in self.by_pattern.items():
            labelled[f"{self.criterion}, {pattern} ({sources})"] = share
        return {label: value for label, value in labelled.items() if value is not None}

    def __str__(self) -> str:
        lines = [f"{'sources':<30}{self.sources:>6}"]
        lines += [f"{label:<30}{value:>6.3f}" for label, value in self.figures().items()]
        lines += ["", f"threshold  coverage  {self.criterion:>9}"]
        lines += [
            f"{threshold:>9.2f}  {coverage:>8.3f}  {accuracy:>9.3f}"
            for threshold, coverage, accuracy in self.curve[::2]
            if accuracy is not None
        ]
        return "\n".join([*lines, "", self.signature])

    def plot(self, path: AnyPath) -> None:
        """Draw accuracy against coverage, and against confidence, as PNG, SVG or PDF."""
        from xlgen.evaluation.plot import plot_confidence

        plot_confidence(self.curve, self.bins, self.criterion, self.signature, path)
