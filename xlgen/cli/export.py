"""`xlgen export`."""

from collections.abc import Iterable
from typing import Annotated

import typer

from xlgen.cli import options
from xlgen.documents.table_formats import TableFormat, choose_format
from xlgen.errors import XlgenError
from xlgen.formats.glossaries import Term

Output = Annotated[
    str, typer.Option("--output", "-o", metavar="FILE", help="The file to write; .gz, .xz or .bz2 compresses it.")
]
Format = Annotated[TableFormat | None, typer.Option("--format", help="[default: as the output's name ends]")]
MinCount = Annotated[int, typer.Option("--min-count", metavar="N", min=1, help="Leave out phrases found less often.")]


def export(
    output: Output,
    input: options.Input = None,
    from_corpus: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Translate the noun phrases of this text. Repeatable.")
    ] = None,
    min_count: MinCount = 2,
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
    column: options.Column = None,
    encoding: options.Encoding = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Translate a list of phrases, or those of a corpus, into a Moses phrase table or a glossary."""
    from xlgen.documents import export as tables
    from xlgen.formats.documents import document_files
    from xlgen.formats.streams import check_output
    from xlgen.translate.translator import load

    if (input is None) == (not from_corpus):
        raise XlgenError("Name the phrases to export with either --input FILE or --from-corpus FILE.")
    format = choose_format(output, format)
    check_output(
        output, [input, model, *document_files(from_corpus or ()), *options.wording_files(glossary, memory, domain)]
    )
    translator = load(model, source, target, glossary, domain, field=field, memory=memory, encoding=encoding)
    phrases: Iterable[str | Term]
    with options.cluster(scheduler) as executor:
        if input is None:
            from xlgen.documents.terms import frequent_phrases

            phrases = frequent_phrases(translator, from_corpus or (), min_count, encoding, executor=executor)
        else:
            phrases = tables.read_terms(input, translator.source, column, encoding)
        tables.export(
            translator,
            phrases,
            output,
            format,
            top=top,
            threshold=threshold,
            method=method,
            explain=explain,
            executor=executor,
        )
