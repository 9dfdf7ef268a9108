"""What the rest of a phrase says of each word's candidates, and of the link that should join them."""

from typing import NamedTuple

import numpy as np

from xlgen.formats.squeeze import COUNTS
from xlgen.languages.links import LINKS
from xlgen.model.features import COLUMN, WORD_COLUMN
from xlgen.model.phrases import Direction
from xlgen.ragged import column_log_softmax, expand, in_chunks, ranges_of
from xlgen.spaces.neighbours import unit
from xlgen.translate.candidates import Candidates
from xlgen.translate.clues import Partners, weigh_clues
from xlgen.translate.forest import Forest

_PRIORS = np.array([COLUMN[f"{name}_probability"] for name in ("alignment", "dictionary", "attested")])
_FIT, _TOPIC = WORD_COLUMN["composed_fit"], WORD_COLUMN["topic"]
_CLUES = slice(WORD_COLUMN["clue_share"], WORD_COLUMN["clue_nearness"] + 1)
_TOPIC_SCALE = 5
_NONE = np.empty(0, np.intp)


class LinkScores(NamedTuple):
    """The log probability of each target link, by the composition of a modifier's word with its head's."""

    by_modifier: np.ndarray  # (`LINKS`, modifiers)
    columns: np.ndarray  # (nodes,); a root has any

    def __call__(self, nodes: np.ndarray, links: np.ndarray) -> np.ndarray:
        return self.by_modifier.take(links * self.by_modifier.shape[1] + self.columns[nodes])


def add_context(candidates: Candidates, forest: Forest, direction: Direction, field: int) -> LinkScores:
    """Fill in the candidates' `CONTEXT_FEATURES`. A head sums what all its modifiers say."""
    modifiers = forest.is_modifier.nonzero()[0]
    outsiders, outside_entries = _outside_words(forest)
    columns, no_scores = np.zeros(len(forest.entries), np.intp), np.zeros((LINKS, 1), np.float32)
    if not len(modifiers) and not len(outsiders):
        return LinkScores(no_scores, columns)
    columns[modifiers] = np.arange(len(modifiers))
    heads = forest.parents[modifiers]
    has_vector = direction.target.has_vector(candidates.entries)
    weights = _prior_shares(candidates, has_vector)
    starts, sizes = ranges_of(candidates.nodes, len(forest.entries))

    sources = direction.source.vectors(forest.entries)  # (nodes, d)
    # A source word with no vector lies amid its candidates.
    if len(rare := (~direction.source.has_vector(forest.entries) & (sizes > 0)).nonzero()[0]):
        rows = expand(starts[rare], sizes[rare])[1]
        weighted = direction.target.vectors(candidates.entries[rows]) * weights[rows, None]
        sources[rare] = unit(np.add.reduceat(weighted, rows.searchsorted(starts[rare])))
    head_vectors, modifier_vectors = sources.take(heads, axis=0), sources.take(modifiers, axis=0)

    composition, side = direction.composition, direction.source_side
    settings = composition.links[side].take(forest.nodes.link[modifiers], axis=0) + composition.fields[field]
    phrases = composition.compose(head_vectors, modifier_vectors, settings)
    link_scores = column_log_softmax(composition.link_scores[1 - side].T.dot(phrases.T))

    # Each word hears from each partner: the word at the other end of a link, or one outside the noun phrase.
    partners = Partners(
        np.concatenate([heads, modifiers, outsiders]),
        np.concatenate([forest.entries[modifiers], forest.entries[heads], outside_entries]),
        np.concatenate([modifier_vectors, head_vectors, direction.source.vectors(outside_entries)]),
    )
    pulls = np.zeros((len(partners.words), 2, sources.shape[1]), np.float32)  # (partners, fit or topic, d)
    pulls[: 2 * len(heads), 0] = composition.sense_directions(phrases).transpose(1, 0, 2).reshape(-1, pulls.shape[2])
    np.multiply(partners.vectors, _TOPIC_SCALE, out=pulls[:, 1])
    speakers, rows = expand(starts[partners.words], sizes[partners.words])

    def compare(chunk: slice) -> np.ndarray:
        vectors = direction.target.vectors(candidates.entries[rows[chunk]])
        return np.vecdot(vectors[:, None], pulls.take(speakers[chunk], axis=0))

    # Context is to tell a word's candidates apart, so each is measured from their mean, the likelier weighing more.
    for feature, said in zip((_FIT, _TOPIC), in_chunks(compare, len(rows), 512).T, strict=True):
        fits = np.bincount(rows, said, len(weights))
        means = np.bincount(candidates.nodes, fits * weights)
        candidates.features[feature] = (fits - means[candidates.nodes]) * has_vector
    if (clues := weigh_clues(candidates, forest.entries, direction, partners)) is not None:
        candidates.features[_CLUES] = clues
    return LinkScores(link_scores if len(modifiers) else no_scores, columns)


def _prior_shares(candidates: Candidates, has_vector: np.ndarray) -> np.ndarray:
    """Of each candidate among those of its node that have vectors."""
    priors = np.add.reduce(COUNTS.take(candidates.facts.T[_PRIORS]), initial=5) * has_vector
    return priors / (np.bincount(candidates.nodes, priors).astype(np.float32) + 1e-6)[candidates.nodes]


def _outside_words(forest: Forest) -> tuple[np.ndarray, np.ndarray]:
    """Each root, once for every word that stands outside its noun phrase, and that word's entry."""
    outside = forest.outside
    if not any(outside):
        return _NONE, _NONE
    roots = zip(forest.firsts.tolist(), forest.phrases.tolist(), strict=True)
    pairs = np.array([(root, entry) for root, phrase in roots for entry in outside[phrase]], np.intp).reshape(-1, 2)
    return pairs[:, 0], pairs[:, 1]
