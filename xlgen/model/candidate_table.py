"""Each source entry's candidate translations, with what is known of each."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlgen.formats.blocks import PackedRows
from xlgen.formats.squeeze import starts_of
from xlgen.model.features import CANDIDATE_FACTS, COLUMN
from xlgen.model.fields import FIELD_COUNT, FIELDS
from xlgen.ragged import expand

MOST_CANDIDATES = 16  # so that a head's slot and its modifier's fit one byte
_FIELD_COLUMNS = slice(COLUMN["field_probability"], COLUMN["field_count"] + 1)


class CandidateTable:
    """An entry's candidates are the `counts[entry]` rows from `starts[entry]` on. A *slot* is a place among them."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._arrays, self._name = arrays, name
        self.counts, self.targets = arrays[f"{name}.candidate_counts"], arrays[f"{name}.candidate_entries"]
        self.evidence = PackedRows(arrays, f"{name}.candidate_evidence", len(CANDIDATE_FACTS))  # the rest stay 0
        self.starts = starts_of(self.counts, np.int32)

    def field_facts(self, facts: np.ndarray, rows: np.ndarray, is_real: np.ndarray, field: int) -> None:
        """Fill in what the field's lists say of each of `rows`. `facts` is (rows, `CANDIDATE_FACTS`)."""
        keys, evidence = self._by_field
        wanted = (rows * FIELD_COUNT + field).astype(np.uint32)
        places = keys.searchsorted(wanted)
        found = ((keys[places] == wanted) & is_real).nonzero()[0]
        facts[found, _FIELD_COLUMNS] = evidence[places[found]]

    def fields(self, row: int) -> list[str]:
        """The fields whose lists have this candidate, the one with the most first."""
        keys, evidence = self._by_field
        first, end = keys.searchsorted(np.array([row, row + 1], np.uint32) * FIELD_COUNT)
        places = sorted(range(first, end), key=lambda place: -int(evidence[place, 1]))
        return [FIELDS[keys[place] % FIELD_COUNT - 1] for place in places]

    @cached_property
    def _by_field(self) -> tuple[np.ndarray, np.ndarray]:
        return self._arrays[f"{self._name}.field_keys"], self._arrays[f"{self._name}.field_evidence"]


class Clues:
    """For each source entry, words that call for one of its candidates when they stand with it."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self.words, self.slots, self.entries = (arrays[f"{name}.clue_{part}"] for part in ("words", "slots", "entries"))

    def of(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each clue of `words`: whose it is, and its row."""
        words = words.astype(self.words.dtype)  # or the search would convert the whole table
        starts = self.words.searchsorted(words)
        return expand(starts, self.words.searchsorted(words, "right") - starts)


class AlignedPairs(NamedTuple):
    """How translators rendered a head with its modifier: as which two candidates, with which link, how often."""

    keys: np.ndarray  # (rows,) of the source pair, in order
    facts: np.ndarray  # (rows, 2): head slot * `MOST_CANDIDATES` + modifier slot; the packed link class and count

    @classmethod
    def load(cls, arrays: Mapping[str, np.ndarray], name: str) -> "AlignedPairs":
        return cls(arrays[f"{name}.aligned_pair_keys"], arrays[f"{name}.aligned_pair_facts"])

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each rendering of one of the pairs with these `keys`: which pair it is, and its `facts`, as a column."""
        starts = self.keys.searchsorted(keys)
        sizes = self.keys.searchsorted(keys, "right") - starts
        pairs, rows = expand(starts, sizes) if np.count_nonzero(sizes) else (sizes[:0], sizes[:0])
        return pairs, self.facts.take(rows, axis=0).T
