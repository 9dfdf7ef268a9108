"""XLSX workbooks: their cells as text, and a new one of plain rows."""

import logging
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from typing import Any, BinaryIO, NamedTuple
from zipfile import ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from xlgen.errors import XlgenError
from xlgen.formats.glossaries import printable
from xlgen.formats.headers import is_header
from xlgen.formats.office import open_package
from xlgen.formats.rows import TITLE_ROWS, Row, clean
from xlgen.formats.streams import AnyPath, name_of
from xlgen.formats.xml_files import check_xml

MAX_ROWS = 1_048_576
COLUMN_WIDTH = 28

logger = logging.getLogger("xlgen")


class Sheet(NamedTuple):
    """`rows` holds each row that has a value, with its number from 1. `part` is the sheet's file in the archive."""

    title: str
    part: str
    rows: list[Row]

    def has_header(self, label: str | None) -> bool:
        top = [cells for _, cells in self.rows[:TITLE_ROWS]]
        if label is None or label.isdecimal():
            return any(map(is_header, top))
        return any(clean(cell).casefold() == clean(label).casefold() for cells in top for cell in cells)


def sheet_rows(path: AnyPath, label: str | None = None) -> list[Row]:
    """The rows of the sheet that `choose_sheet` gives."""
    return choose_sheet(read_sheets(path), name_of(path), label).rows


def choose_sheet(sheets: list[Sheet], name: str, label: str | None, title: str | None = None) -> Sheet:
    """The sheet with this title; or else the first with `label`, or with any header, or the first.

    A notice names the others."""
    if not sheets:
        raise XlgenError(f"{name} has no visible sheet with anything in it. Check the file.")
    if title is not None:
        for sheet in sheets:
            if sheet.title.casefold() == title.casefold():
                return sheet
        raise XlgenError(f"{name} has no sheet {title!r}. Choose from: {', '.join(sheet.title for sheet in sheets)}")
    chosen = next((sheet for sheet in sheets if sheet.has_header(label)), sheets[0])
    if others := [repr(sheet.title) for sheet in sheets if sheet is not chosen]:
        logger.warning(f"{name}: the sheet {chosen.title!r} is read, and not {', '.join(others)}.")
    return chosen


def read_sheets(path: AnyPath) -> list[Sheet]:
    """The visible sheets that hold anything. A formula gives the value that was saved with it."""
    with open_package(path, "XLSX") as package:
        return sheets_of(package, name_of(path))


def sheets_of(package: ZipFile, name: str) -> list[Sheet]:
    for part in package.namelist():
        if part.endswith((".xml", ".rels")):
            check_xml(package.open(part), name)
    with _explained(name):
        workbook = load_workbook(package.fp, read_only=True, data_only=True, keep_links=False)
        visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        sheets = [Sheet(sheet.title, sheet._worksheet_path, list(_rows(sheet))) for sheet in visible]
    return [sheet for sheet in sheets if sheet.rows]


def write_workbook(header: Sequence[str], rows: Iterable[Sequence[str | float | None]], stream: BinaryIO) -> None:
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Terms")
    sheet.freeze_panes = "A2"
    for column in range(1, len(header) + 1):
        sheet.column_dimensions[get_column_letter(column)].width = COLUMN_WIDTH

    def text_cell(text: str, font: Font | None = None) -> Any:
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # or else =A1 would be a formula, and #N/A an error
        if font:
            cell.font = font
        return cell

    sheet.append([text_cell(title, Font(bold=True)) for title in header])
    for number, row in enumerate(rows, 2):
        if number > MAX_ROWS:
            raise XlgenError(f"A sheet holds {MAX_ROWS:,} rows, and there are more. Write CSV instead.")
        sheet.append(
            [(text_cell(printable(cell)) if cell else None) if isinstance(cell, str) else cell for cell in row]
        )
    workbook.save(stream)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        # openpyxl warns of what it would lose on saving, and it saves nothing here.
        with warnings.catch_warnings(action="ignore"):
            yield
    except (KeyError, IndexError, OSError, TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise XlgenError(f"{name} is damaged, or is no workbook ({cause}). Save it again as XLSX.") from error


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = ["" if value is None else _as_text(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return unescape(value) if "_x" in value else value
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)
