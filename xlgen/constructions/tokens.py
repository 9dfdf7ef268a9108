"""A label as the keys that constructions are written in.

A word's key is its lower case, and an article's is its plainest form: `dell'` and `della` are `del`. A literal is what
must be copied: a placeholder, a number, a code or a mark. No construction holds one, so none can lose or change one.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from xlgen.languages.conventions import Conventions
from xlgen.languages.grammar import Grammar
from xlgen.languages.placeholders import PLACEHOLDER

# A literal's key is LITERAL, its kind, and its text, with GLUE on a side where no space parted it from its neighbour.
LITERAL, GLUE = "\x01", "\x02"
VALUE, NUMBER, CODE, MARK = "vncm"
ENDINGS = ("", ".", "?", "...", ":", "!")

_QUOTE = "[\"'`«»“”‘’]"
_TOKEN = re.compile(
    rf"""
      (?P<v>{_QUOTE}(?:{PLACEHOLDER.pattern}){_QUOTE}|{PLACEHOLDER.pattern})
    | (?P<n>\d+(?:[.,:/-]\d+)*(?:%|(?!\w)))
    | (?P<c>\[[A-Z][A-Z_]+\] | (?:(?<!\S)\*?\.)?\w+(?:(?:\.|::)\w+)+ | (?<!\S)\*?\.\w+
        | (?:\w+-)*\w*[\d_]\w*(?:-\w+)* | \w+(?:\+\+|\#))
    | (?P<w>\w+(?:-\w+(?<![\d_]))*(?:['’](?=\w)(?:(?:t|re|ve|ll|m|d)\b)?)? | &(?=\s))
    | (?P<m>\.\.\.|\S)
    """,
    re.VERBOSE,
)
_SPACED_PLACEHOLDER = re.compile(r"[{<]|%[( ]")  # These may hold a space.
_OPTIONAL_PLURAL = re.compile(r"(?<=[a-z]{3})\((e?s)\)")  # `file(s)`
_ENDING = re.compile(r"(?<![\s.:?!…])\s*[.:?!…]+$")


class Label(NamedTuple):
    """`keys` and `pieces` (as written) have an item for each token. `ending` is the final punctuation."""

    keys: tuple[str, ...]
    pieces: tuple[str, ...]
    ending: str

    @property
    def ending_kind(self) -> int:
        """Its place in ENDINGS."""
        ending = self.ending.strip().replace("…", "...")
        return ENDINGS.index(ending if ending in ENDINGS else ending[-1])


class LabelTokenizer:
    def __init__(self, grammar: Grammar, conventions: Conventions) -> None:
        self._plain: dict[str, str] = {
            short: form for form, (short, _) in conventions.table("habits").items() if short.isalpha()
        }
        self.singular: dict[str, str] = {}  # `dei` -> `del`: a translation's articles get their number last
        for word, marker in grammar.markers.items():
            cells = (0, 0 if marker.cells & 0b0101 else 1)
            singular, plain = (grammar.introduce(marker.preposition, marker.article, cell, "b") for cell in cells)
            self._plain[word] = plain[0]
            self.singular[plain[0]] = singular[0]
        self._possessive = grammar.possessive
        self._tokens = lru_cache(1 << 17)(self._find_tokens)

    def split(self, text: str) -> Label:
        """`Apri l'immagine...` has the keys `apri`, `il`, `immagine`, and the ending `...`."""
        text = text.strip() if text.isascii() else unicodedata.normalize("NFC", text).strip()
        ending = found[0] if not text[-1:].isalnum() and (found := _ENDING.search(text)) else ""
        text = text[: len(text) - len(ending)]
        text = _OPTIONAL_PLURAL.sub(r"\1", text) if "s)" in text else text
        tokens: list[tuple[str, str]] = []
        for chunk in [text] if _SPACED_PLACEHOLDER.search(text) else text.split():
            tokens += self._tokens(chunk, not tokens)
        keys, pieces = zip(*tokens, strict=True) if tokens else ((), ())
        return Label(keys, pieces, ending)

    def _find_tokens(self, chunk: str, opens_label: bool) -> list[tuple[str, str]]:
        return [(self._key(token, opens_label), token[0]) for token in _TOKEN.finditer(chunk)]

    def _key(self, token: re.Match[str], opens_label: bool) -> str:
        text, kind, (start, end) = token[0], token.lastgroup, token.span()
        before, after = token.string[max(start - 1, 0) : start], token.string[end : end + 1]
        is_letter = len(text) == 1 and text.isupper() and (start > 0 or not opens_label)  # `Plan A`
        if kind == "w" and not is_letter:
            word = text.lower().replace("’", "'")
            if word == self._possessive and before in ("'", "’"):
                return f"'{word}"
            return self._plain.get(word.rstrip("'"), word.rstrip("'") if self._possessive else word)
        # Punctuation holds on to its neighbour; a value or a number is left free to move, unless it touches a word.
        if kind == MARK or text.startswith(("<", "\\")):
            kind, glued = MARK, [bool(side.strip()) for side in (before, after)]
        else:
            kind, glued = (
                CODE if is_letter else kind,
                [side.isalnum() or side in ("%", "{") for side in (before, after)],
            )
        return f"{LITERAL}{kind}{GLUE * glued[0]}{text}{GLUE * glued[1]}"


def is_literal(key: str) -> bool:
    return key.startswith(LITERAL)


def tie_key(mark: str) -> str:
    """The key of a mark between two words, with no space on either side."""
    return f"{LITERAL}{MARK}{GLUE}{mark}{GLUE}"


def literal_text(key: str) -> str:
    """With its glue."""
    return key[2:]


def general_key(key: str) -> str:
    """What the tables know a token as: all numbers are one, as are all placeholders and all codes."""
    if not is_literal(key):
        return key
    return key.replace(GLUE, "")[:3] if key[1] == MARK else key[:2]
