"""A text file as lines that can be written back to the byte."""

import codecs
import re

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, open_bytes
from xlgen.formats.text import encoding_of

_LINE_END = re.compile(r"(\r\n|\n|\r)")
_BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class EditableLines:
    """`texts` are the lines, numbered as `read_lines` gives them, and `ends` their line ends."""

    def __init__(self, path: AnyPath, encoding: str | None, declaration: re.Pattern[bytes] | None = None) -> None:
        with open_bytes(path) as stream:
            content = stream.read()
        self._path, self.was_ascii = path, content.isascii()
        self._mark = next(filter(content.startswith, _BYTE_ORDER_MARKS), b"")
        name = codecs.lookup(_BYTE_ORDER_MARKS.get(self._mark) or encoding_of(content, encoding, declaration)).name
        self.encoding = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le"}.get(name, name)  # These would add a mark.
        try:
            pieces = _LINE_END.split(content[len(self._mark) :].decode(self.encoding))
        except UnicodeError as error:
            raise XlgenError(
                f"{path} is not {self.encoding} text. Save it as UTF-8, or name its encoding with --encoding."
            ) from error
        self.texts, self.ends = pieces[::2], [*pieces[1::2], ""]

    def to_bytes(self) -> bytes:
        try:
            return self._mark + "".join(map(str.__add__, self.texts, self.ends)).encode(self.encoding)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise XlgenError(f"{self._path}: {self.encoding} cannot hold {letter!r}. Save it as UTF-8.") from error
