"""From the pieces that cover whole labels back to their words, and to the steps that built them."""

from typing import NamedTuple

import numpy as np

from xlgen.ragged import expand, number_distinct
from xlgen.translate.labels.joins import KINDS, Splits
from xlgen.translate.labels.options import Options
from xlgen.translate.labels.pieces import Pieces
from xlgen.translate.labels.scorer import STEP_INDICATORS, Indicators


class Steps(NamedTuple):
    """How each piece that is no leaf was built."""

    makers: np.ndarray  # an option; or, with its bits inverted, a join: split * kinds + kind
    parts: np.ndarray  # (3, steps) pieces
    agreements: np.ndarray  # (2, steps) indicators


class Derivations(NamedTuple):
    """Whole translations, by label. A pair has a translation's number, and something that it has."""

    labels: np.ndarray
    masses: np.ndarray
    tokens: tuple[np.ndarray, np.ndarray]
    options: tuple[np.ndarray, np.ndarray]
    indicators: Indicators


class Built(NamedTuple):
    """All that a search has built. The first `pieces` are the `leaves`, and each later one has a step."""

    pieces: Pieces
    leaves: np.ndarray  # (leaves, width) tokens
    steps: Steps
    options: Options
    splits: Splits

    def read_out(self, labels: np.ndarray, wholes: np.ndarray) -> Derivations:
        """`wholes` are pieces, each for the label in the same place."""
        owners, steps, tokens = self._take_apart(wholes)
        makers = self.steps.makers[steps]
        are_options = (makers >= 0).nonzero()[0]
        distinct, columns = number_distinct(steps)
        return Derivations(
            labels,
            self.pieces.masses[wholes],
            (np.arange(len(wholes)).repeat(self.pieces.lengths[wholes]), tokens),
            (owners[are_options], makers[are_options]),
            Indicators(owners, columns, self._indicators(distinct)),
        )

    def _take_apart(self, wholes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each use of a step, as a whole's number and the step; and the tokens of all the wholes, end to end."""
        lengths, leaf_count = self.pieces.lengths, len(self.leaves)
        # Each piece is replaced by its parts until only leaves are left. Each knows the place of its first token.
        owners, pieces, places = np.arange(len(wholes)), wholes, lengths[wholes].cumsum() - lengths[wholes]
        uses, placed = [], []
        while len(pieces):
            uses.append((owners, pieces - leaf_count))
            parts = self.steps.parts.take(pieces - leaf_count, axis=1)
            sizes = lengths.take(parts)
            starts = np.array([places, places + sizes[0], places + sizes[0] + sizes[1]])
            ends = ((parts < leaf_count) & (sizes > 0)).ravel().nonzero()[0]
            placed.append((parts.take(ends), starts.take(ends)))
            built = (parts >= leaf_count).ravel().nonzero()[0]
            owners, pieces, places = np.tile(owners, 3)[built], parts.take(built), starts.take(built)

        leaves, starts = map(np.concatenate, zip(*placed, strict=True))
        holders, places = expand(starts, lengths[leaves])
        tokens = np.empty(len(places), np.intp)
        tokens[places] = self.leaves.take((leaves * self.leaves.shape[1] - starts)[holders] + places)
        step_owners, steps = map(np.concatenate, zip(*uses, strict=True))
        return step_owners, steps, tokens

    def _indicators(self, steps: np.ndarray) -> np.ndarray:
        """Shape: (`STEP_INDICATORS` and the two of agreement, steps)."""
        makers = self.steps.makers[steps]
        options, joins = (makers >= 0).nonzero()[0], (makers < 0).nonzero()[0]
        indicators = np.empty((STEP_INDICATORS + 2, len(steps)), np.intp)
        indicators[:STEP_INDICATORS, options] = self.options.indicators(makers[options])
        indicators[:STEP_INDICATORS, joins] = self.splits.indicators(*divmod(~makers[joins], len(KINDS)))
        indicators[STEP_INDICATORS:] = self.steps.agreements.take(steps, axis=1)
        return indicators
