"""The spaces of a training config, for experiments that need the corpus's own word and phrase vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from xlgen.formats.streams import AnyPath
from xlgen.languages.tags import ADJ, NOUN
from xlgen.paraphrase.space import PhraseSpace
from xlgen.spaces.space import Space


class TrainedSpaces(NamedTuple):
    """The source's space and the target's, and the seed dictionary as pairs of their rows, most frequent first.

    `alignment` and `seed_size` are those of the config that best translate held-out pairs.
    """

    spaces: list[Space]
    pairs: np.ndarray
    alignment: str
    seed_size: int


def train_spaces(config: AnyPath, cache: AnyPath, data_dir: AnyPath | None = None, **changes: Any) -> TrainedSpaces:
    """The first stages of `xlgen.train`, with the same arguments. `alignment` is "orthogonal" unless it is given."""
    from xlgen.training.config import read_config
    from xlgen.training.pipeline import Pipeline

    settings = read_config(config, data_dir, **({"alignment": "orthogonal"} | changes))
    Path(cache).mkdir(parents=True, exist_ok=True)
    pipeline = Pipeline(settings, Path(cache))
    spaces, choice = [stage.product for stage in pipeline.spaces], pipeline.choice.product
    return TrainedSpaces(spaces, pipeline.form_pairs.product, choice.method, choice.seed_size)


def phrase_spaces(
    spaces: Sequence[Space], adjectives_follow: Sequence[bool], searched: int = 20_000
) -> list[PhraseSpace]:
    """Fit eqs. 1 to 3 on the pooled phrases of one space, or of several aligned ones.

    Each result knows its `searched` commonest nouns, and as many adjectives.
    """
    from xlgen.training.paper_space import function_arrays, vocabulary_arrays

    functions, sizes = function_arrays(spaces), {NOUN: searched, ADJ: searched}
    return [
        PhraseSpace(functions | vocabulary_arrays(space, "", sizes), "", follows)
        for space, follows in zip(spaces, adjectives_follow, strict=True)
    ]
