"""`xlgen glossary`."""

from typing import Annotated

import typer

from xlgen.cli import options
from xlgen.cli.export import Format, MinCount, Output


def glossary(
    documents: Annotated[
        list[str],
        typer.Argument(
            metavar="DOCUMENT...", help="Documents, catalogues or translation memories, or folders of them."
        ),
    ],
    output: Output,
    min_count: MinCount = 2,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Keep only the N most telling terms.")] = None,
    format: Format = None,
    source: options.Source = None,
    target: options.Target = None,
    model: options.Model = None,
    top: options.Top = 1,
    threshold: options.TableThreshold = None,
    method: options.MethodName = "best",
    explain: options.Explain = False,
    field: options.Field = None,
    glossary: options.Glossary = None,
    memory: options.Memory = None,
    domain: options.Domain = None,
    encoding: options.Encoding = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Find the terms of documents and translate them, each with its count and an example."""
    from xlgen.documents import glossary as tables
    from xlgen.formats.streams import check_output
    from xlgen.translate.translator import load

    check_output(output, [model, *options.wording_files(glossary, memory, domain)])
    translator = load(model, source, target, glossary, domain, field=field, memory=memory, encoding=encoding)
    with options.cluster(scheduler) as executor:
        tables.glossary(
            translator,
            documents,
            output,
            format,
            min_count=min_count,
            limit=limit,
            top=top,
            threshold=threshold,
            method=method,
            explain=explain,
            encoding=encoding,
            executor=executor,
        )
