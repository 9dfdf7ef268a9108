"""The candidate lemmas of every node, from the model's table and from the node's reading."""

import numpy as np

from xlgen.composition.network import Network
from xlgen.languages.lexicon import NAME, placeholder
from xlgen.languages.tags import ADJ
from xlgen.model.candidate_table import MOST_CANDIDATES
from xlgen.model.features import CANDIDATE_FACTS, COLUMN
from xlgen.model.phrases import Direction
from xlgen.ragged import expand
from xlgen.records import record
from xlgen.terms.candidates import Candidate
from xlgen.translate.forest import Forest

IMPOSSIBLE = np.float32(-1e4)
_HIGHEST_SCORE = 50  # so that its odds fit a float32
_LEAST_SHARE = 1e-4


@record
class Candidates:
    """Grouped by node. A node's first `listed` slots are the model's; those of its reading, the `extras`, follow."""

    nodes: np.ndarray  # (candidates,)
    slots: np.ndarray  # (candidates,)
    entries: np.ndarray  # (candidates,) of the target language
    facts: np.ndarray  # (candidates, `CANDIDATE_FACTS`)
    features: np.ndarray  # (`WORD_FEATURES`, candidates)
    listed: np.ndarray  # (nodes,)
    extras: dict[int, Candidate]  # by candidate

    def log_probabilities(self, scorer: Network, bonuses: np.ndarray | None = None) -> np.ndarray:
        """Shape: (candidates,). A node's sum to less than 1: the rest is the probability that none is right."""
        scores = np.minimum(scorer(self.features.T)[:, 0], _HIGHEST_SCORE)
        if bonuses is not None:
            scores += bonuses[self.entries]
        shares = {row: extra.probability for row, extra in self.extras.items() if extra.probability is not None}
        if not shares:
            return self._against_none(scores)
        rows, taken = np.array(list(shares)), np.array(list(shares.values()), np.float32)
        scores[rows] = IMPOSSIBLE
        left = 1 - np.bincount(self.nodes[rows], taken, len(self.listed)).astype(np.float32)  # (nodes,)
        found = self._against_none(scores) + np.log(np.maximum(left, _LEAST_SHARE))[self.nodes]
        found[rows] = np.log(np.maximum(taken, _LEAST_SHARE))
        return found

    def _against_none(self, scores: np.ndarray) -> np.ndarray:
        """A log softmax over each node's candidates and one more rival, which scores 0."""
        return scores - np.log1p(np.bincount(self.nodes, np.exp(scores))).astype(np.float32)[self.nodes]


def find_candidates(forest: Forest, direction: Direction, field: int) -> Candidates:
    """Those whose part of speech suits their node. The features of context are left at 0."""
    table = direction.candidates
    first_rows, listed = table.starts[forest.entries], table.counts[forest.entries].astype(np.intp)
    sizes, extras = listed.copy(), list[Candidate]()
    for node, reading in forest.readings(forest.nodes.is_guessed.nonzero()[0]):
        added = reading.candidates[:MOST_CANDIDATES]
        kept = 0 if reading.is_closed else min(int(listed[node]), MOST_CANDIDATES - len(added))
        listed[node], sizes[node] = kept, kept + len(added)
        extras += added

    nodes, rows = expand(first_rows, sizes)
    slots = rows - first_rows[nodes]
    entries = table.targets.take(rows, mode="clip").astype(np.intp)
    is_listed = slots < listed[nodes]
    extra_rows = (~is_listed).nonzero()[0]
    if extras:
        entries[extra_rows] = list(map(_stand_in, extras, forest.entries[nodes[extra_rows]].tolist()))
    facts = direction.candidate_facts(rows * is_listed, nodes, is_listed, entries, field)
    pos = direction.target.lexicon.pos[entries]
    if extras:
        facts[extra_rows] = np.frombuffer(b"".join(map(_facts, extras)), np.uint8).reshape(len(extras), -1)
        pos[extra_rows] = [extra.lexeme.pos for extra in extras]

    suits = np.where(forest.nodes.keeps_pos[nodes], pos == forest.nodes.pos[nodes], pos <= ADJ)
    kept_rows = suits.nonzero()[0]
    places = zip(kept_rows.searchsorted(extra_rows).tolist(), extras, suits[extra_rows].tolist(), strict=True)
    by_row = {row: extra for row, extra, is_kept in places if is_kept}
    nodes, entries, facts = nodes[kept_rows], entries[kept_rows], facts.take(kept_rows, axis=0)
    features = direction.word_facts.features(forest.entries, forest.nodes.link, nodes, entries, facts)
    return Candidates(nodes, slots[kept_rows], entries, facts, features, listed, by_row)


def _facts(extra: Candidate) -> bytearray:
    facts = bytearray(len(CANDIDATE_FACTS))
    for name, value in extra.evidence.items():
        facts[COLUMN[name]] = min(round(value), 255)
    return facts


def _stand_in(extra: Candidate, source_entry: int) -> int:
    """The entry whose counts an extra candidate borrows. An acronym attaches as a name does: codice PIN."""
    if extra.lexeme.pos != ADJ and extra.lexeme.lemma.isupper():
        return NAME
    return extra.entry or (NAME if source_entry == NAME else placeholder(extra.lexeme.pos))
