"""The lists of a config, read, aligned and weighed, before any of their words has an entry."""

from collections.abc import Sequence
from dataclasses import dataclass

from xlgen.corpus.corpus import Corpus
from xlgen.training.lists.attestations import Attestations, attest
from xlgen.training.lists.rows import ListFile, Rows, read_rows
from xlgen.training.lists.tagged import TaggedRows, tag_rows
from xlgen.training.resources import Resources


@dataclass
class Lists:
    rows: Rows
    tagged: TaggedRows
    attestations: Attestations

    def phrase_corpora(self, with_held_out: bool = True) -> list[Corpus]:
        """By side, the rows that show words in use."""
        kept = self.tagged.is_phrase & (with_held_out | ~self.tagged.is_held_out)
        return [side.only(kept) for side in self.tagged.sides]


def learn_lists(files: Sequence[ListFile], languages: Sequence[Resources], most_pairs: int) -> Lists | None:
    if not files:
        return None
    rows = read_rows(files, (languages[0].code, languages[1].code))
    tagged = tag_rows(rows, languages)
    return Lists(rows, tagged, attest(rows, tagged, languages, most_pairs))
