"""Terms with the wordings that the user's memories give them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from xlgen.formats.documents import document_files
from xlgen.formats.glossaries import Term
from xlgen.formats.memories import OtherLanguagesError, Pair, is_bilingual, read_segments
from xlgen.formats.streams import AnyPath, plain_suffix
from xlgen.formats.suffixes import PO_SUFFIXES, XLIFF_SUFFIXES
from xlgen.formats.texts import Documents
from xlgen.terms.user_wording import is_saved_memory, read_memory_pairs
from xlgen.translate.translator import Translator


def open_memories(translator: Translator, documents: Documents, encoding: str | None) -> tuple[Translator, Documents]:
    """The translator with the documents that are memories, and the documents with those as their source texts."""
    languages = translator.source, translator.target
    saved = [path for path in documents.paths if is_saved_memory(path)]
    files: list[AnyPath] = []
    pairs: list[Pair] = []
    texts: list[str] = []
    for file in document_files([path for path in documents.paths if path not in saved]):
        if plain_suffix(file) in PO_SUFFIXES | XLIFF_SUFFIXES:
            found, is_reversed = _catalogue_pairs(file, languages, encoding)
            is_text = not is_reversed  # its untranslated entries hold terms too
        else:
            is_text = not is_bilingual(file, languages, encoding)
            found = [] if is_text else read_memory_pairs(file, translator.direction, encoding)
        pairs += found
        files += [file] * is_text
        texts += [] if is_text else [source for source, _ in found]
    texts += [source for source, _ in read_memory_pairs(saved, translator.direction)]
    if saved or pairs:
        translator = translator.with_memory([*saved, *pairs])
    return translator, Documents(files, chain(texts, documents.texts))


def _catalogue_pairs(file: AnyPath, languages: tuple[str, str], encoding: str | None) -> tuple[list[Pair], bool]:
    """Its finished entries, and whether it translates into the source language."""
    try:
        segments = read_segments(file, languages, encoding)
    except OtherLanguagesError:
        return [], False
    return segments.pairs, segments.is_reversed


def with_wordings(terms: Iterable[Term], translator: Translator) -> Iterable[Term]:
    """Without the labels that only look like terms, as their translations show: `Trim image`, `Ritaglia immagine`."""
    stack = translator.stack
    if stack is None or stack.memory is None:
        return terms
    kept = (term for term in terms if not stack.memory.is_command(term.text))
    return (replace(term, wordings=tuple(stack.used_wordings(term.text))) for term in kept)
