"""Fit the confidence of rows that are joined from several noun phrases, and write it into the package.

    python experiments/frame_calibration.py --data-dir DATA [--model DIR]

The rows are those of the term lists with a conjunction or inner punctuation that the model does not hold as one term.
A fifth of them is kept back to report on. Run it again whenever the bundled model is rebuilt.
"""

import json
import lzma
import random
import re
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from xlgen.composition.choices import Choices, fit_linear
from xlgen.evaluation.calibration import calibration_error
from xlgen.model.folder import ModelFolder
from xlgen.model.phrases import BUNDLED, Direction
from xlgen.translate.best import BestMethod
from xlgen.translate.frames.calibration import FEATURES, WEIGHTS, features_of
from xlgen.translate.words import Refusal

LISTS = ("agid-vocabularies", "cpv", "gemet", "nace", "osm-id-tagging", "shopify-categories", "shopify-values")
ROWS_PER_LIST = 350
# The model has counted the words of these rows, so they come out right more often than new ones would. The bounds let
# a frame lower the confidence of its parts, and never raise it.
BOUNDS = {"members": (1, 1), "joined_share": (0, None), "plan": (0, None)}
JOINED = re.compile(r"\w (and|or|&) \w|\w[,/] ?\w|\w \(")


def joined_rows(data_dir: Path) -> list[list[str]]:
    sampler, rows = random.Random(7), []
    for name in LISTS:
        lines = lzma.decompress((data_dir / f"terms/{name}.tsv.xz").read_bytes()).decode().splitlines()[1:]
        pairs = [line.split("\t")[:2] for line in lines]
        pairs = [pair for pair in pairs if JOINED.search(pair[0]) and len(pair[0].split()) <= 8]
        rows += sampler.sample(pairs, min(ROWS_PER_LIST, len(pairs)))
    return rows


def examples(method: BestMethod, pairs: list[list[str]]) -> list[tuple[list[float], bool, float]]:
    """For each row's best translation: its features, whether it is right, and the confidence of its weakest part."""
    sources = [source for source, _ in pairs]
    drafted = method.draft(sources, list(map(method.parser.spans.read, sources)), 1, False)
    found = []
    for drafts, (_, reference) in zip(drafted, pairs, strict=True):
        if not isinstance(drafts, Refusal) and len(drafts[0].members) > 1:
            features, is_right = features_of(drafts[0]), drafts[0].text.lower() == reference.lower().replace("’", "'")
            weakest = min(member.confidence for member in drafts[0].members)
            found.append(([features.get(name, 0) for name in FEATURES], is_right, weakest))
    return found


def main(data_dir: Annotated[Path, typer.Option()], model: Path = BUNDLED):
    folder, rows = ModelFolder(model), joined_rows(data_dir)
    found = examples(BestMethod(Direction(folder, folder.manifest, "en", "it")), rows)
    found += examples(BestMethod(Direction(folder, folder.manifest, "it", "en")), [row[::-1] for row in rows])
    features, is_right, weakest = map(np.array, zip(*found, strict=True))
    is_kept_back = np.arange(len(found)) % 5 == 0

    # Independent parts would multiply their confidences, so that is the prior.
    prior = np.array([name == "members" for name in FEATURES], float)
    choices = Choices.or_none(features[~is_kept_back], np.arange((~is_kept_back).sum()), is_right[~is_kept_back])
    weights = fit_linear(choices, prior, np.ones(len(FEATURES)), [BOUNDS.get(name, (None, 0)) for name in FEATURES])
    WEIGHTS.write_text(json.dumps(dict(zip(FEATURES, weights.round(3).tolist(), strict=True)), indent=1) + "\n")

    print(f"{len(found)} rows, {is_right.mean():.3f} exact")
    for name, scorer in (("product", prior), ("fitted", weights)):
        confidences = np.minimum(1 / (1 + np.exp(-features @ scorer)), weakest)
        print(f"{name}: calibration error {calibration_error(confidences[is_kept_back], is_right[is_kept_back]):.3f}")


if __name__ == "__main__":
    typer.run(main)
