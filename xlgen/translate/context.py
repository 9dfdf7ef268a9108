"""What the rest of a phrase says of each word's candidates, and of the link that should join them."""

import numpy as np

from xlgen.formats.squeeze import COUNTS
from xlgen.languages.links import LINKS
from xlgen.model.features import COLUMN, WORD_COLUMN
from xlgen.model.phrases import Direction
from xlgen.ragged import in_chunks, row_log_softmax
from xlgen.spaces.neighbours import unit
from xlgen.translate.candidates import CandidateGrid
from xlgen.translate.clues import weigh_clues
from xlgen.translate.parse import Forest

_PRIORS = np.array([COLUMN[f"{name}_probability"] for name in ("alignment", "dictionary", "attested")])
_FITS = slice(WORD_COLUMN["composed_fit"], WORD_COLUMN["topic"] + 1)
_CLUES = slice(WORD_COLUMN["clue_share"], WORD_COLUMN["clue_nearness"] + 1)
_TOPIC_SCALE = 5


def add_context(grid: CandidateGrid, forest: Forest, direction: Direction, field: int) -> np.ndarray:
    """Fill in the grid's `CONTEXT_FEATURES`. A head sums what all its modifiers say.

    Returns the log probability, by the composition, of each target link for each node. Shape: (nodes, `LINKS`).
    """
    link_scores = np.zeros((len(forest.entries), LINKS), np.float32)
    modifiers = forest.is_modifier.nonzero()[0]
    outsiders, outside_entries = _outside_words(forest)
    if not len(modifiers) and not len(outsiders):
        return link_scores
    heads = forest.parents[modifiers]

    # Context is to tell a word's candidates apart, so each is measured from their mean, the likelier weighing more.
    has_vector = grid.is_allowed & direction.target.has_vector(grid.entries)
    weights = np.add.reduce(COUNTS.take(grid.facts.take(_PRIORS, axis=2)), axis=2, initial=5) * has_vector
    weights = (weights / np.add.reduce(weights, axis=1, keepdims=True, initial=1e-6))[:, None]  # (nodes, 1, slots)
    sources = direction.source.vectors(forest.entries)  # (nodes, d)
    if len(rare := (~direction.source.has_vector(forest.entries)).nonzero()[0]):
        sources[rare] = unit((weights[rare] @ direction.target.vectors(grid.entries[rare]))[:, 0])

    composition, side = direction.composition, direction.source_side
    settings = composition.links[side, forest.nodes.link[modifiers]] + composition.fields[field]
    phrases = composition.compose(sources[heads], sources[modifiers], settings)
    link_scores[modifiers] = row_log_softmax(phrases.dot(composition.link_scores[1 - side]))

    # Each word hears from each partner: the word at the other end of a link, or one outside the noun phrase.
    words = np.concatenate([heads, modifiers, outsiders])
    partner_entries = np.concatenate([forest.entries[modifiers], forest.entries[heads], outside_entries])
    partners = np.concatenate([sources[modifiers], sources[heads], direction.source.vectors(outside_entries)])
    pulls = np.zeros((len(words), sources.shape[1], 2), np.float32)
    pulls[: 2 * len(heads), :, 0] = composition.sense_directions(phrases).transpose(1, 0, 2).reshape(-1, pulls.shape[1])
    pulls[:, :, 1] = _TOPIC_SCALE * partners
    candidates = grid.entries.take(words, axis=0)  # (words, slots)
    by_partner = in_chunks(lambda chunk: direction.target.vectors(candidates[chunk]) @ pulls[chunk], len(words), 64)
    cells = words[:, None] * by_partner[0].size + np.arange(by_partner[0].size)
    fits = np.bincount(cells.ravel(), by_partner.ravel(), grid.entries.size * 2).reshape(*grid.entries.shape, 2)
    grid.features[:, :, _FITS] = (fits - weights @ fits) * has_vector[:, :, None]
    if (clues := weigh_clues(grid, forest.entries, direction, words, partner_entries, partners)) is not None:
        grid.features[:, :, _CLUES] = clues
    return link_scores


def _outside_words(forest: Forest) -> tuple[np.ndarray, np.ndarray]:
    """Each root, once for every word that stands outside its noun phrase, and that word's entry."""
    outside = forest.outside
    if not any(outside):
        return _NONE, _NONE
    roots = zip(forest.firsts.tolist(), forest.phrases.tolist(), strict=True)
    pairs = np.array([(root, entry) for root, phrase in roots for entry in outside[phrase]], np.intp).reshape(-1, 2)
    return pairs[:, 0], pairs[:, 1]


_NONE = np.empty(0, np.intp)
