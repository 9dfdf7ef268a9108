"""Results as the lines that `xlgen translate` prints."""

import json
from collections.abc import Callable, Generator, Iterable
from functools import partial
from json.encoder import encode_basestring as quote
from typing import TYPE_CHECKING, Any, Literal

from xlgen.formats.glossaries import as_text, printable
from xlgen.translate.results import Result, Translation

if TYPE_CHECKING:
    from xlgen.documents.interfaces import Translator

PrintFormat = Literal["text", "tsv", "jsonl"]

_encode_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def list_translations(
    translator: "Translator", phrases: Iterable[tuple[int, str]], format: PrintFormat, **options: Any
) -> Generator[str, None, None]:
    """The lines for `phrases`, a shard at a time. Each comes with its row in a file, or 0.

    `options` are those of `translate_many`.
    """
    from xlgen.documents.spreading import phrase_shards, spread

    return spread(partial(_list_shard, translator, format, options), phrase_shards(phrases), translator)


def _list_shard(
    translator: "Translator", format: PrintFormat, options: dict[str, Any], phrases: list[tuple[int, str]]
) -> str:
    rows, texts = zip(*phrases, strict=True)
    lines = map(RENDERERS[format], translator.translate_many(list(texts), **options))
    return "".join(map(with_row, lines, rows) if format == "jsonl" else lines)


def with_row(line: str, row: int) -> str:
    """A line of JSON with the `row` of its phrase in the input file, if it came from one."""
    return f'{line[:-2]}, "row": {row}}}\n' if row else line


def json_line(value: object) -> str:
    return _encode_json(value) + "\n"


def _json(result: Result) -> str:
    """`json_line(result.to_dict())`, with the usual case written out, which takes a quarter of the time."""
    if len(result.translations) != 1 or (best := result.translations[0]).evidence is not None:
        return json_line(result.to_dict())
    adjective, noun = ["null" if word is None else quote(word) for word in (best.adjective, best.noun)]
    return (
        f'{{"source": {quote(result.source)}, "status": "ok", "translations": [{{"text": {quote(best.text)}, '
        f'"adjective": {adjective}, "noun": {noun}, "confidence": {best.confidence}, "origin": "{best.origin}"}}]}}\n'
    )


def _text(result: Result) -> str:
    source = printable(result.source)
    if not result.translations:
        return f"{source} -> [{result.status}] {result.reason}\n"
    lines = ""
    for translation in result.translations:
        lines += f"{' ' * len(source) if lines else source} -> {translation.text} ({translation.confidence:.2f})\n"
        if translation.evidence is not None:
            lines += f"{' ' * len(source)}    {translation.origin}: {printable(_evidence(translation))}\n"
    return lines


def _tsv(result: Result) -> str:
    source = as_text(printable(result.source))
    if not result.translations:
        return f"{source}\t\t\t{result.status}\t{as_text(printable(result.reason or ''))}\n"
    lines = ""
    for translation in result.translations:
        evidence = as_text(printable(_evidence(translation))) if translation.evidence is not None else ""
        lines += f"{source}\t{as_text(translation.text)}\t{translation.confidence:.3f}\tok\t{evidence}\n"
    return lines


def _evidence(translation: Translation) -> str:
    """The explanation in words, or else the numbers."""
    if translation.explanation:
        return translation.explanation
    return ", ".join(f"{name} {value:+.2f}" for name, value in (translation.evidence or {}).items())


RENDERERS: dict[PrintFormat, Callable[[Result], str]] = {
    "text": _text,
    "tsv": _tsv,
    "jsonl": _json,
}
