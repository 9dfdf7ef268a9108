"""Adding columns to a sheet of an XLSX workbook.

Only that sheet's XML and the list of styles change, and every other part is copied. Saving through openpyxl would lose
charts, shapes and the saved values of formulas.
"""

import io
import logging
from collections.abc import Iterator
from copy import deepcopy
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from xlgen.errors import XlgenError
from xlgen.formats.editing.cells import AddedCell, AddedRows
from xlgen.formats.office import open_package
from xlgen.formats.sheets import COLUMN_WIDTH, choose_sheet, sheets_of
from xlgen.formats.streams import AnyPath, name_of
from xlgen.formats.table import name_lines, table_of
from xlgen.formats.xml_files import Element, parse_tree, write_tree

HIGHLIGHT = "FFFFEB9C"  # Excel's own yellow for "neutral"

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
_STYLES = "xl/styles.xml"
_MAX_COLUMNS = 16_384

logger = logging.getLogger("xlgen")


class EditableWorkbook:
    def __init__(self, path: AnyPath, title: str | None, label: str | None, language: str) -> None:
        self._name = name = name_of(path)
        with open_package(path, "XLSX") as package:
            sheet = choose_sheet(sheets_of(package, name), name, label, title)
            self._parts = {part: package.read(part) for part in package.namelist()}
        if any(part.startswith("_xmlsignatures/") for part in self._parts):
            raise XlgenError(f"{name} is signed, and any change would break its signature. Save a copy without it.")
        self._part = sheet.part
        self.table = table_of(name, sheet.rows, label=label, languages=[language])
        self.rows = [row for row in sheet.rows if row[0] > self.table.header_line]

    def with_columns(self, added: AddedRows) -> bytes:
        sheet = parse_tree(io.BytesIO(self._parts[self._part]), self._name)
        styles = _Styles(parse_tree(io.BytesIO(self._parts[_STYLES]), self._name) if _STYLES in self._parts else None)
        first = _last_used_column(sheet) + 1
        columns = range(first, first + max(map(len, added.values()), default=0))
        if columns.stop > _MAX_COLUMNS + 1:
            raise XlgenError(f"{self._name} has no room for more columns. Delete or unmerge those at the far right.")
        self._report_formulas_without_values(sheet, added)
        for number, row in _numbered_rows(sheet):
            if number in added:
                _extend_row(row, number, dict(zip(columns, added[number], strict=True)), styles)
        if columns:
            _show_columns(sheet, columns)
        parts = self._parts | {self._part: write_tree(sheet)}
        if styles.highlighted:
            parts[_STYLES] = write_tree(styles.root)
        content = io.BytesIO()
        with ZipFile(content, "w", ZIP_DEFLATED) as package:
            for part, data in parts.items():
                package.writestr(part, data)
        return content.getvalue()

    def _report_formulas_without_values(self, sheet: Element, added: AddedRows) -> None:
        sources = {cell.model_column for cells in added.values() for cell in cells}
        cells = (formula.getparent() for formula in sheet.iter(f"{_MAIN}f"))
        unsaved = [cell for cell in cells if not cell.findtext(f"{_MAIN}v") and cell.get("t") != "str"]
        if rows := [int(cell.getparent().get("r", 0)) for cell in unsaved if _column_of(cell) - 1 in sources]:
            logger.warning(
                f"{self._name}: left {name_lines(rows)}, where a formula has no saved value. "
                "Open the workbook in a spreadsheet and save it."
            )


class _Styles:
    """A workbook's cell styles, which gain a highlighted twin as each is needed."""

    def __init__(self, root: Element | None) -> None:
        self.root = root
        self.highlighted: dict[int, int] = {}

    def highlight(self, style: int) -> int:
        if style not in self.highlighted:
            if self.root is None:
                return style
            fills, formats = self.root.find(f"{_MAIN}fills"), self.root.find(f"{_MAIN}cellXfs")
            if fills is None or formats is None or style >= len(formats):
                return style
            if not self.highlighted:
                fill = etree.SubElement(fills, f"{_MAIN}fill")
                pattern = etree.SubElement(fill, f"{_MAIN}patternFill", patternType="solid")
                etree.SubElement(pattern, f"{_MAIN}fgColor", rgb=HIGHLIGHT)
            formats.append(deepcopy(formats[style]))
            formats[-1].attrib.update({"fillId": str(len(fills) - 1), "applyFill": "1"})
            for listing in (fills, formats):
                listing.set("count", str(len(listing)))
            self.highlighted[style] = len(formats) - 1
        return self.highlighted[style]


def _numbered_rows(sheet: Element) -> Iterator[tuple[int, Element]]:
    number = 0
    for row in sheet.iterfind(f"{_MAIN}sheetData/{_MAIN}row"):
        number = int(row.get("r", number + 1))
        yield number, row


def _column_of(cell: Element) -> int:
    """Counted from 1. A cell that does not state its place follows the one before it."""
    steps = 0
    while cell is not None and cell.get("r") is None:
        cell, steps = cell.getprevious(), steps + 1
    return steps + (0 if cell is None else column_index_from_string(cell.get("r").rstrip("0123456789")))


def _last_used_column(sheet: Element) -> int:
    """A cell with only a format is not in use; a merged one is."""
    ends = [range_boundaries(merged.get("ref"))[2] for merged in sheet.iter(f"{_MAIN}mergeCell")]
    for _, row in _numbered_rows(sheet):
        last = next((cell for cell in row.iterchildren(f"{_MAIN}c", reversed=True) if len(cell)), None)
        ends.append(0 if last is None else _column_of(last))
    return max(ends, default=0)


def _extend_row(row: Element, number: int, added: dict[int, AddedCell], styles: _Styles) -> None:
    present = {_column_of(cell): cell for cell in row.iterchildren(f"{_MAIN}c")}
    row.attrib.pop("spans", None)  # a hint of the row's extent
    for column, (value, model_column, is_highlighted) in added.items():
        if value == "":
            continue
        if column in present:
            row.remove(present[column])
        model = None if model_column is None else present.get(model_column + 1)
        style = 0 if model is None else int(model.get("s", 0))
        style = styles.highlight(style) if is_highlighted else style
        present[column] = _add_cell(row, f"{get_column_letter(column)}{number}", value, style)
    if list(present) != sorted(present) or len(row) != len(present) or row[-1] is not present[max(present)]:
        for column, cell in present.items():
            cell.set("r", f"{get_column_letter(column)}{number}")
        row[:] = [present[column] for column in sorted(present)] + row.findall(f"{_MAIN}extLst")


def _add_cell(row: Element, place: str, value: str | float, style: int) -> Element:
    cell = etree.SubElement(row, f"{_MAIN}c", r=place, s=str(style))
    if isinstance(value, str):
        cell.set("t", "inlineStr")  # which is never run as a formula
        text = etree.SubElement(etree.SubElement(cell, f"{_MAIN}is"), f"{_MAIN}t", _KEEP_SPACES)
        text.text = ILLEGAL_CHARACTERS_RE.sub(" ", value)
    else:
        etree.SubElement(cell, f"{_MAIN}v").text = str(value)
    return cell


def _show_columns(sheet: Element, columns: range) -> None:
    """Make the new columns visible and wide enough, and part of the sheet's stated size."""
    if (dimension := sheet.find(f"{_MAIN}dimension")) is not None:
        last_row = max(number for number, _ in _numbered_rows(sheet))
        right = max(columns[-1], range_boundaries(dimension.get("ref"))[2] or 0)
        dimension.set("ref", f"A1:{get_column_letter(right)}{last_row}")
    if (settings := sheet.find(f"{_MAIN}cols")) is None:
        sheet.find(f"{_MAIN}sheetData").addprevious(settings := sheet.makeelement(f"{_MAIN}cols"))
    spans = [(column, column, {"width": str(COLUMN_WIDTH), "customWidth": "1"}) for column in columns]
    for setting in settings.iterchildren(f"{_MAIN}col"):
        low, high, attributes = int(setting.get("min")), int(setting.get("max")), dict(setting.attrib)
        spans += [(low, min(high, columns.start - 1), attributes), (max(low, columns.stop), high, attributes)]
    settings[:] = [
        sheet.makeelement(f"{_MAIN}col", attributes | {"min": str(low), "max": str(high)})
        for low, high, attributes in sorted(spans, key=lambda span: span[0])
        if low <= high
    ]
