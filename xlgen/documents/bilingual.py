"""Terms with the wordings that the user's memories give them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from xlgen.formats.documents import document_files
from xlgen.formats.glossaries import Term
from xlgen.formats.memories import OtherLanguagesError, Pair, read_bilingual_sheet, read_segments
from xlgen.formats.streams import AnyPath, plain_suffix
from xlgen.formats.suffixes import PO_SUFFIXES, XLIFF_SUFFIXES
from xlgen.formats.texts import Documents
from xlgen.model.phrases import Direction
from xlgen.terms.orientation import runs_backwards
from xlgen.terms.user_wording import is_saved_memory, read_memory_pairs
from xlgen.translate.translator import Translator


def open_memories(translator: Translator, documents: Documents, encoding: str | None) -> tuple[Translator, Documents]:
    """The translator with the documents that are memories, and the documents with those as their source texts."""
    saved = [path for path in documents.paths if is_saved_memory(path)]
    files: list[AnyPath] = []
    pairs: list[Pair] = []
    texts: list[str] = []
    for file in document_files([path for path in documents.paths if path not in saved]):
        found, is_document = _pairs_of(file, translator.direction, encoding)
        pairs += filter(all, found)
        if is_document:
            files.append(file)
        else:
            texts += [source for source, _ in found]
    texts += [source for source, _ in read_memory_pairs(saved, translator.direction)]
    if saved or pairs:
        translator = translator.with_memory([*saved, *pairs])
    return translator, Documents(files, chain(texts, documents.texts))


def _pairs_of(file: AnyPath, direction: Direction, encoding: str | None) -> tuple[list[Pair], bool]:
    """A file's pairs, if it has any, and whether its source text is still to be read as a document's."""
    languages, suffix = (direction.source.code, direction.target.code), plain_suffix(file)
    if suffix == ".tmx":
        return read_memory_pairs(file, direction, encoding), False
    if suffix in PO_SUFFIXES | XLIFF_SUFFIXES:
        try:
            segments = read_segments(file, languages, encoding)
        except OtherLanguagesError:
            return [], True
        return segments.pairs, not segments.is_reversed  # its untranslated entries hold terms too
    if (rows := read_bilingual_sheet(file, languages, encoding)) is None:
        return [], True
    return [(second, first) for first, second in rows] if runs_backwards(rows, direction) else rows, False


def with_wordings(terms: Iterable[Term], translator: Translator) -> Iterable[Term]:
    """Without the labels that only look like terms, as their translations show: `Trim image`, `Ritaglia immagine`."""
    stack = translator.stack
    if stack is None or stack.memory is None:
        return terms
    kept = (term for term in terms if not stack.memory.is_command(term.text))
    return (replace(term, wordings=tuple(stack.used_wordings(term.text))) for term in kept)
