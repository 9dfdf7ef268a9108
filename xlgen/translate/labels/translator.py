"""Chooses the rows of a batch that are labels, translates them, and leaves the rest to the phrase engine."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from xlgen.constructions.tables import ConstructionTable, has_table
from xlgen.constructions.tokens import GLUE, LITERAL, Label
from xlgen.constructions.words import PREFIX, LabelLanguage
from xlgen.formats.accelerators import without_accelerator
from xlgen.terms.glossary import Glossary
from xlgen.translate.best import BestMethod
from xlgen.translate.labels.answers import Answers
from xlgen.translate.labels.beam import LabelBeam
from xlgen.translate.labels.capitals import Capitals
from xlgen.translate.labels.commands import is_command, is_like_memory, is_of_interface
from xlgen.translate.labels.compounds import recut
from xlgen.translate.labels.decoder import Decoder
from xlgen.translate.labels.proposals import Proposal, Proposer
from xlgen.translate.labels.scorer import Scorer
from xlgen.translate.labels.terms import TermBinder
from xlgen.translate.results import DOUBTFUL, Result

FIELD = "software"
MAX_WORDS = 12
_LEAST_LEAD = 2.0
_MAX_TOKENS, _MAX_CHARACTERS = 28, 400


class LabelTranslator:
    """`memories` are the arrays of the user's memories. Nothing is opened until a row needs it."""

    def __init__(
        self,
        phrases: BestMethod,
        field: str | None,
        glossary: Glossary | None,
        memories: Sequence[Mapping[str, np.ndarray]],
        beam: LabelBeam = LabelBeam(),
    ) -> None:
        self._phrases, self._field, self._glossary, self._beam = phrases, field, glossary, beam
        self._arrays, self._name = phrases.direction.arrays, f"{PREFIX}.{phrases.direction.name}"
        self._source = LabelLanguage(phrases.direction.source, self._arrays)
        self._memories = [ConstructionTable(arrays, self._name) for arrays in memories if has_table(arrays, self._name)]
        self._interfaces = [memory for memory in self._memories if field is None and is_of_interface(memory)]

    @property
    def takes_any_row(self) -> bool:
        """Whether it must see the rows before the phrase engine does."""
        return self._field == FIELD or bool(self._interfaces)

    def translate(self, rows: Sequence[str], top: int, explain: bool) -> list[Result]:
        labels = {at: label for at, row in enumerate(rows) if (label := self._split(row))}
        if self._field != FIELD:
            labels = {
                at: label
                for at, label in labels.items()
                if self._interfaces and is_like_memory(label, self._source, self._interfaces)
            }
        answered = dict(
            zip(labels, self._answer([rows[at] for at in labels], list(labels.values()), top, explain), strict=True)
        )
        others = [row for at, row in enumerate(rows) if at not in answered]
        rest = iter(self.add_commands(self._phrases.translate(others, top, explain), top, explain) if others else ())
        return [answered.get(at) or next(rest) for at in range(len(rows))]

    def add_commands(self, results: list[Result], top: int, explain: bool) -> list[Result]:
        """Answer the rows that are no noun phrases, if they are commands or the user's memory is an interface's.

        With no field, a command also takes the place of a noun phrase that is far less likely: `Show hidden files`.
        """
        doubtful = ((at, self._split(result.source)) for at, result in enumerate(results) if self._is_doubtful(result))
        labels = {
            at: label for at, label in doubtful if label and (self._interfaces or is_command(label, self._source))
        }
        answers = self._answer([results[at].source for at in labels], list(labels.values()), top, explain)
        for at, answer in zip(labels, answers, strict=True):
            rival = results[at].best
            if not rival or answer.translations[0].confidence > max(_LEAST_LEAD * rival.confidence, DOUBTFUL):
                results[at] = answer
        return results

    def _is_doubtful(self, result: Result) -> bool:
        if not result.translations:
            return True
        if self._field or result.translations[0].confidence >= DOUBTFUL:
            return False
        first, space, _ = result.source.partition(" ")
        return bool(space and self._source.describe(first.lower())[0].is_command)

    def _split(self, row: str) -> Label | None:
        if len(row) > _MAX_CHARACTERS or len(row.split()) > MAX_WORDS or LITERAL in row or GLUE in row:
            return None
        label = self._source.tokenizer.split(without_accelerator(row, self._source.code))
        return label if 0 < len(label.keys) <= _MAX_TOKENS else None

    def _answer(self, rows: list[str], labels: list[Label], top: int, explain: bool) -> list[Result]:
        if not labels:
            return []
        decoder, terms = self._decoder, dict[Proposal, None]()
        if self._glossary:
            binder = TermBinder(self._glossary, decoder.source, decoder.target)
            for at, label in enumerate(labels):
                labels[at], proposals = binder.bind(label)
                terms |= dict.fromkeys(proposals)
        labels = [recut(label, decoder.source, decoder.tables) for label in labels]
        proposed = self._proposer.propose(labels)
        found = decoder.decode(labels, proposed._replace(proposals=[*terms, *proposed.proposals]), self._scorer)
        answers = Answers(found, self._scorer, decoder.target, self._capitals, proposed.capitals)
        return answers.results(rows, labels, top, explain)

    @cached_property
    def _decoder(self) -> Decoder:
        target = LabelLanguage(self._phrases.direction.target, self._arrays)
        return Decoder(self._source, target, [ConstructionTable(self._arrays, self._name), *self._memories], self._beam)

    @cached_property
    def _capitals(self) -> Capitals:
        return Capitals(self._decoder.tables, self._decoder.target.lexicon)

    @cached_property
    def _proposer(self) -> Proposer:
        return Proposer(self._phrases, self._source, self._decoder.target)

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer.load(self._arrays, self._name)
