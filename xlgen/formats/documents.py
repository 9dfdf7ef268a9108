"""The prose of text, Markdown, HTML and gettext files, a paragraph at a time."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from os import PathLike
from pathlib import Path

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, name_of, plain_suffix
from xlgen.formats.text import read_lines

Paths = AnyPath | Iterable[AnyPath]

# Stands for code, an address or a placeholder, so that the words on its two sides do not become one phrase.
GAP = "…"

_MARKDOWN, _HTML, _GETTEXT = {".md", ".markdown"}, {".html", ".htm", ".xhtml"}, {".po", ".pot"}
_SUFFIXES = {".txt", ".text", ".rst", *_MARKDOWN, *_HTML, *_GETTEXT}
_WRAPPED_LENGTHS = range(40, 121)
# A slash or the like, a dot inside a word, or a bracket that opens right after one.
_NOT_PROSE = re.compile(r"[/@\\_=.(](?:(?<![.(])|(?<=\w\.)[^\W\d]{2}|(?<=\w\())")
_PLACEHOLDER = re.compile(r"%(\(\w+\)|\d+\$)?[-#0.\d]*l{0,2}[a-zA-Z]|%\d|\$?\{[^{}]*\}|\$\w+")
_ACCELERATOR = re.compile(r"[_&](?=[^\W\d_])(?!\w+;)")
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n.*?\n\1\n", re.DOTALL)
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})([^`]*)$")
_MARKDOWN_SECTION = 500_000
_CODE_TAGS = {"code", "kbd", "math", "nav", "pre", "samp", "script", "style", "svg", "template", "tt", "var"}
_INLINE_TAGS = {
    "a", "abbr", "acronym", "b", "big", "cite", "del", "dfn", "em", "font", "i", "ins", "mark", "q", "s", "small",
    "span", "strong", "sub", "sup", "u", "wbr",
}  # fmt: skip
_INLINE_CODE_TAGS = {"code", "kbd", "math", "samp", "tt", "var"}


def document_files(paths: Paths) -> list[AnyPath]:
    """The files named, each once, with each folder replaced by the documents in it."""
    files: dict[Path, AnyPath] = {}
    for path in [paths] if isinstance(paths, str | PathLike) else paths:
        found: list[AnyPath] = [path]
        if Path(path).is_dir():
            visible = (file for file in Path(path).rglob("*") if "/." not in f"/{file.relative_to(path).as_posix()}")
            found = [file for file in sorted(visible) if plain_suffix(file) in _SUFFIXES and file.is_file()]
        if not found:
            raise XlgenError(f"{path} holds no document. Name files, or end their names in .txt, .md, .html or .po.")
        files |= {Path(file).resolve(): file for file in found}
    return list(files.values())


def read_paragraphs(path: AnyPath, encoding: str | None = None, translated: bool = False) -> Iterator[str]:
    """The paragraphs of a document, without markup and code. Of a PO file: the sources, or the `translated` side."""
    lines, suffix = read_lines(path, encoding), plain_suffix(path)
    if suffix in _GETTEXT:
        paragraphs = _messages(lines, translated, name_of(path))
    elif suffix in _MARKDOWN:
        paragraphs = _html_paragraphs(_render_markdown(lines))
    else:
        paragraphs = _html_paragraphs(lines) if suffix in _HTML else _unwrap(lines)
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


def _render_markdown(lines: Iterable[str]) -> Iterator[str]:
    from markdown_it import MarkdownIt

    markdown = MarkdownIt().enable("table")
    links: dict[str, object] = {}  # the definitions so far, which later sections may use
    for number, section in enumerate(_markdown_sections(lines)):
        yield from markdown.render(section if number else _FRONT_MATTER.sub("", section), links).split("\n")


def _markdown_sections(lines: Iterable[str]) -> Iterator[str]:
    """A long document in parts that can be rendered alone: cut after an empty line, and never inside fenced code."""
    section: list[str] = []
    size, fence = 0, ""
    for line in lines:
        if size > _MARKDOWN_SECTION and not fence and not section[-1] and line[:1].strip():
            yield "\n".join(section)
            section, size = [], 0
        if match := _FENCE.match(line):
            fence = match[1] if not fence else "" if match[1].startswith(fence) and not match[2].strip() else fence
        section.append(line)
        size += len(line)
    yield "\n".join(section)


def _messages(lines: Iterable[str], translated: bool, name: str) -> Iterator[str]:
    import polib

    try:
        catalogue = polib.pofile("\n".join(lines) + "\n", encoding="utf-8")
    except (OSError, ValueError) as error:
        raise XlgenError(f"{name}: {error}. Check the file with `msgfmt --check`.") from error
    for entry in catalogue:
        if entry.obsolete or (translated and entry.fuzzy):
            continue
        texts = [entry.msgstr, *entry.msgstr_plural.values()] if translated else [entry.msgid, entry.msgid_plural]
        for text in texts:
            text = _PLACEHOLDER.sub(GAP, text)
            text = _ACCELERATOR.sub("", text) if len(_ACCELERATOR.findall(text)) == 1 else text
            yield from _html_paragraphs([text]) if "</" in text else _unwrap(text.split("\n"))


def _html_paragraphs(lines: Iterable[str]) -> Iterator[str]:
    parser = _Prose()
    batch: list[str] = []
    for line in lines:
        batch.append(line)
        if len(batch) == 2000:
            parser.feed("\n".join([*batch, ""]))
            yield from parser.paragraphs
            batch, parser.paragraphs = [], []
    parser.feed("\n".join(batch))
    parser.close()
    parser.end_paragraph()
    yield from parser.paragraphs


class _Prose(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[str] = []
        self._pieces: list[str] = []
        self._open_code: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._pass(tag)
        if tag in _CODE_TAGS:
            self.handle_data(f" {GAP} " if tag in _INLINE_CODE_TAGS else "")
            self._open_code.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._open_code:
            while self._open_code.pop() != tag:
                pass
        self._pass(tag)

    def handle_data(self, data: str) -> None:
        if not self._open_code:
            self._pieces.append(data)

    def end_paragraph(self) -> None:
        if self._pieces:
            self.paragraphs.append("".join(self._pieces))
            self._pieces = []

    def _pass(self, tag: str) -> None:
        if tag in _INLINE_TAGS or tag in _INLINE_CODE_TAGS:
            return
        self.end_paragraph()
        # A block ends inline code that was never closed, as in a browser.
        if tag in ("p", "div", "li", "td"):
            self._open_code = [open_tag for open_tag in self._open_code if open_tag not in _INLINE_CODE_TAGS]
