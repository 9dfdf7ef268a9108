"""Reading TMX translation memories."""

import re
from collections.abc import Iterator

from xlgen.errors import XlgenError
from xlgen.formats.dictionary import language_in
from xlgen.formats.glossaries import printable
from xlgen.formats.streams import AnyPath, name_of
from xlgen.formats.xml_files import XML_LANG, Element, local_name, read_elements

# These hold the codes of the original format. Any other inline element holds text.
_CODES = {"bpt", "ept", "it", "ph", "ut"}
_PLAIN_TAG = re.compile(r"</?[a-z]+>")
_VARIABLE = re.compile(r"[%${]\S{1,40}")
_DRAFT_MARKS = {"fuzzy", "obsolete"}


def read_tmx(path: AnyPath, languages: tuple[str, str]) -> Iterator[tuple[str, str]]:
    """Each unit's two languages, in any region or letter case; two empty texts if it lacks one, or is a draft."""
    found: set[str] = set()
    for unit in read_elements(path, ["tu"]):
        segments: dict[str, Element] = {}
        for variant in unit.iterchildren("{*}tuv"):
            language = language_in(variant.get(XML_LANG) or variant.get("lang") or "")
            found.add(language)
            for segment in variant.iterchildren("{*}seg"):
                segments.setdefault(language, segment)
        if all(language in segments for language in languages) and not _is_draft(unit):
            yield _text(segments[languages[0]]), _text(segments[languages[1]])
        else:
            yield "", ""
    if not found >= set(languages):
        raise XlgenError(
            f"{name_of(path)} has no TMX unit in both {' and '.join(languages)}. "
            f"Its languages are: {printable(', '.join(sorted(found))) or 'none'}. Export both."
        )


def _is_draft(unit: Element) -> bool:
    for note in unit.iter("{*}prop"):
        label, value = note.get("type", "").lower().removeprefix("x-"), (note.text or "").strip().lower()
        if value in _DRAFT_MARKS or (label in _DRAFT_MARKS and value in ("true", "yes", "1")):
            return True
    return False


def _text(element: Element) -> str:
    """Plain tags and variables read as they were written; other codes as `<g1>`, `</g1>` and `<x2/>`, as in XLIFF."""
    text = element.text or ""
    opened: dict[str | None, str] = {}
    for number, child in enumerate(element, 1):
        name, code = local_name(child), child.text or ""
        if name == "bpt":
            opened[child.get("i")] = code[1:-1] if _PLAIN_TAG.fullmatch(code) else f"g{len(opened) + 1}"
            text += f"<{opened[child.get('i')]}>"
        elif name == "ept":
            text += f"</{opened[child.get('i')]}>" if child.get("i") in opened else ""
        elif name in _CODES:
            is_readable = _VARIABLE.fullmatch(code) or _PLAIN_TAG.fullmatch(code)
            text += code if is_readable else "" if name == "it" else f"<x{child.get('x') or number}/>"
        elif name:
            text += _text(child)
        text += child.tail or ""
    return text
