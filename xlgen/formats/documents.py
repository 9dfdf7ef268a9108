"""The prose of text, Markdown, HTML, Word, gettext and XLIFF files, and of workbooks, a paragraph at a time."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from os import PathLike
from pathlib import Path

from xlgen.arguments import check_argument
from xlgen.errors import XlgenError
from xlgen.formats import po
from xlgen.formats.accelerators import without_accelerator
from xlgen.formats.markdown import markdown_paragraphs
from xlgen.formats.streams import AnyPath, name_of, plain_suffix, refuse_structured_text, refuse_web_page
from xlgen.formats.suffixes import PO_SUFFIXES, WORD_SUFFIXES, WORKBOOK_SUFFIXES, XLIFF_SUFFIXES
from xlgen.formats.tagged_text import SAMPLE_LINES, TaggedWord, tagged_sentences
from xlgen.formats.text import read_lines
from xlgen.formats.web_pages import CHARSET, GAP, html_paragraphs

Paths = AnyPath | Iterable[AnyPath]

_MARKDOWN, _HTML = {".md", ".markdown"}, {".html", ".htm", ".xhtml"}
_OFFICE = WORD_SUFFIXES | WORKBOOK_SUFFIXES
_SUFFIXES = {".txt", ".text", ".rst", ".conllu", *_MARKDOWN, *_HTML, *_OFFICE, *PO_SUFFIXES, *XLIFF_SUFFIXES}
_WRAPPED_LENGTHS = range(40, 121)
# A slash or the like, a dot inside a word, or a bracket that opens right after one.
_NOT_PROSE = re.compile(r"[/@\\_=.(](?:(?<![.(])|(?<=\w\.)[^\W\d]{2}|(?<=\w\())")
_PLACEHOLDER = re.compile(r"%[A-Z_]{4,}%?|%(\(\w+\)|\d+\$)?[-#0.\d]*l{0,2}[a-zA-Z]|%\d|\$?\{[^{}]*\}|\$\w+")


def document_files(paths: Paths) -> list[AnyPath]:
    """The files named, each once, with each folder replaced by the documents in it."""
    files: dict[Path, AnyPath] = {}
    for path in [paths] if isinstance(paths, str | PathLike) else paths:
        check_argument("documents", path, AnyPath)
        found: list[AnyPath] = [path]
        if Path(path).is_dir():
            visible = (file for file in Path(path).rglob("*") if "/." not in f"/{file.relative_to(path).as_posix()}")
            found = [file for file in sorted(visible) if plain_suffix(file) in _SUFFIXES and file.is_file()]
            found = [file for file in found if not Path(file).name.startswith("~$")]  # Office's lock on an open file
        if not found:
            raise XlgenError(f"{path} holds no document. Name files, or end their names in .txt, .md, .html or .po.")
        files |= {Path(file).resolve(): file for file in found}
    return list(files.values())


def read_paragraphs(path: AnyPath, encoding: str | None = None, translated: bool = False) -> Iterator[str]:
    """The paragraphs of a document, without markup and code. Of a catalogue: the sources, or the `translated` side."""
    for paragraph in read_document(path, encoding, translated):
        yield paragraph if isinstance(paragraph, str) else " ".join(tagged.word for tagged in paragraph)


def read_document(
    path: AnyPath, encoding: str | None = None, translated: bool = False
) -> Iterator[str] | Iterator[list[TaggedWord]]:
    """As `read_paragraphs`, but the sentences of a tagged corpus keep their tags."""
    name, suffix = name_of(path), plain_suffix(path)
    if suffix in PO_SUFFIXES:
        paragraphs = _messages(path, encoding, translated)
    elif suffix in XLIFF_SUFFIXES:
        paragraphs = _units(path, translated)
    elif suffix in _OFFICE:
        paragraphs = _office_paragraphs(path)
    elif suffix in _MARKDOWN:
        paragraphs = markdown_paragraphs(read_lines(path, encoding), name)
    elif suffix in _HTML:
        paragraphs = html_paragraphs("\n".join(read_lines(path, encoding, CHARSET)), name)
    else:
        lines = read_lines(path, encoding)
        head = list(islice(lines, SAMPLE_LINES))
        if sentences := tagged_sentences(head, lines, name):
            return sentences
        refuse_structured_text(head, path)
        refuse_web_page(next(filter(str.strip, head), ""), path)
        paragraphs = _unwrap(chain(head, lines))
    return filter(None, map(_without_addresses, paragraphs))


def text_paragraphs(texts: Iterable[str], language: str) -> Iterator[str]:
    """As `read_paragraphs`, of strings that a program or a translation memory holds."""
    plain = (without_accelerator(text, language) for text in texts)
    paragraphs = (paragraph for text in plain for paragraph in _message_paragraphs(text, "a text"))
    return filter(None, map(_without_addresses, paragraphs))


def _without_addresses(paragraph: str) -> str:
    """Put a gap for each URL, path, file name and identifier."""
    if not _NOT_PROSE.search(paragraph):
        return " ".join(paragraph.split())
    return " ".join([word if word.isalpha() or not _is_address(word) else GAP for word in paragraph.split()])


def _is_address(word: str) -> bool:
    # _emphasis_ and either/or are prose.
    word = word.strip("_\"'().,;:")
    return bool(_NOT_PROSE.search(word)) and not re.fullmatch(r"[^\W\d_]+/[^\W\d_]+", word)


def _unwrap(lines: Iterable[str]) -> Iterator[str]:
    """Join the lines of hard-wrapped text, and keep apart those of a list or a corpus."""
    paragraph: list[str] = []
    for line in lines:
        line = line.strip()
        if paragraph and not (line[:1].islower() and len(paragraph[-1]) in _WRAPPED_LENGTHS and len(paragraph) < 100):
            yield " ".join(paragraph)
            paragraph = []
        # A wide gap parts the cells of a table.
        *cells, last = re.split(r"\t| {3,}| \| ", line) if "\t" in line or "   " in line or "|" in line else [line]
        if cells:
            yield " ".join([*paragraph, cells[0]])
            yield from cells[1:]
            paragraph = []
        paragraph.append(last)
    yield " ".join(paragraph)


def _messages(path: AnyPath, encoding: str | None, translated: bool) -> Iterator[str]:
    catalogue = po.read_catalogue(path, encoding)
    marks = po.accelerator_marks(catalogue)
    language = re.split("[-_@]", catalogue.metadata.get("Language", ""))[0] if translated else "en"
    for entry in catalogue:
        if entry.obsolete or (translated and entry.fuzzy):
            continue
        texts = [entry.msgstr, *entry.msgstr_plural.values()] if translated else [entry.msgid, entry.msgid_plural]
        for text in texts:
            yield from _message_paragraphs(without_accelerator(text, language, marks), name_of(path))


def _units(path: AnyPath, translated: bool) -> Iterator[str]:
    from xlgen.formats.xliff import STAND_IN, read_units

    for unit in read_units(path):
        if unit.is_translated if translated else unit.is_translatable:
            # Formatting does not end a phrase, but a code does.
            text = STAND_IN.sub(lambda tag: f" {GAP} " * ("x" in tag[0]), unit.target if translated else unit.source)
            language = re.split("[-_]", unit.languages[translated] or "en")[0]
            yield from _message_paragraphs(without_accelerator(text, language), name_of(path))


def _office_paragraphs(path: AnyPath) -> Iterator[str]:
    if plain_suffix(path) in WORD_SUFFIXES:
        from xlgen.formats.office import word_paragraphs

        texts = word_paragraphs(path)
    else:
        from xlgen.formats.sheets import read_sheets

        texts = (cell for sheet in read_sheets(path) for _, cells in sheet.rows for cell in cells)
    return (paragraph for text in texts for paragraph in _unwrap(text.split("\n")))


def _message_paragraphs(text: str, name: str) -> Iterator[str]:
    text = _PLACEHOLDER.sub(GAP, text)
    return html_paragraphs(text, name) if "</" in text else _unwrap(text.split("\n"))
