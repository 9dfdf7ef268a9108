"""The constructions that aligned labels support, counted by product, and a table of them for any set of products."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xlgen.constructions.aligning import AlignedLabels
from xlgen.constructions.extraction import PAD, SLOT, SOURCE_WIDTH, TARGET_WIDTH, WIDTH, extract_rules
from xlgen.constructions.hashing import SortedKeys, combine, hash_rows, pattern_keys
from xlgen.constructions.tables import ANYWHERE, AS_WHOLE, AT_START, MAX_SLOT_SYMBOLS, squeeze_counts
from xlgen.corpus.vocabulary import BEGIN, END
from xlgen.formats.squeeze import narrow
from xlgen.formats.strings import StringTable
from xlgen.ragged import prune

# Rules are read off a generous alignment and a strict one, so that one wrong link does not hide a construction.
LINK_THRESHOLDS = (0.3, 0.7)
_MAX_TOKENS_FOR_SLOTS = 12  # with the markers
_CHUNK = 1 << 19  # rules
_ROOM_FOR_A_PAIR = 1 << 14
_MAX_TRANSLATIONS = 8
_RARER_BY = 4.5  # in log counts: a translation this much rarer than the best is noise
# What a kind of rule is worth. Shorter ones mostly do the work of `open the` and of `open file X`.
_WORD, _PHRASE, _REDUNDANT, _CONTRACTION, _OMISSION = range(5)
_WORTHS = np.array([3.0, 1.0, 0.25, 1.0, 1.0])
# A rule that says less than its source must be the habit, as `please X` -> `X` is, and not one translator's shortcut.
_LEAST_SHARES = np.array([0, 0, 0, 0.25, 0.25])
_LEAST_COUNTS = np.array([0, 0, 0, 0.9, 2.5])
_IMPLIED_NEGATION_SHARE = 0.25


class _Occurrences(NamedTuple):
    sources: np.ndarray  # (occurrences, SOURCE_WIDTH) without markers, padded with 0
    targets: np.ndarray  # (occurrences, TARGET_WIDTH)
    places: np.ndarray
    pairs: np.ndarray
    weights: np.ndarray


class ConstructionCounts:
    """`products` numbers the product of each of the aligned pairs `rows`."""

    def __init__(self, aligned: AlignedLabels, rows: np.ndarray, products: np.ndarray) -> None:
        self._source, self._target = aligned.source, aligned.target
        is_negative = _negative_words(aligned, rows)
        chunks: list[tuple[np.ndarray, ...]] = []
        for found in _extract(aligned, rows):
            kept = self._is_safe(found, is_negative)
            sides = self._source.facts.exact[found.sources[kept]], self._target.facts.exact[found.targets[kept]]
            patterns, translations = pattern_keys(sides[0]), hash_rows(sides[1])
            _, first, rules = np.unique(combine(patterns, translations), return_index=True, return_inverse=True)
            kinds = self._kinds(found.sources[kept[first]], found.targets[kept[first]])
            distinct = patterns[first], translations[first], kinds, found.targets[kept[first]]
            rules += sum(len(chunk[0]) for chunk in chunks)
            chunks.append((*distinct, rules, found.places[kept], products[found.pairs[kept]], found.weights[kept]))
        patterns, translations, kinds, targets, rules, places, owners, weights = map(
            np.concatenate, zip(*chunks, strict=True)
        )
        del chunks
        _, first, merged = np.unique(combine(patterns, translations), return_index=True, return_inverse=True)
        self._patterns, self._pattern_of = np.unique(patterns[first], return_inverse=True)
        self._translation_of = np.unique(translations[first], return_inverse=True)[1]
        self._kinds_of, self._targets = kinds[first], targets[first]

        # A row for each rule and product. Repeats within a product say less than another product does.
        size = int(products.max()) + 1
        keys, row_of = np.unique(merged[rules] * size + owners, return_inverse=True)
        self._rules, self._products = np.divmod(keys, size)
        counts = np.bincount(row_of * 3 + places, weights, 3 * len(keys)).reshape(-1, 3).astype(np.float32)
        counts[:, ANYWHERE] = counts.max(axis=1, initial=0)
        self._counts = np.minimum(counts, np.sqrt(counts)) if size > 1 else counts

    def pack(self, is_kept: np.ndarray, min_products: int, most: int, name: str) -> dict[str, np.ndarray]:
        """The table of the products that are kept. A single word's translations need only one product.

        Of more than `most` rules, those are kept that are the likeliest to be needed and to be right.
        """
        rows, size = np.flatnonzero(is_kept[self._products]), len(self._targets)
        counts = np.column_stack([np.bincount(self._rules[rows], column, size) for column in self._counts[rows].T])
        totals = np.column_stack([np.bincount(self._pattern_of, column) for column in counts.T])
        target_totals = np.bincount(self._translation_of, counts[:, ANYWHERE])
        is_attested = np.bincount(self._rules[rows], minlength=size) >= min_products
        shares = counts[:, ANYWHERE] / np.maximum(totals[self._pattern_of, ANYWHERE], 1)
        is_habit = (shares >= _LEAST_SHARES[self._kinds_of]) & (counts[:, ANYWHERE] >= _LEAST_COUNTS[self._kinds_of])
        rules = np.flatnonzero(is_habit & (is_attested | (self._kinds_of == _WORD) & (counts[:, ANYWHERE] >= 1)))
        rules = rules[self._pattern_of[rules].argsort(kind="stable")]
        rules = rules[prune(np.log(counts[rules].sum(axis=1)), self._pattern_of[rules], _RARER_BY, _MAX_TRANSLATIONS)]
        if len(rules) > most:
            uses = counts[rules].sum(axis=1)
            worths = (
                uses
                * shares[rules]
                * np.where(counts[rules, AS_WHOLE] > 0, _WORTHS[_WORD], _WORTHS[self._kinds_of[rules]])
            )
            rules = rules[np.sort(np.argsort(-worths, kind="stable")[:most])]

        patterns, sizes = np.unique(self._pattern_of[rules], return_counts=True)
        targets = self._targets[rules]
        words, numbers = np.unique(np.append(0, targets[targets > 0]), return_inverse=True)
        arrays = {
            **SortedKeys.pack(self._patterns[patterns], "patterns"),
            "pattern_sizes": narrow(sizes),
            "pattern_counts": squeeze_counts(totals[patterns]),
            "counts": squeeze_counts(np.column_stack((counts[rules], target_totals[self._translation_of[rules]]))),
            "target_sizes": narrow((targets > 0).sum(axis=1)),
            "targets": narrow(numbers[1:]),
            **StringTable.pack((self._target.words.keys[word] for word in words), "words"),
        }
        return {f"{name}.{key}": array for key, array in arrays.items()}

    def _kinds(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        is_content, lengths = self._source.facts.is_content[sources], np.count_nonzero(sources, axis=1)
        has_slot, ends_in_content = (
            (sources == self._source.slot).any(axis=1),
            is_content[np.arange(len(sources)), lengths - 1],
        )
        is_redundant = np.where(has_slot, is_content.sum(axis=1) > 1, ends_in_content == 0)
        is_shorter = self._target.facts.is_content[targets].sum(axis=1) < is_content.sum(axis=1)
        says_nothing = ~self._target.is_telling[targets].any(axis=1) & self._source.is_telling[sources].any(axis=1)
        kinds = {_OMISSION: says_nothing, _WORD: lengths == 1, _CONTRACTION: is_shorter, _REDUNDANT: is_redundant}
        return np.select(list(kinds.values()), list(kinds), _PHRASE).astype(np.uint8)

    def _is_safe(self, found: _Occurrences, is_negative: list[np.ndarray]) -> np.ndarray:
        """The occurrences that hold no literal, drop or add no negation, and do not turn content into nothing."""
        sides = list(zip((self._source, self._target), (found.sources, found.targets), is_negative, strict=True))
        # One bit for each question, so that a single pass over the words answers them all.
        flags = []
        for side, words, implies in sides:
            is_word = (np.arange(len(implies)) > side.slot).astype(np.uint8)
            bits = side.is_literal | side.facts.is_negation << 1 | implies << 2 | is_word << 3
            flags.append(np.bitwise_or.reduce(bits.astype(np.uint8)[words], axis=1))
        has_literal, negates, implies_negation, has_word = (
            [flag >> bit & 1 == 1 for flag in flags] for bit in range(4)
        )
        keeps_negation = (~negates[0] | implies_negation[1]) & (~negates[1] | implies_negation[0])
        has_slot = (found.sources == self._source.slot).any(axis=1)
        fits = ~has_slot | (found.sources[:, MAX_SLOT_SYMBOLS] == 0)
        return np.flatnonzero(
            ~has_literal[0] & ~has_literal[1] & keeps_negation & has_word[0] & (has_word[1] | has_slot) & fits
        )


def _extract(aligned: AlignedLabels, rows: np.ndarray) -> Iterator[_Occurrences]:
    """Every occurrence of a rule with one slot at most, a chunk at a time."""
    buffer = np.empty((_CHUNK + _ROOM_FOR_A_PAIR, WIDTH), np.int32)
    runs: list[tuple[int, float, int]] = []  # pair, weight, rules
    used = 0
    for pair, row in enumerate(rows.tolist()):
        source, target = aligned.source.sentences[row], aligned.target.sentences[row]
        symbols = SOURCE_WIDTH * (len(source) <= _MAX_TOKENS_FOR_SLOTS)
        generous, strict = (aligned.links[row] > threshold for threshold in LINK_THRESHOLDS)
        alignments = [generous] if generous.tobytes() == strict.tobytes() else [generous, strict]
        for links in alignments:
            count = extract_rules(source, target, links, symbols, 1, buffer[used:])
            runs.append((pair, 1 / len(alignments), count))
            used += count
        if used >= _CHUNK or pair == len(rows) - 1:
            pairs, weights, counts = map(np.array, zip(*runs, strict=True))
            yield _without_markers(
                buffer[:used], pairs.repeat(counts), weights.astype(np.float32).repeat(counts), aligned
            )
            runs, used = [], 0


def _without_markers(rules: np.ndarray, pairs: np.ndarray, weights: np.ndarray, aligned: AlignedLabels) -> _Occurrences:
    """A rule with markers is the plain rule, seen at a label's start or as a whole label."""
    opens, closes = rules[:, 0] == BEGIN, (rules[:, :SOURCE_WIDTH] == END).any(axis=1)
    kept = opens | ~closes
    rules, opens, closes = rules[kept], opens[kept], closes[kept]
    rules[opens] = np.roll(rules[opens], -1, axis=1)  # Each side's BEGIN lands in the last column of the other.
    rules[rules == SLOT] = aligned.source.slot
    rules[(rules == PAD) | (rules == END)] = 0
    places = np.where(opens, np.where(closes, AS_WHOLE, AT_START), ANYWHERE).astype(np.uint8)
    targets = aligned.target.as_target.astype(np.int32)[rules[:, -TARGET_WIDTH:]]
    return _Occurrences(rules[:, :SOURCE_WIDTH], targets, places, pairs[kept], weights[kept])


def _negative_words(aligned: AlignedLabels, rows: np.ndarray) -> list[np.ndarray]:
    """For each side, (words,): the negations, and the words that translators often render with one, like `invalid`."""
    sides = aligned.source, aligned.target
    texts, owners = zip(*(side.text(rows) for side in sides), strict=True)
    negates = [side.negates(rows) for side in sides]
    found = []
    for at, side in enumerate(sides):
        is_plain = ~negates[at][owners[at]]
        words, size = texts[at][is_plain], len(side.is_literal)
        shares = np.bincount(words, negates[1 - at][owners[at][is_plain]], size) / (
            np.bincount(words, minlength=size) + 1
        )
        found.append(
            ((shares > _IMPLIED_NEGATION_SHARE) & side.facts.is_content | side.facts.is_negation).astype(np.uint8)
        )
    return found
