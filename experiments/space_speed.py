"""The CPU time and the peak memory of building each space."""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from xlgen.corpus.units import find_units
from xlgen.spaces.cbow import CbowSettings, train_cbow
from xlgen.spaces.count import train_count
from xlgen.training.config import read_config
from xlgen.training.pipeline import Pipeline

RECIPE = Path(__file__).with_name("en-it.toml")


def build(kind: str, side: int, options: argparse.Namespace) -> str:
    config = read_config(RECIPE, options.data_dir, space=kind, min_count=options.min_count)
    pipeline = Pipeline(config, options.cache)
    corpus, language = pipeline.corpora[side].product, pipeline.resources[side].product
    start = time.process_time()
    units = find_units(corpus, language.grammar, config.min_count, config.max_words, config.phrases)
    if kind == "count":
        train_count(units, config.dimensions, config.window, config.seed)
    else:
        settings = (config.dimensions, config.window, config.negative, config.sample, config.epochs, config.seed)
        train_cbow(units, CbowSettings(*settings), Path(tempfile.gettempdir()))
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return f"{kind}, {language.code}: {len(units.words):,} words, {seconds:.0f} CPU seconds, {peak:.1f} GB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spaces", nargs="+", choices=["cbow", "count"])
    parser.add_argument("--data-dir", type=Path)
    parser.add_argument("--cache", type=Path, default=Path("paper.cache"))
    parser.add_argument("--min-count", type=int, default=3, help="1 fills the paper's 300,000 rows and columns")
    options = parser.parse_args()
    for kind in options.spaces:
        options.cache.mkdir(parents=True, exist_ok=True)
        for side in (0, 1):
            # A new process each time, so that its peak is this build's own.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                print(process.submit(build, kind, side, options).result(), flush=True)
