"""The prose of Markdown."""

import logging
import re
from collections.abc import Iterable, Iterator

from xlgen.errors import XlgenError
from xlgen.formats.web_pages import GAP, HIDDEN_TAGS, html_paragraphs, without_unclosed

# A document may also open with a rule, so front matter is known by its lines: keys, and what continues them.
_KEY = r"""["']?[\w.-]+(?: [\w.-]+)?["']?[ \t]*(?::(?= |\n)|=).*\n"""
_FRONT_MATTER = re.compile(rf"\A(---|\+\+\+) *\n{_KEY}(?:{_KEY}|(?:[ \t#\[\]].*|- .*)?\n)*?(?:\1|\.\.\.) *$", re.M)
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})([^`]*)$")
_CODE_SPAN = re.compile(r"`[^`\n]*`")
_HIDDEN_TAG = re.compile(rf"</?({'|'.join(sorted(HIDDEN_TAGS))}|title)[\s/>]", re.IGNORECASE)
_SECTION_SIZE = 500_000
_MAX_NESTING = 150  # a list takes two levels

logger = logging.getLogger("xlgen")


def markdown_paragraphs(lines: Iterable[str], name: str) -> Iterator[str]:
    """The text of each block, without code and front matter."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt(options_update={"maxNesting": _MAX_NESTING}).enable("table")
    links: dict[str, object] = {}  # the definitions so far, which later sections may use
    for number, section in enumerate(_sections(lines, name)):
        section = section if number else _FRONT_MATTER.sub("", section)
        section = _CODE_SPAN.sub(lambda code: code[0].replace("<", " "), section)  # `</pre>` closes nothing
        tokens = markdown.parse(without_unclosed(section, GAP), links)
        for token in tokens:
            if token.level >= _MAX_NESTING - 1:  # The parser would stop here, and say nothing.
                raise XlgenError(f"{name} nests lists or quotations too deep, over {_MAX_NESTING // 2 - 1} levels.")
            for child in token.children or ():
                if child.type == "html_inline" and _HIDDEN_TAG.match(child.content):  # the <style> element
                    child.content = f" {GAP} "
        yield from html_paragraphs(markdown.renderer.render(tokens, markdown.options, links), name)


def _sections(lines: Iterable[str], name: str) -> Iterator[str]:
    """A long document in parts that can be rendered alone: cut after an empty line, and never inside fenced code."""
    section: list[str] = []
    size, fence, fence_line = 0, "", 0
    for number, line in enumerate(lines, 1):
        if size > _SECTION_SIZE and not fence and not section[-1] and line[:1].strip():
            yield "\n".join(section)
            section, size = [], 0
        if match := _FENCE.match(line):
            if not fence:
                fence, fence_line = match[1], number
            elif match[1].startswith(fence) and not match[2].strip():
                fence = ""
        section.append(line.replace("\0", ""))
        size += len(line)
    if fence:
        logger.warning(f"{name}, line {fence_line}: {fence} is never closed, so the rest is skipped as code.")
    yield "\n".join(section)
