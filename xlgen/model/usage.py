"""How a language's words combine in some text: counts of pairs, and of each word's links."""

from collections.abc import Mapping
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np

from xlgen.formats.squeeze import LOG_COUNTS
from xlgen.languages.lexicon import Lexicon

LINK_CLASSES = 32  # the commonest links, and one class for all the others
LINKS_PER_PAIR = 2
AS_HEAD = np.array([[0], [1]])  # for `log_rate` of modifiers and their heads, as two rows
LAST_KEY = 0xFFFFFFFF  # ends a table, so that a search never runs off it
_SPREAD = np.array(0x9E3779B1, np.uint32)  # 2^32 over the golden ratio, whose multiples lie far apart
_LEVEL_COUNTS = np.array([0, 1, 2, 3.5, 7, 16, 45, 200], np.float32)
_LEVEL_FLOORS = [1, 2, 3, 5, 10, 25, 80]
_FEW_PAIRS, _FILTER_MASK = 4000, (1 << 22) - 1
_TRUST_IN_PAIRS = 0.6  # under 1, since the tagger misreads an ambiguous pair (vecchio amico) alike every time


def pair_keys(heads: np.ndarray, modifiers: np.ndarray) -> np.ndarray:
    """A 32-bit hash of each pair of entries. In a table of a million, one unseen pair in 4,000 seems to be there."""
    return heads.astype(np.uint32, copy=False) * _SPREAD + modifiers.astype(np.uint32, copy=False)


def pack_facts(classes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A link class and a rough count in one byte."""
    return (classes.astype(np.int64) << 3 | np.searchsorted(_LEVEL_FLOORS, counts, "right")).astype(np.uint8)


def unpack_facts(facts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return facts >> 3, _LEVEL_COUNTS[facts & 7]


FACT_CLASSES, FACT_COUNTS = unpack_facts(np.arange(256, dtype=np.uint8))  # by packed fact
FACT_CLASS_BITS = (FACT_COUNTS > 0).astype(np.uint32) << FACT_CLASSES


class Seen(NamedTuple):
    """The commonest link classes of some pairs, and their counts. Shapes: (`LINKS_PER_PAIR`, pairs)."""

    classes: np.ndarray
    counts: np.ndarray

    def with_class(self, pairs: np.ndarray | slice, classes: np.ndarray) -> np.ndarray:
        return ((self.classes[:, pairs] == classes) * self.counts[:, pairs]).sum(axis=0)


class Usage:
    """`name` is a language's code for all its text, or `CODE.lists` for its term lists and memories alone."""

    def __init__(
        self, arrays: Mapping[str, np.ndarray], name: str, lexicon: Lexicon, stand_ins: np.ndarray, tokens: int
    ) -> None:
        self._keys, self._facts = arrays[f"{name}.pair_keys"], arrays[f"{name}.pair_facts"]
        self._rarities = arrays[f"{name}.rarities"]
        classes, self._class_shares, self.link_counts = arrays[f"{name}.links"]
        self.classes, self._log_shares = classes.astype(np.intp), np.log(self._class_shares)
        self.class_bits = np.uint32(1) << self.classes.astype(np.uint32)
        self._tokens, self._shared_row = tokens, self._rarities.shape[1] - 1
        self._stand_ins, self._counts, self._log_link_counts = stand_ins, lexicon.counts, np.log1p(self.link_counts)

    def pair_facts(self, keys: np.ndarray) -> np.ndarray:
        """The packed facts of each pair's commonest links, or 0. Shapes: (pairs,) to (`LINKS_PER_PAIR`, pairs)."""
        if len(keys) < _FEW_PAIRS:
            return self._facts_of(keys)
        facts = np.zeros((LINKS_PER_PAIR, len(keys)), np.uint8)
        likely = self._may_be_there.take(keys & _FILTER_MASK).nonzero()[0]
        facts[:, likely] = self._facts_of(keys[likely])
        return facts

    def _facts_of(self, keys: np.ndarray) -> np.ndarray:
        rows = self._keys.searchsorted(keys) + _OFFSETS
        return self._facts.take(rows, mode="clip") * (self._keys.take(rows, mode="clip") == keys)

    @cached_property
    def _may_be_there(self) -> np.ndarray:
        """By the low bits of a key. Most pairs are unseen, and this says so sooner than a search."""
        found = np.zeros(_FILTER_MASK + 1, np.bool_)
        found[self._keys & _FILTER_MASK] = True
        return found

    def seen(self, heads: np.ndarray, modifiers: np.ndarray) -> Seen:
        return Seen(*unpack_facts(self.pair_facts(pair_keys(heads, modifiers))))

    def log_rate(self, entries: np.ndarray, links: np.ndarray, as_head: np.ndarray | bool) -> np.ndarray:
        """The log of how often an occurrence of each entry takes its link. The arguments broadcast."""
        rows = np.minimum(entries, self._shared_row) + as_head * (self._shared_row + 1)
        rarities = self._rarities.take(rows * self._rarities.shape[2] + self.classes[links])
        return self._log_shares[links] - LOG_COUNTS.take(rarities)

    def rate(self, entries: np.ndarray, links: np.ndarray, as_head: bool) -> np.ndarray:
        return np.exp(self.log_rate(entries, links, as_head))

    def log_lift(self, heads: np.ndarray, modifiers: np.ndarray, links: np.ndarray) -> np.ndarray:
        """log(P(link and modifier | head) / P(modifier)), from each word's habits and from the pair's count."""
        ends = self._stand_ins.take(np.array([modifiers, heads]))  # (2, pairs)
        habits = np.add.reduce(self.log_rate(ends, links, AS_HEAD)) - self._log_link_counts[links]
        facts = self.pair_facts(pair_keys(ends[1], ends[0]))
        seen = np.add.reduce(FACT_COUNTS.take(facts) * (facts >> 3 == self.classes[links]))
        log_expected = np.add.reduce(LOG_COUNTS.take(self._counts[ends])) + habits
        return log(0.5 * self._tokens) + habits + _TRUST_IN_PAIRS * np.log1p(seen * np.exp(-log_expected, dtype=float))


_OFFSETS = np.arange(LINKS_PER_PAIR)[:, None]
