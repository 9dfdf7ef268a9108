"""The weights that rank a label's translations, and the names of their features.

A translation scores a network's output for each option that it uses, a linear function of its fluency, and the weight
of each of its indicators: facts such as "two nouns changed places", which are hashed into one table.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from xlgen.composition.network import Network

# Each feature has the weight that fitting starts from. The last eight depend on the option's place in its label.
OPTION_FEATURES = {
    # the rule's shape
    "rules": 0.0, "slots": 0.0, "source_words": 0.0, "is_phrase": 0.0, "content_words": 1.5, "function_words": 0.6,
    "fewer_words": -0.3, "drops_a_word": 0.0, "loses_plural": -0.5, "gains_plural": -0.5,
    # its counts in the bundled table
    "probability": 0.7, "probability_back": 0.2, "attested": 0.0, "count": 0.0, "form_share": 0.1,
    "pattern_count": 0.0,
    # who else proposed it
    "noun_phrase": 0.0, "noun_phrase_probability": 0.0, "noun_phrase_confidence": 0.5, "verb": 0.0,
    "copy": -1.0, "copy_of_unknown": 3.0, "copy_of_foreign": 0.0, "literal": 0.0,
    # its counts in the user's memories
    "memory_gain": 0.7, "memory_probability_back": 0.1, "memory_attested": 0.0, "memory_count": 0.0,
    "memory_form_share": 0.1, "memory_pattern_count": 0.0,
    # its words, one by one
    "words_forward": 0.2, "words_backward": 0.4, "words_covered": 0.2, "words_lost": -0.5, "words_added": -0.3,
    "memory_words_forward": 0.2, "memory_words_backward": 0.2,
    # its place
    "copy_of_name": 1.0, "at_start": 0.0, "as_whole": 0.0, "place_gain": 0.4, "place_count": 0.0,
    "memory_place_gain": 0.3, "memory_place_count": 0.0, "form_share_as_whole": 0.5,
}  # fmt: skip
FLUENCY_FEATURES = {
    "ngrams": 0.3, "memory_ngrams": 0.2, "content_ngrams": 0.1, "memory_content_ngrams": 0.1, "class_ngrams": 0.2,
    "memory_class_ngrams": 0.2, "memory_companions": 0.0, "memory_companions_back": 0.0, "repeats": -1.0,
    "disagrees": -1.5, "disagrees_with_neighbour": -0.5, "inflected_alone": -0.5, "derivations": 0.3,
}  # fmt: skip

# The first indicators are not hashed: nothing, each kind of join, and each outcome of a check of agreement.
JOINS, AGREEMENTS, FIRST_HASHED = 1, 8, 16
STARTING_INDICATORS = {JOINS + 3: -0.3, JOINS + 4: -0.3, JOINS + 5: -0.3, AGREEMENTS: -2.0, AGREEMENTS + 4: -2.0}
INDICATORS = 1 << 18
_INDICATOR_STEP = np.float32(1 / 48)
_STEPS_PER_SCORE = 256
STEP_INDICATORS = 8  # of one option or join


def indicator_columns(hashes: np.ndarray) -> np.ndarray:
    """Places in the table of weights."""
    places = hashes.view(np.int64) & INDICATORS - 1
    return places.clip(FIRST_HASHED, INDICATORS, out=places)


class Indicators(NamedTuple):
    """Each of `owners`, which are translations, has the indicators in a column of `table`."""

    owners: np.ndarray
    columns: np.ndarray
    table: np.ndarray  # (kinds of indicator, columns)

    def scores(self, weights: np.ndarray, count: int) -> np.ndarray:
        return np.bincount(self.owners, np.add.reduce(weights.take(self.table))[self.columns], count)

    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """An owner and an indicator, for each use of one."""
        return np.tile(self.owners, len(self.table)), self.table.take(self.columns, axis=1).ravel()


class Scorer(NamedTuple):
    options: Network
    fluency: np.ndarray
    indicators: np.ndarray
    calibrator: Network | None = None

    @classmethod
    def start(cls) -> "Scorer":
        indicators = np.zeros(INDICATORS, np.float32)
        indicators[list(STARTING_INDICATORS)] = list(STARTING_INDICATORS.values())
        options = Network.start(np.array([list(OPTION_FEATURES.values())]).T, 0, np.random.default_rng(0))
        return cls(options, np.array(list(FLUENCY_FEATURES.values()), np.float32), indicators)

    @classmethod
    def load(cls, arrays: Mapping[str, np.ndarray], name: str) -> "Scorer":
        options, calibrator = (Network.load(arrays, f"{name}.{part}") for part in ("options", "calibrator"))
        return cls(options, arrays[f"{name}.fluency"], arrays[f"{name}.indicators"] * _INDICATOR_STEP, calibrator)

    def option_scores(self, features: np.ndarray) -> np.ndarray:
        """Shapes: (options, features) to (options,). Rounded, since the last digits vary with the rest of the batch,
        and would break ties differently."""
        return np.rint(self.options(features)[:, 0] * _STEPS_PER_SCORE) / _STEPS_PER_SCORE

    def confidences(self, evidence: np.ndarray) -> np.ndarray:
        """From the evidence that `Hypotheses.rank` gives."""
        assert self.calibrator is not None
        return np.exp(-np.logaddexp(0, -self.calibrator(evidence)[:, 0]))

    def pack(self, name: str) -> dict[str, np.ndarray]:
        arrays = {
            f"{name}.fluency": self.fluency,
            f"{name}.indicators": np.rint(self.indicators / _INDICATOR_STEP).clip(-127, 127).astype(np.int8),
        }
        calibrator = self.calibrator.pack(f"{name}.calibrator") if self.calibrator else {}
        return arrays | self.options.pack(f"{name}.options") | calibrator
