"""From parses to ranked translations: weigh the candidates in context, search, inflect, and estimate the confidence."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from xlgen.model.fields import field_number
from xlgen.model.phrases import Direction
from xlgen.model.scorers import Scorers
from xlgen.terms.candidates import Origin
from xlgen.translate.attachment_features import Scene
from xlgen.translate.candidates import find_candidates
from xlgen.translate.confidence import gather_evidence
from xlgen.translate.context import add_context
from xlgen.translate.explain import Explainer, find_origins
from xlgen.translate.parse import Forest
from xlgen.translate.ranking import rank
from xlgen.translate.render import Rendered, Renderer
from xlgen.translate.search import Beam, Search

if TYPE_CHECKING:
    from xlgen.terms.domain import Domain


class Ranked(NamedTuple):
    """A translation of one phrase of a forest. `parse` is the one that it was written from."""

    rendered: Rendered
    parse: int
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

    def translate(self, forest: Forest, top: int, explain: bool) -> list[list[Ranked]]:
        """For each phrase of `forest`, up to `top` translations, best first."""
        search = self.search(self.describe(forest))
        ranking = rank(search, self.renderer, top + explain, self.domain)  # an explanation names the runner-up
        ranking.keep(top + explain)
        confidences = gather_evidence(search, ranking).confidences(self.scorers).tolist()
        origins = find_origins(search, ranking)
        parses = ranking.hypotheses.parses.tolist()
        explainer = Explainer(search, ranking, self.direction, self.scorers)
        found: list[list[Ranked]] = [[] for _ in forest.reading_probabilities]
        for at, text in enumerate(ranking.texts):
            earlier = found[text.phrase]
            if len(earlier) == top:
                continue
            confidence = _within_reach(round(confidences[at] * forest.reading_probabilities[text.phrase], 4), earlier)
            ranked = Ranked(text.rendered, parses[text.written_row], confidence, text.share, origins[at])
            if explain:
                runner_up = next(
                    (other for other in ranking.texts[at + 1 : at + 2] if other.phrase == text.phrase), None
                )
                ranked = ranked._replace(
                    evidence=explainer.evidence(text), explanation=explainer.in_words(text, runner_up)
                )
            earlier.append(ranked)
        return found

    def describe(self, forest: Forest) -> Scene:
        """Each node's candidates, weighed in their context."""
        grid = find_candidates(forest, self.direction, self._field)
        link_scores = add_context(grid, forest, self.direction, self._field)
        bonuses = self.domain.word_bonuses if self.domain else None
        word_scores = grid.log_probabilities(self.scorers.word_scorer, bonuses)
        return Scene(forest, grid, word_scores, link_scores, self.direction, self._field)

    def search(self, scene: Scene) -> Search:
        return Search(scene, self.scorers.link_scorer, self.beam)


def _within_reach(confidence: float, earlier: Sequence[Ranked]) -> float:
    """A runner-up is no surer than the translation before it, nor than what those before it leave."""
    if not earlier:
        return confidence
    left = round(max(1 - sum(ranked.confidence for ranked in earlier), 0), 4)
    return min(confidence, earlier[-1].confidence, left)
