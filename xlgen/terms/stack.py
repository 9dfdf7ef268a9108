"""The user's glossaries and memories as one source of wording, for one direction of a model."""

from collections.abc import Sequence

from xlgen.formats.glossaries import UsedWording
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Stored, Wording
from xlgen.terms.glossary import Glossary, Restriction
from xlgen.terms.memory.store import Memory
from xlgen.terms.memory.wording import MemoryWording
from xlgen.terms.pairs import PairAnalyser
from xlgen.terms.substitutes import Substitutes
from xlgen.terms.term_index import TermIndex


class WordingStack:
    """`wordings` are the sources to ask about the spans of a row, in order."""

    def __init__(self, index: TermIndex | None, memories: Sequence[Memory], direction: Direction) -> None:
        analyser = PairAnalyser(direction)
        self.glossary = Glossary(index, analyser) if index else None
        self.memory = MemoryWording(memories, analyser, direction) if memories else None
        forbids = index is not None and index.forbids
        substitutes = (
            Substitutes(self.glossary, self.memory, analyser.source, direction) if self.glossary and forbids else None
        )
        self.wordings: list[Wording] = [source for source in (self.glossary, substitutes, self.memory) if source]

    def stored(self, row: str) -> list[Stored]:
        """The translations of `row` as a whole, best first. They take the place of the model's."""
        if self.glossary and (approved := self.glossary.approved(row)):
            targets = dict.fromkeys(entry.target for entry in approved)
            return [Stored(target, "glossary", explanation="the glossary has this row") for target in targets]
        found = self.memory.stored(row) if self.memory else []
        restriction = self.restriction(row) if found else None
        return [stored for stored in found if restriction.allows(stored.text)] if restriction else found

    def used_wordings(self, term: str) -> list[UsedWording]:
        """How the memories translate a term, without what the glossary forbids."""
        found = self.memory.used_wordings(term) if self.memory else []
        restriction = self.restriction(term)
        return [wording for wording in found if restriction is None or restriction.allows(wording.text)]

    def restriction(self, row: str) -> Restriction | None:
        """What no translation of `row` may hold, if anything."""
        return self.glossary.restriction(row) if self.glossary else None
