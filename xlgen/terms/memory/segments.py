"""When a row is the same as a segment, and how the segment's translation is fitted to it."""

import re

from xlgen.formats.accelerators import without_accelerator
from xlgen.languages.placeholders import find_placeholders
from xlgen.languages.tokens import key_of
from xlgen.terms.vocabulary import Vocabulary

_PAIRED_TAG = re.compile(r"</?[^\W\d][^<>]*(?<!/)>")
_ENDINGS = " .:…"


def without_formatting(text: str) -> str:
    return _PAIRED_TAG.sub("", text) if "</" in text else text


def segment_key(text: str, language: str) -> str:
    """The same for texts that differ in style alone. An acronym keeps its capitals.

    >>> segment_key("<b>Save</b> _As PDF...", "en")
    'save as PDF'
    """
    words = without_accelerator(without_formatting(text), language).replace("’", "'").rstrip(_ENDINGS).split()
    return " ".join([word.lower() if word.istitle() and word[0].isalpha() else word for word in words])


def fit_translation(row: str, source: str, target: str, language: str, vocabulary: Vocabulary) -> str | None:
    """`target` in the style of `row`, which has the key of `source`: `name:` from `_Name`, `_Nome` is `nome:`."""
    if find_placeholders(row) != find_placeholders(source):
        if "</" in row:
            return None
        source, target = without_formatting(source), without_formatting(target)
    plain_row, plain_source = without_accelerator(row, language), without_accelerator(source, language)
    if plain_source != source:
        target = without_accelerator(target, vocabulary.code)
    if _ending(plain_row) != _ending(plain_source):
        target = target.rstrip(_ENDINGS) + _ending(plain_row)
    if plain_row[:1].isupper() and plain_source[:1].islower():
        return target[:1].upper() + target[1:]
    if plain_row[:1].islower() and plain_source[:1].isupper():
        first = key_of(target).partition(" ")[0]
        if vocabulary.is_name(first):  # `turkey` is not `Turkey`
            return None
        return target[0].lower() + target[1:] if target[1:2].islower() and vocabulary.is_common_word(first) else target
    return target or None


def _ending(text: str) -> str:
    return text[len(text.rstrip(_ENDINGS)) :]
