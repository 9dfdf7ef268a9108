"""Phrases to translate: one a line, or one column of a term sheet."""

import logging
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from xlgen.errors import XlgenError
from xlgen.formats.headers import find_column, role_of, text_columns
from xlgen.formats.streams import AnyPath
from xlgen.formats.table import Table, name_lines, read_table
from xlgen.formats.text import PAUSE, Line

logger = logging.getLogger("xlgen")


def read_phrases(
    path: AnyPath, column: str | None = None, encoding: str | None = None, language: str | None = None
) -> Iterator[str]:
    """The phrases of a list or a table, streamed in file order. A notice names each filled row that gives none.

    `column` is a name in the header, or a number from 1. Without it, the column is the one labelled with `language`
    or as the source, or else the first. A list of one column has no header unless `column` names it.
    """
    return (phrase for _, phrase in read_numbered_phrases(path, column, encoding, language))


def read_numbered_phrases(
    path: AnyPath, column: str | None = None, encoding: str | None = None, language: str | None = None
) -> Iterator[Line]:
    """As `read_phrases`, each with the number of its line."""
    return _phrases(read_table(path, encoding, label=column, languages=[language]), column, language)


def read_phrase_bursts(
    path: AnyPath, column: str | None = None, encoding: str | None = None, language: str | None = None
) -> Iterator[Iterator[Line]]:
    """As `read_numbered_phrases`, in runs that end wherever a pipe runs dry. Use up each before asking for the next."""
    phrases = _phrases(read_table(path, encoding, label=column, languages=[language], live=True), column, language)
    for first in phrases:
        if first != PAUSE:
            yield _burst(first, phrases)


def phrase_column(table: Table, column: str | None, language: str | None) -> int:
    """The index of the column that holds the phrases."""
    if column:
        index = table.column(column)
        if not table.header and (first := "".join(table.sample[0][index : index + 1]) if table.sample else ""):
            logger.info(f"{table.name}: {first!r} is read as a phrase. If it is a header, pass --column {first!r}.")
        return index
    if table.header:
        labelled = find_column(table.header, "source", language)
        candidates = text_columns(table.header) if labelled is None else [labelled]
        if len(candidates) != 1:
            labels = ", ".join(filter(None, table.header))
            raise XlgenError(f"{table.name} has the columns {labels}. Choose one with --column NAME.")
        return candidates[0]
    index = next(iter(table.word_columns()), 0)
    if _is_list(table):
        first = "".join(table.sample[0]) if len(table.sample) > 1 else ""
        if role_of(first) == "source":
            logger.info(f"{table.name}: {first!r} is read as a phrase. If it is a header, pass --column {first!r}.")
        return index
    # The separator may be punctuation inside the phrases, or stand between phrases that all want translating.
    if table.separator != "\t":
        raise XlgenError(
            f"{table.name} has no header, and its lines hold {table.separator!r}. If it is a table, choose a column "
            "with --column NAME or --column NUMBER; if each line is one phrase, put it in double quotes."
        )
    # A title in the first column does not make that one the column of phrases.
    full_rows = [cells for cells in table.sample if len(cells) - cells.count("") > 1]
    index = min((at for cells in full_rows for at, cell in enumerate(cells) if _has_letter(cell)), default=index)
    logger.info(f"{table.name} has no header, so column {index + 1} is read. Choose another with --column.")
    return index


def _burst(first: Line, phrases: Iterator[Line]) -> Iterator[Line]:
    yield first
    yield from takewhile(PAUSE.__ne__, phrases)


def _is_list(table: Table) -> bool:
    return not table.header and all(len(cells) - cells.count("") == 1 for cells in table.sample)


def _has_letter(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def _phrases(table: Table, column: str | None, language: str | None) -> Iterator[Line]:
    index = phrase_column(table, column, language)
    if not column and _is_list(table):
        joint = " " if table.separator == "\t" else f"{table.separator} "
        return _whole_rows(table, joint)
    return _cells(table, index, is_guessed=not column and not table.header)


def _whole_rows(table: Table, joint: str) -> Iterator[Line]:
    number = 0
    for number, cells in table.rows:
        yield number, cells[0] if len(cells) == 1 else joint.join(filter(None, cells))
    if not number and not table.sample:
        logger.warning(f"{table.name} holds no phrases.")


def _cells(table: Table, index: int, is_guessed: bool) -> Iterator[Line]:
    """The cells of one column. If it `is_guessed`, a row with one cell gives that, however it is indented."""
    widths = Counter(map(len, table.sample)).most_common(1)
    width = widths[0][0] if widths and not table.header and table.separator in (",", ";") else None
    number, empty, too_wide = 0, [], []
    for number, cells in table.rows:
        if index < len(cells) and cells[index]:
            yield number, cells[index]
        elif not number:
            yield PAUSE
        elif is_guessed and len(cells) - cells.count("") == 1:
            yield number, "".join(cells)
        else:
            empty.append(number)
        if width and any(cells[width:]):
            too_wide.append(number)
    if not number and not table.sample:
        logger.warning(f"{table.name} holds no phrases.")
    if empty:
        logger.warning(f"{table.name}: skipped {name_lines(empty)}, with nothing in column {index + 1}.")
    if too_wide:
        logger.warning(
            f"{table.name}, {name_lines(too_wide)}: more cells than the other rows have. "
            f"Put a phrase that holds {table.separator!r} in double quotes."
        )
