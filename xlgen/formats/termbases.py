"""Glossaries as people keep them: TBX, a sheet with any further columns, or the JSON Lines that xlgen writes."""

import json
import logging
import re
from functools import lru_cache

from xlgen.errors import XlgenError
from xlgen.formats.dictionary import complete_rows, names_languages, open_pairs
from xlgen.formats.glossaries import printable
from xlgen.formats.headers import language_of, role_of
from xlgen.formats.streams import AnyPath, name_of, plain_suffix
from xlgen.formats.table import Row, Table, clean, name_lines
from xlgen.formats.term_entries import FORBIDDEN, IGNORED, Entry, Termbase, Traits, traits_of
from xlgen.formats.text import read_lines

_LONGEST_MARK = 30  # characters; a longer cell is prose

logger = logging.getLogger("xlgen")


def read_termbase(path: AnyPath, languages: tuple[str, str], encoding: str | None = None) -> Termbase:
    suffix = plain_suffix(path)
    if suffix in (".tbx", ".tbxm", ".xml"):
        from xlgen.formats.tbx import read_tbx

        return read_tbx(path, languages)
    if suffix in (".jsonl", ".ndjson", ".json"):
        return Termbase(name_of(path), _read_results(path, encoding))
    if suffix in (".tmx", ".po", ".xlf", ".xliff"):
        raise XlgenError(f"{name_of(path)} is a translation memory, not a glossary. Pass it with --memory.")
    return _read_sheet(path, languages, encoding)


def clean_term(text: str) -> str:
    """A term on one line, with nothing in it that a terminal would obey."""
    return printable(clean(text))


def _read_results(path: AnyPath, encoding: str | None) -> list[Entry]:
    entries, untranslated = [], []
    for number, line in enumerate(read_lines(path, encoding), 1):
        try:
            result = json.loads(line) if line.strip() else {"translations": []}
            pairs = [(clean_term(result["source"]), clean_term(one["text"])) for one in result["translations"]]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise XlgenError(
                f"{name_of(path)}, line {number}: this is not a result as `--format jsonl` writes it. "
                "Mend the line, or save the terms as CSV."
            ) from error
        entries += [Entry(*pair) for pair in pairs if all(pair)]
        if line.strip() and not any(map(all, pairs)):
            untranslated.append(number)
    if not entries:
        raise XlgenError(f"{name_of(path)} has no result with a translation. Check the file.")
    if untranslated:
        logger.info(f"{name_of(path)}: left out {name_lines(untranslated)}, with no translation.")
    return entries


def _read_sheet(path: AnyPath, languages: tuple[str, str], encoding: str | None) -> Termbase:
    table, source, target = open_pairs(path, encoding, languages)
    marks = _Marks(table, (source, target), languages)
    table.rows = (marks.with_kept_term(row) for row in table.rows)
    entries = []
    for cells in complete_rows(table, source, target):
        pair = cells[source], cells[target]
        if not "".join(pair).isprintable():
            pair = clean_term(pair[0]), clean_term(pair[1])
        entries.append(Entry(*pair, *marks.of(cells)) if len(cells) > 2 else Entry(*pair))
    if source < target or not names_languages(table, languages):
        return Termbase(table.name, _spare_first_column(entries), names_languages(table, languages))
    in_file_order = _spare_first_column([entry.reversed() for entry in entries])
    return Termbase(table.name, in_file_order, names_languages(table, languages)).reversed()


def _spare_first_column(entries: list[Entry]) -> list[Entry]:
    """`screen,schermo,forbidden` beside `screen,monitor` does not forbid `screen` in the other direction."""
    if all(entry.target_traits.status != FORBIDDEN for entry in entries):
        return entries
    approved = {entry.source for entry in entries if entry.target_traits.status != FORBIDDEN}
    return [
        entry._replace(source_traits=Traits(IGNORED))
        if entry.target_traits.status == FORBIDDEN and entry.source in approved
        else entry
        for entry in entries
    ]


class _Marks:
    """What a sheet's further columns say. A column describes both terms, unless its label names a language."""

    def __init__(self, table: Table, pair: tuple[int, int], languages: tuple[str, str]) -> None:
        self._pair, self._languages = pair, languages
        width = max(map(len, [table.header, *table.sample]))
        labels = [*table.header, *[""] * (width + 1 - len(table.header))]
        self._labels = {
            index: label for index, label in enumerate(labels) if index not in pair and not _holds_terms(label)
        }
        self._traits = lru_cache(1 << 12)(self._find_traits)

    def of(self, cells: list[str]) -> tuple[Traits, ...]:
        """The traits of a row's source and target."""
        filled = [(index, cells[index]) for index in self._labels if index < len(cells)]
        return self._traits(*[mark for mark in filled if len(mark[1]) <= _LONGEST_MARK])

    def with_kept_term(self, row: Row) -> Row:
        """A term that is not to be translated needs no second cell."""
        number, cells = row
        if len(cells) <= max(2, *self._pair) or all(cells[index] for index in self._pair):
            return row
        if not any(traits.is_kept for traits in self.of(cells)):
            return row
        term = "".join(cells[index] for index in self._pair)
        return number, [term if index in self._pair else cell for index, cell in enumerate(cells)]

    def _find_traits(self, *marks: tuple[int, str]) -> tuple[Traits, ...]:
        fields = [(self._labels[index], cell) for index, cell in marks]
        return tuple(
            traits_of((label, cell) for label, cell in fields if _language_named_in(label) in (None, language))
            for language in self._languages
        )


def _holds_terms(label: str) -> bool:
    return language_of(label) is not None and role_of(label) in (None, "source", "target")


@lru_cache(1 << 8)
def _language_named_in(label: str) -> str | None:
    """`it` for "Gender (IT)" or "it_status"."""
    words = re.findall(r"[^\W_]+", label)
    return language_of(words[-1]) or language_of(words[0]) if len(words) == 2 else None
