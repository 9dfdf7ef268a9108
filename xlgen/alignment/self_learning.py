"""Growing a dictionary from a few pairs by mapping and matching in turn, after Artetxe et al. (2017)."""

import numpy as np

from xlgen.alignment.maps import orthogonal_maps, procrustes_maps
from xlgen.spaces.neighbours import top_k, unit

# The search starts among frequent words, whose vectors are the most reliable, and then widens.
_FIRST_WORDS = 2500
_LATER_WORDS = (5000, 5000, 5000, 10_000, 10_000, 15_000)
_FIRST_ROUNDS = 40
_FIRST_DIMENSIONS = 100
_DIMENSION_SHARES = (1, 0.5, 0.7, 0.35)
_AGREEMENT = 0.4
_GROWTH = 1.3
_DIMENSIONS = 150


def self_learn(source: np.ndarray, target: np.ndarray, seeds: np.ndarray) -> tuple[np.ndarray, bool]:
    """The dictionary that the seed pairs lead to, and whether a second search confirmed its start.

    Shapes: source (m, d_source) and target (n, d_target) from `normalise`, most frequent words first; pairs of row
    numbers (seeds, 2) and (pairs, 2).
    """
    pairs, is_confirmed = _best_start(source, target, seeds)
    for words in _LATER_WORDS:
        fit = orthogonal_maps if len(pairs) > 4 * max(source.shape[1], target.shape[1]) else procrustes_maps
        pairs = _match(source[:words], target[:words], fit(source[pairs[:, 0]], target[pairs[:, 1]]), _DIMENSIONS)
    return pairs, is_confirmed


def _best_start(source: np.ndarray, target: np.ndarray, seeds: np.ndarray) -> tuple[np.ndarray, bool]:
    """From few seeds a search can settle on a wrong dictionary, but two in different dimensions seldom on the same."""
    dimensions = min(_FIRST_DIMENSIONS, source.shape[1], target.shape[1])
    starts: list[np.ndarray] = []
    for share in _DIMENSION_SHARES:
        found = _first_dictionary(source, target, seeds, max(1, round(share * dimensions)))
        pairs = set(map(tuple, found.tolist()))
        for earlier in starts:
            if len(pairs.intersection(map(tuple, earlier.tolist()))) >= _AGREEMENT * len(pairs):
                return earlier, True
        starts.append(found)

    def rarer_matches(pairs: np.ndarray) -> int:
        rarer = [side[min(_FIRST_WORDS, len(side) // 2) : 2 * _FIRST_WORDS] for side in (source, target)]
        return len(_match(rarer[0], rarer[1], procrustes_maps(source[pairs[:, 0]], target[pairs[:, 1]]), _DIMENSIONS))

    return max(starts, key=rarer_matches), False


def _first_dictionary(source: np.ndarray, target: np.ndarray, seeds: np.ndarray, dimensions: int) -> np.ndarray:
    source = _principal_components(source[: max(_FIRST_WORDS, seeds[:, 0].max() + 1)], dimensions)
    target = _principal_components(target[: max(_FIRST_WORDS, seeds[:, 1].max() + 1)], dimensions)
    found = pairs = seeds
    for _ in range(_FIRST_ROUNDS):
        maps = procrustes_maps(source[pairs[:, 0]], target[pairs[:, 1]])
        # Directions past the number of pairs are arbitrary, and few good pairs teach more than many poor ones.
        found = _match(source[:_FIRST_WORDS], target[:_FIRST_WORDS], maps, len(pairs))
        earlier, pairs = pairs, np.vstack([seeds, found[: int(_GROWTH * len(pairs))]])
        if np.array_equal(earlier, pairs):
            break
    return found


def _principal_components(vectors: np.ndarray, dimensions: int) -> np.ndarray:
    """Unit vectors along the main axes of the frequent words, which leave a few pairs less to determine."""
    frequent = vectors[:_FIRST_WORDS]
    centre = frequent.mean(axis=0)
    axes = np.linalg.eigh((frequent - centre).T @ (frequent - centre))[1][:, ::-1][:, :dimensions]
    return unit(vectors @ axes - centre @ axes)


def _match(source: np.ndarray, target: np.ndarray, maps: tuple[np.ndarray, np.ndarray], dimensions: int) -> np.ndarray:
    return mutual_neighbours(unit(source @ maps[0][:, :dimensions]), unit(target @ maps[1][:, :dimensions]))


def mutual_neighbours(source: np.ndarray, target: np.ndarray, k: int = 10) -> np.ndarray:
    """The pairs of rows that are each other's best by CSLS among their k nearest, best first.

    Shapes: unit rows (m, d) and (n, d) to (pairs, 2).
    """
    targets, forward = top_k(source, target, k)
    sources, backward = top_k(target, source, k)
    source_hubness, target_hubness = forward.mean(axis=1), backward.mean(axis=1)
    forward = 2 * forward - target_hubness[targets] - source_hubness[:, None]
    backward = 2 * backward - source_hubness[sources]
    best_target = targets[np.arange(len(source)), forward.argmax(axis=1)]
    best_source = sources[np.arange(len(target)), backward.argmax(axis=1)]
    rows = np.flatnonzero(best_source[best_target] == np.arange(len(source)))
    rows = rows[np.argsort(-forward.max(axis=1)[rows], kind="stable")]
    return np.column_stack([rows, best_target[rows]])
