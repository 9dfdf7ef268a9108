"""gettext catalogues."""

import re
from typing import TYPE_CHECKING

from xlgen.errors import XlgenError
from xlgen.formats.accelerators import MARKS
from xlgen.formats.streams import AnyPath, name_of
from xlgen.formats.text import read_lines

if TYPE_CHECKING:
    from polib import POFile

CHARSET = re.compile(rb'(?m)^(?:msgstr\s+)?"[^"\n]*Content-Type:[^"\n]*charset=([\w.:-]+)')


def read_catalogue(path: AnyPath, encoding: str | None = None) -> "POFile":
    """A PO or POT file, decoded as its header says unless `encoding` is given."""
    import polib

    try:
        return polib.pofile("\n".join(read_lines(path, encoding, CHARSET)) + "\n", encoding="utf-8")
    except (OSError, ValueError) as error:
        raise XlgenError(f"{name_of(path)}: {error}. Check the file with `msgfmt --check`.") from error


def accelerator_marks(catalogue: "POFile") -> str:
    """The marks that the catalogue's accelerators may have: those that its header names, or else any."""
    named = catalogue.metadata.get("X-Accelerator-Marker", "")
    return "".join(mark for mark in MARKS if mark in named) or MARKS
