"""Filling CSV, TSV and XLSX: each column to translate gains a translation and a confidence at the right."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from itertools import count
from typing import Protocol

from xlgen.documents.filling.drafts import Draft, Drafter
from xlgen.errors import XlgenError
from xlgen.formats.editing.cells import AddedCell, AddedRows
from xlgen.formats.headers import language_of, role_of
from xlgen.formats.phrase_lists import phrase_column
from xlgen.formats.rows import Row, clean
from xlgen.formats.table import Table


class EditableSheet(Protocol):
    """`rows` are those below the header, as they were written."""

    table: Table
    rows: list[Row]

    def with_columns(self, added: AddedRows) -> bytes: ...


def fill_sheet(
    sheet: EditableSheet, labels: Sequence[str], drafter: Drafter, executor: Executor | None
) -> tuple[bytes, list[Draft]]:
    """The filled file, and a draft for each cell that had a text."""
    table, translator = sheet.table, drafter.translator
    columns = list(dict.fromkeys(map(table.column, labels))) or [phrase_column(table, None, translator.source)]
    for name in (table.header[column] for column in columns if column < len(table.header)):
        if language_of(name) == translator.target:
            raise XlgenError(
                f"{table.name}: {name!r} is a column in the target language. Pass --from {translator.target}."
            )
    added: AddedRows = {number: [] for number, _ in sheet.rows}
    titles = _titles(table.header, columns, translator.target, drafter.writes_notes)
    header_lines = _header_lines(sheet, columns[0])
    rows = [(number, cells) for number, cells in sheet.rows if number not in header_lines]
    texts = {column: [cells[column] if column < len(cells) else "" for _, cells in rows] for column in columns}
    drafts = drafter.draft_all((text for column in columns for text in texts[column] if text.strip()), executor)
    for column in columns:
        for (number, _), text in zip(rows, texts[column], strict=True):
            added[number] += _cells(drafts.get(text), column)[: 2 + drafter.writes_notes]
    added |= dict.fromkeys(header_lines, titles)
    return sheet.with_columns(added), [drafts[text] for column in columns for text in texts[column] if text in drafts]


def _header_lines(sheet: EditableSheet, column: int) -> set[int]:
    """The header's, and those where joined files repeat it."""
    header = sheet.table.header
    if column >= len(header):
        return {sheet.table.header_line} if header else set()
    alike = ((number, cells) for number, cells in sheet.rows if header[column] in cells)
    return {sheet.table.header_line} | {n for n, cells in alike if len(cells) > 1 and list(map(clean, cells)) == header}


def _cells(draft: Draft | None, column: int) -> list[AddedCell]:
    if draft is None:
        return [AddedCell("")] * 3
    score = round(draft.confidence, 3) if draft.status == "ok" else draft.status
    return [AddedCell(draft.text, column, draft.is_unsure), AddedCell(score), AddedCell(draft.note)]


def _titles(header: list[str], columns: list[int], language: str, with_notes: bool) -> list[AddedCell]:
    """`Name` gains `Name (it)` and `Name confidence`; a lone `English` or `source` gains `it` and `confidence`."""
    taken, titles = {cell.casefold() for cell in header}, []
    for column in columns:
        name = "".join(header[column : column + 1]) or f"column {column + 1}"
        is_generic = len(columns) == 1 and (language_of(name) or role_of(name) == "source")
        wanted = [language, "confidence", "notes"]
        if not is_generic:
            wanted = [f"{name} ({language})", f"{name} confidence", f"{name} notes"]
        for title in wanted[: 2 + with_notes]:
            free = next(numbered for numbered in _numbered(title) if numbered.casefold() not in taken)
            taken.add(free.casefold())
            titles.append(AddedCell(free, column))
    return titles


def _numbered(title: str) -> Iterator[str]:
    yield title
    yield from (f"{title} {number}" for number in count(2))
