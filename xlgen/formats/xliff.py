"""XLIFF 1.2 and 2.0: the units of a file, and writing a target into one."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field

from lxml import etree

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, name_of
from xlgen.formats.xml_files import XML_LANG, Element, local_name, read_tree

XLIFF_SUFFIXES = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")

# These hold text to translate. Any other inline element is a code, and is copied whole.
_WRAPPERS = {"g", "pc", "mrk"}
_STAND_IN = re.compile(r"(</?g\d+>|<x\d+/>)")
_UNFINISHED = re.compile(r"new|needs-.*")


@dataclass
class Unit:
    """One text to translate. In `source` and `target`, inline tags read `<g1>...</g1>` and `<x2/>`.

    `element` is a `trans-unit` in XLIFF 1.2 and a `segment` in 2.0. `languages` are the file's tags, such as `en-US`.
    """

    element: Element
    languages: tuple[str | None, str | None]
    source: str = field(init=False)
    target: str = field(init=False)

    def __post_init__(self) -> None:
        self._source, self._target = self.element.find("{*}source"), self.element.find("{*}target")
        self._tags: dict[str, Element] = {}
        numbers: dict[tuple[str, str], int] = {}
        self.source = self._text(self._source, numbers)
        self.target = "" if self._target is None else self._text(self._target, numbers)

    @property
    def is_translatable(self) -> bool:
        flags = (element.get("translate") for element in [self.element, *self.element.iterancestors()])
        return next(filter(None, flags), "yes") != "no"

    @property
    def is_translated(self) -> bool:
        """Whether it has a target that is not marked as a draft."""
        if not self.target.strip():
            return False
        if local_name(self.element) == "segment":
            return self.element.get("state") != "initial"
        return self.element.get("approved") == "yes" or not _UNFINISHED.fullmatch(self._target.get("state", ""))

    def write_draft(self, translation: str) -> None:
        """Set the target, marked as needing review. The translation must hold the source's tags, well nested."""
        target = self._target if self._target is not None else self._add_target()
        target[:], target.text = [], None
        self._write_text(target, translation)
        if local_name(self.element) == "segment":
            self.element.attrib.update({"state": "initial", "subState": "xlgen:needs-review"})
            return
        target.attrib.update({"state": "needs-review-translation", "state-qualifier": "mt-suggestion"})
        if self.element.get("approved"):
            self.element.set("approved", "no")

    def _text(self, element: Element, numbers: dict[tuple[str, str], int]) -> str:
        text = element.text or ""
        for child in element:
            name = local_name(child)
            if child.get("mtype") == "seg":
                text += self._text(child, numbers)
            elif name:
                number = numbers.setdefault((name, child.get("id") or str(len(numbers))), len(numbers) + 1)
                is_protected = child.get("translate") == "no" or child.get("mtype") == "protected"
                is_wrapper = name in _WRAPPERS and not is_protected
                stand_in = f"<g{number}>" if is_wrapper else f"<x{number}/>"
                self._tags.setdefault(stand_in, child)
                text += f"{stand_in}{self._text(child, numbers)}</g{number}>" if is_wrapper else stand_in
            text += child.tail or ""
        return text

    def _add_target(self) -> Element:
        before = self.element.findall("{*}seg-source") or [self._source]
        self._target = self.element.makeelement(self._source.tag.removesuffix("source") + "target")
        self._target.tail = before[0].tail
        if self.element.text and self.element.text.isspace():
            before[0].tail = self.element.text
        self.element.insert(self.element.index(before[0]) + 1, self._target)
        return self._target

    def _write_text(self, parent: Element, translation: str) -> None:
        for piece in _STAND_IN.split(translation):
            if piece.startswith("</") and piece.replace("/", "") in self._tags:
                parent = parent.getparent()
            elif piece.startswith("<g") and piece in self._tags:
                parent = etree.SubElement(parent, self._tags[piece].tag, self._tags[piece].attrib)
            elif piece in self._tags:
                parent.append(deepcopy(self._tags[piece]))
                parent[-1].tail = None
            elif len(parent):
                parent[-1].tail = (parent[-1].tail or "") + piece
            else:
                parent.text = (parent.text or "") + piece


def read_xliff(path: AnyPath) -> Element:
    root = read_tree(path)
    if local_name(root) != "xliff":
        raise XlgenError(f"{name_of(path)} is not XLIFF: it opens with <{local_name(root)}>. Export it as XLIFF.")
    return root


def units_of(root: Element) -> Iterator[Unit]:
    for file in root.iterfind("{*}file"):
        source_language = file.get("source-language") or root.get("srcLang")
        target_language = file.get("target-language") or root.get("trgLang")
        for element in file.iter("{*}trans-unit", "{*}segment"):
            if element.find("{*}source") is not None:
                target = element.find("{*}target")
                stated = None if target is None else target.get(XML_LANG)
                yield Unit(element, (source_language, target_language or stated))


def read_units(path: AnyPath) -> Iterator[Unit]:
    return units_of(read_xliff(path))
