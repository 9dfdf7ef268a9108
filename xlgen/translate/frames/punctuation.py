"""Cuts a row at its punctuation, which is copied, into parts that are translated each by itself."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from xlgen.translate.tokens import MARK, Token

_CLOSERS = {"(": ")", "[": "]", '"': '"', "“": "”", "«": "»", "'": "'", "‘": "’", "„": "“", "*": "*", "`": "`"}
PLURAL_MARKS = ("(s)", "(es)")
_TRADE_MARKS = "®™©℠"


class Wrap(NamedTuple):
    """Marks around some tokens of a part, which go around their translation: `ulcerative (chronic) proctitis`."""

    opening: str
    closing: str
    tokens: Sequence[Token]


class Part(NamedTuple):
    """`before` is what parts it from the part before it, or starts the row."""

    before: str
    tokens: list[Token]
    wraps: list[Wrap]
    after: str = ""  # a word that follows it in both languages: ago


class Frame(NamedTuple):
    parts: list[Part]
    ending: str = ""


def cut(row: str, tokens: Sequence[Token], joins: Callable[[Sequence[Token], int], bool], wraps: bool = True) -> Frame:
    """`joins` says whether the mark at a position joins conjuncts, and so stays in its part.

    `• red wine (0.75 l)` is `• `, `red wine`, ` (`, `0.75 l`, `)`.
    """
    parts: list[Part] = []
    copied_from, is_open, at = 0, False, 0
    while at < len(tokens):
        token = tokens[at]
        end, wrap = _wrap_at(row, tokens, at, is_open) if wraps else (at, None)
        if token.kind == MARK and not wrap and not (is_open and joins(tokens, at)):
            is_open, at = False, at + 1
            continue
        if not is_open:
            parts.append(Part(_spaced(row[copied_from : token.start], is_first=not parts), [], []))
        is_open, at = True, end if wrap else at + 1
        parts[-1].tokens.extend(wrap.tokens if wrap else [token])
        if wrap:
            parts[-1].wraps.append(wrap)
        copied_from = tokens[at - 1].end
    last_mark = tokens[-1].end if tokens and tokens[-1].kind == MARK else copied_from
    return Frame(parts, _spaced(row[copied_from:last_mark], is_first=not parts))


def _wrap_at(row: str, tokens: Sequence[Token], at: int, is_open: bool) -> tuple[int, Wrap | None]:
    """Marks that do not end a noun phrase: a trade mark, or brackets with more of the phrase after them."""
    token = tokens[at]
    if token.kind != MARK:
        following = tokens[at + 1 : at + 4]
        if following and following[0].text in _TRADE_MARKS:
            return at + 2, Wrap("", following[0].text, [token])
        if "".join(each.text for each in following) in PLURAL_MARKS and following[0].start == token.end:
            return at + 4, Wrap("", row[token.end : following[-1].end], [token])
        return at, None
    end = next((end for end in range(at + 1, len(tokens)) if tokens[end].kind == MARK), at)
    is_tag = len(token.text) > 1 and tokens[end].text.startswith("</")
    if end <= at + 1 or not (is_tag or _CLOSERS.get(token.text) == tokens[end].text):
        return at, None
    goes_on = end + 1 < len(tokens) and tokens[end + 1].kind != MARK
    is_aside = token.text in "(["
    if (goes_on and (is_open or (end == at + 2 and tokens[at + 1].word is None))) or (
        not is_aside and (goes_on or is_open)
    ):
        return end + 1, Wrap(token.text, tokens[end].text, tokens[at + 1 : end])
    return at, None


def _spaced(marks: str, is_first: bool) -> str:
    """With single spaces, and none that opens the row."""
    inner = " ".join(marks.replace("\ufeff", "").split())
    if not inner:
        return "" if is_first or not marks else " "
    return " " * (marks[0].isspace() and not is_first) + inner + " " * marks[-1].isspace()
