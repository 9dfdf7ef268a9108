"""Every likely way to attach each node: a lemma for it, a lemma for its head, and the link between them, scored."""

import numpy as np

from xlgen.composition.network import Network
from xlgen.languages.lexicon import UNLISTED_NOUN
from xlgen.model.candidate_table import MOST_CANDIDATES
from xlgen.model.features import LINK_ROW
from xlgen.translate.attachment_features import Pairs, Scene, describe_attachments, set_sibling_features
from xlgen.translate.candidates import IMPOSSIBLE

# The features that say that translators have joined these very words with this link.
ALIGNED_ROWS = np.array([LINK_ROW["linked_pair_alignment_count"], LINK_ROW["linked_list_pair_alignment_count"]])
_FIRST_SLOT = np.where(np.arange(MOST_CANDIDATES), -np.inf, 0)


class Attachments:
    """Rows of (node, slot, link), ordered by `keys`: node * `MOST_CANDIDATES` + the slot of the head's lemma.

    A score is the link scorer's, less how far the lemma's log probability is behind the node's best, which is in
    `peaks`. `is_inside` says whether the node stands between its head and its earlier sibling.
    """

    def __init__(self, scene: Scene, scorer: Network, margin: float) -> None:
        self._scorer, nodes = scorer, scene.forest.nodes
        self.peaks = np.maximum.reduce(scene.word_scores, axis=1, initial=IMPOSSIBLE / 2)  # (nodes,)
        gaps = self.peaks[:, None] - scene.word_scores  # (nodes, slots)
        pairs = _likely_pairs(scene, gaps, margin)
        proposals = scene.direction.link_tables.propose(
            nodes.link[pairs.nodes], pairs.entries, nodes.number_is_fixed[pairs.nodes]
        )
        # This table is the search's largest, so it is never copied: an attachment has a column of it.
        self._table = describe_attachments(scene, pairs, proposals)  # (`LINK_FEATURES`, proposals)
        is_allowed = ~proposals.needs_alignment
        if not is_allowed.all():
            is_allowed |= self._table[ALIGNED_ROWS].any(axis=0)
        self._columns = is_allowed.nonzero()[0]
        rows, self.links = proposals.rows[self._columns], proposals.links[self._columns]
        self.nodes, self.slots, self.entries = pairs.nodes[rows], pairs.slots[rows], pairs.entries[rows]
        self.keys = self.nodes * MOST_CANDIDATES + pairs.head_slots[rows]
        self._gaps = gaps.take(pairs.cells[rows])
        self.scores = scorer(self._table.T).take(self._columns) - self._gaps
        self._sibling_links, self.is_inside = np.full(len(rows), -1), np.zeros(len(rows), np.bool_)

    def look_up(self, features: np.ndarray | int, rows: np.ndarray) -> np.ndarray:
        """Some features, by `LINK_ROW` and none of a sibling, of the attachments `rows`. The arguments broadcast."""
        return self._table[features, self._columns[rows]]

    def features(self, rows: np.ndarray) -> np.ndarray:
        """Shape: (`LINK_FEATURES`, rows)."""
        features = self._table.take(self._columns[rows], axis=1)
        set_sibling_features(features, self.links[rows], self._sibling_links[rows], self.is_inside[rows])
        return features

    def beside(self, rows: np.ndarray, sibling_links: np.ndarray, is_inside: np.ndarray) -> np.ndarray:
        """Add a copy of each of `rows`, scored as standing outside or inside a sibling. Returns the copies' rows."""
        copies = np.arange(len(rows)) + len(self.scores)
        self.nodes, self.slots, self.links, self.entries, self._columns = (
            np.append(column, column[rows])
            for column in (self.nodes, self.slots, self.links, self.entries, self._columns)
        )
        self._sibling_links = np.append(self._sibling_links, sibling_links)
        self.is_inside = np.append(self.is_inside, is_inside > 0)
        self.scores = np.append(self.scores, self._scorer(self.features(copies).T)[:, 0] - self._gaps[rows])
        return copies


def _likely_pairs(scene: Scene, gaps: np.ndarray, margin: float) -> Pairs:
    """The pairs whose two gaps and whose parse together stay within `margin`. A root's head is a blank, in slot 0."""
    forest, entries = scene.forest, scene.grid.entries
    allowances = margin - gaps.take(forest.parents, axis=0)  # (nodes, head slots)
    allowances[forest.firsts] = margin + _FIRST_SLOT[: gaps.shape[1]]
    allowances += forest.log_probabilities[forest.parses][:, None]
    nodes, head_slots = (allowances > 0).nonzero()
    parents = forest.parents[nodes]
    heads = np.where(parents != nodes, entries[parents, head_slots], UNLISTED_NOUN)
    is_likely = gaps.take(nodes, axis=0) < allowances[nodes, head_slots, None]  # (nodes and head slots, slots)
    # Two different words do not get one translation: web web, for web browser.
    has_extras = forest.nodes.is_guessed > 0
    may_repeat = (forest.entries[forest.parents] == forest.entries) | has_extras | has_extras[forest.parents]
    is_likely &= entries.take(nodes, axis=0) != np.where(may_repeat[nodes], -1, heads)[:, None]
    rows, slots = is_likely.nonzero()
    cells = nodes[rows] * gaps.shape[1] + slots
    return Pairs(nodes[rows], slots, cells, entries.take(cells), head_slots[rows], heads[rows])
