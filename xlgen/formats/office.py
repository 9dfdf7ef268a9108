"""Office files, which are ZIP archives of XML parts, and the text of a Word document."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile, ZipFile

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, name_of, open_bytes
from xlgen.formats.xml_files import local_name, parse_elements

MAX_UNPACKED_BYTES = 1 << 30

_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
_WORD_BODY = re.compile(r"word/document\d*\.xml")
_WORD_MARGINS = re.compile(r"word/(footnotes|endnotes|header\d*|footer\d*)\.xml")
_WORD_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Text that was moved away under tracked changes, and the copy of a text box that is kept for old versions of Word.
_WORD_REPEATS = ("{*}moveFrom", "{*}Fallback")


@contextmanager
def open_package(path: AnyPath, kind: str) -> Iterator[ZipFile]:
    """The archive of an Office file. `kind` is what messages call it: XLSX or DOCX."""
    name = name_of(path)
    with open_bytes(path) as stream:
        content = stream.read()
    if content.startswith(_OLD_OR_LOCKED):
        raise XlgenError(f"{name} has a password, or is in an old Office format. Save it as {kind} with no password.")
    try:
        with ZipFile(io.BytesIO(content)) as package:
            if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
                raise XlgenError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES >> 30} GiB. Split it.")
            if any(part.flag_bits & 1 for part in package.infolist()):
                raise XlgenError(f"{name} has a password. Save it as {kind} with no password.")
            yield package
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise XlgenError(f"{name} is damaged, or is no {kind} file ({error}). Save it again as {kind}.") from error


def word_paragraphs(path: AnyPath) -> Iterator[str]:
    """The paragraphs of a DOCX file with its changes accepted: body, tables, text boxes, notes, headers and footers."""
    with open_package(path, "DOCX") as package:
        body = list(filter(_WORD_BODY.fullmatch, package.namelist()))
        if not body:
            raise XlgenError(f"{name_of(path)} holds no Word document. Save it again as DOCX.")
        for part in body + sorted(filter(_WORD_MARGINS.fullmatch, package.namelist())):
            for paragraph in parse_elements(package.open(part), name_of(path), ["p"]):
                runs = [run for run in paragraph.iter("{*}r") if next(run.iterancestors(*_WORD_REPEATS), None) is None]
                yield "".join(
                    piece.text or "" if local_name(piece) == "t" else _WORD_MARKS.get(local_name(piece), "")
                    for run in runs
                    for piece in run
                )
