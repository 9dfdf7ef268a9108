"""Reading TBX termbases: the 2008 edition and version 3, in either of its styles."""

import logging
from collections.abc import Iterable, Iterator
from itertools import product

from xlgen.errors import XlgenError
from xlgen.formats.dictionary import language_in
from xlgen.formats.glossaries import printable
from xlgen.formats.streams import AnyPath, name_of
from xlgen.formats.term_entries import Entry, Termbase, Traits, traits_of
from xlgen.formats.xml_files import XML_LANG, Element, local_name, read_elements

_LANGUAGE_SECTIONS = ("{*}langSet", "{*}langSec")
_TERM_SECTIONS = ("{*}tig", "{*}ntig", "{*}termSec")
_PROSE = {"term", "definition", "context", "subjectField", "langSet", "langSec", "tig", "ntig", "termSec"}

logger = logging.getLogger("xlgen")


def read_tbx(path: AnyPath, languages: tuple[str, str]) -> Termbase:
    """Each source term of a concept with each of its target terms. Other languages are passed over."""
    entries: list[Entry] = []
    found: set[str] = set()
    one_sided = 0
    for concept in read_elements(path, ["termEntry", "conceptEntry"]):
        shared = traits_of(_fields(concept))
        terms: dict[str, list[tuple[str, Traits]]] = {language: [] for language in languages}
        for section in concept.iterchildren(*_LANGUAGE_SECTIONS):
            language = language_in(section.get(XML_LANG) or section.get("lang") or "")
            found.add(language)
            if language in terms:
                terms[language] += _terms(section, shared)
        sources, targets = terms.values()
        if kept := [term for term in sources + targets if term[1].is_kept]:
            entries += [Entry(text, text, traits, traits) for text, traits in kept]
            continue
        one_sided += not (sources and targets)
        for (source, source_traits), (target, target_traits) in product(sources, targets):
            entries.append(Entry(source, target, source_traits, target_traits))
    if not entries:
        raise XlgenError(
            f"{name_of(path)} has no TBX concept with terms in both {' and '.join(languages)}. "
            f"Its languages are: {printable(', '.join(sorted(found))) or 'none'}. Export both."
        )
    if one_sided:
        logger.info(f"{name_of(path)}: left out {one_sided:,} concept(s) not in both {' and '.join(languages)}.")
    return Termbase(name_of(path), entries, names_languages=True)


def _terms(language_section: Element, shared: Traits) -> Iterator[tuple[str, Traits]]:
    for section in language_section.iterchildren(*_TERM_SECTIONS):
        term = section.find(".//{*}term")
        if term is not None and (text := printable("".join(term.itertext()))):
            yield text, traits_of(_fields(section), shared)


def _fields(section: Iterable[Element]) -> Iterator[tuple[str, str]]:
    """The data categories of a section, as `<termNote type="x">` or as `<x>`, without those of sections inside it."""
    for child in section:
        label = child.get("type") or local_name(child)
        if local_name(child).endswith("Grp"):
            yield from _fields(child)
        elif label and label not in _PROSE and child.text:
            yield label, child.text
