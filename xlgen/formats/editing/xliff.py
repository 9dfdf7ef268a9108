"""Writing drafts into XLIFF 1.2 and 2.0."""

from collections.abc import Sequence
from copy import deepcopy

from lxml import etree

from xlgen.formats.accelerators import MARKS
from xlgen.formats.streams import AnyPath, name_of
from xlgen.formats.xliff import STAND_IN, Unit, read_xliff, units_of
from xlgen.formats.xml_files import Element, local_name, write_tree


class XliffMessage:
    is_format_string = False

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.sources = [unit.source]
        # A tool that has cut the source into segments expects the same marks in the target.
        self._segments = unit.element.findall("{*}seg-source//{*}mrk[@mtype='seg']")
        self.is_writable = not self._segments or [unit.source.strip()] == list(map(unit.text_of, self._segments))

    def write_draft(self, translations: Sequence[str], note: str) -> None:
        """Set the target, marked as needing review. The translation holds the source's tags, in their order."""
        element = self._unit.element
        target = element.find("{*}target")
        target = self._add_target() if target is None else target
        target[:], target.text = [], None
        segments = [etree.SubElement(target, segment.tag, segment.attrib) for segment in self._segments]
        self._write_text(segments[0] if segments else target, translations[0])
        if local_name(element) == "segment":
            element.attrib.update({"state": "initial", "subState": "xlgen:needs-review"})
        else:
            target.attrib.update({"state": "needs-review-translation", "state-qualifier": "mt-suggestion"})
            if element.get("approved"):
                element.set("approved", "no")
        if note:
            self._add_note(target, f"xlgen: {note}")

    def _add_target(self) -> Element:
        element = self._unit.element
        *_, before = element.iterchildren("{*}source", "{*}seg-source")
        target = _new(element, "target")
        target.tail, before.tail = before.tail, element.text
        element.insert(element.index(before) + 1, target)
        return target

    def _write_text(self, target: Element, translation: str) -> None:
        parent, tags = target, self._unit.tags
        for piece in STAND_IN.split(translation):
            if piece.startswith("</") and piece.replace("/", "") in tags and parent is not target:
                parent = parent.getparent()
            elif piece.startswith("<g") and piece in tags:
                parent = etree.SubElement(parent, tags[piece].tag, tags[piece].attrib)
            elif piece in tags:
                parent.append(deepcopy(tags[piece]))
                parent[-1].tail = None
            elif len(parent):
                parent[-1].tail = (parent[-1].tail or "") + piece
            else:
                parent.text = (parent.text or "") + piece

    def _add_note(self, target: Element, text: str) -> None:
        element = self._unit.element
        note = _new(element, "note")
        note.text = text
        if local_name(element) != "segment":
            target.addnext(note)
            return
        # In 2.0, a unit's notes come before its data and its segments.
        unit = element.getparent()
        if unit.find("{*}notes") is None:
            next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable")).addprevious(_new(unit, "notes"))
        unit.find("{*}notes").append(note)


class EditableXliff:
    marks = MARKS

    def __init__(self, path: AnyPath) -> None:
        self.name = name_of(path)
        self._root = read_xliff(path)
        self._units = [unit for unit in units_of(self._root) if unit.is_translatable and unit.source.strip()]
        self.languages = {unit.languages for unit in self._units}

    def finished_pairs(self) -> list[tuple[str, str]]:
        return [(unit.source, unit.target) for unit in self._units if unit.is_translated]

    def empty_messages(self) -> list[XliffMessage]:
        return [XliffMessage(unit) for unit in self._units if not unit.target.strip()]

    def to_bytes(self, target_language: str) -> bytes:
        """A file with targets must state their language."""
        is_version_2 = self._root.get("srcLang") is not None
        attribute = "trgLang" if is_version_2 else "target-language"
        for element in [self._root] if is_version_2 else self._root.findall("{*}file"):
            element.set(attribute, element.get(attribute) or target_language)
        return write_tree(self._root)


def _new(sibling: Element, name: str) -> Element:
    return sibling.makeelement(etree.QName(etree.QName(sibling).namespace, name))
