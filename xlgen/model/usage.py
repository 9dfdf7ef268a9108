"""How a language's words combine in some text: counts of pairs, and of each word's links."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from math import exp
from typing import NamedTuple

import numpy as np

from xlgen.formats.squeeze import COUNT_LIST, LOG_COUNTS, STEPS
from xlgen.languages.lexicon import Lexicon

LINK_CLASSES = 32  # the commonest links, and one class for all the others
LINKS_PER_PAIR = 2
LAST_KEY = 0xFFFFFFFF  # ends a table, so that a search never runs off it
_SPREAD = 0x9E3779B1  # 2^32 over the golden ratio, whose multiples lie far apart
_LEVEL_COUNTS = np.array([0, 1, 2, 3.5, 7, 16, 45, 200], np.float32)
_LEVEL_FLOORS = [1, 2, 3, 5, 10, 25, 80]
_TRUST_IN_PAIRS = 0.6  # under 1, since the tagger misreads an ambiguous pair (vecchio amico) alike every time


def pair_keys(heads: np.ndarray, modifiers: np.ndarray) -> np.ndarray:
    """A 32-bit hash of each pair of entries. In a table of a million, one unseen pair in 4,000 seems to be there."""
    return (heads.astype(np.int64, copy=False) * _SPREAD + modifiers).astype(np.uint32)


def pack_facts(classes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A link class and a rough count in one byte."""
    return (classes.astype(np.int64) << 3 | np.searchsorted(_LEVEL_FLOORS, counts, "right")).astype(np.uint8)


def unpack_facts(facts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return facts >> 3, _LEVEL_COUNTS[facts & 7]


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
        self._tokens, self._shared_row = tokens, self._rarities.shape[1] - 1
        self._views = stand_ins.data, self._keys.data, self._facts.data, self._rarities.data, lexicon.counts.data

    def pair_facts(self, heads: np.ndarray, modifiers: np.ndarray) -> np.ndarray:
        """The packed facts of each pair's commonest links, or 0. Shape: (`LINKS_PER_PAIR`, pairs)."""
        keys = pair_keys(heads, modifiers)
        rows = self._keys.searchsorted(keys) + _OFFSETS
        return self._facts.take(rows, mode="clip") * (self._keys.take(rows, mode="clip") == keys)

    def seen(self, heads: np.ndarray, modifiers: np.ndarray) -> Seen:
        return Seen(*unpack_facts(self.pair_facts(heads, modifiers)))

    def log_rate(self, entries: np.ndarray, links: np.ndarray, as_head: np.ndarray | bool) -> np.ndarray:
        """The log of how often an occurrence of each entry takes its link. The arguments broadcast."""
        rows = np.minimum(entries, self._shared_row)
        rarities = self._rarities[np.asarray(as_head, np.intp), rows, self.classes[links]]
        return self._log_shares[links] - LOG_COUNTS.take(rarities)

    def rate(self, entries: np.ndarray, links: np.ndarray, as_head: bool) -> np.ndarray:
        return np.exp(self.log_rate(entries, links, as_head))

    def lift(self, head: int, modifier: int, link: int) -> float:
        """P(link and modifier | head) / P(modifier), from each word's habits and from the pair's count."""
        stand_ins, keys, facts, rarities, counts = self._views
        head, modifier = stand_ins[head], stand_ins[modifier]
        link_class, scale = self._classes_and_scales[link]
        rarity = rarities[1, min(head, self._shared_row), link_class]
        rarity += rarities[0, min(modifier, self._shared_row), link_class]
        habits = scale * exp(-rarity / STEPS)
        key = (head * _SPREAD + modifier) & LAST_KEY  # `pair_keys`, for one pair
        row, seen = bisect_left(keys, key), 0.0
        while keys[row] == key != LAST_KEY:
            seen += _LEVELS[facts[row] & 7] * (facts[row] >> 3 == link_class)
            row += 1
        expected = (COUNT_LIST[counts[head]] + 1) * (COUNT_LIST[counts[modifier]] + 1) * habits
        return 0.5 * self._tokens * habits * (1 + seen / expected) ** _TRUST_IN_PAIRS

    @cached_property
    def _classes_and_scales(self) -> list[tuple[int, float]]:
        scales = self._class_shares**2 / (self.link_counts + 1)
        return list(zip(self.classes.tolist(), scales.tolist(), strict=True))


_OFFSETS = np.arange(LINKS_PER_PAIR)[:, None]
_LEVELS = _LEVEL_COUNTS.tolist()
