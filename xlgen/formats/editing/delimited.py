"""Adding columns to CSV or TSV. They are appended to each row's own text, so that its quoting and line end stay."""

import codecs
import logging
import re
from itertools import islice

from xlgen.formats.editing.cells import AddedRows
from xlgen.formats.editing.lines import EditableLines
from xlgen.formats.glossaries import as_text
from xlgen.formats.rows import split_rows, usual_width
from xlgen.formats.streams import AnyPath, plain_suffix
from xlgen.formats.table import name_lines, read_table

_SAMPLE_LINES = 200
# Where the list separator is a semicolon, a bare cell could be split into a formula.
_NEEDS_QUOTES = {"\t": re.compile(r'^ *"|[\t\r\n]'), ",": re.compile(r'[",;\t\r\n]'), ";": re.compile(r'[",;\t\r\n]')}
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')

logger = logging.getLogger("xlgen")


class EditableText:
    def __init__(self, path: AnyPath, encoding: str | None, label: str | None, language: str) -> None:
        self.table = table = read_table(path, encoding, label=label, languages=[language])
        self._lines = EditableLines(path, encoding)
        self._separator = table.separator or ("," if plain_suffix(path) == ".csv" else "\t")
        # Excel ends its lines so, and without a byte-order mark would show `caffè` as `caffÃ¨`.
        is_windows_csv = plain_suffix(path) == ".csv" and self._lines.ends[0] == "\r\n"
        self._may_be_excels = is_windows_csv and self._lines.was_ascii and encoding is None
        # Splitting starts below the comments, which may hold stray quotes.
        start = max((skipped.line for skipped in table.skipped if skipped.kind == "comment"), default=0)
        texts = self._lines.texts[start:]
        width = usual_width(list(islice(filter(str.strip, texts), _SAMPLE_LINES)), table.separator)
        rows = list(split_rows(enumerate(texts, start + 1), table.separator, table.name, width))
        if table.separator is None:
            rows = [(number, [_unquoted(cell)]) for number, (cell,) in rows]
        following = [number for number, _ in rows[1:]] + [len(self._lines.texts) + 1]
        self._last_lines = {number: after - 1 for (number, _), after in zip(rows, following, strict=True)}
        self._widths = {number: len(cells) for number, cells in rows if number >= table.header_line}
        self.rows = [row for row in rows if row[0] > table.header_line and (len(row[1]) > 1 or row[1][0].strip())]
        if too_wide := [number for number, cells in self.rows if table.header and any(cells[len(table.header) :])]:
            logger.warning(f"{table.name}, {name_lines(too_wide)}: more cells than the header has. Check the quotes.")

    def with_columns(self, added: AddedRows) -> bytes:
        """Short rows are padded, so that the new columns line up."""
        separator, texts = self._separator, self._lines.texts
        width = max(self._widths.values(), default=0)
        for number, cells in added.items():
            last = self._last_lines[number] - 1
            is_bare_list_item = self.table.separator is None and _unquoted(texts[last]) == texts[last]
            if is_bare_list_item and (separator in texts[last] or texts[last].startswith('"')):
                texts[last] = _quoted(texts[last])
            padding = separator * (width - self._widths[number] + 1)
            texts[last] += padding + separator.join([self._written(cell.value) for cell in cells])
        content = self._lines.to_bytes()
        return codecs.BOM_UTF8 + content if self._may_be_excels and not content.isascii() else content

    def _written(self, value: str | float) -> str:
        if not isinstance(value, str):
            return f"{value:.3f}"
        text = as_text(value)
        return _quoted(text) if _NEEDS_QUOTES[self._separator].search(text) else text


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(cell) else cell
