"""Which words and word pairs the translation should hold, given the whole source sentence (after Mauser et al. 2009).

A rule sees only its own words, so it cannot know that a `please` was already said, or that `me` far to the left makes
`the bags` mine. A network with one hidden layer can, from the bag of the source's words and word pairs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlgen.corpus.vocabulary import Sentence
from xlgen.sentences.lm.structural import as_rows

HIDDEN = 128
MAX_INPUTS, MAX_OUTPUTS = 30_000, 2500
BATCH = 64
EPOCHS, MAX_STEPS = 20, 3000
RATE = 0.1
DROPOUT = 0.1
UNSEEN_LOG_ODDS = -6.0


@dataclass
class ContextModel:
    """`inputs` and `outputs` are sorted item keys. `embeddings` is (inputs, HIDDEN), and `readout` (HIDDEN, outputs),
    whose first row is the bias.
    """

    inputs: np.ndarray
    outputs: np.ndarray
    embeddings: np.ndarray
    readout: np.ndarray

    @classmethod
    def train(cls, sources: Sequence[Sentence], targets: Sequence[Sentence]) -> "ContextModel":
        """Logistic loss for each output, by AdaGrad."""
        from scipy.sparse import csr_array

        def bags(sentences: Sequence[Sentence], most: int) -> tuple[np.ndarray, csr_array]:
            blocks = [_items(as_rows(sentences[start : start + BATCH])) for start in range(0, len(sentences), BATCH)]
            items = np.concatenate([block[block >= 0] for block in blocks])
            rows = np.repeat(np.arange(len(sentences)), np.concatenate([(b >= 0).sum((1, 2)) for b in blocks]))
            keys, counts = np.unique(items, return_counts=True)
            keys = np.sort(keys[np.argsort(-counts, kind="stable")[: max(1, min(most, (counts > 1).sum()))]])
            columns, is_kept = _look_up(keys, items)
            ones = np.ones(is_kept.sum(), np.float32)
            return keys, csr_array((ones, (rows[is_kept], columns[is_kept])), (len(sentences), len(keys)))

        (inputs, x), (outputs, y) = bags(sources, MAX_INPUTS), bags(targets, MAX_OUTPUTS)
        rng = np.random.default_rng(0)
        embeddings = 0.05 * rng.standard_normal((len(inputs), HIDDEN), np.float32)
        readout = 0.05 * rng.standard_normal((HIDDEN, len(outputs)), np.float32)
        readout[0] = np.log(y.mean(0))
        embedding_squares, readout_squares = np.full_like(embeddings, 0.1), np.full_like(readout, 0.1)
        for _ in range(min(MAX_STEPS, max(200, EPOCHS * len(sources) // BATCH))):
            batch = rng.integers(len(sources), size=BATCH)
            present = x[batch]
            used, columns = np.unique(present.indices, return_inverse=True)
            kept = (rng.random(len(columns), np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
            present = csr_array((kept, columns, present.indptr), (BATCH, len(used)))
            hidden = _activate(present @ embeddings[used])
            errors = 0.5 + 0.5 * np.tanh(0.5 * (hidden @ readout)) - y[batch].toarray()
            embedding_slope, readout_slope = present.T @ (errors @ readout.T * (hidden > 0)), hidden.T @ errors
            embedding_squares[used] += embedding_slope**2
            embeddings[used] -= RATE * embedding_slope / np.sqrt(embedding_squares[used])
            readout_squares += readout_slope**2
            readout -= RATE * readout_slope / np.sqrt(readout_squares)
        return cls(inputs, outputs, embeddings, readout)

    def predict(self, source: Sentence) -> np.ndarray:
        """The log odds of each output."""
        rows, is_known = _look_up(self.inputs, _items(as_rows([source])))
        return _activate(self.embeddings[rows[is_known]].sum(0)) @ self.readout

    def item_odds(self, log_odds: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The log odds of each word and of each pair (rows, 2, width), with 0 where a symbol is negative."""
        items = _items(rows)
        columns, is_known = _look_up(self.outputs, items)
        return np.where(is_known, log_odds[columns], UNSEEN_LOG_ODDS) * (items >= 0)


def _activate(sums: np.ndarray) -> np.ndarray:
    hidden = np.maximum(sums, 0)
    hidden[..., 0] = 1
    return hidden


def _items(rows: np.ndarray) -> np.ndarray:
    """Keys (rows, 2, width), negative for none: each word with how often it came before, and each adjacent pair."""
    words = rows.astype(np.int64)
    repeats = np.tril(words[:, :, None] == words[:, None, :], -1).sum(2)
    items = np.full((len(words), 2, words.shape[1]), -1)
    items[:, 0] = words << 32 | repeats << 1
    items[:, 1, 1:] = words[:, 1:] << 32 | words[:, :-1] << 1 | 1
    return items


def _look_up(keys: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    places = np.minimum(np.searchsorted(keys, items), len(keys) - 1)
    return places, keys[places] == items
