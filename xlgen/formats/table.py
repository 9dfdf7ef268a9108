"""The one reader for phrase lists, dictionaries and references, as people type them and spreadsheets save them."""

import logging
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from typing import NamedTuple

from xlgen.errors import XlgenError
from xlgen.formats.headers import PARTS_OF_SPEECH, is_header, is_language_tag, names_both_sides, role_of
from xlgen.formats.rows import SPACES, TITLE_ROWS, Row, clean, find_separator, split_rows, usual_width
from xlgen.formats.streams import AnyPath, name_of, plain_suffix, refuse_structured_text, refuse_web_page
from xlgen.formats.suffixes import WORKBOOK_SUFFIXES
from xlgen.formats.text import PAUSE, Line, read_lines, read_live_lines

__all__ = ["SPACES", "Row", "Skipped", "Table", "clean", "name_lines", "read_table", "table_of"]

_SAMPLE_ROWS = 200
_NAMED_LINES = 10
_COMMENT = re.compile(r"\"?#+( |$)|sep=.$|```")
# A number sign that is part of a row: `# of items`, or anything with a translation beside it.
_NUMBER_SIGN = re.compile(r"\"?# (of|di) |\"?# [^\t]*\S\s*\t\s*\S")
_WORDS, _NUMBER = re.compile(r"[^\W\d]\D*"), re.compile(r"\d[\d.,]*")

logger = logging.getLogger("xlgen")


class Skipped(NamedTuple):
    line: int
    kind: str  # comment, title or header
    text: str


@dataclass
class Table:
    """`rows` yields each filled row below the header with its line number; `sample` repeats the first of them.

    `skipped` holds every filled line above them. `header_line` is 0 if there is no header.
    """

    name: str
    separator: str | None
    header: list[str]
    sample: list[list[str]]
    rows: Iterator[Row]
    header_line: int
    skipped: list[Skipped]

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
    live: bool = False,
) -> Table:
    """Open a table and find its separator and header. One notice names the lines above the first row of data.

    With `pairs`, rows are known to have two columns or more, so spaces may part them. `label` is a cell that the
    header is known to hold, and `languages` are the codes that it may name. A `live` pipe is judged by what it holds
    at its first pause, and each pause is a row with the number 0 and no cells.
    """
    name = name_of(path)
    if plain_suffix(path) in WORKBOOK_SUFFIXES:
        from xlgen.formats.sheets import sheet_rows

        return table_of(name, sheet_rows(path, label), pairs=pairs, label=label, languages=languages)
    lines = read_live_lines(path, encoding) if live else enumerate(read_lines(path, encoding), 1)
    head = _read_head(lines, label)
    is_paused = head[-1:] == [PAUSE]
    comments = list(takewhile(lambda line: _is_comment(line[1]), head))
    if is_paused and len(comments) == len(head) - 1:  # The writer is waiting, so these are phrases.
        comments = []
    head = head[len(comments) :]
    texts = [text for _, text in head if text.strip()]
    refuse_structured_text(texts, path)
    refuse_web_page(texts[0] if texts else "", path)
    separator = find_separator(texts, pairs)
    if label and not pairs and texts and _wanted(label) == clean(texts[0]).casefold():
        separator = "\t" if separator == "\t" else None  # The header has one column, so commas are text.
    elif is_paused and not label and separator != "\t" and not _opens_with_header(texts, separator):
        separator = None  # A line or two cannot tell a table from phrases with commas.
    rows = split_rows(chain(head, lines), separator, name, usual_width(texts, separator))
    skipped = [Skipped(number, "comment", text.strip()) for number, text in comments]
    return table_of(name, rows, pairs=pairs, label=label, languages=languages, separator=separator, skipped=skipped)


def table_of(
    name: str,
    rows: Iterable[Row],
    *,
    pairs: bool = False,
    label: str | None = None,
    languages: Collection[str | None] = (),
    separator: str | None = "\t",
    skipped: Iterable[Skipped] = (),
) -> Table:
    """The table of rows that are split already, such as a sheet's. See `read_table`."""
    cleaned = _clean_rows(rows, name)
    sample: list[Row] = []
    pause: list[Row] = []
    for row in islice(cleaned, _SAMPLE_ROWS):
        (sample if row[0] else pause).append(row)
        if pause:
            break
    header_index = _find_header(sample, _wanted(label), languages, pairs)
    if header_index is None and label and label.isdecimal():
        header_index = _find_labels_over_numbers(sample)
    header_line, header = (0, []) if header_index is None else sample[header_index]
    start = header_index + 1 if header_index is not None else _count_titles(sample) if pairs else 0
    above = [
        Skipped(number, "header" if number == header_line else "title", ", ".join(filter(None, cells)))
        for number, cells in sample[:start]
    ]
    del sample[:start]
    data: Iterator[Row] = chain(sample, pause, cleaned)
    if len(header) > 1:
        data = _check_against_header(data, header, name, separator)
    table = Table(name, separator, header, [cells for _, cells in sample], data, header_line, [*skipped, *above])
    _report_skipped(table)
    return table


def name_lines(numbers: list[int]) -> str:
    """For a notice: `line 3`, or `lines 3, 8 and 12 more`."""
    more = f" and {len(numbers) - _NAMED_LINES:,} more" if len(numbers) > _NAMED_LINES else ""
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_NAMED_LINES]))}{more}"


def _wanted(label: str | None) -> str | None:
    return clean(label).casefold() if label and not label.isdecimal() else None


def _read_head(lines: Iterator[Line], label: str | None) -> list[Line]:
    """The first filled lines, up to a pause. If a column is asked for, pauses count only once it has come."""
    head: list[Line] = []
    size, wanted = 0, _wanted(label)  # the size counts from the first line that is no comment
    for line in lines:
        if line == PAUSE:
            if head and (not wanted or size > TITLE_ROWS or any(wanted in text.casefold() for _, text in head)):
                return [*head, PAUSE]
        elif size or line[1].strip():
            head.append(line)
            size += bool(size or not _is_comment(line[1]))
            if size == _SAMPLE_ROWS:
                break
    return head


def _is_comment(text: str) -> bool:
    return bool(_COMMENT.match(text)) and not _NUMBER_SIGN.match(text)


def _opens_with_header(texts: list[str], separator: str | None) -> bool:
    headers = [text for text in texts[:TITLE_ROWS] if separator and is_header(text.split(separator))]
    return bool(headers) and (len(texts) > 1 or f"{separator} " not in headers[0])


def _clean_rows(rows: Iterable[Row], name: str) -> Iterator[Row]:
    for number, written in rows:
        cells = [clean(cell) for cell in written]
        if not number:
            yield number, []
        elif cells[:1] == ["```"] and len(cells) == 1:
            logger.info(f"{name}: skipped line {number}, the end of a code block.")
        elif any(cells):
            yield number, cells


def _find_header(rows: list[Row], wanted: str | None, languages: Collection[str | None], pairs: bool) -> int | None:
    """The index of the header. It may stand below titles, which fill one cell, and one row of group names."""
    top = [cells for _, cells in rows[:TITLE_ROWS]]
    if wanted:
        return next((index for index, cells in enumerate(top) if wanted in map(str.casefold, cells)), None)
    full = [index for index, cells in enumerate(top) if _filled(cells) > 1]
    if full and all(_ends_in_language_tags(top[index]) for index in full[:2]):
        return None
    if full and is_header(top[full[0]], languages, pairs) and not _gives_part_of_speech(top[full[0] :]):
        return full[0]
    # Group names have capitals or span columns. Anything else above is data, and so is this row.
    if len(full) > 1 and names_both_sides(top[full[1]], languages):
        are_group_names = all(not cell[:1].islower() for cell in top[full[0]]) or "" in top[full[0]]
        return full[1] if are_group_names else None
    return None


def _find_labels_over_numbers(rows: list[Row]) -> int | None:
    """The index of the first full row, if it has a word above a column of numbers: `Code` above 17 and 18."""
    full = [(index, cells) for index, (_, cells) in enumerate(rows) if _filled(cells) > 1]
    if len(full) < 3 or full[0][0] >= TITLE_ROWS:
        return None
    (index, labels), *below = full
    for column, label in enumerate(labels):
        if _WORDS.fullmatch(label) and all(
            _NUMBER.fullmatch("".join(cells[column : column + 1])) for _, cells in below
        ):
            return index
    return None


def _ends_in_language_tags(cells: list[str]) -> bool:
    """As each row does in DeepL's `screen,monitor,EN,IT`."""
    return len(cells) >= 4 and all(map(is_language_tag, cells[2:4])) and not is_header(cells[:2])


def _gives_part_of_speech(rows: list[list[str]]) -> bool:
    """Whether `noun` in the first row is a value, as it is in the rows below."""
    columns = [index for index, cell in enumerate(rows[0]) if role_of(cell) in PARTS_OF_SPEECH]
    below = (cells[index] for cells in rows[1:] if cells != rows[0] for index in columns if index < len(cells))
    return not names_both_sides(rows[0]) and any(role_of(cell) in PARTS_OF_SPEECH or cell == "verb" for cell in below)


def _count_titles(rows: list[Row]) -> int:
    """Among pairs with no header, a title is known by filling one cell, above an empty row."""
    first_full = next((index for index, (_, cells) in enumerate(rows[:3]) if _filled(cells) > 1), 0)
    return first_full if first_full and rows[first_full][0] > rows[first_full - 1][0] + 1 else 0


def _check_against_header(rows: Iterator[Row], header: list[str], name: str, separator: str | None) -> Iterator[Row]:
    """Skip the header where joined files repeat it, and report the rows that an unquoted comma has made too wide."""
    repeats, too_wide = [], []
    for number, cells in rows:
        if cells == header:
            repeats.append(number)
            continue
        if len(cells) > len(header) and separator in (",", ";") and any(cells[len(header) :]):
            too_wide.append(number)
        yield number, cells
    if repeats:
        logger.warning(f"{name}: skipped the header again on {name_lines(repeats)}.")
    if too_wide:
        logger.warning(
            f"{name}, {name_lines(too_wide)}: more cells than the header has, and the last are not read. "
            f"Put a cell that holds {separator!r} in double quotes."
        )


def _report_skipped(table: Table) -> None:
    if not table.skipped:
        return
    shown = table.skipped if len(table.skipped) <= _NAMED_LINES else table.skipped[-_NAMED_LINES:]
    named = [f"line {line} ({kind} {text[:80]!r})" for line, kind, text in shown]
    if len(shown) < len(table.skipped):
        named.insert(0, f"{len(table.skipped) - len(shown):,} lines at the top")
    is_usual = [skipped.kind for skipped in table.skipped] == ["header"]
    logger.log(logging.INFO if is_usual else logging.WARNING, f"{table.name}: skipped {', '.join(named)}.")


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")
