"""From parses to ranked translations: weigh the candidates in context, search, inflect, and estimate the confidence."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from xlgen.model.fields import field_number
from xlgen.model.phrases import Direction
from xlgen.model.scorers import Scorers
from xlgen.records import record
from xlgen.terms.candidates import Origin
from xlgen.translate.candidates import find_candidates
from xlgen.translate.confidence import gather_evidence
from xlgen.translate.context import add_context
from xlgen.translate.explain import Explainer, find_origins
from xlgen.translate.forest import Forest
from xlgen.translate.pairs import Scene
from xlgen.translate.ranking import rank
from xlgen.translate.render import Rendered, Renderer
from xlgen.translate.search import Beam, Search
from xlgen.translate.segmentations import Segmentation

if TYPE_CHECKING:
    from xlgen.terms.domain import Domain

_TRUST_IN_COPY = 0.98


@record
class Ranked:
    """A translation of one phrase of a forest. `segmentation` is the one that it was written from."""

    rendered: Rendered
    segmentation: Segmentation
    confidence: float
    probability: float
    origin: Origin
    evidence: dict[str, float] | None = None
    explanation: str | None = None


class Engine:
    """`scorers` are the model's, unless training is trying others."""

    def __init__(
        self,
        direction: Direction,
        beam: Beam = Beam(),
        field: str | None = None,
        scorers: Scorers | None = None,
    ) -> None:
        self.direction, self.beam, self._field = direction, beam, field_number(field)
        self.scorers = scorers or (direction.field_scorers if self._field else direction.scorers)
        self.renderer = Renderer(direction.target)
        self.domain: Domain | None = None

    def translate(self, forest: Forest, tops: Sequence[int], explain: bool) -> list[list[Ranked]]:
        """For each phrase of `forest`, up to its number in `tops` of translations, best first."""
        search = self.search(self.describe(forest))
        ranking = rank(search, self.renderer, np.add(tops, explain), self.domain)  # an explanation names the runner-up
        found: list[list[Ranked]] = [[] for _ in tops]
        if not ranking.rendered:
            return found
        confidences = gather_evidence(search, ranking).confidences(self.scorers).tolist()
        parses = ranking.hypotheses.parses[ranking.written_rows].tolist()
        explainer = Explainer(search, ranking, self.direction, self.scorers)
        columns = ranking.phrases.tolist(), parses, confidences, ranking.shares.tolist(), find_origins(search, ranking)
        for text, (phrase, parse, confidence, share, origin) in enumerate(zip(*columns, strict=True)):
            earlier, segmentation = found[phrase], forest.segmentations[parse]
            if len(earlier) == tops[phrase]:
                continue
            # The calibration knows nothing of a code or a value that stands alone.
            is_copy = len(segmentation.words) == 1 and segmentation.words[0].kind.is_literal
            confidence = round((_TRUST_IN_COPY if is_copy else confidence) * forest.reading_probabilities[phrase], 4)
            if earlier:
                confidence = within_reach(confidence, [ranked.confidence for ranked in earlier])
            ranked = Ranked(ranking.rendered[text], segmentation, confidence, share, origin)
            if explain:
                ranked.evidence, ranked.explanation = explainer.evidence(text), explainer.in_words(text)
            earlier.append(ranked)
        return found

    def describe(self, forest: Forest) -> Scene:
        """Each node's candidates, weighed in their context."""
        candidates = find_candidates(forest, self.direction, self._field)
        link_scores = add_context(candidates, forest, self.direction, self._field)
        bonuses = self.domain.word_bonuses if self.domain else None
        word_scores = candidates.log_probabilities(self.scorers.word_scorer, bonuses)
        return Scene(forest, candidates, word_scores, link_scores, self.direction, self._field)

    def search(self, scene: Scene) -> Search:
        return Search(scene, self.scorers.link_scorer, self.beam)


def within_reach(confidence: float, earlier: Sequence[float]) -> float:
    """A runner-up is no surer than the translation before it, nor than what those before it leave."""
    return min(confidence, earlier[-1], round(max(1 - sum(earlier), 0), 4))
