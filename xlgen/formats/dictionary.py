"""Bilingual dictionaries and glossaries: a source and a target a row."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache

from xlgen.errors import XlgenError
from xlgen.formats.headers import find_column, is_language_tag, language_of, names_other_language, role_of, text_columns
from xlgen.formats.streams import AnyPath
from xlgen.formats.table import SPACES, Table, read_table

Languages = tuple[str | None, str | None]

_REMEDY = "Put a tab, a comma or a semicolon between a source and its translation, the same in every row."
_FEWEST_COMPARED_ROWS = 3
_THREE_LETTER_CODES = {
    "eng": "en", "ita": "it", "spa": "es", "fra": "fr", "fre": "fr", "deu": "de", "ger": "de", "por": "pt", "nld": "nl",
    "dut": "nl", "pol": "pl", "rus": "ru", "zho": "zh", "chi": "zh", "jpn": "ja",
}  # fmt: skip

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
    table, source, target = open_pairs(path, encoding, languages)
    return [
        [cells[source], cells[target], *(cell for index, cell in enumerate(cells) if index not in (source, target))]
        for cells in complete_rows(table, source, target)
    ]


def open_pairs(path: AnyPath, encoding: str | None, languages: Languages) -> tuple[Table, int, int]:
    """A table of pairs, with the columns of source and target."""
    table = read_table(path, encoding, pairs=True, languages=languages)
    _apply_language_columns(table, languages)
    return table, *pair_columns(table, languages)


def names_languages(table: Table, languages: Languages) -> bool:
    """Whether the header says which way the table runs."""
    return any(
        language and language_of(cell) == language_in(language) for cell in table.header for language in languages
    )


@lru_cache(1 << 8)
def language_in(tag: str) -> str:
    """`en` for `en-US`, `EN_gb`, `eng` or `English`."""
    first = re.split("[-_]", tag.strip().lower())[0]
    return first if len(first) <= 2 else _THREE_LETTER_CODES.get(first) or language_of(first) or first


def _apply_language_columns(table: Table, languages: Languages) -> None:
    """In DeepL's `screen,monitor,EN,IT`, each row names its languages. Keep this pair's, turned the right way."""
    tagged = [found for cells in table.sample if (found := _row_languages(cells))]
    if 2 * len(tagged) <= len(table.sample):
        return
    wanted = tuple(language_in(language or first) for language, first in zip(languages, tagged[0], strict=True))
    rows = list(table.rows)
    onward = [(number, cells[:2]) for number, cells in rows if _row_languages(cells) in (wanted, None)]
    back = [(number, cells[1::-1]) for number, cells in rows if _row_languages(cells) == wanted[::-1]]
    if not onward and not back:
        raise XlgenError(f"{table.name} has no row for {' and '.join(wanted)}. Check its third and fourth columns.")
    table.header, table.rows = list(wanted), iter(onward + back)
    table.sample = [cells for _, cells in (onward + back)[: len(table.sample)]]


def _row_languages(cells: list[str]) -> tuple[str, str] | None:
    return _tagged_languages(cells[2], cells[3]) if len(cells) >= 4 else None


@lru_cache(1 << 10)
def _tagged_languages(first: str, second: str) -> tuple[str, str] | None:
    if is_language_tag(first) and is_language_tag(second):
        return language_in(first), language_in(second)
    return None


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
        if len(table.header) > 2 and target < len(table.header) and role_of(table.header[target]) == "other":
            raise XlgenError(f"{table.name} has no column of translations. Label one `target`, or with its language.")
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
    """The rows that fill both columns. The others are counted in a notice."""
    width = len(table.header) or 2
    kept, incomplete = 0, []
    for number, cells in table.rows:
        if table.separator == SPACES and any(map(str.isalpha, "".join(cells[width:]))):
            raise XlgenError(f"{table.name}, line {number}: it is not clear where the source ends. {_REMEDY}")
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
