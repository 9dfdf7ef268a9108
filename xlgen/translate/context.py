"""What the words that a word is linked to say of its candidates."""

import numpy as np

from xlgen.composition.contextual import role
from xlgen.formats.squeeze import COUNTS
from xlgen.languages.links import IS_ADJECTIVE
from xlgen.model.features import COLUMN
from xlgen.model.phrases import Direction
from xlgen.spaces.neighbours import unit
from xlgen.translate.clues import weigh_clues
from xlgen.translate.parse import Forest

_CHANCES = np.array([COLUMN["link_chance"], COLUMN["dictionary_chance"]])
_HEAD_ROLES = role(~IS_ADJECTIVE, False)


def add_context(
    features: np.ndarray,
    forest: Forest,
    direction: Direction,
    entries: np.ndarray,
    evidence: np.ndarray,
    is_allowed: np.ndarray,
) -> None:
    """Fill in `CONTEXT_FEATURES`, (nodes, candidates, features). A head sums what all its modifiers say."""
    modifiers = forest.is_modifier.nonzero()[0]
    if not len(modifiers):
        return
    # Context is to tell a word's candidates apart, so each is measured from their mean, the likelier weighing more.
    has_vector = is_allowed & direction.target.has_vector(entries)
    weights = (np.add.reduce(COUNTS.take(evidence.take(_CHANCES, axis=2)), axis=2, initial=5) * has_vector)[:, None]
    weights /= np.add.reduce(weights, axis=2, keepdims=True, initial=1e-6)
    sources = direction.source.vectors(forest.entries)
    if len(rare := (~direction.source.has_vector(forest.entries)).nonzero()[0]):
        sources[rare] = unit((weights[rare] @ direction.target.vectors(entries[rare]))[:, 0])

    heads, head_roles = forest.parents[modifiers], _HEAD_ROLES[forest.nodes.link[modifiers]]
    words, partners = np.concatenate([heads, modifiers]), np.concatenate([modifiers, heads])
    beside = sources.take(partners, axis=0)
    shifts = direction.composition(sources.take(words, axis=0), beside, np.concatenate([head_roles, head_roles + 1]))
    by_end = direction.target.vectors(entries.take(words, axis=0)) @ shifts.transpose(0, 2, 1)
    cells = words[:, None] * by_end[0].size + np.arange(by_end[0].size)
    fits = np.bincount(cells.ravel(), by_end.ravel(), entries.size * 3).reshape(*entries.shape, 3)
    features[:, :, :3] = (fits - weights @ fits) * has_vector[:, :, None]
    if (clues := weigh_clues(direction, forest.entries, words, partners, beside, entries.shape[1])) is not None:
        features[:, :, 3:] = clues
