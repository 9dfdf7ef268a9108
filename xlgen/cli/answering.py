"""Printing the translations of arguments, of a file, or of a pipe as its lines come."""

import sys
from collections.abc import Iterable
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING, Any

from xlgen.cli.printing import print_lines
from xlgen.documents.listing import PrintFormat, list_translations

if TYPE_CHECKING:
    from xlgen.documents.interfaces import Translator


def answer(
    translator: "Translator",
    phrases: list[str] | None,
    input: str | None,
    column: str | None,
    encoding: str | None,
    format: PrintFormat,
    **options: Any,
) -> None:
    """Translate `phrases`, then `input`; with neither, standard input. `options` are those of `translate_many`."""
    translator.translate_many([], **options)  # refuses wrong options before any input is read
    if not phrases or phrases == ["-"]:
        phrases, input = [], input or "-"
    bursts: Iterable[Iterable[tuple[int, str]]] = [[(0, phrase) for phrase in phrases]]
    if input is not None:
        from xlgen.formats.phrase_lists import read_phrase_bursts
        from xlgen.formats.streams import check_output

        check_output("-", [input])  # After `>> list.txt`, the answers would be read as phrases, without end.
        if input == "-" and sys.stdin.isatty():
            print("Type one phrase a line. End with Ctrl-D (Ctrl-Z on Windows).", file=sys.stderr)
        bursts = chain(bursts, read_phrase_bursts(input, column, encoding, translator.source))
    for burst in bursts:
        with closing(list_translations(translator, burst, format, **options)) as shards:
            for lines in shards:
                print_lines([lines])
