import ast
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors

from xlgen import XlgenError, vectors

RANDOM = np.random.default_rng(0)
SOURCE = vectors.unit(RANDOM.normal(size=(60, 8)))
TURN = np.linalg.qr(RANDOM.normal(size=(8, 8)))[0]


def keyed(prefix, rows):
    table = KeyedVectors(rows.shape[1])
    table.add_vectors([f"{prefix}{row}" for row in range(len(rows))], rows)
    return table


def test_keyed_vectors_and_arrays_give_the_same_maps():
    tables, words = (keyed("e", SOURCE), keyed("i", SOURCE @ TURN)), [(f"e{n}", f"i{n}") for n in range(40)]
    np.testing.assert_allclose(vectors.fit_translation_matrix(*tables, words), TURN, atol=1e-4)
    numbers = np.arange(40).repeat(2).reshape(-1, 2)
    np.testing.assert_allclose(vectors.fit_translation_matrix(SOURCE, SOURCE @ TURN, numbers), TURN, atol=1e-4)
    left, right = vectors.fit_orthogonal_maps(*tables, words)
    np.testing.assert_allclose(SOURCE[40:] @ left, SOURCE[40:] @ TURN @ right, atol=1e-4)


def test_functions_are_fitted_on_keyed_phrases():
    table = keyed("w", np.vstack([SOURCE, SOURCE[:30] @ TURN + SOURCE[30:]]))
    functions = vectors.fit_functions(table, [(f"w{n}", f"w{n + 30}", f"w{n + 60}") for n in range(30)])
    np.testing.assert_allclose(functions.composition, np.vstack([TURN, np.eye(8)]), atol=1e-4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: vectors.fit_translation_matrix(keyed("e", SOURCE), SOURCE, [("dog", 1)]), "no vector for 'dog'"),
        (lambda: vectors.fit_translation_matrix(SOURCE, SOURCE, [("dog", 1)]), "no vector for 'dog'"),
        (lambda: vectors.fit_translation_matrix(SOURCE, SOURCE, []), "one or more"),
        (lambda: vectors.fit_functions(SOURCE, [(1, 2)]), "tuple of 3"),
        (lambda: vectors.fit_orthogonal_maps(SOURCE * np.nan, SOURCE, [(1, 2)]), "finite"),
        (lambda: vectors.project_subspace(SOURCE, SOURCE, [(1, 8)], 2), "no vector for 8"),
    ],
)
def test_a_wrong_call_names_its_cause(call, message):
    with pytest.raises(XlgenError, match=message):
        call()


def test_the_papers_experiments_import_only_the_public_api():
    files = list((Path(__file__).parents[2] / "experiments" / "paper").glob("*.py"))
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert {module for module in modules if module.startswith("xlgen")} == {"xlgen", "xlgen.vectors"}
