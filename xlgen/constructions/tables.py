"""What was learned from pairs of labels, for one direction. The bundled model and a client's memory have one each."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlgen.constructions.hashing import SortedKeys, combine, hash_text, pattern_keys, short_keys
from xlgen.constructions.tokens import ENDINGS
from xlgen.formats.squeeze import starts_of
from xlgen.formats.strings import StringTable
from xlgen.ragged import expand

SOURCE_WIDTH, TARGET_WIDTH = 7, 10
SLOT_KEY = "\x01s"  # a construction's slot, which is a word like any other to the tables
MAX_SLOT_SYMBOLS = 5  # in the source side of a construction with a slot
ANYWHERE, AT_START, AS_WHOLE = range(3)  # where in its label a construction was seen
# The n-gram models take a label's final punctuation as its first and last word, since it tells the mood.
OPENINGS, CLOSINGS = (np.array([hash_text(f"{side} {end}") for end in ENDINGS], np.uint64) for side in "<>")

_LOG_STEPS = 12
_PROBABILITIES = np.append(np.exp(-np.arange(255) / _LOG_STEPS), 0).astype(np.float32)
_UNSEEN = np.float32(2e-6)  # the probability of a word that the text lacks
_COUNT_STEPS = 24
_COUNTS = np.expm1(np.arange(256) / _COUNT_STEPS).astype(np.float32)


def squeeze_probabilities(probabilities: np.ndarray) -> np.ndarray:
    return np.rint(-_LOG_STEPS * np.log(np.maximum(probabilities, 1e-30))).clip(0, 255).astype(np.uint8)


def squeeze_counts(counts: np.ndarray) -> np.ndarray:
    return np.rint(_COUNT_STEPS * np.log1p(counts)).clip(0, 255).astype(np.uint8)


def has_table(arrays: Mapping[str, np.ndarray], name: str) -> bool:
    return f"{name}.counts" in arrays


class ProbabilityTable:
    """Two probabilities for each hash, and `missing` for any other."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str, missing: tuple[float, float]) -> None:
        self._keys = SortedKeys.load(arrays, name)
        self._values = np.column_stack((arrays[f"{name}.values"], squeeze_probabilities(np.array(missing))))

    @staticmethod
    def pack(hashes: np.ndarray, first: np.ndarray, second: np.ndarray, name: str) -> dict[str, np.ndarray]:
        keys, rows = np.unique(short_keys(hashes), return_index=True)
        values = squeeze_probabilities(np.array([first[rows], second[rows]]))
        return SortedKeys.pack(keys, name) | {f"{name}.values": values}

    def __getitem__(self, hashes: np.ndarray) -> np.ndarray:
        """(2, hashes)"""
        return _PROBABILITIES.take(self._values.take(self._keys.find(short_keys(hashes)), axis=1))

    def first(self, hashes: np.ndarray) -> np.ndarray:
        return _PROBABILITIES.take(self._values[0].take(self._keys.find(short_keys(hashes))))


class NgramTable(ProbabilityTable):
    """An interpolated n-gram model. An n-gram has its discounted probability, and its weight for backing off."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        super().__init__(arrays, name, missing=(0, 1))

    def unigrams(self, words: np.ndarray) -> np.ndarray:
        """p(word), for some hashes."""
        return self.first(combine(0, words)) + _UNSEEN

    def probabilities(
        self, words: np.ndarray, places: np.ndarray, order: int, prior: np.ndarray | None = None
    ) -> np.ndarray:
        """p(word | the words before it) along a text, which is `places` among the hashes `words`.

        With a `prior`, it stands in for unigrams.
        """
        text, unigrams = words[places], combine(0, words)
        ngrams, (discounted, backoff) = unigrams[places], self[unigrams].take(places, axis=1)
        probabilities = discounted + _UNSEEN if prior is None else prior.copy()
        # An n-gram that reached back into the label before could match another's hash by chance.
        goes_on, is_within = (words != OPENINGS[:, None]).all(axis=0)[places], np.ones(len(places), bool)
        for size in range(1, order):
            ngrams, is_within = combine(ngrams[:-1], text[size:]), is_within[:-1] & goes_on[size:]
            discounted, next_backoff = self[ngrams]
            np.copyto(probabilities[size:], discounted + backoff[:-1] * probabilities[size:], where=is_within)
            backoff = next_backoff
        return probabilities


class Found(NamedTuple):
    """The constructions of some source patterns. The counts have a column for each place in a label."""

    patterns: np.ndarray  # (rules,)
    targets: np.ndarray  # (rules, TARGET_WIDTH), numbers of the table's words, padded with 0
    counts: np.ndarray  # (rules, 3)
    target_counts: np.ndarray  # (rules,) how often the target side was seen with any source side
    pattern_counts: np.ndarray  # (patterns asked for, 3)


class ConstructionTable:
    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._arrays, self._name = arrays, name
        self.patterns = SortedKeys.load(arrays, f"{name}.patterns")
        self.words = StringTable(arrays, f"{name}.words")
        self.ngrams, self.content_ngrams, self.class_ngrams = (
            NgramTable(arrays, f"{name}.{kind}") for kind in ("ngrams", "content", "classes")
        )
        self.word_pairs = ProbabilityTable(arrays, f"{name}.word_pairs", missing=(0, 0))
        self._rule_starts = starts_of(self._array("pattern_sizes"))
        self._word_starts = starts_of(self._array("target_sizes"))
        self._targets, self._counts = self._array("targets"), self._array("counts")
        self._pattern_counts = self._array("pattern_counts")

    def knows(self, words: Sequence[int]) -> np.ndarray:
        """Whether each word, given by its hash, has translations of its own."""
        return self.patterns.find(pattern_keys(np.array(words, np.uint64)[:, None])) >= 0

    def look_up(self, patterns: np.ndarray) -> Found:
        rows = self.patterns.find(patterns)
        known = np.flatnonzero(rows >= 0)
        starts = self._rule_starts[rows[known]]
        owners, rules = expand(starts, self._rule_starts[rows[known] + 1] - starts)
        first_words = self._word_starts[rules]
        holders, places = expand(first_words, self._word_starts[rules + 1] - first_words)
        targets = np.zeros((len(rules), TARGET_WIDTH), np.intp)
        targets[holders, places - first_words[holders]] = self._targets[places]
        pattern_counts = np.zeros((len(patterns), 3), np.float32)
        pattern_counts[known] = _COUNTS[self._pattern_counts[rows[known]]]
        counts = _COUNTS[self._counts[rules]]
        return Found(known[owners], targets, counts[:, :3], counts[:, 3], pattern_counts)

    @cached_property
    def companions(self) -> ProbabilityTable:
        """Of a memory only: p(a translation has this stem | its source has that one), and the reverse."""
        return ProbabilityTable(self._arrays, f"{self._name}.companions", missing=(0, 0))

    @cached_property
    def command_share(self) -> float:
        """Of a memory only: the share of its pairs that are commands."""
        return float(self._array("command_share"))

    @cached_property
    def capitalised(self) -> dict[str, str]:
        """The words that are written with capitals wherever they stand, by key."""
        return {word.lower(): word for word in StringTable(self._arrays, f"{self._name}.capitalised")}

    def _array(self, name: str) -> np.ndarray:
        return self._arrays[f"{self._name}.{name}"]
