"""Input files as bytes: plain, compressed or standard input."""

import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from lzma import LZMAError
from pathlib import Path
from typing import BinaryIO

from xlgen.errors import XlgenError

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
_WEB_PAGE = re.compile(r"\ufeff?\s*<(!doctype html|html[\s>]|head>|\?xml)", re.IGNORECASE)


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


def refuse_foreign_file(head: bytes, path: AnyPath) -> None:
    """Name the kinds of file that people pass by mistake, from their first bytes."""
    for signature, description in _FOREIGN_FILES.items():
        if head.startswith(signature):
            raise XlgenError(f"{name_of(path)} is {description}")


def refuse_web_page(start: str, path: AnyPath) -> None:
    if _WEB_PAGE.match(start):
        raise XlgenError(f"{name_of(path)} is an HTML or XML page, not the data. Download the raw file.")
