from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from math import log
from multiprocessing import get_context

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from xlgen.corpus.units import BREAK, DROPPED, Phrases, Units
from xlgen.spaces.count import count_contexts, positive_pmi, train_count
from xlgen.spaces.svd import main_axes

WORDS = 4
streams = st.lists(st.sampled_from([BREAK, DROPPED, *range(WORDS), 0, 1]), min_size=1, max_size=60)
generators = st.integers(0, 1000).map(np.random.default_rng)


def units_of(tokens, words=WORDS):
    """The one phrase is word 0 and word 1, with or without a dropped token between them."""
    spans = [
        (start, start + len(middle) + 1)
        for middle in ([], [DROPPED])
        for start in range(len(tokens))
        if tokens[start : start + len(middle) + 2] == [0, *middle, 1]
    ]
    starts, ends = np.array(spans, int).reshape(-1, 2).T
    phrases = Phrases(np.array([[0, 1]]), starts, ends, np.zeros(len(spans), int))
    return Units([(str(word), 0) for word in range(words)], np.ones(words), np.array(tokens, np.int32), {"AN": phrases})


def count_by_loops(units, window):
    tokens, counts, phrases = units.stream.tolist(), Counter(), units.phrases["AN"]
    targets = [(token, at, at) for at, token in enumerate(tokens) if token >= 0]
    targets += [(WORDS, start, end) for start, end in zip(phrases.starts, phrases.ends, strict=True)]
    for row, start, end in targets:
        for side in (tokens[:start][::-1], tokens[end + 1 :]):
            line = side[: [*side, BREAK].index(BREAK)]
            counts.update((row, word) for word in [word for word in line if word != DROPPED][:window])
    return [[counts[row, word] for word in range(WORDS)] for row in range(WORDS + 1)]


@given(streams, st.integers(1, 5), st.integers(1, 70))
def test_counts_do_not_depend_on_the_shards(tokens, window, shard_tokens):
    units = units_of(tokens)
    assert count_contexts(units, window, shard_tokens=shard_tokens).toarray().tolist() == count_by_loops(units, window)


def test_other_processes_can_do_the_counting():
    units = units_of([2, 0, 1, 3, BREAK, 3, 0, DROPPED, 1, 2] * 9)
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert count_contexts(units, 2, executor, shard_tokens=7).toarray().tolist() == count_by_loops(units, 2)


def test_positive_pmi_of_a_worked_case():
    # The words' contexts have the chances 4/8 and 4/8; the last row is a phrase, and does not add to them.
    counts = sparse.csr_array(np.array([[1, 3], [3, 1], [5, 0]], np.uint32))
    expected = [[0, log(1.5)], [log(1.5), 0], [log(2), 0]]
    np.testing.assert_allclose(positive_pmi(counts, 2).toarray(), expected, atol=1e-6)


@given(generators, st.integers(2, 8))
def test_positive_pmi_is_the_textbook_formula(random, words):
    counts = random.integers(0, 4, (words, words)) + np.eye(words, dtype=int)
    joint = counts / counts.sum()
    expected = np.log(np.maximum(joint / np.outer(joint.sum(axis=1), joint.sum(axis=0)), 1))
    np.testing.assert_allclose(positive_pmi(sparse.csr_array(counts), words).toarray(), expected, atol=1e-5)


@pytest.mark.parametrize(("rows", "columns", "dimensions"), [(300, 200, 10), (6, 9, 4), (9, 3, 5)])
def test_the_axes_are_those_of_an_exact_svd(rows, columns, dimensions):
    matrix = (np.random.default_rng(0).normal(size=(rows, columns)) * 0.95 ** np.arange(columns)).astype(np.float32)
    axes, exact = main_axes(sparse.csr_array(matrix), dimensions, 0), np.linalg.svd(matrix)[2][:dimensions]
    assert axes.shape == (columns, dimensions)
    np.testing.assert_allclose(axes @ axes.T, exact.T @ exact, atol=1e-3)


def test_words_and_phrases_with_the_same_contexts_get_the_same_vector():
    lines = [[4, 2, 5], [4, 0, 1, 5], [6, 3, 7]]
    space = train_count(units_of([token for line in lines for token in [*line, BREAK]], 8), 8, 1, 0)
    phrase = space.phrases["AN"].vectors[0]
    np.testing.assert_allclose(space.vectors[[2, 3]] @ phrase, [1, 0], atol=1e-4)
    np.testing.assert_allclose(np.linalg.norm(space.vectors, axis=1), 1, atol=1e-5)


def test_no_axis_of_a_small_matrix_is_lost():
    random = np.random.default_rng(0)
    for seed in range(300):
        matrix = random.normal(size=random.integers(2, 30, 2)).astype(np.float32)
        lengths = np.linalg.norm(matrix @ main_axes(sparse.csr_array(matrix), min(matrix.shape), seed), axis=0)
        np.testing.assert_allclose(lengths, np.linalg.svd(matrix, compute_uv=False), atol=1e-4)
