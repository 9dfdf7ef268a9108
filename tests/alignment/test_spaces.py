import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from xlgen.alignment.spaces import align_spaces, word_accuracy
from xlgen.alignment.subspace import shared_contexts, smooth, subspace_projection
from xlgen.errors import XlgenError
from xlgen.spaces.count import CountSpace
from xlgen.spaces.neighbours import unit
from xlgen.spaces.space import Observed, Space
from xlgen.training.paper_space import choose_alignment

WORDS = 120


def twin_spaces(noise=0.0):
    """Two count spaces whose words are the same but for their order, with the true pairs. Each has one phrase."""
    random = np.random.default_rng(0)
    rows = (random.random((WORDS + 1, WORDS)) * (random.random((WORDS + 1, WORDS)) < 0.4)).astype(np.float32)
    order, vectors = random.permutation(WORDS), unit(random.normal(size=(WORDS + 1, 30)))
    turned = unit(vectors @ np.linalg.qr(random.normal(size=(30, 30)))[0] + noise * random.normal(size=vectors.shape))
    spaces = []
    for own, words in ((vectors, np.arange(WORDS)), (turned, order)):
        phrases, associations = {"AN": Observed(np.array([[0, 1]]), own[WORDS:])}, rows[[*words, WORDS]][:, words]
        spaces.append(
            CountSpace([("", 0)] * WORDS, np.ones(WORDS), own[words], phrases, sparse.csr_array(associations))
        )
    return spaces, np.column_stack([np.arange(WORDS), order.argsort()])


def test_subspace_projection_of_a_worked_case():
    # Source contexts 0 and 2 are target contexts 1 and 0. The others have no translation.
    sides = [sparse.csr_array(np.array(rows, np.float32)) for rows in ([[3, 9, 4], [0, 7, 0]], [[4, 3, 1], [2, 0, 5]])]
    pairs = np.array([[0, 1], [2, 0]])
    source, target = (side.toarray() for side in shared_contexts(sides, pairs))
    np.testing.assert_allclose([source, target], [[[0.6, 0.8], [0, 0]], [[0.6, 0.8], [0, 1]]], atol=1e-6)
    source, target = subspace_projection(sides, pairs, 2)
    assert not source[1].any()
    np.testing.assert_allclose(target[0], -target[1], atol=1e-5)  # two rows about their mean


@given(st.integers(0, 1000).map(np.random.default_rng), st.integers(2, 6))
def test_subspace_projection_agrees_with_a_dense_svd(random, contexts):
    sides = random.random((2, 30, 10), np.float32)
    pairs = np.column_stack([random.permutation(10)[:contexts] for _ in sides])
    shared = [unit(side[:, columns]) for side, columns in zip(sides, pairs.T, strict=True)]
    _, values, axes = np.linalg.svd(np.vstack(shared))
    expected = [unit((side - side.mean(axis=0)) @ axes.T / values**0.5) for side in shared]
    source, target = subspace_projection([sparse.csr_array(side) for side in sides], pairs, contexts)
    np.testing.assert_allclose(source @ target.T, expected[0] @ expected[1].T, atol=1e-2)


@pytest.mark.parametrize("method", ["matrix", "orthogonal", "subspace"])
def test_words_and_phrases_outside_the_dictionary_meet_their_translations(method):
    spaces, pairs = twin_spaces()
    aligned = align_spaces(spaces, pairs[:80], method)
    assert word_accuracy(aligned, pairs[80:]) == 1
    np.testing.assert_allclose(*(space.phrases["AN"].vectors for space in aligned), atol=1e-2)


def test_a_word_that_met_no_dictionary_word_borrows_from_its_like():
    reduced = np.array([[1, 0], [0, 1], [1, 0]], np.float32)
    projected = np.array([[0, 1], [1, 0], [0, 0]], np.float32)
    np.testing.assert_allclose(smooth(projected, reduced), [[0, 1], [1, 0], [0, 1]], atol=1e-6)


def test_subspace_projection_says_why_it_needs_counts():
    spaces, pairs = twin_spaces()
    with pytest.raises(XlgenError, match="cbow space's dimensions stand for no words"):
        align_spaces([Space(s.words, s.counts, s.vectors, s.phrases) for s in spaces], pairs, "subspace")


def test_held_out_words_choose_the_method_and_the_dictionary_size():
    assert choose_alignment(*twin_spaces(noise=1), ["matrix", "subspace"], [2, 100]) == ("subspace", 100, 1)
    assert choose_alignment(*twin_spaces(), ["matrix"], [100, 2]) == ("matrix", 100, 1)
