"""XML from anywhere: nothing is fetched, and entities and deep nesting are refused."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import IO, TypeAlias

from lxml import etree

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, name_of, open_bytes

Element: TypeAlias = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_DEPTH = 256  # libxml2's own limit

_SAFE = {"resolve_entities": False, "load_dtd": False, "no_network": True, "huge_tree": False}


def local_name(element: Element) -> str:
    """The tag without its namespace. A comment or a processing instruction has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def read_tree(path: AnyPath) -> Element:
    """The root of a whole file, with its comments and CDATA, so that it can be written back."""
    with open_bytes(path) as stream:
        return parse_tree(stream, name_of(path))


def parse_tree(stream: IO[bytes], name: str) -> Element:
    with _explained(name):
        root = etree.parse(stream, etree.XMLParser(strip_cdata=False, **_SAFE)).getroot()
    _refuse_declared_entities(root, name)
    _refuse_entity_references(root, name)
    return root


def write_tree(root: Element) -> bytes:
    """The whole document of a root, in the encoding that it was read in."""
    document = root.getroottree()
    options = {"encoding": document.docinfo.encoding, "standalone": document.docinfo.standalone or None}
    return etree.tostring(document, xml_declaration=True, **options)


def read_elements(path: AnyPath, tags: Collection[str]) -> Iterator[Element]:
    """Each whole element with one of these tags, in any namespace, in constant memory.

    An element is emptied when the next is asked for. Its ancestors and their attributes can be read, and so can what
    stands before it in the file, such as a header.
    """
    with open_bytes(path) as stream:
        yield from parse_elements(stream, name_of(path), tags)


def parse_elements(stream: IO[bytes], name: str, tags: Collection[str]) -> Iterator[Element]:
    previous = None
    with _explained(name):
        events = etree.iterparse(stream, tag=[f"{{*}}{tag}" for tag in tags], **_SAFE)
        for _, element in events:
            if previous is None:
                _refuse_declared_entities(element, name)
            elif previous.getparent() is element.getparent():
                element.getparent().remove(previous)
            _refuse_entity_references(element, name)
            yield element
            element.clear(keep_tail=True)
            previous = element
    if previous is None:
        _refuse_declared_entities(events.root, name)


def check_xml(stream: IO[bytes], name: str) -> None:
    """Refuse XML that is unsafe to hand to another parser. Nothing is built, so this is quick."""

    class DoctypeRefuser:
        def doctype(self, *declaration: str) -> None:
            raise _entity_error(name)

        def close(self) -> None:
            pass

    with _explained(name):
        etree.parse(stream, etree.XMLParser(target=DoctypeRefuser(), **_SAFE))


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            raise XlgenError(f"{name} nests its XML more than {MAX_DEPTH} deep. Export it again.") from error
        if any(cause in error.msg for cause in ("amplification", "entity nesting", "entity reference loop")):
            raise _entity_error(name) from error
        raise XlgenError(f"{name} is not well-formed XML ({error.msg}). Mend it, or export it again.") from error


def _refuse_declared_entities(element: Element, name: str) -> None:
    declarations = element.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise _entity_error(name)


def _refuse_entity_references(element: Element, name: str) -> None:
    if next(element.iter(etree.Entity), None) is not None:
        raise _entity_error(name)


def _entity_error(name: str) -> XlgenError:
    return XlgenError(f"{name} uses XML entities of its own, which are unsafe to read. Export it without them.")
