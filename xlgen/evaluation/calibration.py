"""How well confidences tell right answers from wrong ones. Each function takes one value an answer, shape (n,)."""

from typing import NamedTuple

import numpy as np

BINS = 10


class Bin(NamedTuple):
    answers: int
    confidence: float
    accuracy: float


class CoveragePoint(NamedTuple):
    """At this threshold: the share of all sources answered, and the share of those answers that is right."""

    threshold: float
    coverage: float
    accuracy: float | None


def reliability(confidences: np.ndarray, right: np.ndarray) -> list[Bin]:
    """The mean confidence and the accuracy in each of ten equal ranges of confidence that holds an answer."""
    bins = np.clip((confidences * BINS).astype(int), 0, BINS - 1)
    members = (bins == index for index in np.unique(bins))
    return [Bin(int(kept.sum()), float(confidences[kept].mean()), float(right[kept].mean())) for kept in members]


def calibration_error(confidences: np.ndarray, right: np.ndarray) -> float | None:
    """Expected calibration error (Guo et al. 2017, eq. 3), or None if there is no answer."""
    gaps = [bin_.answers * abs(bin_.accuracy - bin_.confidence) for bin_ in reliability(confidences, right)]
    return sum(gaps) / len(right) if gaps else None


def coverage_curve(confidences: np.ndarray, right: np.ndarray, sources: int, steps: int = 20) -> list[CoveragePoint]:
    """Accuracy against coverage (Dinu and Baroni 2014, Tables 6 and 9), at thresholds from 0 up."""
    points = []
    for step in range(steps):
        kept = right[confidences >= step / steps]
        points.append(CoveragePoint(step / steps, len(kept) / sources, float(kept.mean()) if len(kept) else None))
    return points


def confident_half_accuracy(confidences: np.ndarray, right: np.ndarray, sources: int) -> float:
    """The accuracy on the most confident half of all sources. If fewer were answered, the rest count as wrong."""
    half = (sources + 1) // 2
    return float(right[np.argsort(-confidences, kind="stable")[:half]].sum() / half)
