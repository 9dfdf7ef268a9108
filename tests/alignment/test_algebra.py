import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from xlgen.alignment.csls import csls_top_k, hubness, quick_hubness
from xlgen.alignment.maps import normalise, orthogonal_maps, procrustes_maps, translation_matrix
from xlgen.spaces.neighbours import top_k, unit

generators = st.integers(0, 1000).map(np.random.default_rng)


@given(generators, st.integers(0, 400), st.integers(0, 3000), st.integers(1, 40), st.booleans())
def test_top_k_equals_a_full_sort(random, queries, rows, k, has_bias):
    # Small whole numbers give exact products and many ties.
    x, y = random.integers(-5, 5, (queries, 4)), random.integers(-5, 5, (rows, 4))
    bias = random.integers(-9, 9, rows) * has_bias
    indices, scores = top_k(x, y, k, bias if has_bias else None)
    products = x @ y.T + bias
    np.testing.assert_array_equal(scores, -np.sort(-products)[:, :k])
    np.testing.assert_array_equal(scores, np.take_along_axis(products, indices, 1))
    assert (np.diff(np.sort(indices)) > 0).all()


def test_unit_keeps_zero_rows():
    np.testing.assert_allclose(unit(np.array([[3, 4], [0, 0]])), [[0.6, 0.8], [0, 0]])


@given(generators, st.integers(2, 12), st.integers(2, 12), st.integers(1, 60))
def test_the_translation_matrix_is_the_least_squares_solution(random, source, target, pairs):
    x, z = random.normal(size=(pairs, source)), random.normal(size=(pairs, target))
    np.testing.assert_allclose(translation_matrix(x, z), np.linalg.lstsq(x, z)[0], atol=1e-3)


@given(generators, st.integers(3, 12), st.integers(0, 5), st.sampled_from([orthogonal_maps, procrustes_maps]))
def test_a_rotation_is_undone_for_unseen_words(random, dimensions, extra, fit):
    x = normalise(random.normal(size=(120, dimensions)))
    z = x @ np.linalg.qr(random.normal(size=(dimensions + extra, dimensions)))[0].T
    source_map, target_map = fit(x[:80], z[:80])
    np.testing.assert_allclose(unit(x[80:] @ source_map), unit(z[80:] @ target_map), atol=1e-3)


def test_whitening_beats_a_plain_rotation_when_directions_are_unshared():
    random = np.random.default_rng(0)
    meaning = random.normal(size=(1500, 10))
    x, z = (normalise(np.hstack([meaning, 1.5 * random.normal(size=(1500, 10))])) for _ in range(2))

    def precision(maps):
        return (top_k(unit(x[1000:] @ maps[0]), unit(z[1000:] @ maps[1]), 1)[0][:, 0] == np.arange(500)).mean()

    assert precision(orthogonal_maps(x[:1000], z[:1000])) > precision(procrustes_maps(x[:1000], z[:1000])) + 0.3


@given(generators)
def test_csls_follows_its_definition(random):
    x, y = unit(random.normal(size=(30, 5))), unit(random.normal(size=(40, 5)))
    cosines = x @ y.T
    expected = 2 * cosines - np.sort(cosines)[:, -10:].mean(axis=1)[:, None] - np.sort(cosines.T)[:, -10:].mean(axis=1)
    _, scores = csls_top_k(x, y, 3, hubness(y, x), hubness(x, y))
    np.testing.assert_allclose(scores, -np.sort(-expected)[:, :3], atol=1e-5)


def test_quick_hubness_is_close_to_exact():
    random = np.random.default_rng(0)
    x, y = unit(random.normal(size=(2000, 8))), unit(random.normal(size=(5000, 8)))
    np.testing.assert_allclose(quick_hubness(x, y), hubness(x, y), atol=0.01)
