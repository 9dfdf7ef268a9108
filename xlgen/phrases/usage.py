"""How a language's words combine in its corpus: counts of pairs, and of each word's links."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from xlgen.formats.squeeze import COUNTS
from xlgen.languages.lexicon import Lexicon

PAIRED_ENTRIES = 0xFFFF  # only the entries below this have pair counts, so that a pair is one 32-bit key
LINK_CLASSES = 24  # the commonest links, and one class for all the others
LINKS_PER_PAIR = 2
_LEVEL_COUNTS = np.array([0, 1, 2, 3.5, 7, 16, 45, 200], np.float32)
_LEVEL_FLOORS = [1, 2, 3, 5, 10, 25, 80]
_SMOOTHING = 4.0


def pair_keys(heads: np.ndarray, modifiers: np.ndarray) -> np.ndarray:
    return (np.minimum(heads, PAIRED_ENTRIES) << 16 | np.minimum(modifiers, PAIRED_ENTRIES)).astype(np.uint32)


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
    def __init__(self, arrays: Mapping[str, np.ndarray], name: str, lexicon: Lexicon) -> None:
        self._keys, self._facts = arrays[f"{name}.pair_keys"], arrays[f"{name}.pair_facts"]
        # Squeezed counts by (modifier or head, entry, link class). The last entry is empty, and serves the rare words.
        self._profiles = arrays[f"{name}.profiles"]
        # By link: its class, its share of that class, its count, and how often a modifier and a head take it.
        classes, self._class_shares, self.link_counts, *self._usual_rates = arrays[f"{name}.links"]
        self.classes = classes.astype(np.uint8)
        self._entry_counts = lexicon.counts

    def seen(self, heads: np.ndarray, modifiers: np.ndarray) -> Seen:
        keys = pair_keys(heads, modifiers)
        rows = self._keys.searchsorted(keys) + np.arange(LINKS_PER_PAIR)[:, None]
        return Seen(*unpack_facts(self._facts.take(rows, mode="clip") * (self._keys.take(rows, mode="clip") == keys)))

    def rate(self, entries: np.ndarray, links: np.ndarray, as_head: bool) -> np.ndarray:
        """How often an occurrence of each entry takes its link."""
        profiles = self._profiles[int(as_head)]
        cells = np.minimum(entries, len(profiles) - 1) * LINK_CLASSES + self.classes[links]
        counts = COUNTS[profiles.ravel()[cells]] * self._class_shares[links]
        totals = COUNTS[self._entry_counts[entries]] * (entries < len(profiles) - 1)
        return (counts + _SMOOTHING * self._usual_rates[as_head][links]) / (totals + _SMOOTHING)
