"""Reading, aligning and searching two synthetic .vec files, beside gensim."""

import time
from collections.abc import Iterator
from pathlib import Path

from inputs import DIMENSIONS, write_spaces
from measuring import PYTHON, XLGEN, Setup
from rows import Figure, Row

import xlgen
from xlgen.formats.vectors import read_vectors

_TOP = 10


def read_align_search(setup: Setup) -> Iterator[Row]:
    words = max(setup.scaled(100_000), 4000)
    pairs = min(words // 2, 5000)
    write_spaces(setup.folder, words, pairs)
    read = "from xlgen.formats.vectors import read_vectors; read_vectors('a.vec', {})"
    load = "from gensim.models import KeyedVectors; KeyedVectors.load_word2vec_format('a.vec', limit={})"
    for code in read, load:  # Fills the caches of compiled code.
        setup.run(PYTHON, "-c", code.format(1))
    own, peer = (setup.run(PYTHON, "-c", code.format(None)) for code in (read, load))
    name = f"Reading {words:,} × {DIMENSIONS} vectors"
    yield Row(own.speed(name, words), "words a second", peer.speed("gensim's loader", words))

    align = [*XLGEN, "align", "a.vec", "b.vec", "--from", "aa", "--to", "bb", "--output", "model", "--dictionary"]
    for name, dictionary in ("self-learning from 25 pairs", "25.tsv"), (f"{pairs:,} pairs", "seed.tsv"):
        own_time = setup.run(*align, dictionary).time(f"`xlgen align` of two such files, {name}")
        yield Row(own_time, "s", peer.time("gensim loads one"))

    queries = [f"a{n}" for n in range(pairs, words)]
    figures = []
    for name, search, count in (
        (f"Single words, top {_TOP} of {words:,}", search_with_xlgen, 10_000),
        ("gensim's `TranslationMatrix`", search_with_gensim, 2000),
    ):
        speed, cost = setup.call(search, " ".join(queries[:count]))
        figures.append(Figure(name, speed, cost.megabytes))
    yield Row(figures[0], "a second", figures[1])


def search_with_xlgen(text: str) -> float:
    translator, words = xlgen.load("model"), text.split()
    start = time.perf_counter()
    list(translator.translate_many(words, top=_TOP))
    return len(words) / (time.perf_counter() - start)


def search_with_gensim(text: str) -> float:
    from gensim.models import KeyedVectors, TranslationMatrix

    spaces, words = [KeyedVectors(DIMENSIONS), KeyedVectors(DIMENSIONS)], text.split()
    for space, name in zip(spaces, ["a.vec", "b.vec"], strict=True):
        space.add_vectors(*read_vectors(name))
    matrix = TranslationMatrix(*spaces, word_pairs=[line.split() for line in Path("seed.tsv").read_text().splitlines()])
    start = time.perf_counter()
    matrix.translate(words, topn=_TOP)
    return len(words) / (time.perf_counter() - start)
