"""Every likely way to attach each node: a lemma for it, a lemma for its head, and the link between them, scored."""

import numpy as np

from xlgen.composition.network import Network
from xlgen.model.features import LINK_ROW
from xlgen.model.link_tables import Proposals
from xlgen.model.usage import FACT_CLASS_BITS
from xlgen.ragged import peaks_of, ranges_of
from xlgen.translate.attachment_features import describe_attachments, set_sibling_features
from xlgen.translate.candidates import IMPOSSIBLE
from xlgen.translate.pairs import ALIGNED, UNSEEN_HANDICAP, Pairs, Scene, find_pairs

# The features that say that translators have joined these very words with this link.
ALIGNED_ROWS = np.array([LINK_ROW["linked_pair_alignment_count"], LINK_ROW["linked_list_pair_alignment_count"]])
# A link's promise is a blend of two log probabilities: given the source's link, and given the source's words.
_BY_LINK, _BY_WORDS, _LEAST_BY_WORDS = 0.3, 0.7, -9
_GAP_SHARE = 0.7  # of a pair's gap, which comes off the margin of its links


class Attachments:
    """Rows of (node, candidate, link), in order of the node and then of the candidate of its head.

    A score is the link scorer's, less how far the lemma's log probability is behind the node's best, which is in
    `peaks`. `is_inside` says whether the node stands between its head and its earlier sibling.
    """

    def __init__(self, scene: Scene, scorer: Network, margin: float) -> None:
        self._scorer, forest, owners = scorer, scene.forest, scene.candidates.nodes
        self.peaks = np.maximum(peaks_of(scene.word_scores, owners, len(forest.entries)), IMPOSSIBLE / 2)  # (nodes,)
        gaps = self.peaks[owners] - scene.word_scores  # (candidates,)
        pairs = find_pairs(scene, gaps, margin)
        proposals = _promising_links(scene, pairs, margin)
        # This table is the search's largest, so it is never copied: an attachment has a column of it.
        self._table = describe_attachments(scene, pairs, proposals)  # (`LINK_FEATURES`, proposals)
        rows, self.links, self._columns = proposals.rows, proposals.links, np.arange(len(proposals.rows))
        self.nodes, self.candidates = pairs.nodes[rows], pairs.candidates[rows]
        self._gaps = gaps[self.candidates]
        self.scores = scorer(self._table.T)[:, 0] - self._gaps
        self._sibling_links, self.is_inside = np.full(len(rows), -1), np.zeros(len(rows), np.bool_)

        # A node has a group of attachments for each candidate of its head, and a root has one.
        starts, sizes = ranges_of(owners, len(forest.entries))
        groups = sizes[forest.parents]
        self._first_groups = np.add.accumulate(groups) - groups - starts[forest.parents]  # (nodes,)
        self._ranges = ranges_of(self._first_groups[self.nodes] + pairs.head_candidates[rows], int(groups.sum()) + 1)

    def under(self, nodes: np.ndarray, heads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The start and the size of the run of each node's attachments, if its head has the attachment in `heads`."""
        groups = self._first_groups.take(nodes, mode="clip") + self.candidates[heads]
        return self._ranges[0].take(groups, mode="clip"), self._ranges[1].take(groups, mode="clip")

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
        self.nodes, self.candidates, self.links, self._columns = (
            np.concatenate([column, column[rows]])
            for column in (self.nodes, self.candidates, self.links, self._columns)
        )
        self._sibling_links = np.concatenate([self._sibling_links, sibling_links])
        self.is_inside = np.concatenate([self.is_inside, is_inside > 0])
        self.scores = np.concatenate([self.scores, self._scorer(self.features(copies).T)[:, 0] - self._gaps[rows]])
        return copies


def _promising_links(scene: Scene, pairs: Pairs, margin: float) -> Proposals:
    """Of the links that each pair may take: those that it has been seen with, and those near its most promising."""
    forest, direction = scene.forest, scene.direction
    nodes = forest.nodes
    proposals = direction.link_tables.propose(
        nodes.link[pairs.nodes], pairs.entries, nodes.number_is_fixed[pairs.nodes]
    )
    rows, links = proposals.rows, proposals.links
    classes = FACT_CLASS_BITS.take(pairs.facts)  # (registers, facts, pairs), a bit for each class of link
    link_bits = direction.target.usage.class_bits[links]
    is_seen = np.bitwise_or.reduce(classes, axis=(0, 1))[rows] & link_bits > 0
    is_aligned = np.bitwise_or.reduce(classes[:, ALIGNED])[rows] & link_bits > 0

    by_words = np.maximum(scene.link_scores(pairs.nodes[rows], links), _LEAST_BY_WORDS)
    is_allowed = is_aligned | ~proposals.needs_alignment
    promise = np.where(is_allowed, _BY_LINK * proposals.log_probabilities + _BY_WORDS * by_words, IMPOSSIBLE)
    allowances = np.maximum(margin - UNSEEN_HANDICAP - _GAP_SHARE * pairs.gaps, 0)  # (pairs,)
    # The number of a root, and the side of an adjective with a degree, depend on more than these two.
    allowances[(~forest.is_modifier | (nodes.is_graded > 0))[pairs.nodes]] = np.inf
    floors = peaks_of(promise, rows, len(allowances)) - allowances
    kept = (is_allowed & (is_seen | (promise >= floors[rows]))).nonzero()[0]
    return Proposals._make([column[kept] for column in proposals])
