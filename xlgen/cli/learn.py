"""`xlgen learn`."""

from typing import Annotated

import typer

from xlgen.cli import options


def learn(
    memories: Annotated[
        list[str], typer.Argument(metavar="MEMORY...", help="TMX, XLIFF, translated PO, sheets of pairs, or folders.")
    ],
    output: Annotated[str, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    source: options.Source = None,
    target: options.Target = None,
    model: options.Model = None,
    encoding: options.Encoding = None,
) -> None:
    """Learn from translation memories, and save them as a folder that --memory opens at once."""
    from xlgen.documents.learn import learn

    learn(memories, output, model=model, source=source, target=target, encoding=encoding)
