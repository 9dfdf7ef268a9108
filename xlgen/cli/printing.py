"""Results on standard output."""

import io
import json
import sys
from collections.abc import Callable, Iterable
from json.encoder import encode_basestring as quote

from xlgen.cli.options import PrintFormat
from xlgen.formats.glossaries import as_text, printable
from xlgen.phrases.results import Result, Translation

_encode_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def print_lines(lines: Iterable[str]) -> None:
    """Write text that has its own line ends, as UTF-8 whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", write_through=False)
    sys.stdout.writelines(lines)
    # A closed pipe must show here, where the command line ends quietly on it, and not at exit.
    sys.stdout.flush()


def print_results(results: Iterable[Result], format: PrintFormat) -> None:
    print_lines(map(_RENDERERS[format], results))


def json_line(value: object) -> str:
    return _encode_json(value) + "\n"


def _json(result: Result) -> str:
    """`json_line(result.to_dict())`, with the usual case written out, which takes a quarter of the time."""
    if len(result.translations) != 1 or (best := result.translations[0]).evidence is not None:
        return json_line(result.to_dict())
    adjective, noun = ["null" if word is None else quote(word) for word in (best.adjective, best.noun)]
    return (
        f'{{"source": {quote(result.source)}, "status": "ok", "translations": [{{"text": {quote(best.text)}, '
        f'"adjective": {adjective}, "noun": {noun}, "confidence": {best.confidence}}}]}}\n'
    )


def _text(result: Result) -> str:
    source = printable(result.source)
    if not result.translations:
        return f"{source} -> [{result.status}] {result.reason}\n"
    lines = ""
    for translation in result.translations:
        lines += f"{' ' * len(source) if lines else source} -> {translation.text} ({translation.confidence:.2f})\n"
        if translation.evidence is not None:
            lines += f"{' ' * len(source)}    {_evidence(translation)}\n"
    return lines


def _tsv(result: Result) -> str:
    source = as_text(printable(result.source))
    if not result.translations:
        return f"{source}\t\t\t{result.status}\t{as_text(printable(result.reason or ''))}\n"
    lines = ""
    for translation in result.translations:
        evidence = _evidence(translation) if translation.evidence else ""
        lines += f"{source}\t{as_text(translation.text)}\t{translation.confidence:.3f}\tok\t{evidence}\n"
    return lines


def _evidence(translation: Translation) -> str:
    return ", ".join(f"{name} {value:+.2f}" for name, value in (translation.evidence or {}).items())


_RENDERERS: dict[PrintFormat, Callable[[Result], str]] = {
    "text": _text,
    "tsv": _tsv,
    "jsonl": _json,
}
