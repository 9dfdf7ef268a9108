"""From a config to a model folder, stage by stage."""

import logging
import os
import time
from concurrent.futures import Executor
from importlib.metadata import version
from pathlib import Path
from typing import Any

from xlgen.errors import XlgenError, require_gensim
from xlgen.formats.vectors import read_vectors
from xlgen.model.folder import check_replaceable, save_model
from xlgen.model.phrases import KIND
from xlgen.model.schema import find_faults
from xlgen.parallel.side_by_side import make_stages
from xlgen.spaces.encoder import check_encoder
from xlgen.training.config import read_config
from xlgen.training.pipeline import Pipeline
from xlgen.training.seeds import FEWEST_SEEDS

AnyPath = str | os.PathLike[str]
_CHECKED_VECTORS = 100


def train(
    config: AnyPath,
    output: AnyPath,
    data_dir: AnyPath | None = None,
    *,
    cache: AnyPath | None = None,
    executor: Executor | None = None,
    **changes: Any,
) -> Path:
    """Build the model that a TOML file describes, with any of its settings overridden by `changes`.

    Finished stages are kept in `cache` (by default, beside `output`), so a second run resumes. With an
    `executor`, its workers tag and count the text, and stages run side by side; with none, all is done in this process.
    """
    start = time.perf_counter()
    settings = read_config(config, data_dir, **changes)
    check_replaceable(output, KIND)
    if settings.space == "cbow" and not (settings.source.vectors and settings.target.vectors):
        require_gensim("Training cbow vectors", 'set space = "count" in the config')
    folder = Path(cache or f"{Path(output).resolve()}.cache")
    folder.mkdir(parents=True, exist_ok=True)
    pipeline = Pipeline(settings, folder, executor)
    _check_inputs(pipeline)
    if executor:
        make_stages([pipeline.model, pipeline.choice], executor)
    arrays, manifest = pipeline.model.product
    assert not (faults := list(find_faults(arrays, pipeline.codes))), faults
    about = {"xlgen": version("xlgen"), "licence": settings.licence, "sources": settings.credits}
    about["alignment"] = str(pipeline.choice.product)
    save_model(output, KIND, about | {"settings": settings.describe()} | manifest, arrays)
    share = f", of which gensim's training took {sum(pipeline.gensim_seconds):.1f} s" if pipeline.gensim_seconds else ""
    logging.getLogger("xlgen").info(f"Wrote {output} in {time.perf_counter() - start:.1f} s{share}.")
    return Path(output)


def _check_inputs(pipeline: Pipeline) -> None:
    """What can be refused before the long work."""
    config, pairs = pipeline.config, len(pipeline.dictionary.product)
    if pairs < FEWEST_SEEDS:
        names = ", ".join(map(str, config.dictionary))
        raise XlgenError(f"{names} has {pairs} pairs, and at least {FEWEST_SEEDS} are needed. Add more.")
    for side in (config.source, config.target):
        if side.vectors:
            read_vectors(side.vectors, min(config.max_words, _CHECKED_VECTORS))
    if config.encoder:
        check_encoder()
    if not pipeline.references.product[0] and not config.has_references:
        logging.getLogger("xlgen").info("No `references`: the confidence is calibrated on held-out dictionary entries.")
