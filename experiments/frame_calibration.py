"""Fit the confidence of rows that are joined from several noun phrases, and write it into the package.

    python experiments/frame_calibration.py --data-dir DATA [--model DIR]

The rows are those of the fields' dev lists that have a conjunction or inner punctuation; the same rows of the test
lists are reported on. Run it again whenever the bundled model is rebuilt.
"""

import json
import re
from collections import defaultdict
from itertools import permutations, product
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from xlgen.composition.choices import Choices, fit_linear
from xlgen.evaluation.calibration import calibration_error
from xlgen.formats.dictionary import read_dictionary
from xlgen.model.folder import ModelFolder
from xlgen.model.phrases import BUNDLED, Direction
from xlgen.translate.best import BestMethod
from xlgen.translate.frames.calibration import FEATURES, WEIGHTS, features_of
from xlgen.translate.words import Refusal

FIELDS = ("retail", "food", "medicine")
# The bounds let a frame lower the confidence of its parts, and never raise it.
BOUNDS = {"members": (0.5, 1.5), "joined_share": (0, None), "plan": (0, None)}
JOINED = re.compile(r"\w (and|or|&) \w|\w[,/] ?\w|\w \(")


def examples(folder: ModelFolder, data_dir: Path, part: str) -> tuple[np.ndarray, ...]:
    """For each row's best translation: its features, whether it is right, and the confidence of its weakest part."""
    found = []
    for field, (source, target) in product(FIELDS, permutations(("en", "it"))):
        method, references = (
            BestMethod(Direction(folder, folder.manifest, source, target), field=field),
            defaultdict(set),
        )
        for row, translation in read_dictionary(
            data_dir / f"fields/{field}.en-it.{part}.tsv", languages=(source, target)
        ):
            references[row].add(translation.lower().replace("’", "'"))
        rows = list(filter(JOINED.search, references))
        for row, drafts in zip(
            rows, method.draft(rows, list(map(method.parser.spans.read, rows)), 1, False), strict=True
        ):
            if not isinstance(drafts, Refusal) and len(drafts[0].members) > 1:
                features, is_right = features_of(drafts[0]), drafts[0].text.lower() in references[row]
                weakest = min(member.confidence for member in drafts[0].members)
                found.append(([features.get(name, 0) for name in FEATURES], is_right, weakest))
    return tuple(map(np.array, zip(*found, strict=True)))


def main(data_dir: Annotated[Path, typer.Option()], model: Path = BUNDLED):
    folder = ModelFolder(model)
    features, is_right, _ = examples(folder, data_dir, "dev")
    # Independent parts would multiply their confidences, so that is the prior.
    prior = np.array([name == "members" for name in FEATURES], float)
    choices = Choices.or_none(features, np.arange(len(features)), is_right)
    weights = fit_linear(choices, prior, np.ones(len(FEATURES)), [BOUNDS.get(name, (None, 0)) for name in FEATURES])
    WEIGHTS.write_text(json.dumps(dict(zip(FEATURES, weights.round(3).tolist(), strict=True)), indent=1) + "\n")

    features, is_right, weakest = examples(folder, data_dir, "test")
    print(f"{len(features)} test rows, {is_right.mean():.3f} exact")
    for name, scorer in (("product", prior), ("fitted", weights)):
        confidences = np.minimum(1 / (1 + np.exp(-features @ scorer)), weakest)
        print(f"{name}: mean {confidences.mean():.3f}, error {calibration_error(confidences, is_right):.3f}")


if __name__ == "__main__":
    typer.run(main)
