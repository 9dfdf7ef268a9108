"""`xlgen translate`."""

from typing import Annotated

import typer

from xlgen.cli import options
from xlgen.cli.answering import answer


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

    translator = load(model, source, target, glossary, domain, field=field, memory=memory, encoding=encoding)
    settings = {"top": top, "threshold": threshold, "method": method, "explain": explain}
    answer(translator, phrases, input, column, encoding, format, **settings)
