"""Paraphrase as in Dinu and Baroni (2014, sections 4 and 5): compose, decompose by eq. 2, take the nearest words."""

import numpy as np

from xlgen.composition.trees import Tree
from xlgen.paraphrase.results import Paraphrase, Structure
from xlgen.paraphrase.source import Source
from xlgen.paraphrase.space import Generated, PhraseSpace, UnknownWord
from xlgen.translate.words import Refusal

_SHARPNESS = 20  # of the softmax that turns cosines into shares, as for translation


class PaperParaphraser:
    def __init__(self, space: PhraseSpace) -> None:
        self._space = space

    def least_confidence(self, source: Source) -> float:
        """For a choice of structures, the first threshold of the paper's Table 9."""
        return 0.55 if source.adjective else 0

    def paraphrase(self, source: Source, structure: Structure, top: int) -> list[Paraphrase]:
        tree: Tree = ("AN", source.adjective.form, source.noun.form) if source.adjective else source.noun.form
        try:
            vector = self._space.compose(tree)
        except UnknownWord as error:
            raise Refusal("unknown-word", str(error)) from None
        without = () if structure == "NPN" else (source.noun.form,)
        found = self._space.generate(vector, structure, top, without=without)
        odds = np.exp([_SHARPNESS * (sum(own.cosines) - sum(found[0].cosines)) for own in found])
        return [_describe(own, structure, float(odd / odds.sum())) for own, odd in zip(found, odds, strict=True)]


def _describe(found: Generated, structure: Structure, share: float) -> Paraphrase:
    """Section 7 takes the confidence of N (P N) from the P N alone: the first noun is nearly always the source's."""
    *modifier, noun = found.words
    confidence = sum(found.cosines[:2]) / 2 if structure == "NPN" else found.confidence
    paraphrase = Paraphrase(found.text, None, noun, round(max(confidence, 0), 4), share, (), structure=structure)
    if structure == "AN":
        paraphrase.adjective = modifier[0]
    elif structure == "NPN":
        paraphrase.preposition, paraphrase.object = modifier
    return paraphrase
