"""From the lines of a table to its cells."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from xlgen.errors import XlgenError
from xlgen.formats.headers import is_header
from xlgen.formats.text import PAUSE, Line

Row = tuple[int, list[str]]  # the number of its first line, and its cells

TITLE_ROWS = 10  # how far down a header may stand
# Besides a tab, a comma or a semicolon, columns may be parted by a gap or an arrow, or by single spaces.
GAPS, SPACES = "gaps", " "

_MAX_LINES_IN_CELL = 100
_QUOTED = re.compile(r'(?<![^\t;, ])"(?:[^"]|"")*"')  # not from the inch mark of 12"
# A terminal's colours, the padding of fixed-width exports, and the break marks of text copied from the web.
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00\x1a\u00ad\u200b\u2060]")
_WIDE_GAP = re.compile(r"\s+(?:=|=>|->|→|-|–|\|+)\s+|\s{2,}")


def clean(cell: str) -> str:
    """A cell without stray spaces, unseen codes, decomposed accents, or the quotes that a spreadsheet needs."""
    cell = " ".join((cell if cell.isprintable() else _UNSEEN.sub("", cell)).split())
    if cell[:1] in "\"'":
        if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', ""):
            cell = cell[1:-1].replace('""', '"').strip()
        if cell.startswith(("'=", "'+", "'-", "'@")):
            cell = cell[1:]
    return cell if cell.isascii() else normalize("NFC", cell)


def find_separator(texts: Sequence[str], pairs: bool) -> str | None:
    """What parts the columns of these filled lines, or None for a list. With `pairs`, something surely does."""
    unquoted = [_QUOTED.sub("x", text) for text in texts]
    shares = {mark: sum(mark in text for text in unquoted) / (len(texts) or 1) for mark in "\t;,"}
    for mark, share in shares.items():
        if share and _has_header(texts, mark, pairs):
            return mark
    if shares["\t"] >= 0.5:
        return "\t"
    mark = max(shares, key=shares.__getitem__)
    if shares[mark] > 0.5 or (pairs and shares[mark] == 0.5):
        return mark
    if not pairs:
        return "\t" if shares["\t"] else None
    return GAPS if 2 * sum(bool(_WIDE_GAP.search(text.strip())) for text in texts) > len(texts) else SPACES


def usual_width(texts: Sequence[str], separator: str | None) -> int:
    """How many cells most of these lines have."""
    widths = Counter(_QUOTED.sub("x", text).count(separator or "\n") + 1 for text in texts)
    return widths.most_common(1)[0][0] if widths else 1


def split_rows(lines: Iterator[Line], separator: str | None, name: str, width: int = 2) -> Iterator[Row]:
    """Every row, the empty ones too, with its cells as written but for their quotes. `width` is the usual one."""
    returned: deque[Line] = deque()  # lines that a stray quote had drawn into a cell
    while line := returned.popleft() if returned else next(lines, None):
        number, text = line
        if separator is None:
            yield number, [text]
        elif separator == GAPS:
            yield number, _WIDE_GAP.split(text.strip())
        else:
            text = " ".join(text.split()) if separator == SPACES else text
            cells = _split_quoted((number, text), lines, returned, separator, name, width) if '"' in text else None
            yield number, cells or text.split(separator)


def _has_header(texts: Sequence[str], mark: str, pairs: bool) -> bool:
    """Whether a header stands above lines that `mark` parts too. In a list, `text, translation` is only a phrase."""
    for index, text in enumerate(texts[:TITLE_ROWS]):
        if mark in text and is_header(text.split(mark)):
            below = texts[index + 1 :]
            parted = sum(mark in line for line in below)
            reads_as_prose = not pairs and mark != "\t" and f"{mark} " in text
            return 2 * parted > len(below) or (not reads_as_prose and (index == 0 or 4 * parted >= len(below)))
    return False


def _split_quoted(
    line: Line, lines: Iterator[Line], returned: deque[Line], separator: str, name: str, width: int
) -> list[str] | None:
    """The cells of a row, taking more lines if one holds line breaks; None if its quotes are only text."""
    number, text = line
    if '"' in text.split(separator) and separator in "\t ":  # The quotation mark as a word of its own.
        return None
    taken: list[Line] = []

    def row_lines() -> Iterator[str]:
        yield f"{text}\n"
        while len(taken) < _MAX_LINES_IN_CELL and (following := returned.popleft() if returned else next(lines, None)):
            taken.append(following)
            if following != PAUSE:
                yield f"{following[1]}\n"
            elif separator == "\t":
                return

    try:
        cells = next(csv.reader(row_lines(), delimiter=separator, skipinitialspace=separator != SPACES, strict=True))
    except csv.Error as error:
        if taken and separator != "\t":
            raise XlgenError(
                f'{name}, line {number}: a cell opens with " and is not closed. Close or remove it.'
            ) from error
        cells = None
    if cells is None or (taken and _are_rows([text, *(text for _, text in taken)], separator, width)):
        returned.extendleft(reversed(taken))
        return None
    return cells


def _are_rows(texts: list[str], separator: str, width: int) -> bool:
    """Whether the lines between two quotes are each a whole row. A comma in prose has a space after it."""
    if separator in ",;":
        texts = [text.replace(f"{separator} ", " ") for text in texts]
    return all(text.count(separator) + 1 >= width for text in texts if text.strip())
