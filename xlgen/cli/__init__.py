"""The command line. Commands import what they need when they run, to keep the start quick."""

import gc
import logging
import sys

import typer

from xlgen.cli import align, evaluate, export, glossary, paraphrase, sentences, train, translate
from xlgen.errors import XlgenError

app = typer.Typer(
    help="Translate terms and phrases offline, with a confidence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(translate.translate)
app.command()(export.export)
app.command()(glossary.glossary)
app.command()(paraphrase.paraphrase)
app.command()(evaluate.evaluate)
app.command()(train.train)
app.command()(align.align)
app.command()(train.info)
app.add_typer(sentences.app, name="sentences")


@app.callback()
def _show_notices() -> None:
    logger = logging.getLogger("xlgen")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO)


def main() -> None:
    # Batches make many small objects and no cycles; at the usual pace, collecting takes a third of the time.
    gc.set_threshold(200_000)
    try:
        app(prog_name="xlgen")
    except XlgenError as error:
        sys.exit(f"xlgen: {error}")
    except OSError as error:
        sys.exit(f"xlgen: {error.filename}: {error.strerror}" if error.filename else f"xlgen: {error}")
