"""What a reader of spans may look at: the row's text, its tokens, and what stands around a position."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from xlgen.languages.conventions import Conventions, conventions_of, shared_names
from xlgen.languages.elision import Elision
from xlgen.model.phrases import Direction, Language
from xlgen.translate.tokens import PLACEHOLDER, WORD, Token
from xlgen.translate.word_reader import WordReader
from xlgen.translate.words import Refusal, Word

Value = TypeVar("Value")
_LONGEST_WORDING = 4


class Found(NamedTuple):
    """The tokens up to the one before `end` are `word`. It may take in the token before it too."""

    end: int
    word: Word
    takes_previous: bool = False


class Row:
    """`read` has the tokens before the current position, with each span that was found as one."""

    def __init__(self, text: str, tokens: list[Token], reader: WordReader, language: Language) -> None:
        self.text, self.tokens, self._reader = text, tokens, reader
        self._grammar, self._conventions = language.grammar, conventions_of(language.code)
        self._closed_words = language.grammar.closed_words
        self.lowered = [token.text.lower() for token in tokens]
        self.has_lower_case = not text.isupper()
        self.read: list[Token] = []

    def spelling(self, at: int) -> str:
        """Nothing, outside the row."""
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def lower(self, at: int) -> str:
        return self.lowered[at] if 0 <= at < len(self.lowered) else ""

    def original(self, at: int, end: int) -> str:
        return " ".join(self.text[self.tokens[at].start : self.tokens[end - 1].end].rstrip("'’").split())

    def is_glued(self, at: int) -> bool:
        """Whether the token touches the one before it."""
        return 0 < at < len(self.tokens) and self.tokens[at - 1].end == self.tokens[at].start

    def is_hyphenated(self, at: int) -> bool:
        """Whether a hyphen joined the token to the one before it."""
        return 0 < at < len(self.tokens) and self.text[self.tokens[at - 1].end : self.tokens[at].start] == "-"

    def is_elided(self, at: int) -> bool:
        return not self.text[self.tokens[at].end - 1].isalnum() or self.text.startswith(" '", self.tokens[at].end)

    def is_clitic(self, at: int) -> bool:
        """Whether an apostrophe comes first, as in `'s`."""
        return self.text[: self.tokens[at].start].rstrip().endswith(("'", "’"))

    def match(self, pattern: re.Pattern[str], at: int) -> tuple[re.Match[str], int] | None:
        """A match in the original text that starts with this token and ends with one, and the token after it."""
        found = pattern.match(self.text, self.tokens[at].start)
        ends = [end for end, token in enumerate(self.tokens, 1) if token.end == found.end()] if found else ()
        return (found, ends[0]) if found and ends else None

    def longest(self, wordings: Mapping[str, Value], at: int) -> tuple[Value, int] | None:
        """The value of the longest wording that starts here, and the token after it."""
        for end in range(min(at + _LONGEST_WORDING, len(self.tokens)), at, -1):
            if (wording := " ".join(self.lowered[at:end])) in wordings:
                return wordings[wording], end
        return None

    def is_content(self, at: int) -> bool:
        """Whether the token may be a noun or a modifier."""
        if not 0 <= at < len(self.tokens) or self.tokens[at].kind not in (WORD, PLACEHOLDER):
            return False
        text = self.tokens[at].text
        return self.lowered[at] not in self._closed_words or (text.isupper() and self.has_lower_case and len(text) > 1)

    def content_end(self, at: int) -> int:
        """Where the run of content words that starts here ends."""
        while self.is_content(at):
            at += 1
        return at

    def word(self, at: int) -> Word | None:
        """How a content word reads by itself."""
        return self._word_of(self.tokens[at]) if self.is_content(at) else None

    def nouns_from(self, at: int) -> list[Word]:
        """The words that may be nouns, in the run that starts here."""
        words = (self.word(position) for position in range(at, self.content_end(at)))
        return [word for word in words if word and word.noun_share]

    @property
    def previous(self) -> Word | None:
        """The word before the current position."""
        return self._word_of(self.read[-1]) if self.read and self.read[-1].kind == WORD else None

    def earlier_words(self, skip: int = 0) -> Sequence[Word]:
        """The run of content words before the current position, nearest first."""
        words = []
        for token in reversed(self.read[: len(self.read) - skip]):
            word = self._word_of(token) if token.kind == WORD else None
            if not word or not word.readings or word.kind.marker or word.kind.numeral or word.kind.determiner:
                break
            words.append(word)
        return words

    @property
    def follows_noun(self) -> bool:
        """Where modifiers come first, only the last word counts: `wine` 2020, but not `wine red` 2020."""
        return any(word.is_noun for word in self.earlier_words()[: 1 if self._grammar.compounds_precede else None])

    @property
    def follows_labelled_noun(self) -> bool:
        return bool(self.read) and self.read[-1].text.lower() in self._conventions.words("labelled_nouns")

    @property
    def awaits_label(self) -> bool:
        """Whether a number here would label the noun before it, and not count the one after it."""
        if not self.read or self.read[-1].text.lower() in self._conventions.words("before_numerals"):
            return False
        return self.follows_labelled_noun or self.follows_noun

    def is_capitalised(self, at: int) -> bool:
        """Whether it is a content word with a capital, and no code."""
        spelling = self.spelling(at)
        if len(spelling) < 2 or not spelling[0].isupper() or (spelling.isupper() and self.has_lower_case):
            return False
        return self.is_content(at) and (spelling.isalpha() or not any(map(str.isdigit, spelling)))

    def is_marked_by_case(self, at: int) -> bool:
        """Whether a capital here is the writer's choice."""
        return at > 0 and self.case_tells and (self.tokens[at - 1].kind == WORD or self.spelling(at - 1) in ",&/")

    @cached_property
    def case_tells(self) -> bool:
        """Whether a capital inside the row marks a name: it does not in Title Case or in capitals."""
        words = [token.text for token in self.tokens if token.kind == WORD and token.text.islower()]
        return any(word.isalpha() and len(word) > 2 and word not in self._closed_words for word in words)

    def _word_of(self, token: Token) -> Word | None:
        if token.word:
            return token.word
        found = self._reader.read(token.text)
        if isinstance(found, Refusal):
            return self._reader.unknown(token.text) if found.status == "unknown-word" else None
        return found[-1]


class SpanFinder(ABC):
    """Finds one kind of span."""

    def __init__(self, direction: Direction, reader: WordReader, field: str | None = None) -> None:
        self.field = field
        self.direction, self.reader, self.maker = direction, reader, reader.maker
        self.source, self.target = (conventions_of(side.code) for side in (direction.source, direction.target))
        self.grammar = direction.source.grammar

    @property
    def names(self) -> Conventions:
        return shared_names()

    @cached_property
    def elision(self) -> Elision:
        return Elision(self.direction.target.grammar, self.target)

    def describing(self, link: str, measure: str) -> str:
        """A measure as the target writes it beside a noun: `da 500 ml`, `dell'8%`."""
        before, _, after = self.target.table("measures").get(link, "{}").partition("{}")
        marker = self.direction.target.grammar.markers.get(before.strip())
        if marker and marker.article:
            before = " ".join([*self.elision.introduce(marker.preposition, marker.article, 0, measure), ""])
        return before.replace("' ", "'") + measure + after

    @abstractmethod
    def may_start(self, spelling: str) -> bool:
        """Whether such a span may start with a token that is spelled so. The answer is cached."""

    @abstractmethod
    def find(self, row: Row, at: int) -> Found | None: ...
