"""The entries that are related to a word by spelling, or by a translation that they share with it."""

from collections import defaultdict
from functools import lru_cache
from itertools import product
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from xlgen.formats.squeeze import COUNTS
from xlgen.languages.lexicon import IS_TERM
from xlgen.languages.tokens import key_of
from xlgen.model.candidate_table import CandidateTable
from xlgen.model.features import COLUMN
from xlgen.model.phrases import Direction
from xlgen.ragged import expand

_SHORTEST_WORD, _SHORTEST_STEM = 3, 4
_PROBABILITIES = [COLUMN[f"{source}_probability"] for source in ("alignment", "dictionary", "attested")]
_PROBABILITY_SCALE = 1000  # as they are stored
_PIVOT_SCALE = 300


class Kin(NamedTuple):
    """A few entries, and rows of values for them. Shapes: (n,) and (rows, n)."""

    entries: np.ndarray
    values: np.ndarray

    def over(self, pool: np.ndarray) -> np.ndarray:
        """The rows for the sorted entries of `pool`, with 0 for those that are no kin."""
        rows = np.zeros((len(self.values), len(pool)), np.float32)
        if len(pool):
            places = pool.searchsorted(self.entries).clip(max=len(pool) - 1)
            is_there = pool[places] == self.entries
            rows[:, places[is_there]] = self.values[:, is_there]
        return rows


class Relatives:
    """Entries are those of the direction's source language."""

    def __init__(self, direction: Direction) -> None:
        self._lexicon, codes = direction.source.lexicon, (direction.source.code, direction.target.code)
        self._other_lexicon = direction.target.lexicon
        self._there, self._back = (CandidateTable(direction.arrays, "-".join(pair)) for pair in (codes, codes[::-1]))
        # Each slot of a paraphrase asks about the same few words.
        self.by_stem, self.by_translation = lru_cache(2)(self._by_stem), lru_cache(2)(self._by_translation)
        self.synonymous_terms = lru_cache(1)(self._synonymous_terms)

    def entries(self, spelling: str) -> list[int]:
        """The entries that have this spelling, the commonest first."""
        row = self._lexicon.spellings.find(spelling)
        senses = sorted(self._lexicon.senses(row), key=lambda sense: -sense.occurrences) if row >= 0 else []
        return [sense.entry for sense in senses]

    def _by_stem(self, word: str) -> Kin:
        """Three rows: the share of both words that is their common start; whether that is all of the entry, but for
        a letter (president, for presidential); and whether it is all of `word` (greatness, for great)."""
        found: dict[int, list[float]] = {}
        for other in (word[:_SHORTEST_WORD], *self._lexicon.spellings.starting_with(word[:_SHORTEST_STEM])):
            if " " not in other and len(word) >= _SHORTEST_WORD:
                shared = len(commonprefix([word, other]))
                is_inside = shared >= max(len(other) - 1, min(_SHORTEST_STEM, len(word) - 1))
                values = [2 * shared / (len(word) + len(other)), is_inside, len(word) - 1 <= shared < len(other) - 2]
                for entry in self.entries(other):
                    found[entry] = list(map(max, found.get(entry, values), values))
        return Kin(np.array(list(found), np.intp), np.array(list(found.values()), np.float32).reshape(-1, 3).T)

    def ending_of(self, word: str) -> Kin:
        """One row: whether `word` is a compound of an entry, as wetland is of land."""
        starts = range(_SHORTEST_WORD, len(word) - _SHORTEST_WORD + 1)
        entries = [entry for start in starts for entry in self.entries(word[start:])]
        return Kin(np.array(entries, np.intp), np.ones((1, len(entries)), np.float32))

    def _by_translation(self, entry: int) -> Kin:
        """How likely a translation and a translation back lead to each entry (Bannard and Callison-Burch 2005).

        Three rows, on a log scale from 0: by word alignments, by the dictionary, and by term lists.
        """
        _, middles, probabilities = _translations(self._there, np.array([entry]))
        owners, ends, back = _translations(self._back, middles)
        entries, places = np.unique(ends, return_inverse=True)
        totals = [np.bincount(places, weights, len(entries)) for weights in (probabilities[owners] * back).T]
        return Kin(entries, np.log1p(_PIVOT_SCALE * np.array(totals, np.float32)))

    def graded_share(self, adjective: int) -> float:
        """The share of its translations that have a comparative: `giovane` names a quality, as `younger` shows."""
        _, targets, probabilities = _translations(self._there, np.array([adjective]))
        is_graded = np.array([(target, "more") in self._other_lexicon.graded for target in targets.tolist()], np.bool_)
        return float(probabilities[is_graded].sum() / (probabilities.sum() + 1e-3))

    def _synonymous_terms(self, entry: int) -> dict[tuple[int, int], float]:
        """The terms of two words that share a translation with `entry`, as pairs of entries in either order."""
        (entries, values), pairs = self.by_translation(entry), defaultdict[tuple[int, int], float](float)
        kept = values.any(axis=0) & (self._lexicon.traits[entries] & IS_TERM > 0)
        for term, strength in zip(entries[kept].tolist(), values.max(axis=0)[kept].tolist(), strict=True):
            words = key_of(next(filter(None, self._lexicon.forms(term)))).split()
            for both in product(*map(self.entries, words)) if len(words) == 2 else ():
                for pair in (both[0], both[1]), (both[1], both[0]):
                    pairs[pair] = max(pairs[pair], strength)
        return dict(pairs)


def share_stem(first: str, second: str) -> bool:
    """As religious and religion do."""
    length = max(_SHORTEST_WORD, min(len(first) - 1, len(second) - 1, 5))
    return len(first) >= length and first[:length] == second[:length]


def _translations(table: CandidateTable, entries: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each translation of `entries`: the index of its source among them, its entry, and its three probabilities."""
    starts, targets, evidence = table.starts, table.targets, table.evidence
    firsts, ends = (starts[entries + step].astype(np.intp) for step in (0, 1))
    owners, rows = expand(firsts, ends - firsts)
    probabilities = COUNTS[evidence.take(rows)[:, _PROBABILITIES]] / _PROBABILITY_SCALE
    return owners, targets[rows].astype(np.intp), probabilities
