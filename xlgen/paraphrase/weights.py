"""What the default paraphraser's features weigh: for each slot, a weight by feature name."""

import json
from collections.abc import Mapping
from pathlib import Path

Weights = Mapping[str, Mapping[str, float]]
WEIGHTS = Path(__file__).with_name("weights.json")
ANY_LANGUAGE = "any"
# Beside the slots: the confidence under which `auto` declines a "phrase", or a "noun".
LEAST_CONFIDENCE = "least confidence"
# If present, the confidence of N P N also covers the second noun's article and number, which can change the meaning:
# `bilancio dello stato` or `degli stati`. Its "doubt" counts as that many occurrences of some other wording.
WORDING = "wording"


def read_weights(language: str, model_format: int) -> Weights:
    """A model of format 1 knows no term lists, and so has weights of its own."""
    file = WEIGHTS.with_name("weights.format-1.json") if model_format == 1 else WEIGHTS
    by_language: dict[str, Weights] = json.loads(file.read_bytes())
    return by_language.get(language, by_language[ANY_LANGUAGE])
