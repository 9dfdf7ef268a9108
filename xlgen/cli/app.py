"""The commands, as one Typer application."""

import logging
from importlib import import_module

import typer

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


def build_app(arguments: list[str]) -> typer.Typer:
    # Typer inspects every command that it is given, which takes longer than a translation.
    names = [name for name in arguments[:1] if name in _COMMANDS] or list(_COMMANDS)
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
