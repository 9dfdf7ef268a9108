"""Whether a row is within the limits, whether it has a frame at all, and what that is."""

from collections.abc import Sequence

from xlgen.languages.conventions import conventions_of
from xlgen.model.phrases import Direction
from xlgen.translate.frames.coordination import Coordinator
from xlgen.translate.frames.punctuation import Frame, Part, cut
from xlgen.translate.tokens import MARK, Token
from xlgen.translate.words import Refusal

MAX_WORDS = 12


class Framer:
    def __init__(self, direction: Direction, coordinator: Coordinator) -> None:
        grammar, self._coordinator = direction.source.grammar, coordinator
        articles = (word for word, marker in grammar.markers.items() if not marker.preposition)
        self._uncounted = {*grammar.degrees.values(), *articles, grammar.possessive}
        self._ago, self._translated_ago = (
            conventions_of(side.code).settings.get("ago") for side in (direction.source, direction.target)
        )
        target = conventions_of(direction.target.code)
        self._neither, self._nor = target.written("conjunctions", "neither"), target.written("conjunctions", "nor")
        self._framing_words = {*coordinator.conjunctions, self._ago}

    def is_plain(self, tokens: Sequence[Token]) -> bool:
        """Whether the row is one noun phrase and nothing else. Raises `Refusal` if it is empty or too long."""
        words = [token.text.lower() for token in tokens if token.kind != MARK]
        if not tokens:
            raise Refusal("unsupported", "there is no word here")
        if len(words) > MAX_WORDS and (
            sum(word not in self._uncounted for word in words) > MAX_WORDS or len(words) > 2 * MAX_WORDS
        ):
            raise Refusal("unsupported", f"a row may have {MAX_WORDS} words, besides articles and degree adverbs")
        return len(words) == len(tokens) and self._framing_words.isdisjoint(words)

    def frame(self, row: str, tokens: Sequence[Token], wraps: bool) -> Frame:
        frame = cut(row, tokens, self._coordinator.joins, wraps)
        parts: list[Part] = []
        before = ""  # a conjunction with marks on both sides goes with those: (red) and (blue)
        for part in frame.parts:
            part = self._without_edges(part._replace(before=before + part.before))
            before = "" if part.tokens else part.before.rstrip()
            parts += [part] * bool(part.tokens)
        return Frame(parts, before + frame.ending) if parts else frame

    def _without_edges(self, part: Part) -> Part:
        """A conjunction that opens a part, and an `ago` that ends it, are no part of its noun phrase."""
        first, last = part.tokens[0], part.tokens[-1]
        if not first.word and (conjunction := self._coordinator.conjunctions.get(first.text.lower())):
            conjunction = self._neither if conjunction == self._nor else conjunction
            part = part._replace(before=f"{part.before}{conjunction} ", tokens=part.tokens[1:])
        if self._translated_ago and len(part.tokens) > 1 and last.text.lower() == self._ago:
            part = part._replace(tokens=part.tokens[:-1], after=f" {self._translated_ago}")
        return part
