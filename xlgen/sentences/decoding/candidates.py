"""What goes into a search besides the model, and what comes out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xlgen.constructions.extraction import PAD
from xlgen.corpus.vocabulary import Sentence
from xlgen.sentences.rules.table import SLOTS, START, STOP


class Extra(NamedTuple):
    """A rule for one sentence only: the source words [start, stop), counted with BEGIN, as the given target words.

    A word past the vocabulary is unknown to the language models. `confidence` is that of the phrase model that
    gave the words, and 1 for a word that is copied.
    """

    start: int
    stop: int
    words: Sentence
    confidence: float = 1.0


class Step(NamedTuple):
    """One construction of a translation: its span, the spans of its slots, and its target side.

    `rule` is its row in the rule table, or -1.
    """

    start: int
    stop: int
    slots: tuple[tuple[int, int], ...]
    target: Sentence
    rule: int = -1


class Candidates(NamedTuple):
    """Distinct translations, best first, without markers. `steps(i)` is the derivation of the i-th, outermost first."""

    sentences: list[Sentence]
    scores: np.ndarray
    features: np.ndarray
    steps: Callable[[int], list[Step]]


def make_step(match: np.ndarray, target: np.ndarray, rule: int) -> Step:
    slots = tuple((start, stop) for start, stop in match[SLOTS:].reshape(2, 2).tolist() if start >= 0)
    return Step(int(match[START]), int(match[STOP]), slots, tuple(target[target != PAD].tolist()), int(rule))
