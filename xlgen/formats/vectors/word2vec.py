"""word2vec's text and binary layouts. GloVe's and fastText's text files are the first, with or without a header."""

import re
import sys
from collections.abc import Iterator, Sequence
from statistics import mode
from typing import BinaryIO

import numpy as np

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, create_bytes, plain_suffix

Rows = tuple[list[bytes], np.ndarray]

MAX_DIMENSIONS = 20_000
MAX_LINE_BYTES = 1_000_000
_MAX_WORD_BYTES = 10_000
_BLOCK_SIZE = 1 << 20
_TRUSTED_NUMBERS = 1 << 28  # The most room that is made on the word of a header alone.
_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*(\n|\Z)")
_NUMBER = re.compile(rb"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_REMEDY = "Download or export the file again."


def read_rows(head: bytes, stream: BinaryIO, name: str, limit: int | None) -> Rows:
    """The words and vectors of a file whose first bytes, `head`, have been read already."""
    header = _HEADER.match(head)
    body = head[header.end() :] if header else head
    promised, dimensions = (int(header[1]), int(header[2])) if header else (None, _guess_dimensions(body))
    if not 0 < dimensions <= MAX_DIMENSIONS:
        raise XlgenError(
            f"{name}, line 1: this is not a word followed by 1 to {MAX_DIMENSIONS:,} numbers, nor a header for such "
            "rows. Name a word2vec, GloVe, fastText or gensim file."
        )
    is_binary = header is not None and _is_binary(body, dimensions)
    reader = (_BinaryRows if is_binary else _TextRows)(name, dimensions, limit or sys.maxsize, int(bool(header)))
    reader.reserve(min((promised or 0) + 1, reader.limit, _TRUSTED_NUMBERS // dimensions))
    rest = b""
    for block in _blocks(body, stream):
        rest = reader.take(rest + block, is_last=not block)
        if reader.is_full():
            break
    found = len(reader.words)
    if promised is not None and (found > promised or (found < promised and not reader.is_full())):
        raise XlgenError(
            f"{name}, line 1: the header promises {promised:,} rows, but the file has "
            f"{'at least ' if reader.is_full() else ''}{found:,}. It is cut short, or the header is wrong. {_REMEDY}"
        )
    return reader.words, reader.matrix[:found]


def write_vectors(path: AnyPath, words: Sequence[str], matrix: np.ndarray) -> None:
    """Write word2vec text, or binary if the name ends in .bin. A space in a word becomes `_`, as gensim needs."""
    is_binary = plain_suffix(path) == ".bin"
    template = " %.6g" * matrix.shape[1] + "\n"
    with create_bytes(path) as stream:
        stream.write(f"{len(words)} {matrix.shape[1]}\n".encode())
        for word, row in zip(words, np.asarray(matrix, "<f4"), strict=True):
            word = word.replace(" ", "_")
            if is_binary:
                stream.write(word.encode() + b" " + row.tobytes() + b"\n")
            else:
                stream.write((word + template % tuple(row.tolist())).encode())


def _blocks(first: bytes, stream: BinaryIO) -> Iterator[bytes]:
    """The file in blocks, and then an empty one."""
    yield from filter(None, [first])
    while block := stream.read(_BLOCK_SIZE):
        yield block
    yield b""


def _count_numbers(line: bytes) -> int:
    """How many numbers end the line, after at least one field for the word."""
    fields = line.split()[1:]
    return next((count for count, field in enumerate(reversed(fields)) if not _NUMBER.fullmatch(field)), len(fields))


def _guess_dimensions(body: bytes) -> int:
    return mode([_count_numbers(line) for line in body.split(b"\n", 9)[:9] if line.strip()] or [0])


def _is_binary(body: bytes, dimensions: int) -> bool:
    values = body.partition(b" ")[2][: 4 * dimensions]
    has_text_row = _count_numbers(body.partition(b"\n")[0]) > dimensions // 2
    return not has_text_row and re.search(rb"[^\t\n\r -~]", values) is not None


class _Rows:
    def __init__(self, name: str, dimensions: int, limit: int, lines_read: int) -> None:
        self.name, self.dimensions, self.limit, self.lines_read = name, dimensions, limit, lines_read
        self.words: list[bytes] = []
        self.matrix = np.empty((0, dimensions), np.float32)

    def reserve(self, rows: int) -> np.ndarray:
        """The place for the vectors of the next rows, valid until the next call."""
        start = len(self.words)
        if start + rows > len(self.matrix) and not start:
            self.matrix = np.empty((rows, self.dimensions), np.float32)
        elif start + rows > len(self.matrix):
            self.matrix.resize((start + max(rows, start // 8), self.dimensions), refcheck=False)
        return self.matrix[start : start + rows]

    def is_full(self) -> bool:
        return len(self.words) >= self.limit

    def take(self, data: bytes, is_last: bool) -> bytes:
        """Read the whole rows in `data`, and return the bytes left over."""
        raise NotImplementedError


class _BinaryRows(_Rows):
    def take(self, data: bytes, is_last: bool) -> bytes:
        size, position = 4 * self.dimensions, 0
        while not self.is_full():
            space = data.find(b" ", position, position + _MAX_WORD_BYTES)
            if space < 0 or space + 1 + size > len(data):
                break
            word = data[position:space].lstrip(b"\r\n")
            if b"\n" in word:
                raise self._damaged()
            self.reserve(1)[0] = np.frombuffer(data, "<f4", self.dimensions, space + 1)
            self.words.append(word)
            position = space + 1 + size
        rest = b"" if self.is_full() else data[position:]
        if len(rest) > size + _MAX_WORD_BYTES or (is_last and rest.strip()):
            raise self._damaged()
        return rest

    def _damaged(self) -> XlgenError:
        return XlgenError(
            f"{self.name}, row {len(self.words) + 1:,}: this is not a word and {self.dimensions} binary numbers. "
            f"The file is cut short or damaged. {_REMEDY}"
        )


class _TextRows(_Rows):
    def take(self, data: bytes, is_last: bool) -> bytes:
        from xlgen.formats.vectors.numbers import parse_lines

        if is_last and data.strip() and not self.is_full() and _count_numbers(b"_ " + data) < self.dimensions:
            raise self._refusal("the file is cut short in the middle of this row")
        data += b"\n" if is_last else b""
        position = 0
        while not self.is_full():
            room = min(self.limit - len(self.words), max(len(self.matrix) - len(self.words), 1), 1024)
            values, spans = self.reserve(room), np.empty((room, 2), np.int64)
            rows, position = parse_lines(np.frombuffer(data, np.uint8), position, data.rfind(b"\n") + 1, values, spans)
            self.words += [data[start:end] for start, end in spans[:rows].tolist()]
            self.lines_read += rows
            if rows == room:
                continue
            end = data.find(b"\n", position)
            if end < 0:
                if len(data) - position > MAX_LINE_BYTES:
                    raise self._refusal(f"the line is longer than {MAX_LINE_BYTES:,} bytes")
                break
            self._take_unusual_line(data[position:end])
            self.lines_read += 1
            position = end + 1
        return data[position:]

    def _take_unusual_line(self, line: bytes) -> None:
        """An empty line, a word with a space in it, or a fault."""
        if not line.strip():
            return
        word, *fields = line.rsplit(None, self.dimensions)
        if line[:1] == b" " and len(fields) == self.dimensions - 1:
            word, fields = b" ", [word.strip(), *fields]
        found = _count_numbers(b"_ " + line if word == b" " else line)
        # "route 66" is a word, unless whole numbers are how this row writes its values.
        has_extra = found > self.dimensions and (not word.split()[-1].isdigit() or fields[0].lstrip(b"-").isdigit())
        odd = next((field for field in fields if not _NUMBER.fullmatch(field)), None)
        if odd is not None and len(fields) == self.dimensions and odd is not fields[0]:
            raise self._refusal(f"{odd[:40].decode(errors='replace')!r} is not a number")
        if found < self.dimensions or has_extra:
            raise self._refusal(f"the row has {found:,} numbers, but {self.dimensions:,} were expected")
        values = np.array([fields], np.float64)
        if not (np.abs(values) <= np.finfo(np.float32).max).all():
            raise self._refusal(f"{np.sum(~(np.abs(values) < 3e38))} of its {found:,} numbers are NaN or infinite")
        self.reserve(1)[:] = values
        self.words.append(word)

    def _refusal(self, fault: str) -> XlgenError:
        return XlgenError(f"{self.name}, line {self.lines_read + 1}: {fault}. {_REMEDY}")
