"""Machines that lack something: room, a writable folder, gensim."""

import subprocess
import sys

import numpy as np
import pytest

from xlgen import XlgenError
from xlgen.formats.vectors.fasttext import with_subwords
from xlgen.jit import njit
from xlgen.model.folder import save_model


def test_a_function_runs_where_numba_has_no_place_for_its_cache():
    namespace = {}
    exec("def double(x): return 2 * x", namespace)  # with no file, it has no folder either
    assert njit(cache=True)(namespace["double"])(4) == 8


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_full_disk_is_named_with_the_output(tmp_path):
    script = (
        "import numpy, resource, sys; from xlgen.model.folder import save_model;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000));"
        "save_model(sys.argv[1], 'words', {}, {'a': numpy.zeros(6400)})"
    )
    done = subprocess.run([sys.executable, "-B", "-c", script, tmp_path / "model"], capture_output=True, text=True)
    assert f"XlgenError: {tmp_path / 'model'} cannot be written" in done.stderr and not list(tmp_path.iterdir())


def test_a_model_is_not_replaced_by_one_of_another_kind(tmp_path):
    save_model(tmp_path, "phrases", {}, {"a": np.zeros(1)})
    with pytest.raises(XlgenError, match="holds a model for phrases"):
        save_model(tmp_path, "words", {}, {})
    assert (tmp_path / "a.npy").exists()


def test_a_missing_gensim_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(XlgenError, match="needs gensim"):
        with_subwords([b"a"], np.ones((1, 2)), np.ones((1, 2)), 3, 6)
