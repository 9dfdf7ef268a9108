"""Maps and functions, fitted on tables of vectors: arrays, whose keys are row numbers, or tables keyed by word."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from xlgen.alignment.maps import orthogonal_maps, translation_matrix
from xlgen.alignment.subspace import subspace_projection
from xlgen.composition.linear import Functions
from xlgen.errors import XlgenError

Examples = Iterable[Sequence[Any]]  # tuples of keys


class Table(Protocol):
    """Such as an array, gensim's `KeyedVectors` or a dict."""

    def __getitem__(self, key: Any, /) -> Any: ...


def fit_translation_matrix(source: Table, target: Table, pairs: Examples) -> np.ndarray:
    """The least-squares W that takes `source[a] @ W` to `target[b]` for each pair (a, b)."""
    return translation_matrix(*_look_up([source, target], pairs))


def fit_orthogonal_maps(source: Table, target: Table, pairs: Examples) -> tuple[np.ndarray, np.ndarray]:
    """Maps U and V that bring `source[a] @ U` and `target[b] @ V` together, and flatten neither side."""
    source_rows, target_rows = _look_up([source, target], pairs)
    return orthogonal_maps(source_rows, target_rows)


def fit_functions(vectors: Table, triples: Examples) -> Functions:
    """Eqs. 1 to 3 for one relation, from the keys of (modifier, head, observed phrase)."""
    return Functions.fit(*_look_up([vectors] * 3, triples))


def project_subspace(source: Any, target: Any, pairs: Examples, dimensions: int) -> tuple[np.ndarray, np.ndarray]:
    """Unit rows of two (words, contexts) matrices, dense or sparse, over the contexts that translate each other.

    `pairs` are column numbers. Shapes: (m, contexts) and (n, contexts) to (m, dimensions) and (n, dimensions).
    """
    matrices = [sparse.csr_array(matrix, dtype=np.float32) for matrix in (source, target)]
    if any(matrix.ndim != 2 or not np.isfinite(matrix.data).all() for matrix in matrices):
        raise XlgenError("Give two matrices of finite numbers, with a row for each word and a column for each context.")
    if dimensions < 1:
        raise XlgenError("Ask for 1 or more dimensions.")
    columns = _look_up([np.arange(matrix.shape[1])[:, None] for matrix in matrices], pairs)
    projected = subspace_projection(matrices, np.hstack(columns).astype(np.intp), dimensions)
    return projected[0], projected[1]


def _look_up(tables: Sequence[Table], examples: Examples) -> list[np.ndarray]:
    """For each table, the vectors of its key in every example. Shapes: (examples, d)."""
    rows = list(examples)
    if not rows or any(isinstance(row, str) or not np.iterable(row) or len(row) != len(tables) for row in rows):
        raise XlgenError(f"Give one or more examples, each a tuple of {len(tables)} words or row numbers.")
    return [_vectors(table, keys) for table, keys in zip(tables, zip(*rows, strict=True), strict=True)]


def _vectors(table: Table, keys: Iterable[Any]) -> np.ndarray:
    found = []
    for key in keys:
        try:
            found.append(np.asarray(table[key], np.float32))
        except (KeyError, IndexError, TypeError, ValueError):
            raise XlgenError(f"There is no vector for {key!r}. Leave out the examples that have none.") from None
        if found[-1].ndim != 1 or found[-1].shape != found[0].shape or not np.isfinite(found[-1]).all():
            raise XlgenError(f"The vector for {key!r} is not a row of finite numbers as long as the others. Check it.")
    return np.array(found)
