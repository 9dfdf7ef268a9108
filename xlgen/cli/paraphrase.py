"""`xlgen paraphrase`."""

from itertools import chain
from typing import Annotated

from typer import Argument, Option

from xlgen.cli import options
from xlgen.cli.printing import print_lines
from xlgen.documents.listing import RENDERERS, json_line
from xlgen.errors import XlgenError
from xlgen.paraphrase.results import Into, Method


def paraphrase(
    phrases: Annotated[list[str] | None, Argument(metavar="[PHRASE]...", help="A noun, or adjective and noun.")] = None,
    language: Annotated[
        str | None,
        Option(
            "--lang", metavar="CODE", callback=options.language_code, help="The language, if not the model's first."
        ),
    ] = None,
    into: Annotated[Into, Option(help="A noun; adjective and noun; noun, preposition, noun; or the surest.")] = "auto",
    method: Annotated[Method, Option(help="All the evidence, or Dinu and Baroni's composition alone.")] = "best",
    top: Annotated[int, Option(metavar="K", min=1, help="Paraphrases for each phrase.")] = 1,
    threshold: Annotated[
        float | None, Option(metavar="T", min=0, max=1, help="Withhold paraphrases with a lower confidence.")
    ] = None,
    format: options.Format = "text",
    model: options.Model = None,
    input: options.Input = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
) -> None:
    """Reword a noun or an adjective-noun phrase in its own language."""
    options.limit_threads(model, method)
    from xlgen.paraphrase.paraphraser import load_paraphraser

    if not phrases and input is None:
        raise XlgenError("Give a phrase, or a file of phrases with --input (- is standard input).")
    paraphraser = load_paraphraser(model, language)
    batch = chain(phrases or [])
    if input is not None:
        from xlgen.formats.phrase_lists import read_phrases

        batch = chain(batch, read_phrases(input, column, encoding, paraphraser.language))
    results = paraphraser.paraphrase_many(batch, into, top, method, threshold)
    if format == "jsonl":  # a paraphrase has more fields than a translation
        print_lines(json_line(result.to_dict()) for result in results)
    else:
        print_lines(map(RENDERERS[format], results))
