"""Scorers for a model that has a dictionary and no references.

A dictionary accepts any of a word's translations, and a translator writes one. The weights here cover that gap. They
were fitted on the development phrases of small English-Italian models, with and without parallel text, both ways.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from xlgen.composition.network import Network
from xlgen.model.features import CONFIDENCE_FEATURES, LINK_FEATURES, WORD_FEATURES, Feature
from xlgen.training.choice_model import Choices, fit_scorer, prior_scorer

_TRUST_IN_DICTIONARY = 2.5  # with no references to say otherwise, a listed translation beats a look-alike
# Added to the weights. Among right words the common one is chosen, and a phrase keeps its number and its words.
_WORD_HABITS = {
    "target_zipf": 0.5,
    "source_zipf": -0.5,  # so that the chance that no candidate is right stays as the dictionary showed it
    "dictionary_weight": 0.5,
    "dictionary_chance": -0.5,
    "target_is_term": 1.0,
}
_LINK_HABITS = {"changes_number": -1.5, "source_is_term": -1.5, "pair_count": -0.4, "linked_pair_count": 0.4}
_CONFIDENCE = {
    "plain_estimate": 0.65,
    "log_share": 0.39,
    "modifiers": -0.72,
    "pair_count": -0.33,
    "linked_pair_count": 0.6,
    "is_adjective": 0.79,
    "bias": -0.43,
}


def word_scorer(held_out: Choices | None, without: Collection[str], seed: int) -> Network:
    """`held_out` are the candidates of words whose dictionary entries the model has not seen, if there are enough."""
    hidden = [*without, "dictionary"]
    # A word that no lexicon lists is in no dictionary either, which says nothing of whether it is right.
    features = [
        own._replace(evidence="dictionary") if own.name == "target_is_unlisted" else own for own in WORD_FEATURES
    ]
    network = fit_scorer(held_out, features, hidden, 0, 1.0, seed) if held_out else prior_scorer(features, hidden)
    listed = prior_scorer(features, without).linear - prior_scorer(features, hidden).linear
    network.linear[:] += _TRUST_IN_DICTIONARY * listed + _weights(_WORD_HABITS, features, without)
    return network


def link_scorer(without: Collection[str]) -> Network:
    network = prior_scorer(LINK_FEATURES, without)
    network.linear[:] += _weights(_LINK_HABITS, LINK_FEATURES, without)
    return network


def calibrator() -> Network:
    return prior_scorer([own._replace(weight=_CONFIDENCE.get(own.name, 0.0)) for own in CONFIDENCE_FEATURES])


def _weights(named: Mapping[str, float], features: Sequence[Feature], without: Collection[str]) -> np.ndarray:
    return prior_scorer([own._replace(weight=named.get(own.name, 0.0)) for own in features], without).linear
