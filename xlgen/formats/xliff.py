"""XLIFF 1.2 and 2.0: the units of a file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, name_of
from xlgen.formats.xml_files import XML_LANG, Element, local_name, read_tree

STAND_IN = re.compile(r"(</?g\d+>|<x\d+/>)")

# These hold text to translate. Any other inline element is a code, and is copied whole.
_WRAPPERS = {"g", "pc", "mrk"}
_UNFINISHED = re.compile(r"new|needs-.*")


@dataclass
class Unit:
    """One text to translate. In `source` and `target`, inline tags read `<g1>...</g1>` and `<x2/>`, and `tags` maps
    those to their elements.

    `element` is a `trans-unit` in XLIFF 1.2 and a `segment` in 2.0. `languages` are the file's tags, such as `en-US`.
    """

    element: Element
    languages: tuple[str | None, str | None]
    source: str = field(init=False)
    target: str = field(init=False)

    def __post_init__(self) -> None:
        self._target = self.element.find("{*}target")
        self.tags: dict[str, Element] = {}
        self._numbers: dict[tuple[str, str], int] = {}
        self.source = self.text_of(self.element.find("{*}source"))
        self.target = "" if self._target is None else self.text_of(self._target)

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

    def text_of(self, element: Element) -> str:
        text, numbers = element.text or "", self._numbers
        for child in element:
            name = local_name(child)
            if child.get("mtype") == "seg":
                text += self.text_of(child)
            elif name:
                number = numbers.setdefault((name, child.get("id") or str(len(numbers))), len(numbers) + 1)
                is_protected = child.get("translate") == "no" or child.get("mtype") == "protected"
                is_wrapper = name in _WRAPPERS and not is_protected
                stand_in = f"<g{number}>" if is_wrapper else f"<x{number}/>"
                self.tags.setdefault(stand_in, child)
                text += f"{stand_in}{self.text_of(child)}</g{number}>" if is_wrapper else stand_in
            text += child.tail or ""
        return text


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
