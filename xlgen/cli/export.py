"""`xlgen export`."""

from typing import Annotated

import typer

from xlgen.cli import options
from xlgen.errors import XlgenError
from xlgen.tables.table_formats import TableFormat

Output = Annotated[
    str, typer.Option("--output", "-o", metavar="FILE", help="The file to write; .gz, .xz or .bz2 compresses it.")
]
Format = Annotated[TableFormat | None, typer.Option("--format", help="[default: as the output's name ends]")]


def export(
    output: Output,
    input: options.Input = None,
    format: Format = None,
    source: options.Source = None,
    target: options.Target = None,
    model: options.Model = None,
    top: options.Top = 1,
    threshold: options.TableThreshold = None,
    method: options.MethodName = "best",
    explain: options.Explain = False,
    glossary: options.Glossary = None,
    domain: options.Domain = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
) -> None:
    """Translate a list of phrases into a Moses phrase table or a glossary."""
    from xlgen.formats.phrase_lists import read_phrases
    from xlgen.formats.streams import check_output
    from xlgen.phrases.translator import load
    from xlgen.tables import export as tables

    if input is None:
        raise XlgenError("Name the phrases to export with --input FILE.")
    check_output(output, [input, glossary, domain])
    translator = load(model, source, target, glossary, domain)
    phrases = read_phrases(input, column, encoding, translator.source)
    tables.export(translator, phrases, output, format, top=top, threshold=threshold, method=method, explain=explain)
