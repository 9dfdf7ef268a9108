"""Agreement in whole translations, however they were put together."""

import numpy as np

from xlgen.languages.tags import CELLS


def agreement_features(
    owners: np.ndarray, noun_cells: np.ndarray, adjective_cells: np.ndarray
) -> dict[str, np.ndarray]:
    """Counts for each translation, whose tokens lie end to end. The cells are masks, by token.

    An adjective may agree with any noun before it, or with one of the next two words: `tutti i file`.
    """
    places, firsts = np.arange(len(owners)), owners.searchsorted(owners)
    earlier = np.zeros(len(owners), np.intp)
    for cell in CELLS:
        has_cell = noun_cells >> cell & 1
        before = has_cell.cumsum() - has_cell
        earlier |= (before > before[firsts]) << cell

    def neighbour(distance: int) -> np.ndarray:
        others = np.clip(places + distance, 0, len(places) - 1)
        return noun_cells[others] * (owners[others] == owners) * (others != places)

    nouns, beside = earlier | neighbour(1) | neighbour(2), neighbour(-1) | neighbour(1)
    # A word that may be a noun itself need not agree with what stands before it.
    must_agree = (adjective_cells > 0) & ((noun_cells == 0) | (neighbour(1) > 0))
    found = {
        "disagrees": must_agree & (nouns > 0) & (nouns & adjective_cells == 0),
        "disagrees_with_neighbour": (adjective_cells > 0) & (beside > 0) & (beside & adjective_cells == 0),
        "inflected_alone": must_agree & (nouns == 0) & (adjective_cells & 1 == 0),
    }
    return {name: np.bincount(owners, flags) for name, flags in found.items()}
