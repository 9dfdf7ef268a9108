"""Which words go with a word: networks from an adjective to the direction of its nouns, and the other way round."""

from collections.abc import Iterator

import numpy as np

from xlgen.composition.descent import descend, softmax
from xlgen.composition.network import Network

# Whose direction each network gives.
SELECTIONS = ("selection.head-of-adjective", "selection.adjective")
_WIDTH = 96


def fit_selection(
    batches: Iterator[tuple[np.ndarray, np.ndarray]], dimensions: int, steps: int, random: "np.random.Generator"
) -> Network:
    """Tell each partner's word from the other words of its batch, which estimates their PMI. Shapes: (n, d) twice."""
    network = Network.start(np.zeros((dimensions, dimensions)), _WIDTH, random)

    def gradient(partners: np.ndarray, words: np.ndarray) -> Network:
        activations = network.activate(partners)
        errors = softmax(network(partners, activations) @ words.T) @ words - words
        return network.gradient(partners, activations, errors)

    descend(network, (gradient(*batch) for batch in batches), steps, rate=0.02, decay=0.002)
    return network
