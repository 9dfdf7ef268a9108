"""Text files as lines, however they were encoded."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, name_of, open_bytes, refuse_foreign_file

MAX_LINE_LENGTH = 20_000_000  # some corpora hold a whole novel on one line
_BLOCK_SIZE = 1 << 19
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_REMEDY = "Save it as UTF-8, or name its encoding with --encoding."


def read_lines(path: AnyPath, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, without their ends, in constant memory. `-` is standard input.

    The file may be compressed (.gz, .xz, .bz2), and in UTF-8, UTF-16 or Windows-1252 unless `encoding` names another.
    Only LF, CRLF and CR end a line, and a line may hold `MAX_LINE_LENGTH` characters.
    """
    return chain.from_iterable(_read_blocks(path, encoding))


def _read_blocks(path: AnyPath, encoding: str | None) -> Iterator[list[str]]:
    with open_bytes(path) as stream:
        block = stream.read(_BLOCK_SIZE)
        refuse_foreign_file(block, path)
        encoding = check_encoding(encoding or _detect_encoding(block))
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
        unfinished, lines_read, is_first = "", 0, True
        while True:
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeError as error:
                line = lines_read + block.count(b"\n", 0, getattr(error, "start", 0)) + 1
                raise XlgenError(f"{name_of(path)}, line {line}: this is not {encoding} text. {_REMEDY}") from error
            if is_first and text.count("\0") > 10 + len(text) // 1000:
                raise XlgenError(f"{name_of(path)} is not {encoding} text. {_REMEDY}")
            # Joined files carry a byte-order mark at each seam.
            lines = (unfinished + text.replace("\ufeff", "")).split("\n")
            # A block is shorter than the limit, so only a line begun earlier can pass it.
            if len(lines[0]) > MAX_LINE_LENGTH:
                raise XlgenError(
                    f"{name_of(path)}, line {lines_read + 1}: the line is longer than {MAX_LINE_LENGTH:,} characters. "
                    "Put each phrase, sentence or paragraph on a line of its own."
                )
            unfinished = lines.pop()
            lines_read += len(lines)
            yield lines
            if not block:
                break
            block, is_first = stream.read(_BLOCK_SIZE), False
        if unfinished:
            yield [unfinished]


def _detect_encoding(head: bytes) -> str:
    if head.isascii():
        return "utf-8"
    from charset_normalizer import from_bytes

    if len(head) == _BLOCK_SIZE and not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        head = head.rstrip(bytes(range(128, 256))) or head  # The block may end inside a character.
    # Word lists look like noise to the detector, so no reading is rejected as implausible: the strictest one wins.
    matches = from_bytes(head, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    possible = {name for match in matches for name in match.could_be_from_charset}
    return next((name for name in _ENCODINGS if name in possible), "utf_8").replace("_", "-")


def check_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise XlgenError(f"{encoding!r} is not a known encoding. Try utf-8, utf-16 or cp1252.") from error
    return encoding
