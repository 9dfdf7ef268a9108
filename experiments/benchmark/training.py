"""`xlgen train` of the bundled model: how tagging and counting scale, and the whole build against gensim's part."""

import gc
import lzma
import os
import re
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import XLGEN, Setup, Unavailable
from rows import Figure, Row

RECIPE = Path(__file__).resolve().parents[1] / "en-it.toml"
_WORKERS = {1: "one worker on one core", 2: "two workers on two cores"}


def workers(setup: Setup) -> Iterator[Row]:
    if not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2:
        raise Unavailable("it needs two cores, and a system that can confine a process to one.")

    def measure(data: Path, count: int) -> Figure:
        with TemporaryDirectory(dir=setup.folder) as cache:
            (seconds, tokens), cost = setup.call(tag_and_count, data, cache, count)
        return Figure(f"Tagging and counting {tokens / 1e6:.3g}M tokens, {_WORKERS[count]}", seconds, cost.megabytes)

    tenth, whole = _share_of_data(setup, setup.size / 10), _share_of_data(setup, setup.size)
    setup.call(compile_loops)
    small, one, two = measure(tenth, 2), measure(whole, 1), measure(whole, 2)
    yield Row(one, "s", Figure(_WORKERS[2], two.value, two.megabytes))
    yield Row(two, "s", Figure("a tenth of the text", small.value, small.megabytes))


def build(setup: Setup, output: Path | None = None) -> Iterator[Row]:
    """The model is kept in `output`, if one is given. The stage cache is always new."""
    data, model = _share_of_data(setup, setup.size), Path(output or setup.folder / "model").resolve()
    setup.call(compile_loops)
    cost = setup.run(*XLGEN, "train", RECIPE, "--data-dir", data, "--output", model, "--cache", "cache")
    notices = (setup.folder / "stderr").read_text(encoding="utf-8")
    gensim = Figure("gensim's training in that run", float(re.findall(r"training took ([\d.]+) s", notices)[-1]))
    yield Row(cost.time("Training the bundled model"), "s", gensim)


def tag_and_count(data_dir: str, cache: str, count: int) -> tuple[float, int]:
    """The seconds from text files to counts, and the tokens. The process and its workers get a core for each worker.

    The lexicons are loaded, and the model's words chosen, off the clock: neither step is a map over the text.
    """
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])
    from xlgen.corpus.executors import open_executor
    from xlgen.parallel.side_by_side import make_stages
    from xlgen.training.config import read_config
    from xlgen.training.pipeline import Pipeline

    gc.set_threshold(200_000)  # as the command does
    with open_executor(workers=count) as executor:
        pipeline = Pipeline(read_config(RECIPE, data_dir), Path(cache), executor)

        def seconds(stages: list) -> float:
            start = time.perf_counter()
            make_stages(stages, executor)
            return time.perf_counter() - start

        seconds(pipeline.resources)
        tagging = seconds(pipeline.corpora)
        seconds(pipeline.inventories.needs)
        counting = seconds(pipeline.counted)
    return tagging + counting, sum(stage.product.description["tokens"] for stage in pipeline.counted)


def compile_loops() -> None:
    """Numba compiles once after an installation, which is no part of a build's time."""
    from xlgen.corpus.text import number_tokens
    from xlgen.corpus.word_links import link_words
    from xlgen.languages.grammar import DATA
    from xlgen.training.annotation import annotate
    from xlgen.training.resources import load_resources

    english = load_resources("en", DATA / "en.toml", DATA / "en.lexicon.tsv.xz", False)
    corpus = annotate(number_tokens([["a red door"]]), english, int)
    link_words(corpus, corpus, corpus.text.span(0), corpus.text.span(0))


def _share_of_data(setup: Setup, share: float) -> Path:
    """A data folder in which each corpus has that share of its lines, the first ones."""
    recipe = tomllib.loads(RECIPE.read_text(encoding="utf-8"))
    names = [name for side in ("source", "target") for kind in ("parallel", "corpus") for name in recipe[side][kind]]
    files = {name: setup.data(name) for name in names}
    if share == 1:
        return setup.data()
    folder = setup.folder / f"data-{share:g}"
    (folder / "corpus").mkdir(parents=True)
    for other in setup.data().iterdir():
        if other.name != "corpus":
            (folder / other.name).symlink_to(other)
    for name, file in files.items():
        with lzma.open(file) as text, lzma.open(folder / name, "wb", preset=0) as part:
            lines = text.readlines()
            part.writelines(lines[: max(round(share * len(lines)), 1)])
    return folder
