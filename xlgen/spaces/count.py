"""Count vectors of words and phrases: co-occurrence, positive PMI and SVD (Dinu and Baroni 2014, section 4)."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from xlgen.corpus.units import BREAK, DROPPED, Units
from xlgen.parallel.shards import map_shards
from xlgen.spaces.neighbours import unit
from xlgen.spaces.space import Observed, Space
from xlgen.spaces.svd import main_axes

SHARD_TOKENS = 1 << 21


@dataclass
class CountSpace(Space):
    """`associations` is the positive PMI before SVD: a row for each word, then each phrase; a column for each word."""

    associations: sparse.csr_array


class _Shard(NamedTuple):
    """A stretch of text with a window's margin, and the phrases that start in it: (row, first token, last token)."""

    tokens: np.ndarray
    own_tokens: range
    phrases: np.ndarray


def train_count(
    units: Units,
    dimensions: int,
    window: int,
    seed: int,
    executor: Executor | None = None,
    advance: Callable[[int], object] = int,
) -> CountSpace:
    """The SVD sees the words alone; phrases are projected on its axes. `advance` is told of the tokens counted."""
    words = len(units.words)
    associations = positive_pmi(count_contexts(units, window, executor, advance, SHARD_TOKENS), words)
    vectors = unit(associations @ main_axes(associations[:words], dimensions, seed))
    phrases = {relation: found.words for relation, found in units.phrases.items()}
    return CountSpace(units.words, units.counts, *split_rows(vectors, words, phrases), associations)


def split_rows(
    vectors: np.ndarray, words: int, phrases: dict[str, np.ndarray]
) -> tuple[np.ndarray, dict[str, Observed]]:
    """Vectors in the order of `CountSpace.associations`, as those of the words and of each relation's phrases."""
    own, *parts = np.split(vectors, np.cumsum([words, *map(len, phrases.values())])[:-1])
    return own, {name: Observed(pairs, part) for (name, pairs), part in zip(phrases.items(), parts, strict=True)}


def count_contexts(
    units: Units,
    window: int,
    executor: Executor | None = None,
    advance: Callable[[int], object] = int,
    shard_tokens: int = SHARD_TOKENS,
) -> sparse.csr_array:
    """How often each word lies within `window` words of each word or phrase, in the same line.

    Shape: (words + phrases, words).
    """
    shape = (len(units.words) + sum(len(found.words) for found in units.phrases.values()), len(units.words))
    total = sparse.csr_array(shape, dtype=np.uint32)
    shards = _shards(units, window, shard_tokens)
    for counts, tokens in map_shards(partial(_count_shard, window, shape), shards, executor):
        total = total + counts
        advance(tokens)
    return total


def positive_pmi(counts: sparse.csr_array, words: int) -> sparse.csr_array:
    """max(0, log P(context | row) / P(context)), with P(context) from the first `words` rows. Shape: as `counts`."""
    end = counts.indptr[words]
    context_totals = np.bincount(counts.indices[:end], counts.data[:end], counts.shape[1])
    values = counts.data.astype(np.float32)
    values *= (context_totals.sum() / context_totals.clip(1)).astype(np.float32)[counts.indices]
    values /= counts.sum(axis=1).astype(np.float32).repeat(np.diff(counts.indptr))
    np.log(np.maximum(values, 1, out=values), out=values)
    weighted = sparse.csr_array((values, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    weighted.eliminate_zeros()
    return weighted


def _shards(units: Units, window: int, size: int) -> Iterator[_Shard]:
    kept = np.flatnonzero(units.stream != DROPPED)
    tokens = units.stream[kept]
    first_row, occurrences = len(units.words), []
    for found in units.phrases.values():
        occurrences.append(np.array([first_row + found.ids, *kept.searchsorted([found.starts, found.ends])]))
        first_row += len(found.words)
    phrases = np.hstack(occurrences)
    phrases = phrases[:, phrases[1].argsort(kind="stable")]
    margin = window + int((phrases[2] - phrases[1]).max(initial=0))
    padded = np.pad(tokens, margin, constant_values=BREAK)
    for start in range(0, len(tokens), size):
        end = min(start + size, len(tokens))
        own = phrases[:, slice(*phrases[1].searchsorted([start, end]))].copy()
        own[1:] += margin - start
        yield _Shard(padded[start : end + 2 * margin], range(margin, margin + end - start), own.astype(np.int32))


def _count_shard(window: int, shape: tuple[int, int], shard: _Shard) -> tuple[sparse.csr_array, int]:
    tokens, own = shard.tokens, shard.own_tokens
    places = (own.start + np.flatnonzero(tokens[own.start : own.stop] != BREAK)).astype(np.int32)
    targets, firsts, lasts = np.hstack([[tokens[places], places, places], shard.phrases])
    rows, columns = [], []
    for edges, step in ((firsts, -1), (lasts, 1)):
        in_line = np.ones(len(targets), np.bool_)
        for distance in range(1, window + 1):
            contexts = tokens[edges + step * distance]
            in_line &= contexts != BREAK
            rows.append(targets[in_line])
            columns.append(contexts[in_line])
    cells = np.concatenate(rows), np.concatenate(columns)
    return sparse.csr_array((np.ones(len(cells[0]), np.uint32), cells), shape), len(own)
