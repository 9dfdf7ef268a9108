"""The probability that a translation is, word for word, the one that the training text would have given."""

from collections.abc import Sequence

import numpy as np

from xlgen.sentences.decoding.candidates import Candidates
from xlgen.sentences.decoding.features import COLUMN

# A logistic model of the best candidate. With nothing held out it stays at these cautious weights.
DEFAULT_CALIBRATION = {
    "bias": -1.0,
    "share of the list": 1.0,
    "unknown words": -3.0,
    "fluency": 0.5,
    "unexpected words": 0.2,
    "rarity": -0.3,
    "joins": -0.1,
    "length": 0.0,
}
_FLUENCY, _LEAST_FLUENCY = list(DEFAULT_CALIBRATION).index("fluency"), "least fluency"
_STRANGENESS_WEIGHT = 3.0


def confidences(found: Candidates, calibration: dict[str, float]) -> np.ndarray:
    """One for each candidate. They fall with the rank, and sum to 1 at most."""
    shares = _shares(found)
    evidence = _evidence(found)
    weights = [calibration[name] for name in DEFAULT_CALIBRATION]
    best = _chance(evidence @ weights - _strangeness(evidence, calibration.get(_LEAST_FLUENCY, -np.inf)))
    return np.append(best, shares[1:] * min(best / shares[0], (1 - best) / (shares[1:].sum() + 1e-12)))


def calibrate(lists: Sequence[Candidates], is_right: Sequence[bool]) -> dict[str, float]:
    """Logistic regression with a Gaussian prior at the defaults."""
    from xlgen.composition.choices import Choices, fit_linear  # It imports SciPy, which translating does not need.

    evidence, right = np.array([_evidence(found) for found in lists]), np.array(is_right)
    defaults = np.array(list(DEFAULT_CALIBRATION.values()))
    least_fluency = float(np.quantile(evidence[:, _FLUENCY], 0.1))
    offsets = -_strangeness(evidence, least_fluency)
    choices = Choices.or_none(evidence, np.arange(len(lists)), right, offsets=offsets)
    # Less fluency or more unknown words must never raise the confidence, whatever a small sample suggests.
    bounds = [(None, None), (0, None), (None, -2), (0.25, None), (0, None), (None, 0), (None, 0), (None, None)]
    weights = fit_linear(choices, defaults, np.ones(len(defaults)), bounds).tolist()
    return dict(zip(DEFAULT_CALIBRATION, weights, strict=True)) | {_LEAST_FLUENCY: least_fluency}


def _strangeness(evidence: np.ndarray, least_fluency: float) -> np.ndarray:
    """Held-out text has no nonsense to learn from, so output less fluent than nearly all of it has a fixed penalty."""
    return _STRANGENESS_WEIGHT * np.maximum(least_fluency - evidence[..., _FLUENCY], 0)


def _shares(found: Candidates) -> np.ndarray:
    odds = np.exp(np.minimum(found.scores - found.scores[0], 0))
    return odds / odds.sum()


def _evidence(found: Candidates) -> np.ndarray:
    features, length, share = found.features[0], len(found.sentences[0]) + 1, _shares(found)[0]
    values = {
        "bias": 1,
        "share of the list": np.log(share / (1.01 - share)),
        "unknown words": features[COLUMN["copied words"]],
        "fluency": features[COLUMN["word n-grams"]] / length,
        "length": np.log(length),
    }
    return np.array([values[name] if name in values else features[COLUMN[name]] for name in DEFAULT_CALIBRATION])


def _chance(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -log_odds))
