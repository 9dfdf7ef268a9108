"""Choosing ADIOS's settings by how well its grammars predict sentences that they were not learned from."""

import random
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import fields
from itertools import product
from typing import Any

import numpy as np

from xlgen.corpus.ngrams import ORDER, train_ngrams
from xlgen.corpus.vocabulary import Sentence
from xlgen.errors import XlgenError
from xlgen.sentences.adios.learner import AdiosSettings, learn_grammars
from xlgen.sentences.lm.structural import StructuralModel, fit_share, perplexities

ALPHAS, WIDTHS = (0.3, 0.1, 0.01), (3, 5)  # With too little text to choose on, the first of each is used.
SAMPLE = 1000  # The most sentences on which settings are compared.
TRIAL_LEARNERS = 2
FOLDS = 8  # One distinct sentence in this many is held out at a time.
ENOUGH_HELD_OUT, MAX_HELD_OUT = 50, 600


def candidate_settings(given: Mapping[str, Any]) -> list[AdiosSettings]:
    """The settings to choose among. Each keeps whatever is `given`."""
    names = [field.name for field in fields(AdiosSettings)]
    if unknown := sorted(given.keys() - names):
        raise XlgenError(f"There is no setting {unknown[0]!r}. ADIOS's settings are {', '.join(names)}.")
    grid = ({"alpha": alpha, "width": width, "guard": False} for alpha, width in product(ALPHAS, WIDTHS))
    return list(dict.fromkeys(AdiosSettings(**{**settings, **given}) for settings in grid))


def choose_settings(sentences: Sequence[Sentence], words: int, candidates: Sequence[AdiosSettings]) -> AdiosSettings:
    """The candidate that gives the structural model its lowest held-out perplexity."""
    sample = random.Random(0).sample(sentences, min(len(sentences), SAMPLE))

    def perplexity(settings: AdiosSettings) -> float:
        chances = held_out_chances(sample, words, settings, TRIAL_LEARNERS)
        return 0.0 if chances is None else perplexities(chances, fit_share(chances))[0]

    return min(candidates, key=perplexity) if len(candidates) > 1 else candidates[0]


def held_out_chances(
    sentences: Sequence[Sentence], words: int, settings: AdiosSettings, learners: int, executor: Executor | None = None
) -> np.ndarray | None:
    """`token_chances` of some of the sentences, by grammars learned without them. None if there are too few."""
    distinct = list(dict.fromkeys(sentences))
    random.Random(0).shuffle(distinct)
    size = min(len(distinct) // FOLDS, MAX_HELD_OUT)
    if not size:
        return None
    chances = []
    for start in range(0, min(ENOUGH_HELD_OUT, size * FOLDS // 2), size):
        hidden = dict.fromkeys(distinct[start : start + size])
        rest = [sentence for sentence in sentences if sentence not in hidden]
        grammars = learn_grammars(rest, words, settings, learners, executor)
        chances.append(StructuralModel.train(grammars, train_ngrams(rest, words, ORDER)).token_chances(list(hidden)))
    return np.hstack(chances)
