"""Batches of phrases through the command line, beside Apertium and FAISS."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from inputs import DIMENSIONS, draw_phrases, write_lines
from measuring import XLGEN, Failed, Setup, Unavailable
from rows import Figure, Row

from xlgen.evaluation.accuracy import score
from xlgen.formats.references import read_references
from xlgen.model.folder import ModelFolder
from xlgen.model.phrases import BUNDLED, Direction
from xlgen.translate.best import BestMethod
from xlgen.translate.search import Beam

UNIT = "a second"
_APERTIUM_MODES = [Path("/usr/share/apertium/modes", f"{pair}.mode") for pair in ("eng-spa", "spa-ita")]


def batches(setup: Setup) -> Iterator[Row]:
    count = setup.scaled(100_000)
    setup.run(*XLGEN, "translate", "black tie")
    own = _translate(setup, f"{count:,} adjective-noun phrases", "en", "A N", count)
    missing = []
    for peer in _apertium, _faiss:
        try:
            yield Row(own, UNIT, peer(setup, count), at_least=2)
        except Unavailable as reason:
            missing.append(str(reason))
    for code, pattern in ("it", "N A"), ("en", "A N N"), ("en", "N of A N"):
        other = _translate(setup, f"{count:,} phrases of the form {pattern}, from {code}", code, pattern, count)
        yield Row(other, UNIT, Figure("A N, from en", own.value))
    if missing:
        raise Unavailable(" ".join(missing))


def pruning(setup: Setup) -> Iterator[Row]:
    """What the beam costs. The unpruned search tries every candidate and link of every parse that the parser gives."""
    for source, name in ("en", "an.en-it"), ("it", "an.it-en"):
        references = read_references(setup.data(f"phrases/{name}.test.tsv"))
        model = ModelFolder(BUNDLED)
        direction = Direction(model, model.manifest, *model.direction(source, None))
        pruned, whole = (
            100 * score(BestMethod(direction, beam).translate(list(references), 1, False), references).exact
            for beam in (Beam(), Beam(1000, 1_000_000))
        )
        label = f"Exact on {name}, {pruned:.1f}%, behind the unpruned search by"
        yield Row(Figure(label, whole - pruned), "points", at_most=0.2)


def _translate(setup: Setup, name: str, code: str, pattern: str, count: int) -> Figure:
    file = write_lines(setup.folder / "phrases.txt", draw_phrases(code, pattern, count))
    cost = setup.run(*XLGEN, "translate", "--from", code, "--input", file, "--format", "jsonl")
    assert cost.output.count("\n") == count
    return cost.speed(name, count)


def _apertium(setup: Setup, count: int) -> Figure:
    """English to Italian by way of Spanish, in one pipeline or in one for each core, whichever is faster."""
    if not all(mode.exists() for mode in _APERTIUM_MODES):
        raise Unavailable("Apertium needs the packages apertium-eng-spa and apertium-spa-ita.")
    # Without a full stop, its rules move words from one line to the next.
    lines = [f"{phrase}." for phrase in draw_phrases("en", "A N", count)]
    figures = []
    for pipelines in {1, os.cpu_count() or 1}:
        files = [write_lines(setup.folder / f"{at}.txt", lines[at::pipelines]) for at in range(pipelines)]
        script = "".join(f"apertium -u eng-spa {file.name} | apertium -u spa-ita >{file.stem}.it & " for file in files)
        figures.append(setup.run("sh", "-c", f"{script}wait", env={"LC_ALL": "C.UTF-8"}).speed("Apertium", count))
        assert sum(file.with_suffix(".it").read_bytes().count(b"\n") for file in files) == count
    return max(figures, key=lambda figure: figure.value)


def _faiss(setup: Setup, count: int) -> Figure:
    """With its fastest OpenBLAS kernel. One that the processor lacks crashes, and is passed over."""
    if not find_spec("faiss"):
        raise Unavailable("FAISS needs the package faiss-cpu.")
    figures = []
    for kernel in "", "Haswell", "Zen", "SkylakeX":
        settings = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], str(os.cpu_count()))
        settings |= {"OPENBLAS_CORETYPE": kernel} if kernel else {}
        with suppress(Failed):
            speed, cost = setup.call(search_with_faiss, min(count, 10_000), env=settings)
            figures.append(Figure(f"FAISS's search alone, {kernel or 'default'} kernel", speed, cost.megabytes))
    return max(figures, key=lambda figure: figure.value)


def search_with_faiss(phrases: int) -> float:
    """Phrases a second, at the paper's search: two top-10 queries a phrase, among 20,000 words."""
    import faiss

    random = np.random.default_rng(0)
    index = faiss.IndexFlatIP(DIMENSIONS)
    index.add(random.standard_normal((20_000, DIMENSIONS), np.float32))
    queries = random.standard_normal((2 * phrases, DIMENSIONS), np.float32)
    index.search(queries[:1000], 10)
    start = time.perf_counter()
    index.search(queries, 10)
    return phrases / (time.perf_counter() - start)
