"""The prose of HTML, as an HTML5 parser reads it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from xlgen.errors import XlgenError

# Stands for code, an address or a placeholder, so that the words on its two sides do not become one phrase.
GAP = "…"
CHARSET = re.compile(rb"""(?i)\A(?s:.{0,4096}?)<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([\w.:-]+)""")
# Their content is not prose.
HIDDEN_TAGS = {"iframe", "nav", "noembed", "noframes", "pre", "script", "style", "svg", "template", "textarea", "xmp"}

_INLINE_CODE_TAGS = {"code", "kbd", "math", "samp", "tt", "var"}
_INLINE_TAGS = {
    "a", "abbr", "acronym", "b", "big", "cite", "del", "dfn", "em", "font", "i", "ins", "mark", "q", "s", "small",
    "span", "strong", "sub", "sup", "u", "wbr", "-comment",
}  # fmt: skip
_ENCLOSING_TAGS = "|".join(sorted({*HIDDEN_TAGS, *_INLINE_CODE_TAGS, "title", "plaintext", "select"}))
_ENCLOSING = re.compile(rf"<(/?)({_ENCLOSING_TAGS})(?=[\s/>])[^<>]*>|<!--|-->", re.IGNORECASE)
_DIVISION = re.compile(r"<(/?)(?:div|ul|ol|blockquote|section)[\s>]", re.IGNORECASE)
_MAX_DEPTH = 10_000  # the parser's time grows with its square


def html_paragraphs(html: str, name: str) -> Iterator[str]:
    """The text of each block, without code, scripts, styles and navigation."""
    from selectolax.lexbor import LexborHTMLParser

    _check_depth(html, name)
    pieces: list[str] = []
    pending = [LexborHTMLParser(without_unclosed(html, "<br>")).root]  # None marks the end of a block
    while pending:
        node = pending.pop()
        tag = node and node.tag
        if node is not None and tag == "-text":
            pieces.append(node.text_content or "")
        elif tag in _INLINE_CODE_TAGS:
            pieces.append(f" {GAP} ")
        else:
            if tag not in _INLINE_TAGS and pieces:
                yield "".join(pieces)
                pieces = []
            if node is not None and tag not in HIDDEN_TAGS:
                pending += [] if tag in _INLINE_TAGS else [None]
                pending += reversed(list(node.iter(include_text=True)))


def without_unclosed(html: str, stand_in: str) -> str:
    """Replace each tag or comment that would hide the rest of the document because nothing closes it.

    >>> without_unclosed("<nav>Home <pre>ls</pre> Text", "|")
    '|Home <pre>ls</pre> Text'
    """
    open_tags: dict[str, list[tuple[int, int]]] = defaultdict(list)
    unclosed: list[tuple[int, int]] = []
    for found in _ENCLOSING.finditer(html):
        opened = open_tags[(found[2] or "comment").lower()]
        if found[0] == "-->":
            opened.clear()
        elif found[1]:
            del opened[-1:]
        else:
            (unclosed if found[0].endswith("/>") else opened).append(found.span())
    kept, start = [], 0
    for tag_start, tag_end in sorted(unclosed + [span for spans in open_tags.values() for span in spans]):
        kept.append(html[start:tag_start])
        start = tag_end
    return stand_in.join([*kept, html[start:]])


def _check_depth(html: str, name: str) -> None:
    closings = _DIVISION.findall(html)
    if closings.count("") - closings.count("/") > _MAX_DEPTH:
        raise XlgenError(f"{name} leaves more than {_MAX_DEPTH:,} elements open. Mend it, or save it as plain text.")
