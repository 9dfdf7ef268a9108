"""Translated terms, as glossary tools and spreadsheets read them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

DEEPL_MAX_TERM_BYTES = 1024
DEEPL_MAX_FILE_BYTES = 10 * 1024 * 1024
TBX_END = "</body></text>\n</martif>\n"

# XML and DeepL forbid these, and tabs and line breaks would shift a table's cells.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_FORMULA = re.compile(r'["\s]*[=+\-@]')

Choices = Sequence[tuple[str, float]]


@dataclass(frozen=True, slots=True)
class Term:
    """A phrase to translate, with its count and an example if it was found in documents, or its row if in a list."""

    text: str
    count: int | None = None
    example: str = ""
    row: int = 0


def printable(text: str) -> str:
    """The text on one line, trimmed, with no control characters."""
    return " ".join((text if text.isprintable() else _CONTROLS.sub(" ", text)).split())


def as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def csv_start(with_counts: bool) -> str:
    # Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
    return f"\ufeffsource,target,confidence{',count,example' if with_counts else ''}\r\n"


def csv_rows(term: Term, choices: Choices) -> str:
    found = "" if term.count is None else f",{term.count},{_quoted(term.example)}"
    return "".join(f"{_quoted(term.text)},{_quoted(text)},{confidence:.3f}{found}\r\n" for text, confidence in choices)


def _quoted(cell: str) -> str:
    # Always quoted: where the list separator is a semicolon, a bare cell could be split into a formula.
    return '"' + as_text(cell).replace('"', '""') + '"'


def tsv_rows(term: Term, choices: Choices) -> str:
    """OmegaT's glossary: no header, and a third column that it shows as a comment."""
    found = "" if term.count is None else f"\t{term.count}\t{as_text(term.example)}"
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
    targets = "".join(
        f"<tig><term>{_escape(text)}</term><note>confidence {confidence:.3f}</note></tig>"
        for text, confidence in choices
    )
    return (
        f'<termEntry>\n <langSet xml:lang="{_attribute(languages[0])}">'
        f"<tig><term>{_escape(term.text)}</term>{found}</tig></langSet>\n"
        f' <langSet xml:lang="{_attribute(languages[1])}">{targets}</langSet>\n</termEntry>\n'
    )
