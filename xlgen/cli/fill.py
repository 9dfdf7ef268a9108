"""`xlgen fill`."""

from typing import Annotated

from typer import Argument, Option

from xlgen.cli import options


def fill(
    file: Annotated[str, Argument(metavar="FILE", help="A CSV, TSV, XLSX, PO or XLIFF file.")],
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="The filled copy, in the same format.")],
    column: Annotated[
        list[str] | None, Option(metavar="NAME", help="The name or number of a column to translate. May be repeated.")
    ] = None,
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="A workbook's sheet, if not the first that has the column.")
    ] = None,
    source: options.Source = None,
    target: options.Target = None,
    model: options.Model = None,
    top: options.Top = 1,
    threshold: options.Threshold = 0.0,
    method: options.MethodName = "best",
    explain: options.Explain = False,
    field: options.Field = None,
    glossary: options.Glossary = None,
    memory: options.Memory = None,
    domain: options.Domain = None,
    encoding: options.Encoding = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Give a sheet or a catalogue back with its translations, and everything else as it was."""
    options.limit_threads(model, method)
    from xlgen.documents import fill as filling
    from xlgen.formats.streams import check_output
    from xlgen.translate.translator import load

    check_output(output, [model, *options.wording_files(glossary, memory, domain)])
    translator = load(model, source, target, glossary, domain, field=field, memory=memory, encoding=encoding)
    with options.cluster(scheduler) as executor:
        filling.fill(
            translator,
            file,
            output,
            column,
            sheet=sheet,
            top=top,
            threshold=threshold,
            method=method,
            explain=explain,
            encoding=encoding,
            executor=executor,
        )
