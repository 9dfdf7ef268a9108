"""The default method: take a row apart into noun phrases, translate all of a batch at once, and join them again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Wording
from xlgen.translate.engine import Engine, Ranked
from xlgen.translate.frames.assembly import Assembler
from xlgen.translate.frames.coordination import Coordinator, Plan
from xlgen.translate.frames.drafts import Draft, draft_of
from xlgen.translate.frames.framing import Framer
from xlgen.translate.frames.joining import Joiner
from xlgen.translate.frames.punctuation import Frame
from xlgen.translate.parse import Forest, Parser
from xlgen.translate.results import Result
from xlgen.translate.search import Beam
from xlgen.translate.tokens import Token
from xlgen.translate.words import Refusal

_CHOICES_TO_JOIN = 6  # translations of each conjunct, among which those are sought that word the shared part alike
_TRUST_IN_COPY = 0.98
_NO_TRANSLATION = Refusal("unknown-word", "no translation is known for one of these words in this role")


class Span(NamedTuple):
    """A row, or a part of one; and the words outside it, which help to choose its senses."""

    text: str
    outside: Sequence[str] = ()


class _Answer(NamedTuple):
    """A translation of a noun phrase, and the tokens of each word of its parse."""

    ranked: Ranked
    sources: Sequence[Sequence[Token]]


@dataclass(slots=True)
class _Task:
    """A part of a row, with the plans that are left to try."""

    plans: list[Plan]
    outside: Sequence[int]
    drafts: list[Draft] = field(default_factory=list)
    refusal: Refusal | None = None


class BestMethod:
    def __init__(
        self, direction: Direction, beam: Beam = Beam(), wordings: Sequence[Wording] = (), field: str | None = None
    ) -> None:
        self.direction = direction
        self.parser, self.engine = Parser(direction, wordings, field), Engine(direction, beam, field)
        self._coordinator = Coordinator(direction, self.parser.reader)
        self._framer, self._joiner = Framer(direction, self._coordinator), Joiner(direction.target)
        self._assembler = Assembler(direction.target, self.parser.reader.maker)

    def translate(self, rows: Sequence[str], top: int, explain: bool) -> list[Result]:
        return self.translate_spans([Span(row) for row in rows], top, explain)

    def translate_spans(self, spans: Sequence[Span], top: int, explain: bool = False) -> list[Result]:
        """A result for each span. `Translation.cell` has the gender and number of its head."""
        results: dict[int, Result] = {}
        plain: dict[int, Sequence[Token]] = {}
        framed: dict[int, Sequence[Token]] = {}
        for at, span in enumerate(spans):
            try:
                tokens = self.parser.spans.read(span.text)
                if copied := self._assembler.copied(span.text, tokens, explain):
                    results[at] = copied
                    continue
                (plain if self._framer.is_plain(tokens) else framed)[at] = tokens
            except Refusal as refusal:
                results[at] = _refused(span.text, refusal)
        outside = [self._entries(spans[at].outside) if spans[at].outside else () for at in plain]
        for at, answers in zip(
            plain, self._translate_phrases(list(plain.values()), outside, top, explain), strict=True
        ):
            row = spans[at].text
            results[at] = (
                _refused(row, answers) if isinstance(answers, Refusal) else self._assembler.plain(row, answers)
            )
        if framed:
            drafted = self.draft([spans[at] for at in framed], list(framed.values()), top, explain)
            for at, drafts in zip(framed, drafted, strict=True):
                row = spans[at].text
                results[at] = (
                    _refused(row, drafts) if isinstance(drafts, Refusal) else self._assembler.result(row, drafts[:top])
                )
        return [results[at] for at in range(len(spans))]

    def draft(
        self, spans: Sequence[Span], rows: Sequence[Sequence[Token]], top: int, explain: bool, wraps: bool = True
    ) -> list[list[Draft] | Refusal]:
        """For each row with a frame, its translations, best first."""
        frames = [self._framer.frame(span.text, tokens, wraps) for span, tokens in zip(spans, rows, strict=True)]
        tasks = [self._tasks(frame, span) for frame, span in zip(frames, spans, strict=True)]
        pending = list(chain.from_iterable(tasks))
        while pending:
            self._try_first_plans(pending, top, explain)
            pending = [task for task in pending if not task.drafts and task.plans]
        found: list[list[Draft] | Refusal] = []
        for span, tokens, frame, parts in zip(spans, rows, frames, tasks, strict=True):
            refusal = next((task.refusal for task in parts if not task.drafts), None)
            if refusal and any(part.wraps for part in frame.parts):  # the brackets do part the phrase, after all
                found += self.draft([span], [tokens], top, explain, wraps=False)
            else:
                found.append(
                    refusal or self._assembler.assemble(span.text, frame, [task.drafts for task in parts], top)
                )
        return found

    def _tasks(self, frame: Frame, span: Span) -> list[_Task]:
        words = [*span.outside, *(token.text for part in frame.parts for token in part.tokens)]
        entries = self._entries(words)
        return [_Task(self._coordinator.plans(part.tokens), entries) for part in frame.parts]

    def _try_first_plans(self, tasks: Sequence[_Task], top: int, explain: bool) -> None:
        plans = [task.plans.pop(0) for task in tasks]
        phrases, outside = [], []
        for task, plan in zip(tasks, plans, strict=True):
            for phrase in plan.phrases:
                inside = self._entries([token.text for token in phrase])
                phrases.append(phrase)
                outside.append([entry for entry in task.outside if entry not in inside])
        answered = iter(self._translate_phrases(phrases, outside, max(top, _CHOICES_TO_JOIN), explain))
        for task, plan in zip(tasks, plans, strict=True):
            answers = [next(answered) for _ in plan.conjuncts]
            task.refusal = next((each for each in answers if isinstance(each, Refusal)), None)
            choices = [[draft_of(*answer) for answer in each] for each in answers if not isinstance(each, Refusal)]
            if not task.refusal:
                task.drafts = self._joiner.join(plan, choices, top) if plan.joiners else choices[0]

    def _translate_phrases(
        self, phrases: Sequence[Sequence[Token]], outside: Sequence[Sequence[int]], top: int, explain: bool
    ) -> list[list[_Answer] | Refusal]:
        found = self._ask_engine(phrases, outside, top, explain)
        # A word may have a role that none of its translations has: the noun `consumables`, the adjective `consumabile`.
        failed = [at for at, answers in enumerate(found) if answers is _NO_TRANSLATION]
        if not failed:
            return found
        recast = [list(map(self._recast, phrases[at])) for at in failed]
        for at, answers in zip(
            failed, self._ask_engine(recast, [outside[at] for at in failed], top, explain), strict=True
        ):
            found[at] = answers if isinstance(answers, list) else _NO_TRANSLATION
        return found

    def _ask_engine(
        self, phrases: Sequence[Sequence[Token]], outside: Sequence[Sequence[int]], top: int, explain: bool
    ) -> list[list[_Answer] | Refusal]:
        forest, refusals = self.parser.parse(phrases)
        if forest is None:
            return list(refusals.values())
        forest.outside = outside
        return [
            [_answer(ranked, forest, at) for ranked in found] or refusals.get(at, _NO_TRANSLATION)
            for at, found in enumerate(self.engine.translate(forest, top, explain))
        ]

    def _recast(self, token: Token) -> Token:
        word = token.word or self.parser.reader.single(token.text)
        return token._replace(word=self.parser.reader.recast(word)) if word else token

    def _entries(self, spellings: Sequence[str]) -> list[int]:
        """The entries of those that are content words."""
        words = (self.parser.reader.listed(spelling.lower()) for spelling in spellings)
        closed = self.direction.source.grammar.closed_words
        return [word.readings[0].entry for word in words if word and word.readings and word.text not in closed]


def _answer(ranked: Ranked, forest: Forest, phrase: int) -> _Answer:
    """The engine's calibration knows nothing of a code or a value that stands alone."""
    words = forest.trees[ranked.parse][0]
    if len(words) == 1 and words[0].kind.is_literal:
        ranked = ranked._replace(confidence=round(_TRUST_IN_COPY * forest.reading_probabilities[phrase], 4))
    return _Answer(ranked, forest.sources[ranked.parse])


def _refused(row: str, refusal: Refusal) -> Result:
    return Result(row, refusal.status, (), refusal.reason)
