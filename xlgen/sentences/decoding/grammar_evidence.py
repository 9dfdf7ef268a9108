"""The features that the default decoder can take from the ADIOS grammars."""

from dataclasses import dataclass

import numpy as np

from xlgen.corpus.vocabulary import Sentence
from xlgen.sentences.adios.parser import Parser
from xlgen.sentences.lm.structural import StructuralModel


@dataclass
class GrammarEvidence:
    """Only a model of format 1 has a `parser` of the source: it adds nothing, but its weights were tuned with it."""

    language_model: StructuralModel
    parser: Parser | None = None

    def span_features(self, sentence: Sentence) -> np.ndarray:
        """By start and stop: whether the span is a pattern of the source parse, and how many of them it cuts."""
        features = np.zeros((len(sentence) + 3, len(sentence) + 3, 2))
        pending = self.parser.cover(sentence) if self.parser else []
        for node in pending:
            pending += node.children
            if len(node.children) > 1:
                start, stop = node.start + 1, node.end + 1
                features[start, stop, 0] = 1
                features[:start, start + 1 : stop, 1] = features[start + 1 : stop, stop + 1 :, 1] = 1
        return features

    def structural_gain(self, rows: np.ndarray) -> np.ndarray:
        """What the grammars add to the log probability that the word n-grams gave."""
        order = np.lexsort(rows.T[::-1])
        parsed, plain = self.language_model.components(rows[order])
        share, gain = self.language_model.share, np.empty(len(rows))
        gain[order] = np.log(share * parsed / plain + 1 - share).sum(1)
        return gain
