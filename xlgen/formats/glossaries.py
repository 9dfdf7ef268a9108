"""Translated terms, as glossary tools and spreadsheets read them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

DEEPL_MAX_TERM_BYTES = 1024
DEEPL_MAX_FILE_BYTES = 10 * 1024 * 1024
TBX_END = "</body></text>\n</martif>\n"

# XML and DeepL forbid these, and tabs and line breaks would shift a table's cells.
_CONTROLS = "[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]"
_FORMULA = re.compile(r'["\s]*[=+\-@]')

Choices = Sequence[tuple[str, float]]


class UsedWording(NamedTuple):
    """How a memory translates a term, how often, and one segment that shows it."""

    text: str
    count: int  # type: ignore[assignment]
    confidence: float
    example: str
    example_translation: str


@dataclass(frozen=True, slots=True)
class Term:
    """A phrase to translate, with its count and an example if it was found in documents, or its row if in a list.

    `wordings` are those of the user's memory, the commonest first; without a memory, None.
    """

    text: str
    count: int | None = None
    example: str = ""
    row: int = 0
    wordings: tuple[UsedWording, ...] | None = None


def printable(text: str) -> str:
    """The text on one line, trimmed, with no control characters."""
    return " ".join((text if text.isprintable() else re.sub(_CONTROLS, " ", text)).split())


def as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def sheet_header(first: Term) -> list[str]:
    found = ["count", "example"] if first.count is not None else []
    used = ["example_translation", "wordings"] if first.wordings is not None else []
    return ["source", "target", "confidence", *found, *used]


def sheet_rows(term: Term, choices: Choices) -> list[list[str | float | None]]:
    """A row for each translation, or one with no target."""
    rows = []
    given: Sequence[tuple[str, float | None]] = choices or [("", None)]
    for text, confidence in given:
        cells: list[str | float | None] = [term.text, text, confidence if confidence is None else float(confidence)]
        shown = next((wording for wording in term.wordings or () if wording.text == text), None)
        if term.count is not None:
            cells += [term.count, shown.example if shown else term.example]
        if term.wordings is not None:
            cells += [shown.example_translation if shown else "", _list_wordings(term.wordings)]
        rows.append(cells)
    return rows


def _list_wordings(wordings: Sequence[UsedWording]) -> str:
    return "; ".join(f"{wording.text} ({wording.count})" for wording in wordings)


def csv_start(first: Term) -> str:
    # Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
    return f"\ufeff{','.join(sheet_header(first))}\r\n"


def csv_rows(term: Term, choices: Choices) -> str:
    return "".join([",".join(map(_csv_cell, cells)) + "\r\n" for cells in sheet_rows(term, choices)])


def _csv_cell(cell: str | float | None) -> str:
    if isinstance(cell, str):
        return _quoted(cell)
    return "" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell)


def _quoted(cell: str) -> str:
    # Always quoted: where the list separator is a semicolon, a bare cell could be split into a formula.
    return '"' + as_text(cell).replace('"', '""') + '"'


def tsv_rows(term: Term, choices: Choices) -> str:
    """OmegaT's glossary: no header, and a third column that it shows as a comment."""
    found = "" if term.count is None else f"\t{term.count}\t{as_text(term.example)}"
    found += f"\t{as_text(_list_wordings(term.wordings))}" if term.wordings else ""
    return "".join(f"{as_text(term.text)}\t{as_text(text)}\t{confidence:.3f}{found}\n" for text, confidence in choices)


def deepl_row(term: Term, choices: Choices) -> str:
    pair = term.text, choices[0][0]
    return "\t".join(pair) + "\n" if all(len(text.encode()) <= DEEPL_MAX_TERM_BYTES for text in pair) else ""


def _escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _attribute(text: str) -> str:
    return _escape(text).replace('"', "&quot;")


def tbx_start(source_language: str) -> str:
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">\n'
        f'<martif type="TBX" xml:lang="{_attribute(source_language)}">\n'
        "<martifHeader><fileDesc><sourceDesc><p>Machine translated by xlgen</p></sourceDesc></fileDesc>"
        '<encodingDesc><p type="XCSURI">TBXXCSV02.xcs</p></encodingDesc>'
        "</martifHeader>\n<text><body>\n"
    )


def tbx_entry(term: Term, choices: Choices, languages: tuple[str, str]) -> str:
    """One concept of TBX 2008, with each translation as a term of the target language."""
    found = (
        ""
        if term.count is None
        else f'<descrip type="context">{_escape(term.example)}</descrip><note>count {term.count}</note>'
    )
    used = {wording.text: wording for wording in term.wordings or ()}
    listed = _list_wordings(term.wordings) if term.wordings else ""
    targets = f"<note>{_escape(listed)}</note>" if len(used) > 1 else ""
    for text, confidence in choices:
        shown = f'<descrip type="context">{_escape(used[text].example_translation)}</descrip>' if text in used else ""
        targets += f"<tig><term>{_escape(text)}</term>{shown}<note>confidence {confidence:.3f}</note></tig>"
    return (
        f'<termEntry>\n <langSet xml:lang="{_attribute(languages[0])}">'
        f"<tig><term>{_escape(term.text)}</term>{found}</tig></langSet>\n"
        + (f' <langSet xml:lang="{_attribute(languages[1])}">{targets}</langSet>\n' if choices else "")
        + "</termEntry>\n"
    )
