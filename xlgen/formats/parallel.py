"""Plain text with a sentence a line, alone or as the two sides of a bitext."""

from itertools import islice

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, name_of, refuse_web_page
from xlgen.formats.text import read_lines

MAX_TRAINING_LINES = 200_000


def read_sentences(path: AnyPath, encoding: str | None = None) -> list[str]:
    """Every line of a corpus, the empty ones too, since a line's number ties it to its translation."""
    lines = list(islice(read_lines(path, encoding), MAX_TRAINING_LINES + 1))
    if len(lines) > MAX_TRAINING_LINES:
        raise XlgenError(f"{name_of(path)} has more than {MAX_TRAINING_LINES:,} lines. Use a part of it.")
    if not any(map(str.strip, lines)):
        raise XlgenError(f"{name_of(path)} holds no text. Put a sentence on each line.")
    refuse_web_page(lines[0], path)
    return lines


def read_parallel(source: AnyPath, target: AnyPath, encoding: str | None = None) -> tuple[list[str], list[str]]:
    """The lines of two files that translate each other line by line. Surplus empty lines at the end are left out."""
    sources, targets = read_sentences(source, encoding), read_sentences(target, encoding)
    size = min(len(sources), len(targets))
    if any(map(str.strip, sources[size:] + targets[size:])):
        raise XlgenError(
            f"{name_of(source)} has {len(sources)} lines, but {name_of(target)} has {len(targets)}. Each line must "
            "translate the same line of the other file; training text that does so only roughly needs --window."
        )
    return sources[:size], targets[:size]
