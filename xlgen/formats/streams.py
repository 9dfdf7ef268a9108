"""Files as bytes: plain, compressed, or a standard stream."""

import io
import os
import re
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from lzma import LZMAError
from pathlib import Path
from typing import BinaryIO, TextIO

from xlgen.errors import XlgenError
from xlgen.formats.atomic import replacing

AnyPath = str | os.PathLike[str]

COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}

_FOREIGN_FILES = {
    b"version https://git-lfs": "a Git LFS pointer, not the file itself. Fetch it with `git lfs pull`.",
    b"PK\x03\x04": "a ZIP archive or an Office file. Unpack it, or save it as CSV or plain text.",
    b"\xd0\xcf\x11\xe0": "an Office file. Save it as CSV or plain text.",
    b"%PDF-": "a PDF file. Save it as plain text.",
    b"{\\rtf": "an RTF file. Save it as plain text.",
    b"\x1f\x8b\x08": "compressed with gzip. Unpack it, or end its name in .gz.",
    b"\xfd7zXZ": "compressed with xz. Unpack it, or end its name in .xz.",
    b"BZh91AY": "compressed with bzip2. Unpack it, or end its name in .bz2.",
}
_DESCRIPTOR = re.compile(r"-|/dev/std(out|err)|/(dev|proc/self)/fd/\d+")
_WEB_PAGE = re.compile(r"\ufeff?\s*<(!doctype html|html[\s>]|head>|\?xml)", re.IGNORECASE)
# How structured files begin. A phrase may well open with <b> or <none>, so XML is an element inside another.
_XML = (
    r"\A\s*(<\?xml|<!DOCTYPE (?!html)|(<!--(?s:.*?)-->\s*)?<(?!(?:[abiu]|em|strong|span|html)\b)\w[^<>]*>"
    r"(\n[ \t]+<|\s*<(?P<child>[\w:.-]+)\b(?:[^<>]*/>|(?s:.*)</(?P=child)>)))"
)
_GETTEXT = r'(?m)^msgid\s+".*"\s*\n(\s*".*\n)*msg(str|id_plural)'
_JSON = r'\A\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\A\s*\[\s*"[^"\n]*"\s*,'
_STRUCTURED_TEXT = {
    _XML: "an XML file, or HTML under another name. Save its text as CSV or plain text; `xlgen fill` takes XLIFF.",
    _GETTEXT: "a gettext catalogue. Give it to `xlgen fill` or `xlgen glossary`, with a name that ends in .po or .pot.",
    _JSON: "a JSON file. Save its text as CSV or plain text.",
}


def name_of(path: AnyPath) -> str:
    """What messages call the file."""
    return "standard input" if path == "-" else os.fspath(path)


def plain_suffix(path: AnyPath) -> str:
    """The suffix that tells a file's format: `.vec` for `en.vec.gz`."""
    file = Path(os.fspath(path).lower())
    return Path(file.stem).suffix if file.suffix in COMPRESSORS else file.suffix


@contextmanager
def open_bytes(path: AnyPath) -> Iterator[BinaryIO]:
    """Open a file, decompressing as its suffix says. `-` is standard input."""
    if os.fspath(path) == "-":
        yield sys.stdin.buffer
        return
    compressor = COMPRESSORS.get(Path(path).suffix.lower(), "io")
    try:
        stream = import_module(compressor).open(path, "rb")
    except OSError as error:
        raise XlgenError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    try:
        with stream:
            yield stream
    except (EOFError, LZMAError, zlib.error, OSError) as error:
        if isinstance(error, OSError) and error.errno is not None:
            raise
        raise XlgenError(f"{path} is cut short or damaged ({error}). Copy or download it again.") from error


@contextmanager
def create_bytes(path: AnyPath) -> Iterator[BinaryIO]:
    """Write a file that appears only when whole, compressing as its suffix says. `-` is standard output."""
    if is_stream(path):
        # Appending, since the shell may have opened it with `>> log`.
        is_standard = os.fspath(path) in ("-", "/dev/stdout")
        with nullcontext(sys.stdout.buffer) if is_standard else Path(path).open("ab") as stream:
            yield stream
            stream.flush()
        return
    check_output(path)
    compressor = COMPRESSORS.get(Path(path).suffix.lower())
    try:
        with replacing(path) as draft, draft.open("wb") as stream:
            if compressor is None:
                yield stream
                return
            module = import_module(compressor)
            # With no name and no time in gzip's header, the same content gives the same bytes.
            packed = module.GzipFile("", "wb", 6, stream, 0) if compressor == "gzip" else module.open(stream, "wb")
            with io.BufferedWriter(packed, 1 << 20) as buffered:
                yield buffered
    except OSError as error:
        raise XlgenError(f"{path} cannot be written: {error.strerror}. An earlier file is left as it was.") from error


def is_stream(path: AnyPath) -> bool:
    """Whether the path is a pipe, a device or an open descriptor, which is written in place."""
    file = Path(path)
    return bool(_DESCRIPTOR.fullmatch(os.fspath(path))) or file.is_fifo() or file.is_char_device()


def check_output(path: AnyPath, inputs: Iterable[AnyPath | None] = ()) -> None:
    """Refuse, before any long work, an output that is a folder or one of the inputs. A folder stands for all its files.

    `-` is the file, if any, that the shell has made standard output or input.
    """
    if os.fspath(path) != "-" and Path(path).is_dir():
        raise XlgenError(f"{path} is a folder. Name a file to write.")
    if (written := _regular_file(path, sys.stdout)) is None:
        return
    for source in filter(None, inputs):
        is_inside = os.fspath(path) != "-" and Path(source).resolve() in Path(path).resolve().parents
        if is_inside or written == _regular_file(source, sys.stdin):
            name = "Standard output" if os.fspath(path) == "-" else path
            raise XlgenError(f"{name} is also an input, and would be overwritten. Choose another name for the output.")


def _regular_file(path: AnyPath, standard_stream: TextIO) -> tuple[int, int] | None:
    """What identifies an existing file under any of its names."""
    try:
        status = os.fstat(standard_stream.fileno()) if os.fspath(path) == "-" else Path(path).stat()
    except (AttributeError, OSError, ValueError):  # a standard stream may be closed, or be no file at all
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def refuse_foreign_file(head: bytes, path: AnyPath) -> None:
    """Name the kinds of file that people pass by mistake, from their first bytes."""
    for signature, description in _FOREIGN_FILES.items():
        if head.startswith(signature):
            raise XlgenError(f"{name_of(path)} is {description}")


def refuse_web_page(start: str, path: AnyPath) -> None:
    if _WEB_PAGE.match(start):
        raise XlgenError(f"{name_of(path)} is an HTML or XML page, not the data. Download the raw file.")


def refuse_structured_text(first_lines: Iterable[str], path: AnyPath) -> None:
    """Refuse XML, JSON and catalogues where lines of text are wanted: their syntax would be taken for words."""
    start = "\n".join(line[:1000] for line in first_lines)
    for pattern, description in _STRUCTURED_TEXT.items():
        if re.search(pattern, start):
            raise XlgenError(f"{name_of(path)} is {description}")
