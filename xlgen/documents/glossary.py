"""Documents in, glossary out."""

import logging
from collections import Counter
from concurrent.futures import Executor

from xlgen.documents.export import ExportReport, export
from xlgen.documents.interfaces import Translator
from xlgen.documents.table_formats import TableFormat, choose_format
from xlgen.documents.terms import survey
from xlgen.errors import XlgenError
from xlgen.formats.documents import Paths, document_files
from xlgen.formats.streams import AnyPath, check_output
from xlgen.formats.texts import documents_of
from xlgen.model.fields import guess_field
from xlgen.terms.user_wording import is_saved_memory
from xlgen.translate.results import Method
from xlgen.translate.translator import Translator as PhraseTranslator

logger = logging.getLogger("xlgen")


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
    """Find the terms of documents, and export the first `limit`, each with its count and an example. CSV by default.

    A translator without a field takes the one that the documents' words suggest.
    """
    format = choose_format(output, format, default="csv")
    given = documents_of(documents)
    check_output(output, [file for path in given.paths for file in _files_of(path)])
    terms, surveyed, spellings = survey(translator, given, min_count, encoding, executor, limit)
    if not terms:
        raise XlgenError(
            f"No {translator.source} term occurs {min_count} time(s) or more, so {output} was not written. "
            "Check --from, or lower --min-count."
        )
    return export(
        surveyed if surveyed.field else _in_field_of(spellings, surveyed),
        terms,
        output,
        format,
        top=top,
        threshold=threshold,
        method=method,
        explain=explain,
        executor=executor,
    )


def _in_field_of(spellings: Counter[str], translator: PhraseTranslator) -> PhraseTranslator:
    words: Counter[str] = Counter()
    for spelling, count in spellings.items():
        words[spelling.lower()] += count
    field = guess_field(translator.direction, words)
    logger.info(f"Field: {field or 'general'}, judging by the documents' words. Choose another with --field.")
    return translator.with_field(field) if field else translator


def _files_of(path: AnyPath) -> list[AnyPath]:
    return [path] if is_saved_memory(path) else document_files(path)
