"""A sheet or a catalogue in, and the same file out with its translations."""

import logging
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass

from xlgen.documents.filling.catalogues import EditableCatalogue, fill_catalogue
from xlgen.documents.filling.drafts import UNSURE_BELOW, Drafter
from xlgen.documents.filling.sheets import EditableSheet, fill_sheet
from xlgen.documents.interfaces import Translator
from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, check_output, create_bytes, is_stream, name_of, plain_suffix
from xlgen.formats.suffixes import PO_SUFFIXES, WORKBOOK_SUFFIXES, XLIFF_SUFFIXES
from xlgen.translate.results import Method

# The output has the input's format, and so one of the same group of suffixes.
_SUFFIX_GROUPS = [{".csv"}, {".tsv", ".tab", ".txt"}, {".xlsx"}, {".xlsm"}, PO_SUFFIXES, XLIFF_SUFFIXES]

logger = logging.getLogger("xlgen")


@dataclass(frozen=True)
class FillReport:
    """How many cells or messages were `filled`, how many of those are `unsure`, and how many were `left`, by status."""

    filled: int
    unsure: int
    left: dict[str, int]

    def __str__(self) -> str:
        reasons = ", ".join(f"{count:,} {status}" for status, count in self.left.items())
        return (
            f"Filled {self.filled:,}, of which {self.unsure:,} unsure (confidence under {UNSURE_BELOW}). "
            f"Left {sum(self.left.values()):,}{f': {reasons}' if reasons else ''}."
        )


def fill(
    translator: Translator,
    file: AnyPath,
    output: AnyPath,
    columns: str | int | Iterable[str | int] | None = None,
    *,
    sheet: str | None = None,
    top: int = 1,
    threshold: float = 0.0,
    method: Method = "best",
    explain: bool = False,
    encoding: str | None = None,
    executor: Executor | None = None,
) -> FillReport:
    """Write `file`, which is CSV, TSV, XLSX, PO or XLIFF, to `output` with its translations. All else in it stays.

    `columns` are names in a sheet's header, or numbers from 1. `sheet` names one of a workbook's sheets. With `explain`
    or a `top` above 1, each translation gains a note. A long file is translated on `executor`, or on every core.
    """
    labels = [str(label) for label in ([columns] if isinstance(columns, str | int) else columns or [])]
    suffix = _check_suffixes(file, output)
    check_output(output, [file])
    translator.translate_many([], top=top, threshold=threshold, method=method)  # refuses wrong options at once
    drafter = Drafter(translator, top, threshold, method, explain)
    if sheet is not None and suffix not in WORKBOOK_SUFFIXES:
        raise XlgenError(f"{file} is no workbook, so it has no sheets. Leave out --sheet.")
    if suffix not in PO_SUFFIXES | XLIFF_SUFFIXES:
        opened = _open_sheet(file, sheet, labels, encoding, translator.source)
        content, drafts = fill_sheet(opened, labels, drafter, executor)
    elif labels:
        raise XlgenError(f"{file} is a catalogue, so it has no columns. Leave out --column.")
    else:
        content, drafts = fill_catalogue(_open_catalogue(file, encoding), drafter, executor)
    with create_bytes(output) as stream:
        stream.write(content)
    counts = Counter(draft.status for draft in drafts)
    report = FillReport(counts.pop("ok", 0), sum(draft.is_unsure for draft in drafts), dict(sorted(counts.items())))
    logger.info(report)
    return report


def _check_suffixes(file: AnyPath, output: AnyPath) -> str:
    suffix = plain_suffix(file)
    group = next((group for group in _SUFFIX_GROUPS if suffix in group), None)
    if group is None or is_stream(file):
        raise XlgenError(f"{name_of(file)} cannot be filled. Save it as a .csv, .tsv, .xlsx, .po or .xlf file.")
    if plain_suffix(output) not in group and not is_stream(output):
        raise XlgenError(f"{file} comes back in the same format, and {output} names another. End it in {suffix}.")
    return suffix


def _open_sheet(
    file: AnyPath, title: str | None, labels: list[str], encoding: str | None, language: str
) -> EditableSheet:
    label = min(labels, key=str.isdecimal, default=None)  # A name finds the header more surely than a number.
    if plain_suffix(file) in WORKBOOK_SUFFIXES:
        from xlgen.formats.editing.workbook import EditableWorkbook

        return EditableWorkbook(file, title, label, language)
    from xlgen.formats.editing.delimited import EditableText

    return EditableText(file, encoding, label, language)


def _open_catalogue(file: AnyPath, encoding: str | None) -> EditableCatalogue:
    if plain_suffix(file) in PO_SUFFIXES:
        from xlgen.formats.editing.po import EditablePo

        return EditablePo(file, encoding)
    from xlgen.formats.editing.xliff import EditableXliff

    return EditableXliff(file)
