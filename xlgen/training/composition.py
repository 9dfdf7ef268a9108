"""Training the (de)composition function, once for both languages, on their pooled and their translated phrases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from xlgen.composition.contextual import Composition
from xlgen.composition.descent import descend, softmax
from xlgen.composition.selection import SELECTIONS, fit_selection
from xlgen.formats.squeeze import COUNTS
from xlgen.languages.links import IS_ADJECTIVE, LINKS
from xlgen.model.features import COLUMN
from xlgen.model.fields import FIELD_COUNT
from xlgen.ragged import prune
from xlgen.training.aligned import Aligned, aligned_edges
from xlgen.training.bilingual import Bilingual
from xlgen.training.candidates import Candidates
from xlgen.training.lists.evidence import ListEvidence
from xlgen.training.monolingual import Counted, Edges
from xlgen.training.shared_space import LemmaSpace

_WIDTH = 192
_BATCH = 128  # of each of the four kinds of example
_PASSES, _MOST_STEPS = 4, 12_000
_RATE, _DECAY = 0.006, 0.05
_DROPOUT = 0.15  # of the inputs
_LIST_SHARE = 0.6  # of the examples
_RIVALS = 8  # among a word's candidates
_PRIORS = [COLUMN[f"{name}_probability"] for name in ("alignment", "list_alignment", "attested", "dictionary")]
_PRIOR_WEIGHTS = np.array([5e-4, 3e-4, 2e-4, 1e-4])
_SELECTION_BATCH = 256


@dataclass
class Phrases:
    """Distinct examples of one language. A monolingual one has its link as `target_links`, and no translations."""

    heads: np.ndarray
    modifiers: np.ndarray
    links: np.ndarray
    fields: np.ndarray
    target_links: np.ndarray
    target_heads: np.ndarray
    target_modifiers: np.ndarray
    weights: np.ndarray

    def batches(self, size: int, random: np.random.Generator) -> Iterator["Phrases"]:
        while len(self.weights):
            for rows in random.choice(len(self.weights), (2000, size), p=self.weights / self.weights.sum()):
                yield Phrases(*(column[rows] for column in vars(self).values()))


def train_composition(
    space: LemmaSpace,
    counted: Sequence[Counted],
    bilingual: Bilingual,
    lists: ListEvidence | None,
    candidates: Sequence[Candidates],
    seed: int,
) -> dict[str, np.ndarray]:
    random = np.random.default_rng(seed)
    examples = []
    for side in (0, 1):
        way = slice(None, None, -1 if side else 1)
        in_lists = [_translated(lists.aligned[way], lists.aligned_fields)] if lists else []
        examples.append((side, True, _pooled([_translated(bilingual.aligned[way])], in_lists)))
        in_lists = [_observed(edges, field) for field, edges in enumerate(lists.field_edges[side] if lists else ())]
        examples.append((side, False, _pooled([_observed(counted[side].edges, 0)], in_lists)))
    trainer = _Trainer(space, candidates, random)
    streams = [
        (side, is_translated, phrases.batches(_BATCH, random))
        for side, is_translated, phrases in examples
        if len(phrases.weights)
    ]
    steps = min(_PASSES * max(len(phrases.weights) for *_, phrases in examples) // _BATCH, _MOST_STEPS)
    descend(trainer.function, (trainer.gradient(streams) for _ in count()), steps, _RATE, _DECAY)
    return trainer.function.pack()


def train_selections(space: LemmaSpace, counted: Sequence[Counted], seed: int) -> dict[str, np.ndarray]:
    """For the paraphraser, on the adjectives and nouns of both languages."""
    random, vectors = np.random.default_rng(seed), np.vstack(space.context).astype(np.float32)
    sides = []
    for side, edges in enumerate(found.edges for found in counted):
        rows = np.array([edges.heads, edges.modifiers])
        is_used = IS_ADJECTIVE[edges.links] & (space.context_rows[side][rows] == rows).all(axis=0)
        sides.append(np.vstack([rows + side * len(space.context[0]), edges.counts])[:, is_used].astype(np.intp))
    *ends, counts = np.hstack(sides)
    steps = min(_PASSES * len(counts) // _SELECTION_BATCH, _MOST_STEPS)
    arrays: dict[str, np.ndarray] = {}
    for name, (words, partners) in zip(SELECTIONS, (ends, ends[::-1]), strict=True):
        drawn = (
            random.choice(len(counts), (steps, _SELECTION_BATCH), p=counts**0.5 / (counts**0.5).sum()) if steps else ()
        )
        batches = ((vectors[partners[rows]], vectors[words[rows]]) for rows in drawn)
        arrays |= fit_selection(batches, vectors.shape[1], steps, random).pack(name, np.float16)
    return arrays


class _Trainer:
    def __init__(self, space: LemmaSpace, candidates: Sequence[Candidates], random: np.random.Generator) -> None:
        self._vectors = [vectors.astype(np.float32) for vectors in space.context]
        self._rows, self._random = space.context_rows, random
        self._rivals = [_likely_candidates(found) for found in candidates]
        self.function = Composition.zeros(self._vectors[0].shape[1], _WIDTH, LINKS, FIELD_COUNT)
        for weights in (self.function.head, self.function.modifier):
            weights[:] = random.normal(0, 0.5, weights.shape)

    def gradient(self, streams: Sequence[tuple[int, bool, Iterator[Phrases]]]) -> Composition:
        total = Composition(*map(np.zeros_like, self.function))
        for side, is_translated, batches in streams:
            self._add_gradient(total, side, is_translated, next(batches))
        return total

    def _add_gradient(self, total: Composition, side: int, is_translated: bool, batch: Phrases) -> None:
        """Of the log loss of the link and, for translated phrases, of both words' senses."""
        function, size = self.function, len(batch.heads)
        heads, modifiers = (self._noisy(self._embed(side, words)) for words in (batch.heads, batch.modifiers))
        phrases = function.compose(heads, modifiers, function.links[side, batch.links] + function.fields[batch.fields])

        target_side = 1 - side if is_translated else side
        link_errors = softmax(phrases @ function.link_scores[target_side])  # (size, links)
        link_errors[np.arange(size), batch.target_links] -= 1
        total.link_scores[target_side] += phrases.T @ link_errors
        errors = link_errors @ function.link_scores[target_side].T  # (size, width)

        if is_translated:
            directions = function.sense_directions(phrases)
            head_errors = self._sense_errors(side, batch.heads, batch.target_heads, directions[:, 0])
            modifier_errors = self._sense_errors(side, batch.modifiers, batch.target_modifiers, directions[:, 1])
            sense_errors = np.hstack([head_errors, modifier_errors])  # (size, 2d)
            total.senses[:] += phrases.T @ sense_errors
            errors += sense_errors @ function.senses.T

        errors *= phrases > 0
        total.head[:] += heads.T @ errors
        total.modifier[:] += modifiers.T @ errors
        total.links[side] += _one_hot(batch.links, LINKS + 1).T @ errors
        total.fields[:] += _one_hot(batch.fields, FIELD_COUNT).T @ errors

    def _sense_errors(self, side: int, words: np.ndarray, chosen: np.ndarray, directions: np.ndarray) -> np.ndarray:
        """A direction is to move a word's candidates from their log priors to the `chosen` one."""
        rivals, priors = (table[words] for table in self._rivals[side])  # (size, rivals)
        vectors, is_chosen = self._embed(1 - side, rivals), rivals == chosen[:, None]
        errors = softmax(priors + (vectors @ directions[:, :, None])[:, :, 0]) - is_chosen
        return ((errors * is_chosen.any(axis=1, keepdims=True))[:, None, :] @ vectors)[:, 0]

    def _embed(self, side: int, entries: np.ndarray) -> np.ndarray:
        return self._vectors[side].take(self._rows[side][entries], axis=0)

    def _noisy(self, vectors: np.ndarray) -> np.ndarray:
        return vectors * (self._random.random(vectors.shape, np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)


def _translated(aligned: Sequence[Aligned], fields: np.ndarray | None = None) -> np.ndarray:
    """The columns of `Phrases`, with counts for weights."""
    source, target = aligned
    heads, modifiers = aligned_edges(aligned)
    of_field = np.zeros(len(heads), np.intp) if fields is None else fields[modifiers]
    columns = [source.entries[heads], source.entries[modifiers], source.links[modifiers], of_field]
    columns += [target.links[modifiers], target.entries[heads], target.entries[modifiers]]
    return np.vstack(np.unique(np.array(columns, np.intp), axis=1, return_counts=True))


def _observed(edges: Edges, field: int) -> np.ndarray:
    """The pairs of nouns, with their link hidden."""
    hidden, of_field, none = (np.full(len(edges.links), value) for value in (LINKS, field, 0))
    columns = [edges.heads, edges.modifiers, hidden, of_field, edges.links, none, none, edges.counts]
    return np.array(columns, np.intp)[:, ~IS_ADJECTIVE[edges.links]]


def _pooled(in_text: list[np.ndarray], in_lists: list[np.ndarray]) -> Phrases:
    """Frequent phrases come more often, but far less than in proportion."""
    parts = [
        (np.hstack(found), share) for found, share in ((in_text, 1 - _LIST_SHARE), (in_lists, _LIST_SHARE)) if found
    ]
    weights = [share * columns[-1] ** 0.5 / max((columns[-1] ** 0.5).sum(), 1) for columns, share in parts]
    return Phrases(*np.hstack([columns[:-1] for columns, _ in parts]), weights=np.concatenate(weights))  # type: ignore[misc]


def _likely_candidates(candidates: Candidates) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's likeliest translations, and their log priors. Shapes: (entries, `_RIVALS`)."""
    probabilities = COUNTS[candidates.evidence[:, _PRIORS]] @ _PRIOR_WEIGHTS
    rows = np.flatnonzero(probabilities > 0)
    rows = rows[prune(np.log(probabilities[rows]), candidates.sources[rows], 6.0, _RIVALS)]
    sources = candidates.sources[rows]
    slots = np.arange(len(rows)) - np.searchsorted(sources, sources)
    shape = (len(candidates.source_facts), _RIVALS)
    rivals, priors = np.zeros(shape, np.int32), np.full(shape, -30, np.float32)
    rivals[sources, slots], priors[sources, slots] = candidates.targets[rows], np.log(probabilities[rows])
    return rivals, priors


def _one_hot(values: np.ndarray, size: int) -> np.ndarray:
    return (values[:, None] == np.arange(size)).astype(np.float32)
