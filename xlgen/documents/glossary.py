"""Documents in, glossary out."""

from concurrent.futures import Executor

from xlgen.documents.export import ExportReport, export
from xlgen.documents.interfaces import Translator
from xlgen.documents.table_formats import TableFormat, choose_format
from xlgen.documents.terms import find_terms
from xlgen.errors import XlgenError
from xlgen.formats.documents import Paths, document_files
from xlgen.formats.streams import AnyPath, check_output
from xlgen.translate.results import Method


def glossary(
    translator: Translator,
    documents: Paths,
    output: AnyPath,
    format: TableFormat | None = None,
    *,
    min_count: int = 2,
    limit: int | None = None,
    top: int = 1,
    threshold: float | None = None,
    method: Method = "best",
    explain: bool = False,
    encoding: str | None = None,
    executor: Executor | None = None,
) -> ExportReport:
    """Find the terms of documents, and export the first `limit`, each with its count and an example. CSV by default."""
    format = choose_format(output, format, default="csv")
    files = document_files(documents)
    check_output(output, files)
    terms = find_terms(translator, files, min_count, encoding, executor=executor)[:limit]
    if not terms:
        raise XlgenError(
            f"No {translator.source} term occurs {min_count} time(s) or more, so {output} was not written. "
            "Check --from, or lower --min-count."
        )
    return export(
        translator,
        terms,
        output,
        format,
        top=top,
        threshold=threshold,
        method=method,
        explain=explain,
        executor=executor,
    )
