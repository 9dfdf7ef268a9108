"""The candidate lemmas of each word, scored in the context of the words that it is linked to."""

from dataclasses import dataclass

import numpy as np

from xlgen.languages.lexicon import NAME
from xlgen.languages.tags import ADJ
from xlgen.languages.terms import placeholder
from xlgen.model.features import CONTEXT_FEATURES, STORED
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Candidate
from xlgen.translate.context import add_context
from xlgen.translate.parse import Forest

IMPOSSIBLE = np.float32(-1e4)


@dataclass
class Options:
    """Shapes: (nodes, candidates), with a last axis for `evidence` and `features`."""

    entries: np.ndarray
    evidence: np.ndarray
    is_allowed: np.ndarray
    features: np.ndarray
    guesses: dict[tuple[int, int], Candidate]

    def chances(self, direction: Direction, bonuses: np.ndarray | None = None) -> np.ndarray:
        """Log probabilities. They sum to less than 1: the rest is the chance that no candidate is right."""
        scores = direction.word_scorer(self.features.reshape(self.entries.size, -1)).reshape(self.entries.shape)
        scores = np.where(self.is_allowed, np.minimum(scores, 50), IMPOSSIBLE)
        if bonuses is not None:
            scores += bonuses[self.entries]
        chances = scores - np.log1p(np.add.reduce(np.exp(scores), axis=1, keepdims=True))
        for cell, guess in self.guesses.items():
            if guess.probability is not None and self.is_allowed[cell]:
                chances[cell] = np.log(guess.probability)
        return chances


def find_options(forest: Forest, direction: Direction) -> Options:
    nodes, firsts, sizes = (
        forest.nodes,
        direction.option_starts[forest.entries],
        direction["option_sizes"][forest.entries],
    )
    guesses = {}
    for node in nodes.is_guessed.nonzero()[0].tolist():
        found = forest.reading(node).candidates
        guesses.update({(node, slot): guess for slot, guess in enumerate(found)})
        sizes[node] = len(found)
    slots = np.arange(max(*sizes.tolist(), 1))
    rows = firsts[:, None] + slots
    entries = direction["option_entries"].take(rows, mode="clip").astype(np.intp)
    evidence = direction["option_evidence"].take(rows, axis=0, mode="clip")
    for cell, guess in guesses.items():
        entries[cell] = guess.entry or (NAME if forest.entries[cell[0]] == NAME else placeholder(guess.lexeme.pos))
        evidence[cell] = [round(guess.evidence.get(name, 0)) for name in STORED]
    pos = direction.target.lexicon.pos[entries]
    is_allowed = np.where(nodes.keeps_pos[:, None], pos == nodes.pos[:, None], pos <= ADJ) & (slots < sizes[:, None])
    features = direction.word_facts.features(forest.entries, nodes.link, entries, evidence)
    add_context(features[:, :, : len(CONTEXT_FEATURES)], forest, direction, entries, evidence, is_allowed)
    return Options(entries, evidence, is_allowed, features, guesses)
