"""Training the contextual (de)composition, once for both languages, on their pooled pairs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xlgen.composition.contextual import ROLES, Batch, descend, pair_inputs, selection_batch, translation_batch
from xlgen.composition.network import Network
from xlgen.formats.squeeze import COUNTS
from xlgen.languages.links import IS_ADJECTIVE, IS_BARE, PREPOSITION
from xlgen.model.features import COLUMN
from xlgen.ragged import prune
from xlgen.spaces.neighbours import is_nonzero
from xlgen.training.bilingual import Linked, linked_edges
from xlgen.training.candidates import Candidates
from xlgen.training.monolingual import Edges

_BATCH = 256
_SELECTION_WIDTH, _SHIFT_WIDTH = 96, 64
_SELECTION_PASSES, _SHIFT_PASSES = 4, 3
_MOST_STEPS = 12_000
_OPTIONS = 8


class _Examples(NamedTuple):
    """Rows of the pooled vectors: a word, its partner, their count, and the slot of the word's translation."""

    words: np.ndarray
    partners: np.ndarray
    counts: np.ndarray
    chosen: np.ndarray

    def sample(self, random: np.random.Generator) -> Iterator[np.ndarray]:
        """Batches of indices. Frequent pairs come more often, but far less than in proportion."""
        weights = np.sqrt(self.counts)
        while True:
            yield from random.choice(len(weights), (500, _BATCH), p=weights / weights.sum())

    def steps(self, passes: int) -> int:
        return min(passes * len(self.words) // _BATCH, _MOST_STEPS)


def train_context(
    role: int,
    vectors: Sequence[np.ndarray],
    edges: Sequence[Edges],
    linked: Sequence[Linked],
    candidates: Sequence[Candidates],
    seed: int,
) -> dict[str, np.ndarray]:
    """The networks of one of `ROLES`. `vectors` end in a zero row; `candidates` are by source side."""
    trainer, name = _Trainer(vectors, candidates, (seed, role)), ROLES[role]
    links = IS_BARE | (PREPOSITION == 0) if role >= 2 else IS_ADJECTIVE
    order = slice(None, None, -1 if role % 2 else 1)
    arrays = trainer.fit_selection(trainer.seen(edges, links, order)).pack(f"selection.{name}", np.float16)
    return arrays | trainer.fit_shift(trainer.translated(linked, links, order)).pack(f"shift.{name}", np.float16)


class _Trainer:
    """Both languages' vectors in one array, with each word's likely translations as rows of it."""

    def __init__(self, vectors: Sequence[np.ndarray], candidates: Sequence[Candidates], seed: Sequence[int]) -> None:
        self._sizes, self._random = [len(side) for side in vectors], np.random.default_rng(seed)
        self._vectors = np.vstack(vectors)
        self._has_vector = is_nonzero(self._vectors)
        tables = [_likely_options(own, size) for own, size in zip(candidates, self._sizes, strict=True)]
        self._options = np.vstack([self._rows(1 - side, table[0]) for side, table in enumerate(tables)])
        self._priors = np.vstack([table[1] for table in tables])
        chances = np.exp(self._priors) * self._has_vector[self._options]
        self._cumulative = (chances / np.maximum(chances.sum(axis=1, keepdims=True), 0.1)).cumsum(axis=1)

    def seen(self, edges: Sequence[Edges], links: np.ndarray, order: slice) -> _Examples:
        """The pairs of both corpora that have one of `links`. `order` takes (head, modifier) to (word, partner)."""
        sides = [
            np.array([*(self._rows(side, entries) for entries in (own.heads, own.modifiers)[order]), own.counts])[
                :, links[own.links]
            ]
            for side, own in enumerate(edges)
        ]
        words, partners, counts = np.hstack(sides)
        kept = self._has_vector[words] & self._has_vector[partners]
        return _Examples(words[kept], partners[kept], counts[kept], np.zeros(kept.sum(), np.intp))

    def translated(self, linked: Sequence[Linked], links: np.ndarray, order: slice) -> _Examples:
        """The pairs of parallel text, from either side."""
        edges, sides = linked_edges(linked), []
        for side, (own, other) in enumerate((linked, linked[::-1])):
            words, partners = (rows[links[own.links[edges[1]]]] for rows in edges[order])
            sources = (self._rows(side, own.entries[rows]) for rows in (words, partners))
            sides.append(np.array([*sources, self._rows(1 - side, other.entries[words])], np.intp))
        shape = (len(self._vectors),) * 3
        keys, counts = np.unique(np.ravel_multi_index(tuple(np.hstack(sides)), shape), return_counts=True)
        words, partners, targets = np.unravel_index(keys, shape)
        matches = self._options[words] == targets[:, None]
        kept = matches.any(axis=1) & self._has_vector[words] & self._has_vector[partners] & self._has_vector[targets]
        return _Examples(words[kept], partners[kept], counts[kept], matches.argmax(axis=1)[kept])

    def fit_selection(self, examples: _Examples) -> Network:
        """Half the partners are swapped for a translation, so that either language's pairs teach both."""
        vectors, dimensions = self._vectors, self._vectors.shape[1]
        batches = (
            selection_batch(vectors[self._translate_some(examples.partners[rows])], vectors[examples.words[rows]])
            for rows in examples.sample(self._random)
        )
        network = Network.start(np.zeros((dimensions, dimensions)), _SELECTION_WIDTH, self._random)
        return descend(network, batches, examples.steps(_SELECTION_PASSES), 0.02, 0.002)

    def fit_shift(self, examples: _Examples) -> Network:
        def batch(rows: np.ndarray) -> Batch:
            words, partners = examples.words[rows], self._translate_some(examples.partners[rows])
            inputs, options = pair_inputs(vectors[words], vectors[partners]), vectors[self._options[words]]
            return translation_batch(inputs, options, self._priors[words], examples.chosen[rows])

        vectors, dimensions = self._vectors, self._vectors.shape[1]
        network = Network.start(np.zeros((3 * dimensions, dimensions)), _SHIFT_WIDTH, self._random)
        return descend(network, map(batch, examples.sample(self._random)), examples.steps(_SHIFT_PASSES), 0.01, 0.02)

    def _translate_some(self, rows: np.ndarray) -> np.ndarray:
        slots = (self._cumulative[rows] < 2 * self._random.random((len(rows), 1))).sum(axis=1)
        return np.where(slots < _OPTIONS, self._options[rows, slots % _OPTIONS], rows)

    def _rows(self, side: int, entries: np.ndarray) -> np.ndarray:
        return np.minimum(entries, self._sizes[side] - 1) + side * self._sizes[0]


def _likely_options(candidates: Candidates, words: int) -> tuple[np.ndarray, np.ndarray]:
    """For the words with a vector, their likeliest translations and log chances. Shapes: (words, `_OPTIONS`)."""
    chances = COUNTS[candidates.evidence[:, [COLUMN["link_chance"], COLUMN["dictionary_chance"]]]] @ [1e-3, 1e-4]
    rows = np.flatnonzero((chances > 0) & (candidates.sources < words - 1))
    rows = rows[prune(np.log(chances[rows]), candidates.sources[rows], 6.0, _OPTIONS)]
    sources = candidates.sources[rows]
    slots = np.arange(len(rows)) - np.searchsorted(sources, sources)
    options, priors = np.zeros((words, _OPTIONS), np.intp), np.full((words, _OPTIONS), -30, np.float32)
    options[sources, slots], priors[sources, slots] = candidates.targets[rows], np.log(chances[rows])
    return options, priors
