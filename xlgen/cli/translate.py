"""`xlgen translate`."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from typing import Annotated

import typer

from xlgen.cli import options
from xlgen.cli.printing import print_lines
from xlgen.documents.listing import list_translations


def translate(
    phrases: Annotated[list[str] | None, typer.Argument(metavar="[PHRASE]...", help="Each in quotes.")] = None,
    input: options.Input = None,
    source: options.Source = None,
    target: options.Target = None,
    model: options.Model = None,
    top: options.Top = 1,
    threshold: options.Threshold = 0.0,
    method: options.MethodName = "best",
    format: options.Format = "text",
    explain: options.Explain = False,
    field: options.Field = None,
    glossary: options.Glossary = None,
    memory: options.Memory = None,
    domain: options.Domain = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
) -> None:
    """Translate words and noun phrases, given as arguments, in a file or on standard input."""
    options.limit_threads(model, method)
    from xlgen.translate.translator import load

    translator = load(model, source, target, glossary, domain, field=field, memory=memory)
    if not phrases or phrases == ["-"]:
        phrases, input = [], input or "-"
    batches: Iterable[Iterable[str]] = [phrases]
    if input == "-" and sys.stdin.isatty():
        batches = chain(batches, _typed_lines())
    elif input is not None:
        from xlgen.formats.phrase_lists import read_phrases

        batches = [chain(phrases, read_phrases(input, column, encoding, translator.source))]
    for batch in batches:
        shards = list_translations(
            translator, batch, format, top=top, threshold=threshold, method=method, explain=explain
        )
        with closing(shards):
            for lines in shards:
                print_lines([lines])


def _typed_lines() -> Iterator[list[str]]:
    print("Type one phrase a line. End with Ctrl-D (Ctrl-Z on Windows).", file=sys.stderr)
    return ([line.strip()] for line in sys.stdin if line.strip())
