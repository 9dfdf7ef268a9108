"""The small networks that weigh evidence, with their weights bound to features by name."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xlgen.composition.network import Network
from xlgen.model.features import FEATURE_NAMES, SCORERS, Feature


class Scorers(NamedTuple):
    """One direction has two sets: for general use, and for when a field is named."""

    word_scorer: Network
    link_scorer: Network
    calibrator: Network
    word_calibrator: Network

    @classmethod
    def load(cls, arrays: Mapping[str, np.ndarray], name: str, saved_features: Mapping[str, list[str]]) -> "Scorers":
        return cls(
            *(
                bind(Network.load(arrays, f"{name}.{scorer}"), saved_features[scorer], FEATURE_NAMES[scorer])
                for scorer in cls._fields
            )
        )

    @classmethod
    def unfitted(cls, without: Collection[str] = ()) -> "Scorers":
        return cls(*(prior_scorer(SCORERS[scorer], without) for scorer in cls._fields))

    def pack(self, name: str) -> dict[str, np.ndarray]:
        packed = (network.pack(f"{name}.{scorer}") for scorer, network in self._asdict().items())
        return {key: array for arrays in packed for key, array in arrays.items()}


def prior_scorer(features: Sequence[Feature], without: Collection[str] = ()) -> Network:
    return Network.from_linear(np.array([[feature.weight * (feature.evidence not in without)] for feature in features]))


def bind(network: Network, saved: Sequence[str], wanted: Sequence[str]) -> Network:
    """A network that was fitted on the features `saved`, taking the features `wanted`. A new one has no weight.

    Saved as a, b with the weights 1, 2, and wanted as b, c, a, it has the weights 2, 0, 1.
    """
    if saved == wanted:
        return network
    rows = [saved.index(name) if name in saved else len(saved) for name in wanted]
    linear, hidden = (np.pad(weights, ((0, 1), (0, 0)))[rows] for weights in (network.linear, network.hidden))
    return network._replace(linear=linear, hidden=hidden)
