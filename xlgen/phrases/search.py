"""Beam search over a forest: word by word from the root, choose a lemma and the link to its head."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xlgen.composition.contextual import role
from xlgen.formats.squeeze import log_counts
from xlgen.languages.lexicon import IS_TERM, NAME
from xlgen.languages.links import (
    ADJECTIVE_BEFORE,
    HAS_ARTICLE,
    IS_ADJECTIVE,
    IS_BARE,
    IS_PLURAL,
    IS_ROOT,
    PREPOSITION,
)
from xlgen.languages.tags import ADJ, NOUN, PLURAL_CELLS
from xlgen.phrases.features import COLUMN, LINK_FEATURES
from xlgen.phrases.model import Direction
from xlgen.phrases.options import IMPOSSIBLE, Options
from xlgen.phrases.parser import Forest
from xlgen.phrases.ragged import expand, prune
from xlgen.phrases.usage import pair_keys, unpack_facts

MOST_OPTIONS = 16  # a pair of slots fits a byte
SLOT, LINK, INSIDE, ROW = range(4)
_FEATURE = {feature.name: row for row, feature in enumerate(LINK_FEATURES)}


class Beam(NamedTuple):
    """How far behind the best, in log probability, and how many hypotheses of a phrase survive a step."""

    margin: float = 6.5
    size: int = 16


@dataclass
class Hypotheses:
    """`choices` is (hypotheses, nodes, 4): a node's `SLOT` among its options, its `LINK`, whether it goes `INSIDE` its
    earlier sibling, and the `ROW` of that step's features."""

    parses: np.ndarray
    scores: np.ndarray
    choices: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Hypotheses":
        return Hypotheses(self.parses[rows], self.scores[rows], self.choices[rows])


class Search:
    """`features[step]` is (`LINK_FEATURES`, rows), for the hypotheses that survived the step."""

    def __init__(self, forest: Forest, options: Options, chances: np.ndarray, direction: Direction, beam: Beam) -> None:
        self.forest, self.options, self.chances = forest, options, chances
        self._direction, self._beam, self._target = direction, beam, direction.target
        self.features: list[np.ndarray] = []
        self._phrase_links, self._phrase_link_totals = self._find_phrase_links()

    def run(self) -> Hypotheses:
        """The complete hypotheses, grouped by phrase."""
        forest, depth = self.forest, int(self.forest.sizes.max())
        parses = np.arange(len(forest.sizes))
        growing = Hypotheses(parses, forest.chances.astype(np.float32), np.zeros((len(parses), depth, 4), np.int32))
        done = []
        for step in range(depth):
            if len(growing.parses):
                growing = self._attach(growing, step)
            is_done = forest.sizes[growing.parses] == step + 1
            done.append(growing[is_done])
            growing = growing[~is_done]
        parts = ([getattr(part, name) for part in done] for name in ("parses", "scores", "choices"))
        joined = Hypotheses(*map(np.concatenate, parts))
        return joined[joined.parses.argsort(kind="stable")]

    def _attach(self, earlier: Hypotheses, step: int) -> Hypotheses:
        forest, lexicon = self.forest, self._target.lexicon
        chances = self.chances[forest.firsts[earlier.parses] + step]
        rows, slots = (chances > IMPOSSIBLE / 2).nonzero()
        scores = earlier.scores[rows] + chances[rows, slots]
        kept = prune(scores, forest.phrases[earlier.parses[rows]], *self._beam)
        pairs, slots = earlier[rows[kept]], slots[kept]
        pairs.scores, pairs.choices[:, step, SLOT] = scores[kept], slots
        nodes = forest.firsts[pairs.parses] + step
        proposals = forest.nodes["link"][nodes] * np.intp(2) + (lexicon.pos[self.options.entries[nodes, slots]] == ADJ)
        starts = self._direction["proposal_starts"]
        owners, proposed = expand(starts[proposals], starts[proposals + 1] - starts[proposals])
        links = self._direction["proposal_links"][proposed]
        is_allowed = self._allows(pairs, step, owners, links)
        owners, links, proposed = owners[is_allowed], links[is_allowed], proposed[is_allowed]
        if not len(owners):
            return pairs[owners]
        features = self._link_features(pairs, step, owners, links)
        features[_FEATURE["link_chance"]] = self._direction["proposal_chances"][proposed]
        if step > 1:
            owners, links, features = self._add_orders(pairs, step, owners, links, features)
        scores = pairs.scores[owners] + self._direction.link_scorer(features.T)[:, 0]
        kept = prune(scores, forest.phrases[pairs.parses[owners]], *self._beam)
        grown = pairs[owners[kept]]
        grown.scores = scores[kept]
        self.features.append(features[:, kept])
        grown.choices[:, step, LINK] = links[kept]
        grown.choices[:, step, INSIDE] = features[_FEATURE["is_inside"], kept]
        grown.choices[:, step, ROW] = np.arange(len(kept))
        return grown

    def _allows(self, pairs: Hypotheses, step: int, owners: np.ndarray, links: np.ndarray) -> np.ndarray:
        """What grammar rules out, whatever the counts say."""
        indices = self.forest.firsts[pairs.parses] + step
        nodes = self.forest.nodes[indices]
        entries = self.options.entries[indices, pairs.choices[:, step, SLOT]]
        is_noun = self._target.lexicon.pos[entries] == NOUN
        cells, is_plural = self._target.lexicon.cells[entries], IS_PLURAL[links]
        has_form = np.where(is_plural, (cells & PLURAL_CELLS)[owners], (cells & 0b0101)[owners]) > 0
        is_fixed = (nodes["number_is_fixed"] > 0)[owners]
        is_allowed = np.where(is_fixed, is_plural == IS_PLURAL[nodes["link"]][owners], has_form)
        is_allowed = np.where(is_noun[owners], is_allowed, ~is_plural)
        if step:
            keeps_article = is_fixed | (entries == NAME)[owners]
            is_allowed &= ~(keeps_article & (HAS_ARTICLE[links] != HAS_ARTICLE[nodes["link"]][owners]))
            head_links = pairs.choices[np.arange(len(nodes)), nodes["parent"], LINK]
            heads = self.forest.parents[indices]
            repeats = (
                self.options.entries[heads, pairs.choices[np.arange(len(nodes)), nodes["parent"], SLOT]] == entries
            )
            is_new_repeat = (
                repeats & (self.forest.entries[heads] != self.forest.entries[indices]) & (nodes["is_guessed"] == 0)
            )
            is_allowed &= ~is_new_repeat[owners]  # web web, for web browser
            is_inside_compound = IS_BARE[head_links] & self._target.precedes_head[head_links]
            is_allowed &= ~(is_inside_compound[owners] & (PREPOSITION[links] >= 0))
            if self._target.adjectives_follow:
                is_allowed &= ~(
                    (self._target.lexicon.traits[entries] & IS_TERM > 0)[owners] & (links == ADJECTIVE_BEFORE)
                )
        return is_allowed

    def _link_features(self, pairs: Hypotheses, step: int, owners: np.ndarray, links: np.ndarray) -> np.ndarray:
        forest, options, lexicon, usage = self.forest, self.options, self._target.lexicon, self._target.usage
        indices, slots = forest.firsts[pairs.parses] + step, pairs.choices[:, step, SLOT]
        nodes, entries = forest.nodes[indices], options.entries[indices, slots]
        source_links = nodes["link"]
        by_pair = {
            "word_chance": self.chances[indices, slots],
            "modifier_count": log_counts(lexicon.counts[entries]),
            "source_is_term": self._direction.source.lexicon.traits[forest.entries[indices]] & IS_TERM > 0,
            "has_children": nodes["has_children"],
        }
        is_plural, is_noun = IS_PLURAL[links], (lexicon.pos[entries] == NOUN)[owners]
        was_plural = IS_PLURAL[source_links]
        linked_share = options.evidence[indices, slots, COLUMN["plural_share_0"] + was_plural][owners]
        is_comparable = is_noun & ((nodes["number_is_open"] == 0) & (nodes["pos"] == NOUN))[owners]
        by_link = {
            "is_plural": is_plural,
            "changes_number": is_comparable & (is_plural != was_plural[owners]),
            "number_chance": _LOG_SHARES[np.where(is_plural, linked_share, 255 - linked_share)]
            * is_noun
            * (linked_share > 0),
            "number_rate": _LOG_SHARES[lexicon.plural_shares[entries][owners] ^ np.uint8(255) * ~is_plural] * is_noun,
            "is_root": IS_ROOT[links],
        }
        if step:
            parents = forest.parents[indices]
            head_slots = pairs.choices[np.arange(len(nodes)), nodes["parent"], SLOT]
            heads, classes = options.entries[parents, head_slots], usage.classes[links]
            seen = usage.seen(heads, entries)
            linked_class, linked_count = unpack_facts(self._phrase_links[indices, head_slots * MOST_OPTIONS + slots])
            by_pair |= {
                "head_chance": self.chances[parents, head_slots],
                "pair_count": np.log1p(seen.counts.sum(axis=0)),
                "head_count": log_counts(lexicon.counts[heads]),
                "plausibility": self._plausibility(options.vectors[parents, head_slots], entries),
                "phrase_link_count": np.log1p(linked_count),
                "phrase_link_total": self._phrase_link_totals[indices],
                "source_is_adjective": IS_ADJECTIVE[source_links],
                "source_is_bare": IS_BARE[source_links],
                "source_has_article": HAS_ARTICLE[source_links],
                "source_precedes": self._direction.source.precedes_head[source_links],
                "is_nested": nodes["parent"] > 0,
            }
            by_link |= {
                "is_adjective": IS_ADJECTIVE[links],
                "is_bare": IS_BARE[links],
                "has_article": HAS_ARTICLE[links],
                "precedes": self._target.precedes_head[links],
                "modifier_rate": np.log(usage.rate(entries[owners], links, False)) + 2,
                "head_rate": np.log(usage.rate(heads[owners], links, True)) + 2,
                "linked_pair_count": np.log1p(seen.with_class(owners, classes)),
                "linked_phrase_link_count": by_pair["phrase_link_count"][owners] * (linked_class[owners] == classes),
            }
        else:
            by_pair["parse_chance"] = forest.chances[pairs.parses]
        features = np.zeros((len(LINK_FEATURES), len(links)), np.float32)
        for name, values in by_pair.items():
            features[_FEATURE[name]] = values[owners]
        for name, values in by_link.items():
            features[_FEATURE[name]] = values
        if step and self._target.adjectives_follow:
            # An adverb sends its adjective after the noun, wherever the counts say that it stands alone.
            graded = ((nodes["is_graded"] > 0)[owners] & IS_ADJECTIVE[links]).nonzero()[0]
            follows = links[graded] != ADJECTIVE_BEFORE
            features[_FEATURE["modifier_rate"], graded] = np.where(follows, 1.5, -8)
            for name in ("pair_count", "phrase_link_count"):
                features[_FEATURE[f"linked_{name}"], graded] = features[_FEATURE[name], graded] * follows
        return features

    def _plausibility(self, heads: np.ndarray, modifiers: np.ndarray) -> np.ndarray:
        """How well each head suits its modifier, going by similar pairs in either language."""
        distinct, inverse = np.unique(modifiers, return_inverse=True)
        vectors, is_noun = self._target.vectors(distinct), self._target.lexicon.pos[distinct] == NOUN
        wanted = self._direction.selection(vectors, role(is_noun, False), self._target.dimensions)
        return np.einsum("ij,ij->i", (wanted * self._target.has_vector(distinct)[:, None])[inverse], heads)

    def _add_orders(
        self, pairs: Hypotheses, step: int, owners: np.ndarray, links: np.ndarray, features: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A modifier stands outside the sibling before it on its side, or else inside it."""
        parents = self.forest.nodes["parent"][self.forest.firsts[pairs.parses][:, None] + np.arange(step + 1)][owners]
        earlier_links, sides = pairs.choices[owners, :step, LINK], self._target.precedes_head
        is_sibling = (parents[:, :step] == parents[:, step:]) & (sides[earlier_links] == sides[links][:, None])
        has_sibling = is_sibling.sum(axis=1) > 0
        sibling_links = earlier_links[np.arange(len(links)), step - 1 - is_sibling[:, ::-1].argmax(axis=1)]
        rows = np.arange(len(links)).repeat(1 + has_sibling)
        is_inside = np.append(False, rows[1:] == rows[:-1])
        features, has_sibling, sibling_links, links = (
            features[:, rows],
            has_sibling[rows],
            sibling_links[rows],
            links[rows],
        )
        inner, outer = np.where(is_inside, links, sibling_links), np.where(is_inside, sibling_links, links)
        features[_FEATURE["has_sibling"]] = has_sibling
        features[_FEATURE["sibling_is_noun"]] = has_sibling & ~IS_ADJECTIVE[sibling_links]
        features[_FEATURE["is_inside"]] = is_inside
        features[_FEATURE["parts_noun_from_adjective"]] = has_sibling & IS_ADJECTIVE[inner] & IS_BARE[outer]
        is_allowed = ~(has_sibling & (PREPOSITION[inner] >= 0) & IS_BARE[outer])
        return owners[rows][is_allowed], links[is_allowed], features[:, is_allowed]

    def _find_phrase_links(self) -> tuple[np.ndarray, np.ndarray]:
        """For each node and pair of slots, how parallel text linked them; and log(1 + the node's total count)."""
        forest, table = self.forest, self._direction["phrase_link_keys"]
        keys = pair_keys(forest.entries[forest.parents], forest.entries)
        starts, is_guessed = table.searchsorted(keys), forest.nodes["is_guessed"]
        has_slots = (forest.nodes["parent"] >= 0) & (is_guessed + is_guessed[forest.parents] == 0)
        nodes, rows = expand(starts, (table.searchsorted(keys, "right") - starts) * has_slots)
        slots, facts = self._direction["phrase_link_facts"][rows].T
        found = np.zeros((len(keys), MOST_OPTIONS**2), np.uint8)
        found[nodes, slots] = facts
        return found, np.log1p(np.bincount(nodes, unpack_facts(facts)[1], len(keys)))


_LOG_SHARES = np.log((np.arange(256, dtype=np.float32) + 1) / 257)
