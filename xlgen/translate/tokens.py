"""A row as tokens that keep their offsets, so that any part of it can be copied to the letter."""

import re
import unicodedata
from functools import cache

from xlgen.records import record
from xlgen.translate.words import Refusal, Word

MAX_ROW_LENGTH = 300
WORD, PLACEHOLDER, MARK = "word", "placeholder", "mark"

_APOSTROPHES = "'’‘`´ʼ"
_INVISIBLE = "\u00ad\u200b-\u200f\u2060\ufeff"
_LETTER = r"(?:[^\Wʼ]|[\u0300-\u036f\u00ad])"
# An apostrophe only separates, so `dell'acqua`, `dell' acqua` and `dell ' acqua` are alike. `file.txt` is one word.
_WORD = rf"[^\Wʼ]{_LETTER}*(?:(?:[-\u2010\u2011]|(?<=\d)[.,](?=\d)){_LETTER}+)*(?:(?<=\w\w)\.[a-z][a-z\d]{{1,3}}\b)*"
_TOKEN = rf"(?P<word>{_WORD})|(?P<mark>[^\w\s{_APOSTROPHES}{_INVISIBLE}])"
# These patterns are compiled when first used, since a row of plain words needs none.
_QUOTED = r"(?<!\S)(['‘`])(?!s\b|n\b)\S(?:.*?\S)?(['’])(?!\w)"
_MAY_HOLD_PLACEHOLDER = r"[%{$<&@\\\ue000-\uf8ff]|(?<!\w)-|://|www\."
_TYPOGRAPHIC = {0x2010: "-", 0x2011: "-", 0xAD: ""}


@record
class Token:
    """`text` is normalised, and the row has the original from `start` to `end`.

    A span that was recognised as a whole (a date, a name, an approved term) is one token with its `word`.
    """

    text: str
    start: int
    end: int
    kind: str = WORD
    word: Word | None = None

    def read_as(self, word: Word) -> "Token":
        return Token(self.text, self.start, self.end, self.kind, word)


def scan(row: str) -> list[Token]:
    """
    >>> [(token.text, token.start) for token in scan("%d files (new)")]
    [('%d', 0), ('files', 3), ('(', 9), ('new', 10), (')', 13)]
    """
    if len(row) > MAX_ROW_LENGTH:
        raise Refusal("unsupported", f"a row may have {MAX_ROW_LENGTH} characters, and this has {len(row):,}")
    if row.isascii() and row.replace(" ", "").isalpha():
        return _split_at_spaces(row)
    pattern = _token_or_placeholder() if re.search(_MAY_HOLD_PLACEHOLDER, row) else re.compile(_TOKEN)
    quotes = {quoted.start(side) for quoted in re.finditer(_QUOTED, row) for side in (1, 2)}
    tokens = [Token(row[at], at, at + 1, MARK) for at in quotes]
    for found in pattern.finditer(row):
        text, (start, end), kind = found[0], found.span(), found.lastgroup or MARK
        if kind == WORD:
            text = text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHIC))
            end += row.startswith(tuple(_APOSTROPHES), end) and end not in quotes  # caffe', dogs'
        if text.strip() and not any(start <= at < end for at in quotes if kind != WORD):
            tokens.append(Token(text, start, end, kind))
    return sorted(tokens, key=lambda token: token.start) if quotes else tokens


def _split_at_spaces(row: str) -> list[Token]:
    tokens, start = [], 0
    for word in row.split(" "):
        end = start + len(word)
        if word:
            tokens.append(Token(word, start, end))
        start = end + 1
    return tokens


def plain_words(phrase: str) -> list[str]:
    """The tokens of a phrase without the punctuation around it, for methods that keep none."""
    words = [token.text for token in scan(phrase.strip().strip('"“”«»„').rstrip(".,;:…"))]
    if not words:
        raise Refusal("unsupported", "there is no word here")
    return words


@cache
def _token_or_placeholder() -> re.Pattern[str]:
    from xlgen.languages.placeholders import PLACEHOLDER as pattern

    return re.compile(f"(?P<placeholder>{pattern.pattern})|{_TOKEN}", re.VERBOSE)
