"""What a translation takes from the look of its source: capitals, final punctuation, spacing and accelerator."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from xlgen.formats.accelerators import find_accelerator
from xlgen.formats.glossaries import printable
from xlgen.languages.placeholders import PLACEHOLDER, mask

# Outer spaces, a line break, a tab or a wide gap. A break before a small letter only wraps a phrase.
_GAP = re.compile(r"(\A\s+|(?<!\s)(?:\s+\Z|(?! ?\r?\n[a-zà-ÿ])(?: {3}| {0,2}[\t\r\n])\s*))")
_ENCLOSED = re.compile(r"(<(\w+)(?:\s[^<>]*)?>\s*)([^<>]*[^<>\s])(\s*</\2>)")
_FINAL_MARKS = ".:;!?…"
_OPENING = re.compile(r"""(?:<\w[^<>]*(?<!/)>|[\s"'“‘«(\[*•¿¡]|[-–—] )*""")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_ACRONYM = 4


class Phrase(NamedTuple):
    """A text for the translator, and what stood `before` and `after` it. `accelerator` is a mark and its letter."""

    text: str
    before: str = ""
    after: str = ""
    accelerator: str = ""

    def present(self, translation: str) -> str:
        """
        >>> Phrase("Red wine:", after=" ", accelerator="_R").present("vino rosso")
        'Vino _rosso: '
        """
        translation = _with_final_marks(self.text, _with_capitals(self.text, translation))
        if self.accelerator:
            translation = _with_accelerator(translation, *self.accelerator)
        return self.before + translation + self.after


def split_phrases(text: str, language: str, marks: str) -> list[Phrase]:
    r"""The lines or columns of a text that is not blank. `marks` are those that an accelerator may have.

    >>> split_phrases(" <b>_Name</b>\tSize\n", "en", "_")
    [Phrase(text='Name', before=' <b>', after='</b>\t', accelerator='_N'), Phrase(text='Size', before='', after='\n', accelerator='')]
    """  # noqa: E501
    pieces = _GAP.split(text)  # phrases at the even places, and gaps between them
    indent = ""
    if not pieces[0]:
        _, indent, *pieces = pieces
    phrases = []
    for piece, gap in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        if piece:
            phrases.append(_phrase(piece, indent, gap, language, marks))
            indent = ""
    return phrases


def join_phrases(phrases: Sequence[Phrase], translations: Sequence[str]) -> str:
    return "".join(map(Phrase.present, phrases, translations))


def _phrase(text: str, before: str, after: str, language: str, marks: str) -> Phrase:
    if enclosed := _ENCLOSED.fullmatch(text):
        before, text, after = before + enclosed[1], enclosed[3], enclosed[4] + after
    text = normalize("NFC", printable(text))
    index = find_accelerator(text, language, marks)
    if index is None or PLACEHOLDER.match(text, index) or _joins_two_words(text, index, language):
        return Phrase(text, before, after)
    return Phrase(text[:index] + text[index + 1 :], before, after, text[index : index + 2])


def _joins_two_words(text: str, index: int, language: str) -> bool:
    """Whether the mark is the `and` of `salt&pepper`, and not the accelerator of `Pre&view`."""
    left, right = _FIRST_WORD.match(text[:index][::-1]), _FIRST_WORD.match(text, index + 1)
    if text[index] != "&" or not left or not right or min(len(left[0]), len(right[0])) < 3:
        return False
    from wordfreq import available_languages, word_frequency

    return language in available_languages() and word_frequency(left[0][::-1] + right[0], language) < 1e-7


def _with_capitals(source: str, translation: str) -> str:
    if source.islower():
        return translation
    prose = mask(source).text
    if prose.isupper() and sum(map(str.isalpha, prose)) > _LONGEST_ACRONYM:
        masked = mask(translation)
        return masked.restore(masked.text.upper())
    source_word, word = _opening_word(source), _opening_word(translation)
    if not (source_word and word and source_word[0][0].isupper()):
        return translation
    if not word[0].islower() or PLACEHOLDER.match(translation, word.start()):  # iPhone, www.example.org
        return translation
    return translation[: word.start()] + word[0].capitalize() + translation[word.end() :]


def _opening_word(text: str) -> re.Match[str] | None:
    opening = _OPENING.match(text)
    return _FIRST_WORD.match(text, opening.end() if opening else 0)


def _with_final_marks(source: str, translation: str) -> str:
    """A stop that only the translation has is kept, since it may be an abbreviation's."""
    prose = mask(source).text if source.endswith(";") else source  # The semicolon of &amp; is no mark.
    marks = prose[len(prose.rstrip(_FINAL_MARKS)) :]
    if not marks:
        return translation.removesuffix("...").rstrip(":…")
    masked = mask(translation)
    return masked.restore(masked.text.rstrip(_FINAL_MARKS) + marks)


def _with_accelerator(translation: str, mark: str, letter: str) -> str:
    """On the source's letter if the translation has it, so that the key stays the same; else on its first letter."""
    masked = mask(translation)
    same = re.escape(letter)
    # Not every keyboard has a key for an accented letter.
    for pattern in (rf"(?i)(?<!\w){same}", f"(?i){same}", "[A-Za-z]", r"[^\W\d_]"):
        if found := re.search(pattern, masked.text):
            return masked.restore(masked.text[: found.start()] + mark + masked.text[found.start() :])
    return translation
