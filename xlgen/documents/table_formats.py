"""The formats that a table can be exported in."""

from typing import Literal, get_args

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, plain_suffix

TableFormat = Literal["moses", "tsv", "csv", "xlsx", "tbx", "deepl", "jsonl"]

_FORMATS: tuple[TableFormat, ...] = get_args(TableFormat)
_MISLEADING_SUFFIXES = {".json", ".ods", ".po", ".tmx", ".xlf", ".xliff", ".xls", ".xml"}


def choose_format(output: AnyPath, named: TableFormat | None, default: TableFormat = "moses") -> TableFormat:
    """The format that was named, or else the one that the output's suffix names, or else the default."""
    suffix = plain_suffix(output)
    if named is None and suffix not in _MISLEADING_SUFFIXES:
        return next((name for name in _FORMATS if suffix == f".{name}"), default)
    if named is None or named not in _FORMATS:
        raise XlgenError(f"{output}: xlgen does not write {named or suffix}. Choose a --format: {', '.join(_FORMATS)}.")
    return named
