"""Each node's candidate lemmas, from the model's table and from the node's reading, side by side in one grid."""

from dataclasses import dataclass

import numpy as np

from xlgen.composition.network import Network
from xlgen.languages.lexicon import NAME
from xlgen.languages.tags import ADJ
from xlgen.languages.terms import placeholder
from xlgen.model.candidate_table import MOST_CANDIDATES
from xlgen.model.features import CANDIDATE_FACTS
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Candidate
from xlgen.translate.parse import Forest

IMPOSSIBLE = np.float32(-1e4)
_HIGHEST_SCORE = 50  # so that its odds fit a float32
_LEAST_SHARE = 1e-4


@dataclass
class CandidateGrid:
    """A node's first `listed` slots hold the model's candidates; those of its reading, the `extras`, follow."""

    entries: np.ndarray  # (nodes, slots) of the target language
    facts: np.ndarray  # (nodes, slots, `CANDIDATE_FACTS`)
    features: np.ndarray  # (nodes, slots, `WORD_FEATURES`)
    is_allowed: np.ndarray  # (nodes, slots)
    first_rows: np.ndarray  # (nodes,) in the model's table
    listed: np.ndarray  # (nodes,)
    extras: dict[tuple[int, int], Candidate]  # by node and slot

    def log_probabilities(self, scorer: Network, bonuses: np.ndarray | None = None) -> np.ndarray:
        """Shape: (nodes, slots). A node's sum to less than 1: the rest is the probability that none is right."""
        scores = scorer(self.features.reshape(self.entries.size, -1)).reshape(self.entries.shape)
        scores = np.where(self.is_allowed, np.minimum(scores, _HIGHEST_SCORE), IMPOSSIBLE)
        if bonuses is not None:
            scores += bonuses[self.entries]
        shares = {
            cell: extra.probability
            for cell, extra in self.extras.items()
            if extra.probability is not None and self.is_allowed[cell]
        }
        if not shares:
            return _against_none(scores)
        nodes, slots = np.array(list(shares)).T
        taken = np.array(list(shares.values()), np.float32)
        scores[nodes, slots] = IMPOSSIBLE
        left = 1 - np.bincount(nodes, taken, len(scores)).astype(np.float32)  # (nodes,)
        found = _against_none(scores) + np.log(np.maximum(left, _LEAST_SHARE))[:, None]
        found[nodes, slots] = np.log(np.maximum(taken, _LEAST_SHARE))
        return found


def find_candidates(forest: Forest, direction: Direction, field: int) -> CandidateGrid:
    """The features of context are left at 0."""
    table, nodes = direction.candidates, forest.nodes
    first_rows, listed = table.starts[forest.entries], table.counts[forest.entries].astype(np.intp)
    sizes, extras = listed.copy(), {}
    for node in nodes.is_guessed.nonzero()[0].tolist():
        reading = forest.reading(node)
        added = reading.candidates[:MOST_CANDIDATES]
        kept = 0 if reading.is_closed else min(int(listed[node]), MOST_CANDIDATES - len(added))
        extras.update({(node, slot): extra for slot, extra in enumerate(added, kept)})
        listed[node], sizes[node] = kept, kept + len(added)

    slots = np.arange(max(*sizes.tolist(), 1))
    rows = first_rows[:, None] + slots  # (nodes, slots)
    entries = table.targets.take(rows, mode="clip").astype(np.intp)
    for cell, extra in extras.items():
        entries[cell] = _stand_in(extra, forest.entries[cell[0]])
    facts = direction.candidate_facts(rows, slots < listed[:, None], entries, field)
    pos = direction.target.lexicon.pos[entries]
    for cell, extra in extras.items():
        facts[cell] = [min(round(extra.evidence.get(name, 0)), 255) for name in CANDIDATE_FACTS]
        pos[cell] = extra.lexeme.pos

    is_allowed = np.where(nodes.keeps_pos[:, None], pos == nodes.pos[:, None], pos <= ADJ) & (slots < sizes[:, None])
    features = direction.word_facts.features(forest.entries, nodes.link, entries, facts)
    return CandidateGrid(entries, facts, features, is_allowed, first_rows, listed, extras)


def _stand_in(extra: Candidate, source_entry: int) -> int:
    """The entry whose counts an extra candidate borrows. An acronym attaches as a name does: codice PIN."""
    if extra.lexeme.pos != ADJ and extra.lexeme.lemma.isupper():
        return NAME
    return extra.entry or (NAME if source_entry == NAME else placeholder(extra.lexeme.pos))


def _against_none(scores: np.ndarray) -> np.ndarray:
    """A log softmax over each row and one more rival, which scores 0."""
    return scores - np.log1p(np.add.reduce(np.exp(scores), axis=1, keepdims=True))
