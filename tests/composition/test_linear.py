import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from xlgen.composition.linear import compose, decompose, fit_composition, fit_decomposition, fit_reversal
from xlgen.composition.trees import compose_tree, decompose_tree

# In one dimension: u = (1, 0, 1), v = (0, 1, 1) and p = (1, 2, 4).
U, V, P = (np.array(values, float)[:, None] for values in ([1, 0, 1], [0, 1, 1], [1, 2, 4]))


def test_equation_1_of_a_worked_case():
    # The normal equations are 2a + b = 5 and a + 2b = 6.
    np.testing.assert_allclose(fit_composition(U, V, P), [[4 / 3], [7 / 3]], rtol=1e-5)


def test_equation_2_of_a_worked_case():
    # p.u = 5, p.v = 6 and p.p = 21.
    np.testing.assert_allclose(fit_decomposition(U, V, P), [[5 / 21, 6 / 21]], rtol=1e-5)


def test_equation_3_of_a_worked_case():
    # u + 2v gives c = (1, 2, 3), so c.u = 4, c.v = 5 and c.c = 14.
    np.testing.assert_allclose(fit_reversal(U, V, np.array([[1.0], [2.0]])), [[4 / 14, 5 / 14]], rtol=1e-5)


@given(st.integers(0, 1000).map(np.random.default_rng), st.integers(1, 6))
def test_each_equation_leaves_errors_that_its_inputs_cannot_explain(random, dimensions):
    modifiers, heads, phrases = random.normal(size=(3, 40, dimensions))
    words, composition = np.hstack([modifiers, heads]), fit_composition(modifiers, heads, phrases)
    composed = compose(modifiers, heads, composition)
    np.testing.assert_allclose(words.T @ (phrases - composed), 0, atol=1e-3)
    for inputs, function in (
        (phrases, fit_decomposition(modifiers, heads, phrases)),
        (composed, fit_reversal(modifiers, heads, composition)),
    ):
        np.testing.assert_allclose(inputs.T @ (words - np.hstack(decompose(inputs, function))), 0, atol=1e-3)


def test_a_tree_is_composed_from_the_leaves_and_decomposed_from_the_root():
    tree, values = ("AN", ("PN", "under", "sea"), "cable"), {"under": 1, "sea": 10, "cable": 100}
    functions = {"AN": np.array([[2], [3]]), "PN": np.array([[5], [7]])}
    vector = compose_tree(tree, lambda word, _: np.array([values[word]]), functions)
    assert vector.tolist() == [2 * (5 * 1 + 7 * 10) + 3 * 100]
    leaves = decompose_tree(np.array([1]), tree, {relation: matrix.T for relation, matrix in functions.items()})
    assert [(leaf, part.item()) for leaf, part in leaves] == [("under", 2 * 5), ("sea", 2 * 7), ("cable", 3)]
