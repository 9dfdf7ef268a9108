"""The lists of a config, read, aligned and weighed, before any of their words has an entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from xlgen.corpus.corpus import Corpus
from xlgen.training.lists.attestations import Attestations, attest
from xlgen.training.lists.rows import TERMS, ListFile, Rows, read_rows
from xlgen.training.lists.tagged import TaggedRows, tag_rows
from xlgen.training.resources import Resources


class Knowledge(Enum):
    """Which rows a model is built from. Each value ends the names of that model's stages."""

    ALL = ""
    # All but the held-out rows, on which the scorers are then fitted.
    TRIAL = " for fitting"
    # Nor any field's term list by people. A user's list is by a translator whose habits the model has never seen,
    # and so is a held-out row to this one, which makes it a fair test of the confidence.
    STRANGER = " for calibrating"


@dataclass
class Lists:
    rows: Rows
    tagged: TaggedRows
    attestations: Attestations

    def known_rows(self, knowledge: Knowledge) -> np.ndarray:
        """A mask over the rows."""
        is_hidden = self.tagged.is_held_out & (knowledge is not Knowledge.ALL)
        if knowledge is Knowledge.STRANGER:
            is_hidden |= self.rows.of_kind(TERMS) & (self.rows.fields > 0)
        return ~is_hidden

    def phrase_corpora(self, knowledge: Knowledge = Knowledge.ALL) -> list[Corpus]:
        """By side, the rows that show words in use."""
        kept = self.tagged.is_phrase & self.known_rows(knowledge)
        return [side.only(kept) for side in self.tagged.sides]


def learn_lists(files: Sequence[ListFile], languages: Sequence[Resources], most_pairs: int) -> Lists | None:
    if not files:
        return None
    rows = read_rows(files, (languages[0].code, languages[1].code))
    tagged = tag_rows(rows, languages)
    return Lists(rows, tagged, attest(rows, tagged, languages, most_pairs))
