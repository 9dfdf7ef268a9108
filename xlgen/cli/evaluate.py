"""`xlgen evaluate`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from xlgen.cli import options
from xlgen.cli.printing import print_lines
from xlgen.documents.listing import json_line
from xlgen.formats.glossaries import as_text

if TYPE_CHECKING:
    from xlgen.evaluation.report import Report


def evaluate(
    references: Annotated[str, typer.Argument(metavar="REFERENCES", help="A table of sources and their targets.")],
    plot: Annotated[str | None, typer.Option(metavar="FILE", help="Draw the curves as .png, .svg or .pdf.")] = None,
    reverse: Annotated[bool, typer.Option("--reverse", help="Translate the targets, and expect the sources.")] = False,
    source: options.Source = None,
    target: options.Target = None,
    model: options.Model = None,
    top: options.Top = 5,
    threshold: options.Threshold = 0.0,
    method: options.MethodName = "best",
    format: options.Format = "text",
    explain: Annotated[bool, typer.Option("--explain", help="First list each answer with its references.")] = False,
    field: options.Field = None,
    glossary: options.Glossary = None,
    memory: options.Memory = None,
    domain: options.Domain = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
) -> None:
    """Measure accuracy, coverage and calibration against reference translations."""
    from xlgen.evaluation import accuracy
    from xlgen.evaluation.plot import image_format
    from xlgen.translate.translator import load

    if plot:
        image_format(plot)
    if reverse and source is None and target is None:
        source = load(model).target
    translator = load(model, source, target, glossary, domain, field=field, memory=memory, encoding=encoding)
    report = accuracy.evaluate(
        translator,
        references,
        method=method,
        threshold=threshold,
        top=top,
        reverse=reverse,
        column=column,
        encoding=encoding,
    )
    if explain:
        print_lines(_judgement_lines(report, format))
    if format == "tsv":
        print_lines(f"{label}\t{value:.4f}\n" for label, value in report.figures().items())
        print_lines([f"signature\t{report.signature}\n"])
    else:
        print_lines([json_line(report.to_dict()) if format == "jsonl" else f"{report}\n"])
    if plot:
        report.plot(plot)


def _judgement_lines(report: "Report", format: options.PrintFormat) -> Iterator[str]:
    for judgement in report.judgements:
        if format == "jsonl":
            yield json_line(asdict(judgement))
        else:
            texts = map(as_text, [judgement.source, judgement.answer or "", " | ".join(judgement.references)])
            yield "\t".join(["right" if judgement.rank == 1 else "wrong", f"{judgement.confidence:.2f}", *texts]) + "\n"
