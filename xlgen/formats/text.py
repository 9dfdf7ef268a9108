"""Text files as lines, however they were encoded."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, repeat

from xlgen.errors import XlgenError
from xlgen.formats.pipes import read_bursts
from xlgen.formats.streams import AnyPath, is_stream, name_of, open_bytes, refuse_foreign_file

Line = tuple[int, str]  # its number, from 1, and its text

MAX_LINE_LENGTH = 20_000_000  # some corpora hold a whole novel on one line
PAUSE: Line = (0, "")  # the writer of a pipe has stopped, and may be waiting for an answer

_BLOCK_SIZE = 1 << 19
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_REMEDY = "Save it as UTF-8, or name its encoding with --encoding."


def read_lines(
    path: AnyPath, encoding: str | None = None, declaration: re.Pattern[bytes] | None = None
) -> Iterator[str]:
    """The lines of a file, without their ends, in constant memory. `-` is standard input.

    The file may be compressed (.gz, .xz, .bz2), and in UTF-8, UTF-16 or Windows-1252 unless `encoding` names another,
    or the file does so itself where the first group of `declaration` matches.
    Only LF, CRLF and CR end a line, and a line may hold `MAX_LINE_LENGTH` characters.
    """
    return chain.from_iterable(lines for lines, _ in _read_blocks(path, encoding, declaration))


def read_live_lines(path: AnyPath, encoding: str | None = None) -> Iterator[Line]:
    """The numbered lines of a file. Those of a pipe come as they are written, with a `PAUSE` wherever it runs dry."""
    lines_read = 0
    for lines, is_paused in _read_blocks(path, encoding, live=is_stream(path)):
        yield from enumerate(lines, lines_read + 1)
        lines_read += len(lines)
        if is_paused:
            yield PAUSE


def _read_blocks(
    path: AnyPath, encoding: str | None, declaration: re.Pattern[bytes] | None = None, live: bool = False
) -> Iterator[tuple[list[str], bool]]:
    """The lines that each block ends, and whether a pause follows."""
    with open_bytes(path) as stream:
        whole_blocks = chain(iter(partial(stream.read, _BLOCK_SIZE), b""), [b""])
        blocks = read_bursts(stream, _BLOCK_SIZE) if live else zip(whole_blocks, repeat(False))
        head, is_head_paused = first = next(blocks)
        refuse_foreign_file(head, path)
        is_cut = is_head_paused or len(head) == _BLOCK_SIZE
        encoding = encoding_of(head, encoding, declaration, is_cut)
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
        unfinished, lines_read, is_first = "", 0, True
        for block, is_paused in chain([first], blocks):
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
            is_first = False
            yield lines, is_paused
        if unfinished:
            yield [unfinished], False


def encoding_of(head: bytes, named: str | None, declaration: re.Pattern[bytes] | None, is_cut: bool = False) -> str:
    """The encoding of a file that starts with `head`: the one `named`, or declared, or else detected."""
    return check_encoding(named or _declared_encoding(head, declaration) or _detect_encoding(head, is_cut))


def _declared_encoding(head: bytes, declaration: re.Pattern[bytes] | None) -> str | None:
    """An encoding that only the file's own word can tell. A byte-order mark outranks it, as on the web."""
    if declaration and not head.startswith(_BYTE_ORDER_MARKS) and (match := declaration.search(head)):
        with suppress(LookupError):  # a template says `charset=CHARSET`
            name = codecs.lookup(match[1].decode()).name
            # Pages that claim Latin-1 hold the curly quotes of Windows-1252.
            return None if name.startswith("utf") or name in ("ascii", "iso8859-1") else name
    return None


def _detect_encoding(head: bytes, is_cut: bool) -> str:
    if head.isascii():
        return "utf-8"
    from charset_normalizer import from_bytes

    if is_cut and not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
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
