"""Keeping documents in the target language out of a search for source terms."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain

from xlgen.corpus.text import Line
from xlgen.errors import XlgenError
from xlgen.formats.documents import document_files, read_document, text_paragraphs
from xlgen.formats.streams import name_of
from xlgen.formats.texts import Documents
from xlgen.languages.tokens import tokenise
from xlgen.translate.translator import Translator

_SAMPLE_WORDS = 20_000
_COMPARED_WORDS = 1_000
_FEWEST_FOREIGN_WORDS = 4
_FOREIGN_RATIO = 4  # a text in both languages is read

logger = logging.getLogger("xlgen")


def source_paragraphs(translator: Translator, documents: Documents, encoding: str | None) -> Iterator[Line]:
    """The paragraphs of the documents. One in the target language is skipped with a notice, or refused if all are."""
    yield from text_paragraphs(documents.texts, translator.source)
    files, foreign = document_files(documents.paths), []
    for file in files:
        paragraphs: Iterator[Line] = read_document(file, encoding)
        head, words = _sample(paragraphs)
        if _are_target_words(words[:: len(words) // _COMPARED_WORDS + 1], translator):
            foreign.append(name_of(file))
        else:
            yield from chain(head, paragraphs)
    if foreign:
        names = ", ".join(foreign[:5]) + (f" and {len(foreign) - 5:,} more" if len(foreign) > 5 else "")
        source, target = translator.source_language.grammar.name, translator.reversed().source_language.grammar.name
        if len(foreign) == len(files):
            raise XlgenError(f"{names}: the text is {target}, not {source}. Pass --from {translator.target}.")
        logger.warning(f"Skipped {names}: the text is {target}. Read it with --from {translator.target}.")


def _sample(paragraphs: Iterable[Line]) -> tuple[list[Line], list[str]]:
    head: list[Line] = []
    words: list[str] = []
    for paragraph in paragraphs:
        head.append(paragraph)
        text = paragraph if isinstance(paragraph, str) else " ".join(tagged.word for tagged in paragraph)
        words += tokenise(text[: 10 * _SAMPLE_WORDS].lower())
        if len(words) > _SAMPLE_WORDS:
            break
    return head, words


def _are_target_words(words: list[str], translator: Translator) -> bool:
    """Whether far more words are clearly the target language's: ten times as frequent there, or known only there."""
    lexicons = translator.source_language.lexicon, translator.reversed().source_language.lexicon
    margins = []
    for word in filter(str.isalpha, words):
        source_zipf, target_zipf = (getattr(lexicon.word_list.get(word), "zipf", 0) for lexicon in lexicons)
        margins.append(target_zipf - source_zipf)
    in_source, in_target = sum(margin <= -1 for margin in margins), sum(margin >= 1 for margin in margins)
    return in_target >= max(_FEWEST_FOREIGN_WORDS, _FOREIGN_RATIO * in_source)
