"""Where in a segment's translation one of its terms is translated.

A term's links point at a stretch of the translation, which may be too short: `invoice` is linked to `documento` alone
in `documento di vendita`. So an occurrence offers that stretch, and longer ones that take in unlinked words.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xlgen.terms.memory.aligning import BREAK, CONTENT, Side, Token

_LONGEST_WORDING = 8
_MOST_ADDED_WORDS = 2  # on each side
_NEGATION_REACH = 3  # tokens: non è più valido

Words = tuple[Token, ...]


class Offer(NamedTuple):
    """What an occurrence of `term` may be translated by, shortest first.

    Unless all the term's words are linked, `guess` is the stretch that has as many more, on the side where they belong.
    """

    term: Words
    stretches: tuple[Words, ...]
    is_linked: bool = True
    guess: Words = ()


class AlignedSegment:
    def __init__(self, source: Side, target: Side, number: int, links: Sequence[tuple[int, int]]) -> None:
        self._source, self._target, self._links = source, target, links
        self._line, self._translation = source.lines[number], target.lines[number]
        self._head_side = 1 if target.vocabulary.grammar.compounds_precede else -1
        self._linked = {at for at, _ in links}
        self._words = sum([token.kind == CONTENT or token.word.isalpha() for token in self._line])
        self._is_negated = [
            any(token.word in side.negations for token in side.lines[number]) for side in (source, target)
        ]

    def offer(self, start: int, end: int) -> Offer | None:
        term, translation = tuple(self._line[start:end]), self._translation
        if end - start == self._words and (whole := self._whole_translation()):
            return Offer(term, (whole,))
        inside = [place for at, place in self._links if start <= at < end]
        if not inside:
            return None
        first, last = min(inside), max(inside)
        if first == start == 0 and end == 1 and self._opens_with_verb():
            return None
        taken = {place for at, place in self._links if not start <= at < end}
        if first in taken or last in taken:
            return None
        if first < last and not (taken.isdisjoint(range(first, last)) and _is_unbroken(translation[first:last])):
            return self._around_adjective(term, inside, taken)
        lefts, rights = self._reach(first, -1, taken), self._reach(last, 1, taken)
        if len(lefts) == len(rights) == 1 and self._has_unlinked_neighbour(start, end):
            return None  # one word translates both: `price` is not `listino` for `price list` being so
        stretches = [
            tuple(translation[left : right + 1])
            for left in lefts
            for right in rights
            if right - left < _LONGEST_WORDING and self._keeps_polarity(start, end, left, right)
        ]
        if not stretches:
            return None
        stretches.sort(key=len)
        linked = self._linked.intersection(range(start, end))
        if not (missing := _size(term) - len(linked)):
            return Offer(term, tuple(stretches))
        guess: Words = ()
        if self._lacks_left_side(start, end):
            guess = tuple(translation[lefts[missing] : last + 1]) if missing < len(lefts) else ()
        elif missing < len(rights):
            guess = tuple(translation[first : rights[missing] + 1])
        return Offer(term, tuple(stretches), False, guess if guess in stretches else ())

    def _has_unlinked_neighbour(self, start: int, end: int) -> bool:
        verb_share = self._source.vocabulary.verb_share
        return any(
            at not in self._linked and self._line[at].kind == CONTENT and verb_share(self._line[at].word) < 0.5
            for at in (start - 1, end)
            if 0 <= at < len(self._line)
        )

    def _opens_with_verb(self) -> bool:
        """`Show` and `Mostra` both stand before their object, where a noun in a compound would change sides."""
        vocabularies = self._source.vocabulary, self._target.vocabulary
        if vocabularies[0].grammar.compounds_precede == vocabularies[1].grammar.compounds_precede:
            return False
        for line, vocabulary in zip((self._line, self._translation), vocabularies, strict=True):
            marker = vocabulary.grammar.markers.get(line[1].word) if len(line) > 1 else None
            if len(line) == 1 or (marker and marker.preposition) or not vocabulary.may_be_verb(line[0].word):
                return False
        return True

    def _around_adjective(self, term: Words, inside: list[int], taken: set[int]) -> Offer | None:
        """Another word's adjective may stand inside: `grid lines` in `linee orizzontali della griglia`."""
        places = range(min(inside), max(inside) + 1)
        strangers = [self._translation[at] for at in taken.intersection(places)]
        stretch = tuple(self._translation[at] for at in places if at not in taken)
        is_adjective = len(strangers) == 1 and self._target.vocabulary.noun_share(strangers[0].word) < 0.5
        is_whole = len(inside) == _size(term) == _size(stretch) and _is_unbroken(stretch)
        return Offer(term, (stretch,)) if is_adjective and is_whole else None

    def _whole_translation(self) -> Words:
        """A term that is all that its segment says needs no links."""
        places = [at for at, token in enumerate(self._translation) if token.kind == CONTENT]
        whole = self._translation[places[0] : places[-1] + 1] if places else []
        return tuple(whole) if _is_unbroken(whole) else ()

    def _reach(self, edge: int, step: int, taken: set[int]) -> list[int]:
        """`edge`, and the unlinked content words beyond it."""
        edges, at, verb_share = [edge], edge + step, self._target.vocabulary.verb_share
        while 0 <= at < len(self._translation) and at not in taken and (token := self._translation[at]).kind != BREAK:
            if token.kind == CONTENT:
                if len(edges) > _MOST_ADDED_WORDS or not token.may_be_added:
                    break
                if (
                    step == self._head_side
                    and token.word not in self._target.negations
                    and verb_share(token.word) > 0.5
                ):
                    break  # verificato, of si è verificato un errore
                edges.append(at)
            at += step
        return edges

    def _lacks_left_side(self, start: int, end: int) -> bool:
        """Whether the unlinked words of a term belong to the left of its linked ones, in the target's order."""
        is_compound = all(token.kind == CONTENT for token in self._line[start:end])
        head = end - 1 if is_compound and self._source.vocabulary.grammar.compounds_precede else start
        return (head in self._linked) == self._target.vocabulary.grammar.compounds_precede

    def _keeps_polarity(self, start: int, end: int, left: int, right: int) -> bool:
        """`invalid` is not `valido` for being linked to it in `non è valido`, nor the other way round."""
        if not any(self._is_negated):
            return True
        if self._translation[right].word in self._target.negations:
            return False
        term, stretch = self._line[start:end], self._translation[left : right + 1]
        is_source_negated, is_target_negated = self._is_negated
        # A negation with none on the other side is part of some word's translation: outdated, non è aggiornato.
        if _follows_negation(self._translation, left, self._target):
            return is_source_negated and not _may_be_opposite(term, self._source)
        if _follows_negation(self._line, start, self._source):
            return is_target_negated and not _may_be_opposite(stretch, self._target)
        return True


def _follows_negation(line: Sequence[Token], at: int, side: Side) -> bool:
    return any(token.word in side.negations for token in line[max(at - _NEGATION_REACH, 0) : at])


def _may_be_opposite(words: Sequence[Token], side: Side) -> bool:
    prefixes = tuple(side.vocabulary.grammar.opposite_prefixes)
    return any(token.word.startswith(prefixes) or token.word.endswith(side.privative_endings) for token in words)


def _size(words: Words) -> int:
    return sum([token.kind == CONTENT for token in words])


def _is_unbroken(tokens: Sequence[Token]) -> bool:
    return len(tokens) <= _LONGEST_WORDING and all(token.kind != BREAK for token in tokens)
