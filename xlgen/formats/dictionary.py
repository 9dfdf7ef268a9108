"""Bilingual dictionaries and glossaries: a source and a target a row."""

import logging
from collections.abc import Iterator

from xlgen.errors import XlgenError
from xlgen.formats.headers import find_column, names_other_language, text_columns
from xlgen.formats.streams import AnyPath
from xlgen.formats.table import SPACES, Table, read_table

Languages = tuple[str | None, str | None]

_REMEDY = "Put a tab, a comma or a semicolon between a source and its translation, the same in every row."
_FEWEST_COMPARED_ROWS = 3

logger = logging.getLogger("xlgen")


def read_dictionary(
    path: AnyPath, encoding: str | None = None, languages: Languages = (None, None)
) -> list[tuple[str, str]]:
    """The (source, target) pairs in file order, in the letter case that they were written in.

    If the header names `languages`, the codes of source and target, those columns are taken.
    """
    return [(row[0], row[1]) for row in read_dictionary_rows(path, encoding, languages)]


def read_dictionary_rows(
    path: AnyPath, encoding: str | None = None, languages: Languages = (None, None)
) -> list[list[str]]:
    """Each entry as its source, its target, and then the other columns in file order."""
    table = read_table(path, encoding, pairs=True, languages=languages)
    source, target = pair_columns(table, languages)
    return [
        [cells[source], cells[target], *(cell for index, cell in enumerate(cells) if index not in (source, target))]
        for cells in complete_rows(table, source, target)
    ]


def pair_columns(table: Table, languages: Languages, column: str | None = None) -> tuple[int, int]:
    """The columns of source and target: as labelled, or else the first two that hold words."""
    source = table.column(column) if column else find_column(table.header, "source", languages[0])
    target = find_column(table.header, "target", languages[1])
    if target == source:
        target = None
    candidates = [*text_columns(table.header), *table.word_columns(), 0, 1]
    if source is None:
        source = next(index for index in candidates if index != target)
    if target is None:
        target = next(index for index in candidates if index != source)
    for index, language in zip((source, target), languages, strict=True):
        if index < len(table.header) and names_other_language(table.header[index], language):
            logger.warning(f"{table.name}: the column {table.header[index]!r} is read as {language}. Check the file.")
    if _may_open_with_labels(table, source, target):
        first = table.sample[0]
        logger.warning(
            f"{table.name}: the first row, {first[source]!r} and {first[target]!r}, is read as an entry. If it is a "
            "header, label the columns source and target."
        )
    return source, target


def _may_open_with_labels(table: Table, source: int, target: int) -> bool:
    """Labels that are not known still stand out, by capitals that no entry has."""
    pairs = [(row[source], row[target]) for row in table.sample if len(row) > max(source, target)]
    capitals = [all(cell[:1].isupper() for cell in pair) for pair in pairs]
    is_whole = len(pairs) == len(table.sample) > _FEWEST_COMPARED_ROWS
    return not table.header and is_whole and capitals[0] and not any(capitals[1:])


def complete_rows(table: Table, source: int, target: int) -> Iterator[list[str]]:
    """The rows that fill both columns. Those with an empty cell are counted in a notice; malformed ones are refused."""
    width = len(table.header) or 2
    kept, incomplete = 0, []
    for number, cells in table.rows:
        if table.separator == SPACES and any(map(str.isalpha, "".join(cells[width:]))):
            raise XlgenError(f"{table.name}, line {number}: it is not clear where the source ends. {_REMEDY}")
        if len(cells) == 1 and kept:
            raise XlgenError(f"{table.name}, line {number}: {cells[0][:60]!r} has no second column. {_REMEDY}")
        if len(cells) > max(source, target) and cells[source] and cells[target]:
            kept += 1
            yield cells
        else:
            incomplete.append(number)
    if not kept:
        raise XlgenError(f"{table.name} has no row with both a source and a translation. {_REMEDY}")
    if incomplete:
        logger.warning(
            f"{table.name}: left out {len(incomplete):,} row(s) with no source or no translation, "
            f"the first on line {incomplete[0]}."
        )
