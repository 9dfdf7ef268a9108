"""The picture of an evaluation."""

from pathlib import Path

from xlgen.errors import XlgenError
from xlgen.evaluation.calibration import Bin, CoveragePoint
from xlgen.formats.streams import AnyPath, create_bytes


def image_format(path: AnyPath) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg", ".pdf"):
        raise XlgenError(f"{path}: a plot's name must end in .png, .svg or .pdf.")
    return suffix[1:]


def plot_confidence(curve: list[CoveragePoint], bins: list[Bin], criterion: str, caption: str, path: AnyPath) -> None:
    from matplotlib.figure import Figure

    file_format = image_format(path)
    figure = Figure(figsize=(9, 4.2), layout="constrained")
    trade_off, calibration = figure.subplots(1, 2)
    points = [(threshold, coverage, accuracy) for threshold, coverage, accuracy in curve if accuracy is not None]
    trade_off.plot([point[1] for point in points], [point[2] for point in points], marker="o", markersize=3)
    for threshold, coverage, accuracy in points[::2]:
        trade_off.annotate(f"{threshold:g}", (coverage, accuracy), (3, 4), textcoords="offset points", fontsize=8)
    trade_off.set(title="Accuracy against coverage, by threshold", xlabel="coverage")
    calibration.plot([0, 1], [0, 1], color="grey", linestyle="--", linewidth=1)
    calibration.plot([bin_.confidence for bin_ in bins], [bin_.accuracy for bin_ in bins], marker="o", markersize=3)
    calibration.set(title="Calibration", xlabel="confidence")
    for axes in (trade_off, calibration):
        axes.set(xlim=(0, 1.05), ylim=(0, 1.05), ylabel=f"accuracy ({criterion})")
        axes.grid(alpha=0.3)
    figure.supxlabel(caption, fontsize=7, parse_math=False)
    with create_bytes(path) as stream:
        figure.savefig(stream, format=file_format, dpi=150)
