"""`xlgen train` and `xlgen info`."""

from pathlib import Path
from typing import Annotated

import typer

from xlgen.cli import options


def train(
    config: Annotated[Path, typer.Argument(help="A TOML file that names the text, the dictionary and any settings.")],
    output: Annotated[Path, typer.Option(help="The model folder to write.")],
    data_dir: Annotated[Path | None, typer.Option(help="Where the config's relative paths start.")] = None,
    cache: Annotated[Path | None, typer.Option(help="Where finished stages are kept.  [default: OUTPUT.cache]")] = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Build a phrase model from raw text. A second run resumes where the first stopped."""
    from xlgen.parallel.executors import open_executor
    from xlgen.training import build

    with open_executor(scheduler) as executor:
        build.train(config, output, data_dir, cache=cache, executor=executor)


def info(model: options.Model = None) -> None:
    """Show a model's sizes, settings, sources and licence."""
    from xlgen.model.about import describe_model

    typer.echo(describe_model(model))
