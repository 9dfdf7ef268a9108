"""The confidence of a translation that was joined from several noun phrases."""

import json
from collections.abc import Mapping
from functools import cache
from math import exp, log
from pathlib import Path

from xlgen.translate.frames.drafts import Draft

WEIGHTS = Path(__file__).with_name("weights.json")  # written by experiments/frame_calibration.py
FEATURES = ("bias", "members", "joined_share", "conjuncts", "plan", "shares", "is_clumsy", "parts")
_LEAST, _MOST = 1e-4, 0.98


def features_of(draft: Draft) -> Mapping[str, float]:
    """`members` is the log odds that every noun phrase is right, were they independent."""
    together = 1.0
    for member in draft.members:
        together *= member.confidence
    together = min(max(together, _LEAST), _MOST)
    return {**draft.features, "bias": 1.0, "members": log(together / (1 - together))}


def confidence_of(draft: Draft) -> float:
    """A whole is never surer than the least sure of its parts."""
    least = min(member.confidence for member in draft.members)
    if len(draft.members) == 1:
        return least
    score = sum(_weights().get(name, 0.0) * value for name, value in features_of(draft).items())
    return round(min(1 / (1 + exp(-score)), least), 4)


@cache
def _weights() -> dict[str, float]:
    return json.loads(WEIGHTS.read_text("utf-8"))
