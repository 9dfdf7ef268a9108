"""Figure 1, and Table 9 as curves."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from crosslingual import Translated
from matplotlib.figure import Figure

# Accuracy against coverage in the paper's Table 9.
_TABLE_9 = {
    "En → It": ([1, 0.7, 0.32, 0.09], [0.21, 0.25, 0.31, 0.45]),
    "It → En": ([1, 0.63, 0.37, 0.16], [0.32, 0.40, 0.45, 0.52]),
}
_FEWEST_ANSWERS = 50


def plot_roc(curves: Mapping[str, tuple[np.ndarray, np.ndarray]], path: Path) -> None:
    figure = Figure(figsize=(4.6, 4), layout="constrained")
    axes = figure.subplots()
    for name, (scores, is_positive) in curves.items():
        is_above = scores >= np.append(np.unique(scores), np.inf)[:, None]
        axes.plot(is_above[:, ~is_positive].mean(axis=1), is_above[:, is_positive].mean(axis=1), label=name)
    axes.plot([0, 1], [0, 1], color="grey", linestyle="--", linewidth=1)
    axes.set(title="Has the phrase an N P N paraphrase?", xlabel="false positive rate", ylabel="true positive rate")
    _save(figure, path)


def plot_thresholds(curves: Mapping[str, Translated], path: Path) -> None:
    figure = Figure(figsize=(4.6, 4), layout="constrained")
    axes = figure.subplots()
    for name, own in curves.items():
        answers = np.arange(1, len(own.is_right) + 1)
        accuracies = own.is_right[np.argsort(-own.confidences)].cumsum() / answers
        axes.plot(answers[_FEWEST_ANSWERS:] / own.sources, accuracies[_FEWEST_ANSWERS:], label=name)
    for name, points in _TABLE_9.items():
        axes.plot(*points, linestyle=":", marker="o", label=f"2014, {name}")
    axes.set(title="Translation above a threshold", xlabel="coverage", ylabel="both words right")
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    figure.axes[0].legend(fontsize=8)
    figure.savefig(path, dpi=90)
