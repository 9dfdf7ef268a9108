"""Reference translations, for evaluation and calibration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xlgen.errors import XlgenError
from xlgen.formats.dictionary import Languages, complete_rows, pair_columns
from xlgen.formats.headers import find_column
from xlgen.formats.streams import AnyPath
from xlgen.formats.table import read_table


@dataclass(frozen=True, slots=True)
class Reference:
    """One acceptable translation: the whole `target`, its `adjective` and `noun`, and the source's `pattern`."""

    target: str | None = None
    adjective: str | None = None
    noun: str | None = None
    pattern: str | None = None


def read_references(
    path: AnyPath, encoding: str | None = None, languages: Languages = (None, None), column: str | None = None
) -> dict[str, list[Reference]]:
    """The references of each source, in file order. Sources that differ only in letter case are one.

    A header names the columns: `source` and any of `target`, `adjective`, `noun` and `pattern`. Without a header they
    are source and target, then adjective and noun if those are words of the target. `column` chooses another
    column as the source.
    """
    table = read_table(path, encoding, pairs=True, label=column, languages=languages)
    source, target = pair_columns(table, languages, column)
    columns = {role: find_column(table.header, role) for role in ("adjective", "noun", "pattern")}
    if not column and None not in (parts := (columns["adjective"], columns["noun"])) and source in parts:
        raise XlgenError(f"{table.name} has no source column. Label it `source`, or choose it with --column NAME.")
    columns = {role: index for role, index in columns.items() if index != source}
    if not table.header and all(_repeats_target_words(cells, target) for cells in table.sample):
        columns.update(adjective=target + 1, noun=target + 2)
    if target not in columns.values():
        columns["target"] = target
    references: dict[str, list[Reference]] = {}
    spellings: dict[str, str] = {}
    for cells in complete_rows(table, source, target):
        filled = {role: cells[i] for role, i in columns.items() if i is not None and i < len(cells) and cells[i]}
        # Word processors curl an apostrophe, and translations are written with a straight one.
        filled = {role: text.replace("’", "'") for role, text in filled.items()}
        spelling = spellings.setdefault(cells[source].casefold(), cells[source])
        references.setdefault(spelling, []).append(Reference(**filled))
    return references


def reverse_references(references: Mapping[str, Sequence[Reference]]) -> dict[str, list[Reference]]:
    """The same pairs read from target to source. Adjective and noun are known for one side only, and are dropped."""
    backwards: dict[str, list[Reference]] = {}
    for source, alternatives in references.items():
        for reference in alternatives:
            if reference.target:
                backwards.setdefault(reference.target.lower(), []).append(Reference(source, pattern=reference.pattern))
    return backwards


def _repeats_target_words(cells: list[str], target: int) -> bool:
    words = cells[target + 1 : target + 3]
    return len(words) == 2 and all(word.casefold() in cells[target].casefold() for word in words)
