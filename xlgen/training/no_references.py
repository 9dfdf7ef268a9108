"""Scorers for a model that has a dictionary and no references.

A dictionary accepts any of a word's translations, and a translator writes one. The weights here cover that gap. They
were fitted on the development phrases of small English-Italian models, with and without parallel text, both ways.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from xlgen.composition.choices import Choices, fit_network
from xlgen.composition.network import Network
from xlgen.model.features import CONFIDENCE_FEATURES, LINK_FEATURES, WORD_FEATURES, Feature
from xlgen.model.scorers import Scorers, prior_scorer

_TRUST_IN_DICTIONARY = 2.5  # with no references to say otherwise, a listed translation beats a look-alike
# Added to the weights. Among right words the common one is chosen, and a phrase keeps its number and its words.
_WORD_HABITS = {
    "target_zipf": 0.5,
    "source_zipf": -0.5,  # so that the probability that no candidate is right stays as the dictionary showed it
    "dictionary_weight": 0.5,
    "dictionary_probability": -0.5,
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


def scorers(held_out: Choices | None, without: Collection[str], seed: int) -> Scorers:
    """`held_out` are the candidates of words whose dictionary entries the model has not seen, if there are enough."""
    unfitted = Scorers.unfitted(without)
    unfitted.link_scorer.linear[:] += _weights(_LINK_HABITS, LINK_FEATURES, without)
    return unfitted._replace(word_scorer=_word_scorer(held_out, without, seed), calibrator=calibrator())


def calibrator() -> Network:
    return Network.from_linear(_weights(_CONFIDENCE, CONFIDENCE_FEATURES, ()))


def _word_scorer(held_out: Choices | None, without: Collection[str], seed: int) -> Network:
    hidden = [*without, "dictionary", "clues", "lists"]
    # A word that no lexicon lists is in no dictionary either, which says nothing of whether it is right.
    is_used = np.array([found.evidence not in hidden and found.name != "target_is_unlisted" for found in WORD_FEATURES])
    network = prior_scorer(WORD_FEATURES, hidden)
    listed = prior_scorer(WORD_FEATURES, without).linear - network.linear
    if held_out:
        network = fit_network(held_out, network, is_used, 0, 1.0, seed)
    network.linear[:] += _TRUST_IN_DICTIONARY * listed + _weights(_WORD_HABITS, WORD_FEATURES, without)
    return network


def _weights(named: Mapping[str, float], features: Sequence[Feature], without: Collection[str]) -> np.ndarray:
    return prior_scorer([found._replace(weight=named.get(found.name, 0.0)) for found in features], without).linear
