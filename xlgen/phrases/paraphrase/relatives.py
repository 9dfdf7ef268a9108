"""The entries that are related to a word by spelling, or by a translation that they share with it."""

from collections import defaultdict
from os.path import commonprefix

import numpy as np

from xlgen.formats.squeeze import COUNTS
from xlgen.languages.lexicon import IS_TERM
from xlgen.languages.tokens import key_of
from xlgen.phrases.features import COLUMN
from xlgen.phrases.model import Direction
from xlgen.phrases.ragged import expand

_SHORTEST_WORD, _SHORTEST_STEM = 3, 4
_CHANCES = [COLUMN["link_chance"], COLUMN["dictionary_chance"]]
_CHANCE_SCALE = 1000  # as they are stored
_PIVOT_SCALE = 300


class Relatives:
    """Arrays have a value for each entry of the direction's source language."""

    def __init__(self, direction: Direction) -> None:
        self._lexicon, codes = direction.source.lexicon, (direction.source.code, direction.target.code)
        self._there, self._back = (
            [direction.arrays[f"{source}-{target}.option_{part}"] for part in ("starts", "entries", "evidence")]
            for source, target in (codes, codes[::-1])
        )

    def entries(self, spelling: str) -> list[int]:
        """The entries that have this spelling, the commonest first."""
        row = self._lexicon.spellings.find(spelling)
        senses = sorted(self._lexicon.senses(row), key=lambda sense: -sense.occurrences) if row >= 0 else []
        return [sense.entry for sense in senses]

    def by_stem(self, word: str) -> np.ndarray:
        """Three rows: the share of both words that is their common start; whether that is all of the entry, but for
        a letter (president, for presidential); and whether it is all of `word` (greatness, for great)."""
        found = np.zeros((3, len(self._lexicon)), np.float32)
        for other in (word[:_SHORTEST_WORD], *self._lexicon.spellings.starting_with(word[:_SHORTEST_STEM])):
            if " " not in other and len(word) >= _SHORTEST_WORD:
                shared = len(commonprefix([word, other]))
                is_inside = shared >= max(len(other) - 1, min(_SHORTEST_STEM, len(word) - 1))
                values = [2 * shared / (len(word) + len(other)), is_inside, len(word) - 1 <= shared < len(other) - 2]
                for entry in self.entries(other):
                    found[:, entry] = np.maximum(found[:, entry], values)
        return found

    def ending_of(self, word: str) -> np.ndarray:
        """Whether `word` is a compound of an entry: wetland, of land."""
        marks = np.zeros(len(self._lexicon), np.float32)
        for start in range(_SHORTEST_WORD, len(word) - _SHORTEST_WORD + 1):
            marks[self.entries(word[start:])] = 1
        return marks

    def by_translation(self, entry: int) -> np.ndarray:
        """How likely a translation and a translation back lead to each entry (Bannard and Callison-Burch 2005).

        Two rows, on a log scale from 0: by word links, and by the dictionary.
        """
        _, middles, chances = _translations(self._there, np.array([entry]))
        owners, ends, back = _translations(self._back, middles)
        totals = [np.bincount(ends, weights, len(self._lexicon)) for weights in (chances[owners] * back).T]
        return np.log1p(_PIVOT_SCALE * np.array(totals, np.float32))

    def synonymous_terms(self, entry: int) -> dict[tuple[int, int], float]:
        """The terms of two words that share a translation with `entry`, as pairs of entries in either order."""
        strengths, pairs = self.by_translation(entry).max(axis=0), defaultdict[tuple[int, int], float](float)
        for term in np.flatnonzero((strengths > 0) & (self._lexicon.traits & IS_TERM > 0)).tolist():
            words = key_of(next(filter(None, self._lexicon.forms(term)))).split()
            for first, second in (words, words[::-1]) if len(words) == 2 else ():
                for pair in ((a, b) for a in self.entries(first) for b in self.entries(second)):
                    pairs[pair] = max(pairs[pair], float(strengths[term]))
        return dict(pairs)


def share_stem(first: str, second: str) -> bool:
    """As religious and religion do."""
    return len(commonprefix([first, second])) >= max(_SHORTEST_WORD, min(len(first) - 1, len(second) - 1, 5))


def _translations(options: list[np.ndarray], entries: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each translation of `entries`: the index of its source among them, its entry, and its two chances."""
    starts, targets, evidence = options
    firsts, ends = (starts[entries + step].astype(np.intp) for step in (0, 1))
    owners, rows = expand(firsts, ends - firsts)
    chances = COUNTS[evidence[rows][:, _CHANCES]] / _CHANCE_SCALE
    return owners, targets[rows].astype(np.intp), chances
