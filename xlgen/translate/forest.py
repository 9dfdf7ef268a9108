"""The parses of a batch of noun phrases, as arrays."""

from collections.abc import Iterator, Sequence

import numpy as np

from xlgen.terms.candidates import Reading
from xlgen.translate.segmentations import Segmentation
from xlgen.translate.shapes import Nodes, Shape


class Forest:
    """Parses, grouped by phrase. Each is a shape over a segmentation, and has `sizes` of the nodes from `firsts` on."""

    def __init__(
        self,
        segmentations: Sequence[Segmentation],
        shapes: Sequence[Shape],
        phrases: np.ndarray,
        log_probabilities: np.ndarray,
        nodes: Nodes,
        entries: np.ndarray,
        reading_probabilities: list[float],
    ) -> None:
        self.segmentations, self.shapes = segmentations, shapes  # by parse
        self.phrases, self.log_probabilities = phrases, log_probabilities  # (parses,)
        self.nodes, self.entries = nodes, entries  # (nodes,)
        self.is_modifier = nodes.parent >= 0
        self.firsts, self.parses, self.parents = nodes.trees()
        self.sizes = np.bincount(self.parses)
        self.reading_probabilities = reading_probabilities  # by phrase: that it was read rightly at all
        self.outside: Sequence[Sequence[int]] = ()  # by phrase: the entries of the row's other words

    def readings(self, nodes: np.ndarray) -> Iterator[tuple[int, Reading]]:
        """Each of `nodes`, with its reading."""
        columns = nodes, self.parses[nodes], self.nodes.word[nodes], self.nodes.reading[nodes]
        for node, parse, word, reading in zip(*[column.tolist() for column in columns], strict=True):
            yield node, self.segmentations[parse].words[word].readings[reading]
