"""Many noun phrases through the parser and the engine, with a second try for those that get no translation."""

from collections.abc import Sequence
from dataclasses import replace

from xlgen.records import record
from xlgen.translate.engine import Engine, Ranked
from xlgen.translate.parse import Parser
from xlgen.translate.tokens import Token
from xlgen.translate.words import Refusal

_PHRASES_AT_ONCE = 1024  # With more, the engine's arrays outgrow the processor's cache.
_NO_TRANSLATION = Refusal("unknown-word", "no translation is known for one of these words in this role")


@record
class NounPhrase:
    """The entries of the words `outside` it help to choose its senses. `top` translations are wanted."""

    tokens: Sequence[Token]
    outside: Sequence[int]
    top: int


class NounPhraseTranslator:
    def __init__(self, parser: Parser, engine: Engine) -> None:
        self._parser, self._engine = parser, engine

    def translate(self, phrases: Sequence[NounPhrase], explain: bool) -> list[list[Ranked] | Refusal]:
        found = self._ask_engine(phrases, explain)
        # A word may have a role that none of its translations has: the noun `consumables`, the adjective `consumabile`.
        failed = [at for at, answers in enumerate(found) if answers is _NO_TRANSLATION]
        recast = [replace(phrases[at], tokens=list(map(self._recast, phrases[at].tokens))) for at in failed]
        for at, answers in zip(failed, self._ask_engine(recast, explain), strict=True):
            found[at] = answers if isinstance(answers, list) else _NO_TRANSLATION
        return found

    def _ask_engine(self, phrases: Sequence[NounPhrase], explain: bool) -> list[list[Ranked] | Refusal]:
        found: list[list[Ranked] | Refusal] = []
        for first in range(0, len(phrases), _PHRASES_AT_ONCE):
            some = phrases[first : first + _PHRASES_AT_ONCE]
            forest, refusals = self._parser.parse([phrase.tokens for phrase in some])
            if forest is None:
                found += [refusals[at] for at in range(len(some))]
                continue
            forest.outside = [phrase.outside for phrase in some]
            translated = self._engine.translate(forest, [phrase.top for phrase in some], explain)
            found += [answers or refusals.get(at, _NO_TRANSLATION) for at, answers in enumerate(translated)]
        return found

    def _recast(self, token: Token) -> Token:
        word = token.word or self._parser.reader.single(token.text)
        return token.read_as(self._parser.reader.recast(word)) if word else token
