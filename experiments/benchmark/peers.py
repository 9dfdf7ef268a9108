"""Apertium and FAISS, each at its fastest."""

import os
import time
from contextlib import suppress
from importlib.util import find_spec

import numpy as np
from apertium import ENVIRONMENT, FASTEST_PIVOT, as_sentence, is_installed, pipeline
from inputs import DIMENSIONS, write_lines
from measuring import Failed, Setup, Unavailable
from rows import Figure


def apertium(setup: Setup, code: str, rows: list[str]) -> Figure:
    """From the language `code` by way of Spanish, in one pipeline or in one for each core, whichever is faster."""
    if not is_installed(code, (FASTEST_PIVOT,)):
        raise Unavailable("Apertium needs the packages apertium-eng-spa, apertium-spa-ita and cg3.")
    lines = list(map(as_sentence, rows))
    figures = []
    for pipelines in {1, os.cpu_count() or 1}:
        files = [write_lines(setup.folder / f"{at}.txt", lines[at::pipelines]) for at in range(pipelines)]
        script = "".join(f"({pipeline(code, FASTEST_PIVOT)}) <{file.name} >{file.stem}.out & " for file in files)
        figures.append(setup.run("sh", "-c", f"{script}wait", env=ENVIRONMENT).speed("Apertium", len(rows)))
        written = sum(file.with_suffix(".out").read_bytes().count(b"\n") for file in files)
        if written < 0.99 * len(rows):  # Its rules still join a few lines.
            raise Failed(f"Apertium wrote {written:,} lines for {len(rows):,}.")
    return max(figures, key=lambda figure: figure.value)


def faiss_search(setup: Setup, count: int) -> Figure:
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
