"""gettext catalogues."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from xlgen.errors import XlgenError
from xlgen.formats.accelerators import MARKS
from xlgen.formats.streams import AnyPath, name_of
from xlgen.formats.text import read_lines

if TYPE_CHECKING:
    from polib import POFile

CHARSET = re.compile(rb'(?m)^(?:msgstr\s+)?"[^"\n]*Content-Type:[^"\n]*(?:"\s*" *)?charset=([\w.:-]+)')

# `xgettext --escape` writes è as \303\250, which polib would leave as it is.
_ESCAPED_BYTES = re.compile(r"\\\\|((?:\\[23][0-7]{2})+)")


class _Source(str):
    def splitlines(self, keepends: object = False) -> list[str]:
        """polib would also end a line at U+2028 or a form feed, in the middle of a message."""
        return self.split("\n")


def read_catalogue(path: AnyPath, encoding: str | None = None) -> "POFile":
    """A PO or POT file, decoded as its header says unless `encoding` is given."""
    import polib

    text = "\n".join(read_lines(path, encoding, CHARSET)) + "\n"
    try:
        return polib.pofile(_Source(_ESCAPED_BYTES.sub(_unescape, text)), encoding="utf-8")
    except (OSError, ValueError) as error:
        raise XlgenError(f"{name_of(path)}: {error}. Check the file with `msgfmt --check`.") from error


def accelerator_marks(catalogue: "POFile") -> str:
    """The marks that the catalogue's accelerators may have: those that its header names, or else any."""
    named = catalogue.metadata.get("X-Accelerator-Marker", "")
    return "".join(mark for mark in MARKS if mark in named) or MARKS


def _unescape(escapes: re.Match[str]) -> str:
    if escapes[1]:
        with suppress(UnicodeError):
            return bytes(int(digits, 8) for digits in escapes[1].split("\\")[1:]).decode()
    return escapes[0]
