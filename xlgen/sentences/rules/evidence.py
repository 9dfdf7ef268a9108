"""Every rule of the bitext with the sentences that support it, from which a table for any part can be counted."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import coo_array

from xlgen.constructions.extraction import PAD, SLOT, SOURCE_WIDTH, WIDTH, extract_rules
from xlgen.corpus.vocabulary import BEGIN, END, Sentence
from xlgen.sentences.mapping.matrices import top_of_groups
from xlgen.sentences.rules.features import RULE_WEIGHTS, log_frequency, shape_features
from xlgen.sentences.rules.table import RuleTable

# Rules are read off a generous alignment and a strict one, so that one wrong link does not hide a construction.
LINK_THRESHOLDS = (0.25, 0.7)
MAX_SYMBOLS = 6
MAX_OCCURRENCES = 12_000_000  # Past this, rules with slots are kept shorter, which bounds the memory.
MAX_RULES_OF_PAIR = 20_000
MAX_ALTERNATIVES = 8  # Target sides kept for one source side.
MIN_COUNT_TO_DROP = 4  # A rarer word is never translated as nothing.
SMALL_CORPUS = 500_000  # With more occurrences than this, a rule with slots must have been seen twice.
_HASH = np.random.default_rng(0).integers(1 << 62, size=WIDTH)


class RuleEvidence:
    """`chances` holds each pair's link chances."""

    def __init__(self, sources: Sequence[Sentence], targets: Sequence[Sentence], chances: Sequence[np.ndarray]) -> None:
        self._sources = [np.array((BEGIN, *sentence, END), np.int32) for sentence in sources]
        self._targets = [np.array((BEGIN, *sentence, END), np.int32) for sentence in targets]
        self._chances = chances
        self._word_counts = np.bincount(np.concatenate(self._sources))
        step = max(1, len(sources) // 200)
        symbols = MAX_SYMBOLS
        while symbols > 3 and step * sum(map(len, self._extract(symbols, step))) > MAX_OCCURRENCES:
            symbols -= 1

        # Only hashes are kept at first: most rules occur once, and few of those are worth their memory.
        hashes = [_side_hashes(rows) for rows in self._extract(symbols)]
        starts = np.cumsum([0, *map(len, hashes)])
        self._pairs = np.repeat(np.arange(len(hashes), dtype=np.int32), np.diff(starts))
        sides = np.concatenate(hashes)
        del hashes
        _, first, self._rules = np.unique(sides.sum(1), return_index=True, return_inverse=True)
        self._side_ids = [np.unique(side, return_inverse=True)[1] for side in sides[first].T]
        is_first = np.zeros(len(sides), bool)
        is_first[first] = True
        self._rows = np.empty((len(first), WIDTH), np.int32)
        for start, rows in zip(starts, self._extract(symbols), strict=False):
            here = slice(start, start + len(rows))
            self._rows[self._rules[here][is_first[here]]] = rows[is_first[here]]

    def table(self, weights: np.ndarray) -> RuleTable:
        """The rules of the pairs, each of which counts `weights[pair]` times."""
        occurrences = weights[self._pairs]
        count = np.bincount(self._rules, occurrences)
        source_ids, target_ids = self._side_ids
        has_slots = (self._rows[:, :SOURCE_WIDTH] == SLOT).any(1)
        is_common = np.bincount(self._rules, occurrences > 0) > 1  # In pairs that differ.
        needs_support = has_slots & (len(self._rules) > SMALL_CORPUS)
        kept = np.flatnonzero((count > 0) & (is_common | ~needs_support))
        features = {
            "target given source": log_frequency(count, source_ids)[kept],
            "source given target": log_frequency(count, target_ids)[kept],
            "rarity": 1 / count[kept],
            "mapped": np.zeros(len(kept)),
            **shape_features(self._rows[kept], self._lexicon(weights)),
        }
        values = np.column_stack([features[name].astype(np.float32) for name in RULE_WEIGHTS])
        best = top_of_groups(source_ids[kept], values @ list(RULE_WEIGHTS.values()), MAX_ALTERNATIVES)
        return RuleTable.build(self._rows[kept[best]], values[best], count[kept[best]])

    def _lexicon(self, weights: np.ndarray) -> coo_array:
        """Expected link counts (source words, target words). Row and column END count words linked to nothing."""
        rows, columns, values = [], [], []
        for pair in np.flatnonzero(weights).tolist():
            source, target, chances = (
                self._sources[pair][1:],
                self._targets[pair][1:],
                self._chances[pair][1:, 1:].copy(),
            )
            chances[:-1, -1], chances[-1, :-1] = 1 - chances[:-1].sum(1), 1 - chances[:, :-1].sum(0)
            i, j = np.nonzero(chances > 0.02)
            rows.append(source[i])
            columns.append(target[j])
            values.append(chances[i, j] * weights[pair])
        shape = (len(self._word_counts), max(map(max, self._targets)) + 1)
        return coo_array((np.concatenate(values), (np.concatenate(rows), np.concatenate(columns))), shape)

    def _extract(self, symbols: int, step: int = 1) -> Iterator[np.ndarray]:
        """The distinct rules of each pair."""
        buffer = np.empty((MAX_RULES_OF_PAIR, WIDTH), np.int32)
        for pair in range(0, len(self._sources), step):
            source, target, chances = self._sources[pair], self._targets[pair], self._chances[pair]
            # Each word also gets a rule of its own, so that a word that was seen can always be translated.
            count = len(source) - 2
            inner = chances[1:-1, 1:-1]
            is_dropped = (inner.max(1) < LINK_THRESHOLDS[0]) & (self._word_counts[source[1:-1]] >= MIN_COUNT_TO_DROP)
            buffer[:count] = PAD
            buffer[:count, 0] = source[1:-1]
            buffer[:count, SOURCE_WIDTH] = np.where(is_dropped, PAD, target[1 + inner.argmax(1)])
            for threshold in LINK_THRESHOLDS:
                count += extract_rules(source, target, chances > threshold, symbols, 2, buffer[count:])
            yield buffer[np.unique(buffer[:count] @ _HASH, return_index=True)[1]]


def _side_hashes(rows: np.ndarray) -> np.ndarray:
    return np.add.reduceat(rows * _HASH, [0, SOURCE_WIDTH], axis=1)
