from types import SimpleNamespace

import numpy as np
import pytest

import xlgen
from xlgen.formats.vectors import write_vectors

WORDS = 900


@pytest.fixture(scope="session")
def pair(tmp_path_factory):
    """Two noisy views of the same meanings, in different scripts: word n of one language translates word n."""
    folder, random = tmp_path_factory.mktemp("pair"), np.random.default_rng(0)
    meanings = random.normal(size=(WORDS, 16))
    words = [
        ["".join(alphabet[int(digit)] for digit in f"{n:03}") for n in range(WORDS)]
        for alphabet in ("bcdfgjkqwx", "бвгджзклмн")
    ]
    matrices = [
        (meanings + 0.4 * random.normal(size=(WORDS, 16))) @ np.linalg.qr(random.normal(size=(16, 16)))[0]
        for _ in words
    ]
    for name, vocabulary, matrix in zip(("xx.vec", "yy.vec"), words, matrices, strict=True):
        write_vectors(folder / name, vocabulary, matrix)
    entries = [f"{a}\t{b}\n" for a, b in zip(*words, strict=True)]
    for name, part in {"seed.tsv": entries[:500], "25.tsv": entries[:25], "test.tsv": entries[500:]}.items():
        (folder / name).write_text("".join(part), encoding="utf-8")
    vectors = folder / "xx.vec", folder / "yy.vec"
    report = xlgen.align(*vectors, folder / "seed.tsv", source="xx", target="yy", output=folder / "model")
    return SimpleNamespace(folder=folder, vectors=vectors, words=words, matrices=matrices, report=report)
