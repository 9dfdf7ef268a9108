"""Training the contextual (de)composition, once for both languages, on their pooled pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from xlgen.composition.contextual import ROLES, Batch, descend, pair_inputs, selection_batch, translation_batch
from xlgen.composition.network import Network
from xlgen.formats.squeeze import COUNTS
from xlgen.languages.lexicon import NAME
from xlgen.languages.links import IS_ADJECTIVE, IS_BARE, PREPOSITION
from xlgen.phrases.features import COLUMN
from xlgen.phrases.ragged import prune
from xlgen.training.bilingual import Linked, linked_edges
from xlgen.training.cache import Advance
from xlgen.training.candidates import Candidates
from xlgen.training.monolingual import Edges

_BATCH = 256
_SELECTION_WIDTH, _SHIFT_WIDTH = 192, 128
_SELECTION_PASSES, _SHIFT_PASSES = 4, 3
_MOST_STEPS = 12_000
_OPTIONS = 8


@dataclass
class _Examples:
    """Rows of the pooled vectors: a word, its partner, and for translated pairs the options and the one chosen."""

    words: np.ndarray
    partners: np.ndarray
    weights: np.ndarray
    chosen: np.ndarray


def train_context(
    vectors: Sequence[np.ndarray],
    edges: Sequence[Edges],
    linked: Sequence[Linked],
    candidates: Sequence[Candidates],
    seed: int,
    advance: Advance,
) -> dict[str, np.ndarray]:
    """`vectors` end in a zero row; `candidates` are by source side."""
    random, pooled, dimensions = np.random.default_rng(seed), np.vstack(vectors), vectors[0].shape[1]

    def rows_of(side: int, entries: np.ndarray) -> np.ndarray:
        return np.minimum(entries, len(vectors[side]) - 1) + side * len(vectors[0])

    tables = [_likely_options(candidates[side], len(vectors[side])) for side in (0, 1)]
    options = np.vstack([rows_of(1 - side, table[0]) for side, table in enumerate(tables)])
    priors = np.vstack([table[1] for table in tables])
    has_vector, arrays = pooled.any(axis=1), {}
    for index, name in enumerate(ROLES):
        wanted = IS_BARE | (PREPOSITION == 0) if index >= 2 else IS_ADJECTIVE
        order = slice(None, None, -1 if index % 2 else 1)
        seen, translated = [], []
        for side, own in enumerate(edges):
            rows = wanted[own.links] & (np.minimum(own.heads, own.modifiers) > NAME)
            seen.append([*(rows_of(side, e[rows]) for e in (own.heads, own.modifiers)[order]), own.counts[rows]])
            heads, modifiers = linked_edges(linked)
            words, partners = (r[wanted[linked[side].links[modifiers]]] for r in (heads, modifiers)[order])
            triples = [rows_of(side, linked[side].entries[r]) for r in (words, partners)]
            triples, counts = np.unique([*triples, rows_of(1 - side, linked[1 - side].entries[words])], axis=1, return_counts=True)
            translated.append(np.vstack([triples, counts]))
        words, partners, counts = np.hstack(seen)
        kept = has_vector[words] & has_vector[partners]
        examples = _Examples(words[kept], partners[kept], np.sqrt(counts[kept]), words[kept])
        network = Network.start(np.zeros((dimensions, dimensions)), _SELECTION_WIDTH, random)
        batches = (selection_batch(pooled[examples.partners[r]], pooled[examples.words[r]]) for r in _sample(examples, random))
        descend(network, batches, _steps(examples, _SELECTION_PASSES), 0.02, 0.002)
        arrays |= network.pack(f"selection.{name}", np.float16)

        words, partners, targets, counts = np.hstack(translated).astype(np.intp)
        matches = options[words] == targets[:, None]
        kept = matches.any(axis=1) & has_vector[words] & has_vector[partners] & has_vector[targets]
        examples = _Examples(words[kept], partners[kept], np.sqrt(counts[kept]), matches.argmax(axis=1)[kept])
        network = Network.start(np.zeros((3 * dimensions, dimensions)), _SHIFT_WIDTH, random)
        descend(network, _translation_batches(examples, pooled, options, priors, random), _steps(examples, _SHIFT_PASSES), 0.01, 0.02)
        arrays |= network.pack(f"shift.{name}", np.float16)
        advance(1)
    return arrays


def _likely_options(candidates: Candidates, words: int) -> tuple[np.ndarray, np.ndarray]:
    """For the words with a vector, their likeliest translations and log chances. Shapes: (words, `_OPTIONS`)."""
    chances = COUNTS[candidates.evidence[:, [COLUMN["link_chance"], COLUMN["dictionary_chance"]]]] @ [1e-3, 1e-4]
    rows = np.flatnonzero((chances > 0) & (candidates.sources < words - 1))
    rows = rows[prune(np.log(chances[rows]), candidates.sources[rows], 6.0, _OPTIONS)] if len(rows) else rows
    sources = candidates.sources[rows]
    slots = np.arange(len(rows)) - np.searchsorted(sources, sources)
    options, priors = np.zeros((words, _OPTIONS), np.intp), np.full((words, _OPTIONS), -30, np.float32)
    options[sources, slots], priors[sources, slots] = candidates.targets[rows], np.log(chances[rows])
    return options, priors


def _steps(examples: _Examples, passes: int) -> int:
    return min(passes * len(examples.words) // _BATCH, _MOST_STEPS)


def _sample(examples: _Examples, random: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        yield from random.choice(len(examples.words), (1000, _BATCH), p=examples.weights / examples.weights.sum())


def _translation_batches(
    examples: _Examples, pooled: np.ndarray, options: np.ndarray, priors: np.ndarray, random: np.random.Generator
) -> Iterator[Batch]:
    for rows in _sample(examples, random):
        words = examples.words[rows]
        inputs = pair_inputs(pooled[words], pooled[examples.partners[rows]])
        yield translation_batch(inputs, pooled[options[words]], priors[words], examples.chosen[rows])
