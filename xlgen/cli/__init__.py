"""The command line. Commands import what they need when they run, to keep the start quick."""

import gc
import logging
import sys
from importlib import import_module

import typer

from xlgen.errors import XlgenError

# Each command, or group of commands, and where it is defined.
_COMMANDS = {
    "translate": "translate.translate",
    "fill": "fill.fill",
    "export": "export.export",
    "glossary": "glossary.glossary",
    "learn": "learn.learn",
    "paraphrase": "paraphrase.paraphrase",
    "evaluate": "evaluate.evaluate",
    "train": "train.train",
    "align": "align.align",
    "info": "train.info",
    "sentences": "sentences.app",
}


def main() -> None:
    # Batches make many small objects and no cycles; at the usual pace, collecting takes a third of the time.
    gc.set_threshold(3_000_000)
    # Typer inspects every command that it is given, which takes longer than a translation.
    named = [name for name in sys.argv[1:2] if name in _COMMANDS]
    try:
        _build_app(named or list(_COMMANDS))(prog_name="xlgen")
    except XlgenError as error:
        sys.exit(f"xlgen: {error}")
    except OSError as error:
        sys.exit(f"xlgen: {error.filename}: {error.strerror}" if error.filename else f"xlgen: {error}")
    finally:
        gc.freeze()  # or else the interpreter searches all objects for cycles on its way out


def _build_app(names: list[str]) -> typer.Typer:
    app = typer.Typer(
        help="Translate terms and phrases offline, with a confidence.",
        callback=_show_notices,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in names:
        module, attribute = _COMMANDS[name].split(".")
        command = getattr(import_module(f"xlgen.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _show_notices() -> None:
    logger = logging.getLogger("xlgen")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO)
