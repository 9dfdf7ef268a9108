"""Reads a row from left to right, and makes one token of each span that is known as a whole."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from xlgen.languages.conventions import conventions_of
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Wording
from xlgen.translate.spans.codes import Codes
from xlgen.translate.spans.dates import Dates
from xlgen.translate.spans.function_words import Agents, Determiners, Prepositions, Suffixes
from xlgen.translate.spans.genitives import Substances, Wearers
from xlgen.translate.spans.measures import Measures
from xlgen.translate.spans.names import Names
from xlgen.translate.spans.quantities import Quantities
from xlgen.translate.spans.row import Found, Row, SpanFinder
from xlgen.translate.tokens import MARK, PLACEHOLDER, WORD, Token, scan
from xlgen.translate.word_reader import WordReader

_FINDERS = (
    Dates,
    Quantities,
    Measures,
    Codes,
    Prepositions,
    Agents,
    Determiners,
    Suffixes,
    Wearers,
    Substances,
    Names,
)  # the first to find wins
_PREFIXED = re.compile(r"(anti|pre|post|pro|non|multi|omega|covid|[delnop])-", re.IGNORECASE)  # anti-HIV, e-book


class SpanReader:
    def __init__(
        self, direction: Direction, reader: WordReader, wordings: Sequence[Wording], field: str | None
    ) -> None:
        self._reader, self._wordings = reader, wordings
        self._language = direction.source
        self._labelled_nouns = conventions_of(direction.source.code).words("labelled_nouns")
        self._finders = [finder(direction, reader, field) for finder in _FINDERS]
        self._codes, self._quantities = self._finders[_FINDERS.index(Codes)], self._finders[_FINDERS.index(Quantities)]
        self._finders_for = lru_cache(1 << 17)(self._find_finders)

    def read(self, text: str) -> list[Token]:
        tokens = scan(text)
        if "-" in text:
            tokens = [part for token in tokens for part in self._parts(token)]
        spellings = [token.text for token in tokens]
        finders = list(map(self._finders_for, spellings))
        if not self._wordings and not any(finders):
            return tokens
        row = Row(text, _with_markup_as_marks(text, tokens), self._reader, self._language)
        at = 0
        while at < len(tokens):
            found = self._approved(spellings, at) if self._wordings else None
            for finder in finders[at]:
                found = found or finder.find(row, at)
            if found is None:
                row.read.append(row.tokens[at])
                at += 1
                continue
            start = row.read.pop().start if found.takes_previous else tokens[at].start
            row.read.append(
                Token(" ".join(spellings[at : found.end]), start, tokens[found.end - 1].end, WORD, found.word)
            )
            at = found.end
        return row.read

    def _approved(self, spellings: list[str], at: int) -> Found | None:
        for wording in self._wordings:
            for match in wording.matches(spellings, at):
                if match.is_binding:
                    text = " ".join(spellings[at : match.end]).lower()
                    return Found(match.end, self._reader.maker.word(text, match.readings))
        return None

    def _find_finders(self, spelling: str) -> tuple[SpanFinder, ...]:
        return tuple([finder for finder in self._finders if finder.may_start(spelling)])

    def _parts(self, token: Token) -> Iterator[Token]:
        """A word is parted from a number or a code that a hyphen joins it to: `10-year`, `BPA-free`, `type-2`."""
        if "-" not in token.text:
            yield token
            return
        parts = token.text.split("-")
        is_special = [self._quantities.may_start(part) or self._codes.may_start(part) for part in parts if part]
        words = [part for part, special in zip(parts, is_special, strict=False) if not special and len(part) > 2]
        is_intact = token.kind == WORD and token.end - token.start - len(token.text) in (0, 1)
        may_part = is_intact and any(is_special) and not _PREFIXED.match(token.text)
        has_word = may_part and any(self._reader.listed(word.lower()) for word in words)
        if not has_word or (parts[0].lower() not in self._labelled_nouns and self._reader.whole(token.text.lower())):
            yield token
            return
        start = token.start
        for part in parts:
            yield Token(part, start, start + len(part))
            start += len(part) + 1


def _with_markup_as_marks(text: str, tokens: list[Token]) -> list[Token]:
    """A tag, an entity or a mask that is glued to a word stands for no noun or number: `<b>`, `&nbsp;`."""

    def is_markup(token: Token) -> bool:
        is_glued = text[token.start - 1 : token.start].isalpha() or text[token.end : token.end + 1].isalpha()
        return token.text[0] in "<&\\" or (is_glued and len(token.text) == 1)

    return [replace(token, kind=MARK) if token.kind == PLACEHOLDER and is_markup(token) else token for token in tokens]
