"""Documents as a program gives them: as paths, or as the texts themselves."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from xlgen.arguments import is_missing
from xlgen.errors import XlgenError
from xlgen.formats.documents import Paths
from xlgen.formats.streams import AnyPath

_SAMPLE = 100
_FILE_NAME = re.compile(r"\S*|[^\n]*\.[A-Za-z]\w{0,7}|[./~\\][^\n]*|[A-Z]:\\[^\n]*")


class Documents(NamedTuple):
    paths: list[AnyPath]
    texts: Iterable[str] = ()


def documents_of(given: Paths | Documents) -> Documents:
    """Strings are texts if none of them is on the disk, and some could be no file's name."""
    if isinstance(given, Documents):
        return given
    items: Iterator[Any] = iter([given] if isinstance(given, str | os.PathLike) else given)
    items = (item for item in items if not is_missing(item))
    sample = list(islice(items, _SAMPLE))
    checked = map(_checked, chain(sample, items))
    has_path = any(not isinstance(item, str) or os.path.exists(item) for item in sample)  # noqa: PTH110
    if has_path or all(map(_FILE_NAME.fullmatch, sample)):
        return Documents(list(checked))
    return Documents([], map(str, checked))


def _checked(item: object) -> AnyPath:
    if not isinstance(item, str | os.PathLike):
        raise XlgenError(f"{item!r:.60} is no document. Pass paths, or the texts themselves.")
    return item
