"""Phrases to translate: one a line, or one column of a term sheet."""

import logging
from collections.abc import Iterator

from xlgen.errors import XlgenError
from xlgen.formats.headers import find_column, role_of, text_columns
from xlgen.formats.streams import AnyPath
from xlgen.formats.table import Table, read_table

logger = logging.getLogger("xlgen")


def read_phrases(
    path: AnyPath, column: str | None = None, encoding: str | None = None, language: str | None = None
) -> Iterator[str]:
    """The phrases of a list or a table, streamed in file order.

    `column` is a name in the header, or a number from 1. Without it, the column is the one labelled with `language`
    or as the source, or else the first. A list of one column has no header unless `column` names it.
    """
    table = read_table(path, encoding, label=column, languages=[language])
    if not table.sample:
        logger.warning(f"{table.name} holds no phrases.")
    if not column and not table.header and all(len(cells) - cells.count("") == 1 for cells in table.sample):
        return _whole_rows(table)
    index = table.column(column) if column else _likely_column(table, language)
    return (cells[index] for _, cells in table.rows if index < len(cells) and cells[index])


def _whole_rows(table: Table) -> Iterator[str]:
    first = "".join(table.sample[0]) if len(table.sample) > 1 else ""
    if role_of(first) == "source":
        logger.info(f"{table.name}: {first!r} is read as a phrase. If it is a header, pass --column {first!r}.")
    return (cells[0] or next(filter(None, cells)) for _, cells in table.rows)


def _likely_column(table: Table, language: str | None) -> int:
    if table.header:
        labelled = find_column(table.header, "source", language)
        candidates = text_columns(table.header) if labelled is None else [labelled]
        if len(candidates) != 1:
            labels = ", ".join(filter(None, table.header))
            raise XlgenError(f"{table.name} has the columns {labels}. Choose one with --column NAME.")
        return candidates[0]
    # The separator may be punctuation inside the phrases, or stand between phrases that all want translating.
    if table.separator != "\t":
        raise XlgenError(
            f"{table.name} has no header, and its lines hold {table.separator!r}. If it is a table, choose a column "
            "with --column NAME or --column NUMBER; if each line is one phrase, put it in double quotes."
        )
    index = next(iter(table.word_columns()), 0)
    logger.info(f"{table.name} has no header, so column {index + 1} is read. Choose another with --column.")
    return index
