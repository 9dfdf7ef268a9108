"""The one reader for phrase lists, dictionaries and references, as people type them and spreadsheets save them."""

import csv
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from unicodedata import normalize

from xlgen.errors import XlgenError
from xlgen.formats.headers import is_header
from xlgen.formats.streams import AnyPath, name_of, refuse_web_page
from xlgen.formats.text import read_lines

Line = tuple[int, str]
Row = tuple[int, list[str]]

_SAMPLE_ROWS = 200
_TITLE_ROWS = 10
_MAX_LINES_IN_CELL = 100
_COMMENT = re.compile(r"\s*$|\"?#+( |$)|sep=.$|```")
_QUOTED = re.compile(r'"[^"]*"')
# A terminal's colours, the padding of fixed-width exports, and the break marks of text copied from the web.
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00\x1a\u00ad\u200b\u2060]")
_WIDE_GAP = re.compile(r"\s+(?:=|=>|->|→|-|–|\|+)\s+|\s{2,}")
# Besides a tab, a comma or a semicolon, columns may be parted by a gap or an arrow, or by single spaces.
GAPS, SPACES = "gaps", " "


@dataclass
class Table:
    """`rows` yields each filled row below the header with its line number; `sample` repeats the first of them."""

    name: str
    separator: str | None
    header: list[str]
    sample: list[list[str]]
    rows: Iterator[Row]

    def column(self, label: str) -> int:
        """The index of the column with this name in the header, or this number, counted from 1."""
        if label.isdecimal():
            if self.sample and not 1 <= int(label) <= max(map(len, [self.header, *self.sample])):
                raise XlgenError(f"{self.name} has no column {label}. Columns are counted from 1.")
            return int(label) - 1
        labels = [cell.casefold() for cell in self.header]
        if clean(label).casefold() not in labels:
            found = ", ".join(filter(None, self.header or next(iter(self.sample), [])))
            raise XlgenError(f"{self.name} has no column named {label!r}. Its first row holds: {found[:200]}")
        return labels.index(clean(label).casefold())

    def word_columns(self) -> list[int]:
        """The columns that are neither empty nor numbers."""
        width = max(map(len, self.sample), default=0)
        return [
            index
            for index in range(width)
            if any(character.isalpha() for row in self.sample for character in "".join(row[index : index + 1]))
        ]


def read_table(
    path: AnyPath,
    encoding: str | None = None,
    *,
    pairs: bool = False,
    label: str | None = None,
    languages: Collection[str | None] = (),
) -> Table:
    """Open a table and find its separator and header. Titles, comments at the top and empty rows are left out.

    With `pairs`, rows are known to have two columns or more, so spaces may part them. `label` is a cell that the
    header is known to hold, and `languages` are the codes that it may name.
    """
    name = name_of(path)
    lines: Iterator[Line] = dropwhile(lambda line: _COMMENT.match(line[1]), enumerate(read_lines(path, encoding), 1))
    head = list(islice(lines, _SAMPLE_ROWS))
    texts = [text for _, text in head if text.strip()]
    refuse_web_page(texts[0] if texts else "", path)
    separator = _find_separator(texts, pairs)
    rows = _split_rows(chain(head, lines), separator, name)
    sample = list(islice(rows, _SAMPLE_ROWS))
    header, start = _find_header(sample, label, languages)
    del sample[:start]
    return Table(name, separator, header, [cells for _, cells in sample], chain(sample, rows))


def clean(cell: str) -> str:
    """A cell without stray spaces, unseen codes, decomposed accents, or the quotes that a spreadsheet needs."""
    cell = " ".join((cell if cell.isprintable() else _UNSEEN.sub("", cell)).split())
    if cell[:1] in "\"'":
        if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', ""):
            cell = cell[1:-1].replace('""', '"').strip()
        if cell.startswith(("'=", "'+", "'-", "'@")):
            cell = cell[1:]
    return cell if cell.isascii() else normalize("NFC", cell)


def _find_separator(texts: list[str], pairs: bool) -> str | None:
    unquoted = [_QUOTED.sub("x", text) for text in texts]
    shares = {mark: sum(mark in text for text in unquoted) / (len(texts) or 1) for mark in "\t;,"}
    for mark in shares:
        if shares[mark] > 0.3 and any(is_header(text.split(mark)) for text in texts[:_TITLE_ROWS]):
            return mark
    if shares["\t"] >= 0.5:
        return "\t"
    mark = max(shares, key=shares.__getitem__)
    if shares[mark] > 0.5 or (pairs and shares[mark] == 0.5):
        return mark
    if not pairs:
        return "\t" if shares["\t"] else None
    return GAPS if 2 * sum(bool(_WIDE_GAP.search(text.strip())) for text in texts) > len(texts) else SPACES


def _split_rows(lines: Iterator[Line], separator: str | None, name: str) -> Iterator[Row]:
    for number, text in lines:
        if separator is None:
            cells = [clean(text)]
        elif separator == GAPS:
            cells = [clean(cell) for cell in _WIDE_GAP.split(text.strip())]
        else:
            if separator == SPACES:
                text = " ".join(text.split())
            parts = _split_quoted(number, text, lines, separator, name) if '"' in text else text.split(separator)
            cells = [clean(cell) for cell in parts]
        if any(cells) and text != "```":
            yield number, cells


def _split_quoted(number: int, text: str, lines: Iterator[Line], separator: str, name: str) -> list[str]:
    """Split a row with quotes, taking more of `lines` if a cell holds line breaks."""
    if '"' in text.split(separator) and separator in "\t ":  # The quotation mark as a word of its own.
        return text.split(separator)
    following = (line for _, line in islice(lines, _MAX_LINES_IN_CELL))
    ended = (f"{line}\n" for line in chain([text], following))
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=separator != SPACES, strict=True)
    try:
        return next(reader)
    except csv.Error as error:
        if reader.line_num == 1:
            return text.split(separator)
        raise XlgenError(
            f'{name}, line {number}: a cell opens with " and is not closed. Close or remove it.'
        ) from error


def _find_header(rows: list[Row], label: str | None, languages: Collection[str | None]) -> tuple[list[str], int]:
    """The header, if any, and the index of the first row of data."""
    wanted = clean(label).casefold() if label and not label.isdecimal() else None
    full_rows = 0
    for index, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        # One row of group names may stand above the header. Further down, short words would pass for labels.
        is_labelled = any(cell.casefold() == wanted for cell in cells)
        if is_labelled or (full_rows < 2 and is_header(cells, languages)):
            return cells, index + 1
        full_rows += _filled(cells) > 1
    # With no header, a title is known by standing alone above an empty row.
    first_full = next((index for index, (_, cells) in enumerate(rows[:3]) if _filled(cells) > 1), 0)
    is_set_apart = first_full and rows[first_full][0] > rows[first_full - 1][0] + 1
    return [], first_full if is_set_apart else 0


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")
