"""Every likely way to translate each node: a lemma, a lemma for its head, and the link between them, scored."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xlgen.formats.squeeze import LOG_COUNTS
from xlgen.languages.lexicon import IS_TERM, UNLISTED_NOUN
from xlgen.languages.links import ADJECTIVE_BEFORE, HAS_ARTICLE, IS_ADJECTIVE, IS_BARE, IS_PLURAL, IS_ROOT
from xlgen.languages.tags import NOUN
from xlgen.model.features import (
    COLUMN,
    EDGE_FEATURES,
    FEATURE_NAMES,
    LINK_ROW,
    NODE_FEATURES,
    PAIR_FEATURES,
    SIBLING_FEATURES,
    WORD_FEATURES,
    Feature,
)
from xlgen.model.phrases import Direction
from xlgen.model.usage import LINK_CLASSES, pair_keys, unpack_facts
from xlgen.ragged import expand
from xlgen.translate.candidates import IMPOSSIBLE, Options
from xlgen.translate.parse import Forest

MOST_OPTIONS = 16  # a pair of slots fits a byte


class _Pairs(NamedTuple):
    """A lemma for a node and one for its head. `cells` index the options, flattened."""

    nodes: np.ndarray
    slots: np.ndarray
    cells: np.ndarray
    entries: np.ndarray
    head_slots: np.ndarray
    heads: np.ndarray


class Edges:
    """`keys` are node * `MOST_OPTIONS` + the head's slot among its options, in order.

    `features` is (`LINK_FEATURES`, edges). An edge's score is its link's, less how far its lemma's log chance is behind
    the node's best, which is in `peaks`.
    """

    def __init__(
        self, forest: Forest, options: Options, chances: np.ndarray, direction: Direction, margin: float
    ) -> None:
        self._forest, self._options, self._chances, self._direction = forest, options, chances, direction
        self.peaks = np.maximum.reduce(chances, axis=1, initial=IMPOSSIBLE / 2)
        gaps = self.peaks[:, None] - chances
        pairs = self._likely_pairs(gaps, margin)
        rows, self.links, link_chances = direction.link_tables.propose(
            forest.nodes.link[pairs.nodes], pairs.entries, forest.nodes.number_is_fixed[pairs.nodes]
        )
        self.nodes, self.slots, self.entries = pairs.nodes[rows], pairs.slots[rows], pairs.entries[rows]
        self.keys = self.nodes * MOST_OPTIONS + pairs.head_slots[rows]
        self.features = self._describe(pairs, rows, link_chances)
        if direction.target.adjectives_follow and len(forest.nodes.is_graded.nonzero()[0]):
            self._send_graded_after()
        self._gaps = gaps.take(pairs.cells[rows])
        self.scores = direction.link_scorer(self.features.T)[:, 0] - self._gaps

    @property
    def is_inside(self) -> np.ndarray:
        """Whether the node stands inside its earlier sibling."""
        return self.features[LINK_ROW["is_inside"]] > 0

    def beside(self, edges: np.ndarray, sibling_links: np.ndarray, is_inside: np.ndarray) -> np.ndarray:
        """Add a copy of each of `edges`, scored as standing outside or inside a sibling. Returns the copies."""
        links, features = self.links[edges], self.features.take(edges, axis=1)
        inner, outer = np.where(is_inside, links, sibling_links), np.where(is_inside, sibling_links, links)
        by_sibling = {
            "has_sibling": np.ones(len(edges)),
            "sibling_is_noun": ~IS_ADJECTIVE[sibling_links],
            "is_inside": is_inside,
            "parts_noun_from_adjective": IS_ADJECTIVE[inner] & IS_BARE[outer],
            "adjective_beyond_noun": IS_ADJECTIVE[outer] & ~IS_ADJECTIVE[inner],
            "adjective_beyond_article": IS_ADJECTIVE[outer] & HAS_ARTICLE[inner],
        }
        features[-len(SIBLING_FEATURES) :] = _stack(SIBLING_FEATURES, by_sibling)
        scores = self._direction.link_scorer(features.T)[:, 0] - self._gaps[edges]
        self.features, self.scores = np.hstack([self.features, features]), np.append(self.scores, scores)
        self.nodes, self.slots, self.links, self.entries = (
            np.append(own, own[edges]) for own in (self.nodes, self.slots, self.links, self.entries)
        )
        return np.arange(len(self.scores) - len(edges), len(self.scores))

    def _likely_pairs(self, gaps: np.ndarray, margin: float) -> _Pairs:
        """A root's head has slot 0, and is an entry that has no counts."""
        forest, entries = self._forest, self._options.entries
        allowances = margin - gaps.take(forest.parents, axis=0)
        allowances[forest.firsts] = margin + _FIRST_SLOT[: gaps.shape[1]]
        allowances += forest.chances[forest.parses][:, None]
        nodes, head_slots = (allowances > 0).nonzero()
        parents = forest.parents[nodes]
        heads = np.where(parents != nodes, entries[parents, head_slots], UNLISTED_NOUN)
        # Two different words do not get one translation: web web, for web browser.
        may_repeat = (forest.entries[forest.parents] == forest.entries) | (forest.nodes.is_guessed > 0)
        is_likely = gaps.take(nodes, axis=0) < allowances[nodes, head_slots, None]
        is_likely &= entries.take(nodes, axis=0) != np.where(may_repeat[nodes], -1, heads)[:, None]
        rows, slots = is_likely.nonzero()
        cells = nodes[rows] * gaps.shape[1] + slots
        return _Pairs(nodes[rows], slots, cells, entries.take(cells), head_slots[rows], heads[rows])

    def _describe(self, pairs: _Pairs, rows: np.ndarray, link_chances: np.ndarray) -> np.ndarray:
        """The features of the edges, whose pairs are at `rows`."""
        forest, direction, links = self._forest, self._direction, self.links
        lexicon, usage, tables = direction.target.lexicon, direction.target.usage, direction.link_tables
        phrase_links, phrase_link_totals = self._find_phrase_links()
        by_node = {
            **dict(zip(_SOURCE_LINK_COLUMNS, tables.source_features.take(forest.nodes.link, axis=1), strict=True)),
            "source_is_term": direction.source.lexicon.traits[forest.entries] & IS_TERM,
            "parse_chance": forest.chances[forest.parses] * ~forest.is_modifier,
            "has_children": forest.nodes.has_children,
            "is_nested": forest.nodes.parent > 0,
            "phrase_link_total": phrase_link_totals,
        }
        ends = usage.stand_ins[np.array([pairs.entries, pairs.heads])]
        facts = usage.pair_facts(ends[1], ends[0])
        linked_facts = phrase_links.take(pairs.nodes * MOST_OPTIONS**2 + pairs.head_slots * MOST_OPTIONS + pairs.slots)
        modifier_counts, head_counts = LOG_COUNTS.take(lexicon.counts[ends])
        of_words = self._options.features.take(pairs.cells * len(WORD_FEATURES) + _WORD_OFFSETS)
        by_pair = {
            **dict(zip(_WORD_COLUMNS, of_words, strict=True)),
            "word_chance": self._chances.take(pairs.cells),
            "head_chance": self._chances[forest.parents[pairs.nodes], pairs.head_slots]
            * forest.is_modifier[pairs.nodes],
            "modifier_count": modifier_counts,
            "head_count": head_counts,
            "pair_count": np.log1p(np.add.reduce(_FACT_COUNTS.take(facts))),
            "phrase_link_count": _LOG_FACT_COUNTS.take(linked_facts),
        }
        classes = usage.classes[links] * 256
        modifier_rates, head_rates = (usage.log_rate(ends.take(rows, axis=1), links, _AS_HEAD) + 2) * _MODIFIES[links]
        by_edge = {
            "link_chance": link_chances,
            "modifier_rate": modifier_rates,
            "head_rate": head_rates,
            "linked_pair_count": np.add.reduce(_IN_CLASS.take(classes + facts.take(rows, axis=1))),
            "linked_phrase_link_count": _IN_CLASS.take(classes + linked_facts[rows]),
            **self._number_features(pairs, rows),
        }
        return np.concatenate(
            [
                _stack(NODE_FEATURES, by_node).take(self.nodes, axis=1),
                _stack(PAIR_FEATURES, by_pair).take(rows, axis=1),
                tables.target_features.take(links, axis=1),
                _stack(EDGE_FEATURES, by_edge),
                np.zeros((len(SIBLING_FEATURES), len(links)), np.float32),
            ]
        )

    def _number_features(self, pairs: _Pairs, rows: np.ndarray) -> dict[str, np.ndarray]:
        nodes, lexicon, number = self._forest.nodes, self._direction.target.lexicon, _NUMBERS[self.links]
        is_noun, was_plural = self._direction.link_tables.has_number[pairs.entries], IS_PLURAL[nodes.link[pairs.nodes]]
        has_number = is_noun & ((nodes.pos == NOUN) > nodes.number_is_open)[pairs.nodes]
        linked_shares = self._options.evidence[pairs.nodes, pairs.slots, COLUMN["plural_share_0"] + was_plural]
        own_shares = np.maximum(lexicon.plural_shares[pairs.entries], 1) * is_noun
        return {
            "changes_number": has_number[rows] & (IS_PLURAL[self.links] != was_plural[rows]),
            "number_chance": _LOG_SHARES.take(number + linked_shares[rows]),
            "number_rate": _LOG_SHARES.take(number + own_shares[rows]),
        }

    def _send_graded_after(self) -> None:
        """An adverb sends its adjective after the noun, wherever the counts say that it stands alone."""
        graded = (self._forest.nodes.is_graded[self.nodes] & IS_ADJECTIVE[self.links]).nonzero()[0]
        follows = self.links[graded] != ADJECTIVE_BEFORE
        self.features[LINK_ROW["modifier_rate"], graded] = np.where(follows, 1.5, -8)
        for name in ("pair_count", "phrase_link_count"):
            self.features[LINK_ROW[f"linked_{name}"], graded] = self.features[LINK_ROW[name], graded] * follows

    def _find_phrase_links(self) -> tuple[np.ndarray, np.ndarray]:
        """For each node and pair of slots, how parallel text linked them; and log(1 + the node's total count)."""
        forest, table = self._forest, self._direction["phrase_link_keys"]
        keys = pair_keys(forest.entries[forest.parents], forest.entries)
        starts, found = table.searchsorted(keys), np.zeros((len(keys), MOST_OPTIONS**2), np.uint8)
        sizes, is_guessed = table.searchsorted(keys, "right") - starts, forest.nodes.is_guessed
        if not any(sizes.tolist()):
            return found, sizes
        nodes, rows = expand(starts, sizes * (forest.is_modifier > is_guessed + is_guessed[forest.parents]))
        slots, facts = self._direction["phrase_link_facts"].take(rows, axis=0).T
        found[nodes, slots] = facts
        return found, np.log1p(np.bincount(nodes, _FACT_COUNTS.take(facts), len(keys)))


def _stack(features: Sequence[Feature], values: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.array([values[feature.name] for feature in features], np.float32)


_SOURCE_LINK_COLUMNS = ("source_is_adjective", "source_is_bare", "source_has_article", "source_precedes")
# The features that links share with words.
_WORD_COLUMNS = ("term_weight", "term_likeness", "term_is_linked", "target_is_term")
_WORD_OFFSETS = np.array([[FEATURE_NAMES["word_scorer"].index(name)] for name in _WORD_COLUMNS])
_FIRST_SLOT = np.where(np.arange(256), -np.inf, 0)
_AS_HEAD = np.array([[0], [1]])
_BYTES = np.arange(256, dtype=np.uint8)
_FACT_CLASSES, _FACT_COUNTS = unpack_facts(_BYTES)
_LOG_FACT_COUNTS = np.log1p(_FACT_COUNTS)
_IN_CLASS = _LOG_FACT_COUNTS * (np.arange(LINK_CLASSES)[:, None] == _FACT_CLASSES)
# The log share of the singular, then of the plural, by the plural's share as a byte; the byte 0 says nothing.
_LOG_SHARES = np.log((np.array([255 - _BYTES, _BYTES], np.float32) + 1) / 257) * (_BYTES > 0)
_MODIFIES, _NUMBERS = (~IS_ROOT).astype(np.float32), IS_PLURAL * 256
