"""Coordination. What the conjuncts share is given to each, so that each is a whole noun phrase.

`economic and social rights` is translated as `economic rights` and `social rights`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xlgen.languages.conventions import conventions_of
from xlgen.languages.tags import NOUN
from xlgen.model.phrases import Direction
from xlgen.translate.frames.scope import Scope, last_preposition
from xlgen.translate.tokens import MARK, Token
from xlgen.translate.word_reader import WordReader
from xlgen.translate.words import Refusal, Word

Tokens = Sequence[Token]
_SIGNS = ("&", "/", ",")
_LONGEST_TERM = 6
_NESTED, _LAST_RESORT = 0.5, 0.3  # the probability that conjuncts share nothing, where that is only assumed


class Plan(NamedTuple):
    """One way to read a part of a row. `joiners` stand between its `conjuncts`, and are in the target's words."""

    conjuncts: Sequence[Tokens]
    joiners: Sequence[str] = ()
    joiner_sources: Sequence[Tokens] = ()
    prefix: Tokens = ()  # shared by all
    suffix: Tokens = ()
    probability: float = 1.0

    @property
    def phrases(self) -> list[Tokens]:
        return [[*self.prefix, *conjunct, *self.suffix] for conjunct in self.conjuncts]


class Coordinator:
    def __init__(self, direction: Direction, reader: WordReader) -> None:
        self._reader, self._scope = reader, Scope(direction.source, reader)
        source, target = (conventions_of(side.code) for side in (direction.source, direction.target))
        self._and = source.written("conjunctions", "and")
        self.conjunctions = {
            spelling: wording
            for spelling, meaning in source.conjunctions.items()
            if (wording := target.written("conjunctions", meaning))
        }

    def joins(self, tokens: Tokens, at: int) -> bool:
        """Whether a mark joins conjuncts. A comma does so only in a list that a conjunction closes."""
        if tokens[at].text not in _SIGNS or not self.conjunctions or at + 1 == len(tokens):
            return False
        if tokens[at + 1].kind == MARK and tokens[at + 1].text != "&":
            return False
        for token in tokens[at + 1 :] if tokens[at].text == "," else ():
            if self._is_conjunction(token):
                return True
            if token.kind == MARK and token.text != ",":
                break
        return tokens[at].text != ","

    def plans(self, tokens: Tokens) -> list[Plan]:
        """In the order in which to try them."""
        tokens = self._with_terms(tokens)
        conjuncts, joiners = self._split(tokens)
        if not joiners or not conjuncts[-1]:
            return [Plan([tokens])]
        words = [list(map(self._word, conjunct)) for conjunct in conjuncts]
        apart = Plan(self._as_nouns(conjuncts, words), list(map(self._translate_joiner, joiners)), joiners)
        if any(last_preposition(middle) > 0 for middle in words[1:-1]):
            return [apart._replace(probability=_NESTED)]
        prefix, suffix = self._scope.prefix(words[0], words[1]), self._scope.suffix(words[-2], words[-1])
        probability = prefix.probability * suffix.probability
        if not prefix.size and not suffix.size:
            return [apart._replace(probability=probability)]
        first, last, end = conjuncts[0], conjuncts[-1], len(conjuncts[-1]) - suffix.size
        bare = [first[prefix.size :], *conjuncts[1:-1], last[:end]]
        shared = apart._replace(conjuncts=bare, prefix=first[: prefix.size], suffix=last[end:], probability=probability)
        return [shared, apart._replace(probability=_LAST_RESORT)]

    def _split(self, tokens: Tokens) -> tuple[list[list[Token]], list[list[Token]]]:
        """The conjuncts, and the tokens between each two."""
        conjuncts: list[list[Token]] = [[]]
        joiners: list[list[Token]] = []
        for at, token in enumerate(tokens):
            if at == 0 or not (self._is_conjunction(token) or token.kind == MARK):
                conjuncts[-1].append(token)
            elif conjuncts[-1]:
                conjuncts.append([])
                joiners.append([token])
            else:
                joiners[-1].append(token)
        return conjuncts, joiners

    def _as_nouns(self, conjuncts: Sequence[Tokens], words: Sequence[Sequence[Word]]) -> Sequence[Tokens]:
        """Beside a noun, a word that stands alone is one too, if it can be: `salt and black pepper`."""
        if not any(word.noun_share > 0.8 for conjunct in words for word in conjunct):
            return conjuncts
        found = []
        for tokens, (word, *others) in zip(conjuncts, words, strict=True):
            nouns = [reading for reading in word.readings if reading.pos == NOUN]
            is_ambiguous = not others and len(nouns) < len(word.readings) and word.noun_share > 0.05
            is_whole = "-" not in tokens[0].text
            found.append(
                [tokens[0].read_as(self._reader.maker.changed(word, nouns))] if is_ambiguous and is_whole else tokens
            )
        return found

    def _is_conjunction(self, token: Token) -> bool:
        return token.word is None and token.text.lower() in self.conjunctions

    def _translate_joiner(self, tokens: Tokens) -> str:
        """`and` -> ` e `; `, and` -> ` e `; `and/or` -> ` e/o `; `/` -> `/`."""
        words = [self.conjunctions.get(token.text.lower(), token.text) for token in tokens]
        if set(words) <= {",", "/"}:
            return "".join(words) + " " * (words[-1] == ",")
        return f" {' '.join(word for word in words if word != ',').replace(' / ', '/')} "

    def _with_terms(self, tokens: Tokens) -> Tokens:
        """A term that holds a conjunction is one token: `black and white`."""
        if not any(map(self._is_conjunction, tokens)):
            return tokens
        keys = [
            self._and if token.text == "&" else self._word(token).key or token.text.lower() * (not token.word)
            for token in tokens
        ]
        for start, token in enumerate(tokens):
            for end in range(min(start + _LONGEST_TERM, len(tokens)), start + 2, -1) if self._word(token).key else ():
                key = " ".join(keys[start:end])
                is_listed = self._reader.is_spelling(key) and any(map(self._is_conjunction, tokens[start:end]))
                if is_listed and (term := self._reader.term(key)) and not self._is_split(tokens, start, end):
                    whole = Token(key, token.start, tokens[end - 1].end, word=term)
                    return [*tokens[:start], whole, *self._with_terms(tokens[end:])]
        return tokens

    def _is_split(self, tokens: Tokens, start: int, end: int) -> bool:
        words = list(map(self._word, tokens[start : end + 1]))
        return end < len(tokens) and self._scope.splits(words[:-1], words[-1])

    def _word(self, token: Token) -> Word:
        if token.word:
            return token.word
        found = self._reader.read(token.text)
        return self._reader.unknown(token.text) if isinstance(found, Refusal) else found[-1]
