"""The evidence that a translation is scored by, with the weights that tuning starts from."""

import numpy as np

from xlgen.sentences.rules.features import RULE_WEIGHTS

DEFAULT_WEIGHTS = {
    **RULE_WEIGHTS,
    "joins": -0.5,
    "swaps": -2.5,
    "copied words": 0.0,
    "unexpected words": 0.2,
    "source patterns": 0.0,  # Only a model of format 1 has this feature and the next.
    "crossed source patterns": 0.0,
    "word n-grams": 0.7,
    "class n-grams": 0.4,
    "structural model": 0.2,
    "expected words": 0.1,
    "expected pairs": 0.1,
}
# Tuning keeps these from turning negative: the search would then seek out nonsense that no list had shown.
LOG_CHANCES = (*list(RULE_WEIGHTS)[:4], "unexpected words", *list(DEFAULT_WEIGHTS)[-5:])
FEATURES = tuple(DEFAULT_WEIGHTS)
COLUMN = {name: column for column, name in enumerate(FEATURES)}


def weight_vector(weights: dict[str, float]) -> np.ndarray:
    return np.array([weights.get(name, 0.0) for name in FEATURES])
