"""The default method: take a row apart into noun phrases, translate all of a batch at once, and join them again."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import field
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from xlgen.model.phrases import Direction
from xlgen.records import record
from xlgen.terms.candidates import Wording
from xlgen.translate.engine import Engine, Ranked
from xlgen.translate.frames.assembly import Assembler
from xlgen.translate.frames.coordination import Coordinator, Plan
from xlgen.translate.frames.drafts import Draft, draft_of
from xlgen.translate.frames.framing import Framer
from xlgen.translate.frames.punctuation import Frame
from xlgen.translate.noun_phrases import NounPhrase, NounPhraseTranslator
from xlgen.translate.parse import Parser
from xlgen.translate.results import Result
from xlgen.translate.search import Beam
from xlgen.translate.tokens import MARK, Token
from xlgen.translate.words import Refusal

if TYPE_CHECKING:
    from xlgen.translate.frames.joining import Joiner

_CHOICES_TO_JOIN = 4  # translations of each conjunct, among which those are sought that word the shared part alike


@record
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
        self._noun_phrases = NounPhraseTranslator(self.parser, self.engine)
        self._coordinator = Coordinator(direction, self.parser.reader)
        self._framer = Framer(direction, self._coordinator)
        self._assembler = Assembler(direction.target, self.parser.reader.maker)

    def translate(self, rows: Sequence[str], top: int, explain: bool = False) -> list[Result]:
        """A result for each row. `Translation.cell` has the gender and number of its head."""
        results: dict[int, Result] = {}
        plain: dict[int, NounPhrase] = {}
        framed: dict[int, Sequence[Token]] = {}
        for at, row in enumerate(rows):
            try:
                tokens = self.parser.spans.read(row)
                if tokens and tokens[0].kind == MARK and (copied := self._assembler.copied(row, tokens, explain)):
                    results[at] = copied
                elif self._framer.is_plain(tokens):
                    plain[at] = NounPhrase(tokens, (), top)
                else:
                    framed[at] = tokens
            except Refusal as refusal:
                results[at] = _refused(row, refusal)
        for at, answers in zip(plain, self._noun_phrases.translate(list(plain.values()), explain), strict=True):
            row = rows[at]
            results[at] = (
                _refused(row, answers) if isinstance(answers, Refusal) else self._assembler.plain(row, answers)
            )
        drafted = self.draft([rows[at] for at in framed], list(framed.values()), top, explain) if framed else []
        for at, drafts in zip(framed, drafted, strict=True):
            row = rows[at]
            results[at] = (
                _refused(row, drafts) if isinstance(drafts, Refusal) else self._assembler.result(row, drafts[:top])
            )
        return [results[at] for at in range(len(rows))]

    def rank(self, phrases: Sequence[str], top: int) -> list[list[Ranked]]:
        """The engine's own answers for phrases that have no frame; none for one that it refuses."""
        asked = {}
        for at, phrase in enumerate(phrases):
            with suppress(Refusal):
                asked[at] = NounPhrase(self.parser.spans.read(phrase), (), top)
        found = dict(zip(asked, self._noun_phrases.translate(list(asked.values()), False), strict=True))
        return [answers if isinstance(answers := found.get(at), list) else [] for at in range(len(phrases))]

    def draft(
        self, rows: Sequence[str], tokens: Sequence[Sequence[Token]], top: int, explain: bool, wraps: bool = True
    ) -> list[list[Draft] | Refusal]:
        """For each row with a frame, its translations, best first."""
        frames = [self._framer.frame(row, its_tokens, wraps) for row, its_tokens in zip(rows, tokens, strict=True)]
        tasks = list(map(self._tasks, frames))
        pending = list(chain.from_iterable(tasks))
        while pending:
            self._try_first_plans(pending, top, explain)
            pending = [task for task in pending if not task.drafts and task.plans]
        found: list[list[Draft] | Refusal] = []
        unwrapped = []  # the rows whose brackets do part the phrase, after all
        for frame, parts in zip(frames, tasks, strict=True):
            refusal = next((task.refusal for task in parts if not task.drafts), None)
            if refusal and any(part.wraps for part in frame.parts):
                unwrapped.append(len(found))
            found.append(refusal or self._assembler.assemble(frame, [task.drafts for task in parts], top))
        if unwrapped:
            again = self.draft([rows[at] for at in unwrapped], [tokens[at] for at in unwrapped], top, explain, False)
            for at, drafts in zip(unwrapped, again, strict=True):
                found[at] = drafts
        return found

    @cached_property
    def _joiner(self) -> "Joiner":
        from xlgen.translate.frames.joining import Joiner

        return Joiner(self.direction.target)

    def _tasks(self, frame: Frame) -> list[_Task]:
        entries = self._entries([token.text for part in frame.parts for token in part.tokens])
        return [_Task(self._coordinator.plans(part.tokens), entries) for part in frame.parts]

    def _try_first_plans(self, tasks: Sequence[_Task], top: int, explain: bool) -> None:
        plans = [task.plans.pop(0) for task in tasks]
        asked = []
        for task, plan in zip(tasks, plans, strict=True):
            for phrase in plan.phrases:
                inside = self._entries([token.text for token in phrase])
                outside = [entry for entry in task.outside if entry not in inside]
                asked.append(NounPhrase(phrase, outside, max(top, _CHOICES_TO_JOIN) if plan.joiners else top))
        answered = iter(self._noun_phrases.translate(asked, explain))
        for task, plan in zip(tasks, plans, strict=True):
            answers = [next(answered) for _ in plan.conjuncts]
            task.refusal = next((each for each in answers if isinstance(each, Refusal)), None)
            choices = [each for each in answers if not isinstance(each, Refusal)]
            if not task.refusal:
                task.drafts = self._joiner.join(plan, choices, top) if plan.joiners else list(map(draft_of, choices[0]))

    def _entries(self, spellings: Sequence[str]) -> list[int]:
        """The entries of those that are content words."""
        words = (self.parser.reader.listed(spelling.lower()) for spelling in spellings)
        closed = self.direction.source.grammar.closed_words
        return [word.readings[0].entry for word in words if word and word.readings and word.text not in closed]


def _refused(row: str, refusal: Refusal) -> Result:
    return Result(row, refusal.status, (), refusal.reason)
