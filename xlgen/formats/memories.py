"""Translation memories: TMX, XLIFF, translated PO, or a sheet of pairs. A notice counts the drafts left out."""

import logging
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from unicodedata import normalize

from xlgen.errors import XlgenError
from xlgen.formats import po
from xlgen.formats.dictionary import Languages, complete_rows, language_in, names_languages, open_pairs
from xlgen.formats.glossaries import printable
from xlgen.formats.headers import find_column
from xlgen.formats.streams import AnyPath, name_of, plain_suffix
from xlgen.formats.suffixes import PO_SUFFIXES, XLIFF_SUFFIXES
from xlgen.formats.table import read_table

Pair = tuple[str, str]

# Files that are known by their name to hold translations. A sheet may hold anything.
SUFFIXES = {".tmx", ".po", *XLIFF_SUFFIXES}

_DRAFT_MARKS = {"fuzzy", "obsolete"}
_UNFINISHED = ("", "")

logger = logging.getLogger("xlgen")


class Segments(NamedTuple):
    """Unless the file `names_languages`, only its words can tell which way the `pairs` run."""

    pairs: list[Pair]
    names_languages: bool
    is_reversed: bool = False  # they were turned round


class OtherLanguagesError(XlgenError):
    """A catalogue is of another pair of languages."""


def read_bilingual_sheet(path: AnyPath, languages: tuple[str, str], encoding: str | None = None) -> list[Pair] | None:
    """The rows of a sheet whose header names a source and a translation, translated or not. Else None."""
    if plain_suffix(path) not in (".csv", ".tsv", ".xlsx"):
        return None
    table = read_table(path, encoding, languages=languages)
    source, target = (
        find_column(table.header, "source", languages[0]),
        find_column(table.header, "target", languages[1]),
    )
    if source is None or target is None or source == target:
        return None
    rows = (cells + [""] * (len(table.header) - len(cells)) for _, cells in table.rows)
    return [(cells[source], "" if _is_draft(cells, (source, target)) else cells[target]) for cells in rows]


def read_segments(path: AnyPath, languages: tuple[str, str], encoding: str | None = None) -> Segments:
    """The finished translations of a file. There may be none."""
    suffix = plain_suffix(path)
    if suffix in (".tmx", ".xml"):
        from xlgen.formats.tmx import read_tmx

        pairs = list(read_tmx(path, languages))
        return Segments(_finished(pairs, len(pairs), name_of(path)), names_languages=True)
    if suffix in XLIFF_SUFFIXES:
        return _read_xliff(path, languages)
    if suffix in PO_SUFFIXES:
        return _read_catalogue(path, languages, encoding)
    if suffix == ".tbx":
        raise XlgenError(f"{name_of(path)} is a termbase, not a translation memory. Pass it with --glossary.")
    table, source, target = open_pairs(path, encoding, languages)
    rows = list(complete_rows(table, source, target))
    pairs = [(cells[source], cells[target]) for cells in rows if not _is_draft(cells, (source, target))]
    return Segments(_finished(pairs, len(rows), table.name), names_languages(table, languages))


def clean_pairs(pairs: Iterable[Pair]) -> list[Pair]:
    """Those with both sides, each on one line, with composed accents and no control characters."""
    cleaned = ((printable(normalize("NFC", source)), printable(normalize("NFC", target))) for source, target in pairs)
    return [pair for pair in cleaned if all(pair)]


def _is_draft(cells: list[str], pair: tuple[int, int]) -> bool:
    return len(cells) > 2 and any(cell.lower() in _DRAFT_MARKS for at, cell in enumerate(cells) if at not in pair)


def _finished(pairs: list[Pair], total: int, name: str) -> list[Pair]:
    """`clean_pairs`, with a notice of how many of the file's `total` are not among them."""
    kept = clean_pairs(pairs)
    if len(kept) < total:
        logger.info(f"{name}: left out {total - len(kept):,} of {total:,} unit(s): drafts, or not in both languages.")
    return kept


def _read_xliff(path: AnyPath, languages: tuple[str, str]) -> Segments:
    from xlgen.formats.xliff import read_units

    by_languages: dict[Languages, list[Pair]] = {}
    for unit in read_units(path):
        pair = (unit.source, unit.target) if unit.is_translated else _UNFINISHED
        by_languages.setdefault(unit.languages, []).append(pair)
    return _of_languages(by_languages, languages, name_of(path))


def _read_catalogue(path: AnyPath, languages: tuple[str, str], encoding: str | None) -> Segments:
    catalogue = po.read_catalogue(path, encoding)

    def pairs() -> Iterator[Pair]:
        for entry in catalogue:
            if entry.obsolete or entry.fuzzy or entry.msgid in ("translator-credits", "translator_credits"):
                yield _UNFINISHED
                continue
            forms = [form for _, form in sorted(entry.msgstr_plural.items())]
            yield from zip((entry.msgid, entry.msgid_plural), forms or [entry.msgstr], strict=False)

    return _of_languages({(None, catalogue.metadata.get("Language") or None): list(pairs())}, languages, name_of(path))


def _of_languages(by_languages: dict[Languages, list[Pair]], languages: tuple[str, str], name: str) -> Segments:
    """The pairs that may be in `languages`, turned their way. A file need not state both of its own."""
    kept: list[Pair] = []
    is_reversed = False
    for tags, pairs in by_languages.items():
        for step in (1, -1):
            if all(not tag or language_in(tag) == wanted for tag, wanted in zip(tags, languages[::step], strict=True)):
                kept += pairs if step == 1 else [(target, source) for source, target in pairs]
                is_reversed = step == -1
                break
    if not kept and any(pair != _UNFINISHED for pairs in by_languages.values() for pair in pairs):
        stated = printable(", ".join(sorted({tag for tags in by_languages for tag in tags if tag})))
        raise OtherLanguagesError(
            f"{name} is in {stated}, not in {' and '.join(languages)}. Give a memory of this pair."
        )
    total = sum(map(len, by_languages.values()))
    return Segments(_finished(kept, total, name), any(map(any, by_languages)), is_reversed)
