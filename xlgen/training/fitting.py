"""Fitting one direction's three scorers to references: words first, then links, then the confidence."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from xlgen.composition.network import Network
from xlgen.formats.references import Reference
from xlgen.formats.squeeze import log_counts
from xlgen.languages.links import ADJECTIVE_AFTER, ADJECTIVE_BEFORE, BARE, ROOT
from xlgen.languages.tags import ADJ
from xlgen.languages.tokens import key_of
from xlgen.model.features import COLUMN, CONFIDENCE_FEATURES, LINK_FEATURES, SCORERS, WORD_FEATURES
from xlgen.model.phrases import Direction
from xlgen.ragged import log_softmax, prune
from xlgen.training import no_references
from xlgen.training.candidates import Candidates, at
from xlgen.training.choice_model import Choices, fit_scorer, prior_scorer
from xlgen.translate.best import BestMethod
from xlgen.translate.candidates import find_options
from xlgen.translate.parse import Forest
from xlgen.translate.render import Rendered
from xlgen.translate.search import Beam

KEPT_CANDIDATES = 14
_TRAINING_BEAM = Beam(9.0, 36)
_WORD_NETWORK, _LINK_NETWORK, _CALIBRATOR = (16, 14.0), (16, 14.0), (4, 6.0)  # hidden units and penalty
_LINK_ROUNDS = 2
_FEWEST_HELD_OUT_WORDS = 50
_SENSE_WEIGHT = 5.0

References = Mapping[str, Sequence[Reference]]


@dataclass
class Fitter:
    """`arrays` is the model so far; each step adds its scorer to it."""

    arrays: dict[str, np.ndarray]
    manifest: Mapping[str, Any]
    codes: Sequence[str]
    references: References
    without: Collection[str]
    seed: int

    def __post_init__(self) -> None:
        self.name = "-".join(self.codes)
        for part, features in SCORERS.items():
            self._keep(part, prior_scorer(features, self.without))

    def fit_words(self) -> None:
        method, forest, expected = self._parse()
        if forest is None:
            return
        options = find_options(forest, method.direction)
        is_judged = np.array([any(reference.target for reference in own) for own in expected])[
            forest.phrases[forest.parses]
        ]
        is_allowed = options.is_allowed & (is_judged | (~forest.is_modifier))[:, None]
        nodes, slots = np.nonzero(is_allowed)
        keys = [[key_of(reference.target or reference.noun or "") for reference in own] for own in expected]
        is_right = np.zeros(len(nodes), np.bool_)
        for row, (node, slot) in enumerate(zip(nodes.tolist(), slots.tolist(), strict=True)):
            guess, parse = options.guesses.get((node, slot)), forest.parses[node]
            forms = guess.lexeme.forms if guess else method.engine.renderer.forms(int(options.entries[node, slot]))
            is_whole = forest.sizes[parse] == 1
            spellings = {key_of(form) for form in forms if form}
            spellings |= {
                short for form in spellings for short in method.direction.target.grammar.short_spellings(form)
            }
            is_right[row] = any(
                form == key if is_whole else f" {form} " in f" {key} "
                for form in spellings
                for key in keys[forest.phrases[parse]]
            )
        weights = np.exp(forest.chances) * _weights(expected)[forest.phrases]
        choices = Choices.or_none(options.features[nodes, slots], nodes, is_right, weights[forest.parses[nodes]])
        self._keep("word_scorer", fit_scorer(choices, WORD_FEATURES, self.without, *_WORD_NETWORK, self.seed))

    def fit_words_to_dictionary(self, unlisted: Candidates, dictionary: sparse.csr_array, words: np.ndarray) -> None:
        """Learn how far the other evidence can be trusted from `words`, whose dictionary entries it has not seen."""
        choices = None
        if len(words) >= _FEWEST_HELD_OUT_WORDS:
            self.arrays |= unlisted.pack(self.name)
            direction = Direction(self.arrays, self.manifest, *self.codes)
            own = unlisted[np.isin(unlisted.sources, words)]
            links = np.full(len(own.sources), ROOT)
            features = direction.word_facts.features(own.sources, links, own.targets[:, None], own.evidence[:, None])
            is_right = at(dictionary, own.sources, own.targets) > 0
            choices = Choices.or_none(features[:, 0], own.sources, is_right, np.ones(len(links)))
        self._keep("word_scorer", no_references.word_scorer(choices, self.without, self.seed))
        self._keep("link_scorer", no_references.link_scorer(self.without))
        self._keep("calibrator", no_references.calibrator())

    def prune_candidates(self, candidates: Candidates) -> Candidates:
        """The candidates worth their bytes. Context may call for the dictionary's, so they are spared longer."""
        direction = Direction(self.arrays, self.manifest, *self.codes)
        sources, targets, evidence = candidates.sources, candidates.targets[:, None], candidates.evidence[:, None]
        is_adjective = direction.source.lexicon.pos[sources] == ADJ
        best = np.full(len(sources), -np.inf)
        for noun_link, adjective_link in (
            (ROOT, ADJECTIVE_AFTER),
            (ROOT + 1, ADJECTIVE_BEFORE),
            (BARE, ADJECTIVE_BEFORE),
        ):
            features = direction.word_facts.features(
                sources, np.where(is_adjective, adjective_link, noun_link), targets, evidence
            )
            scores = direction.word_scorer(features[:, 0])[:, 0].astype(np.float64)
            shares, totals = log_softmax(scores, sources)
            best = np.maximum(best, shares - np.logaddexp(0, -totals))
        best += 1.0 * (candidates.evidence[:, COLUMN["dictionary_chance"]] > 50)
        np.maximum(best, -0.5, out=best, where=candidates.has_clues)
        rows = prune(best, sources, 9.0, KEPT_CANDIDATES)
        is_first = np.append(True, np.diff(sources[rows]) != 0)
        # A common word is asked for more often and in more senses, so it keeps less likely candidates.
        counts, zipfs = direction.source.lexicon.counts[sources[rows]], candidates.source_facts[sources[rows], 0]
        floor = -0.6 - 0.5 * log_counts(counts) - 0.3 * log_counts(zipfs)
        return candidates[rows[is_first | (best[rows] > floor)]]

    def fit_links(self) -> None:
        for _ in range(_LINK_ROUNDS):
            method, forest, expected = self._parse(_TRAINING_BEAM)
            if forest is None:
                return
            search = method.engine.search(forest)
            hypotheses = search.run()
            phrases = forest.phrases[hypotheses.parses]
            is_right = _judge(method.engine.write(search, hypotheses), phrases.tolist(), expected)
            hypotheses = hypotheses[kept := np.flatnonzero(np.isin(phrases, phrases[is_right]))]
            if not len(kept):
                return
            owners, steps = np.nonzero(hypotheses.edges >= 0)
            used, columns = np.unique(hypotheses.edges[owners, steps], return_inverse=True)
            features = search.edges.features.T[used]
            members = sparse.csr_array((np.ones(len(owners), np.float32), (owners, columns)))
            offsets = hypotheses.scores - members @ method.direction.link_scorer(features)[:, 0]
            choices = Choices(
                features, members, offsets, phrases[kept], is_right[kept], _weights(expected)[phrases[kept]]
            )
            self._keep("link_scorer", fit_scorer(choices, LINK_FEATURES, self.without, *_LINK_NETWORK, self.seed))

    def fit_confidence(self) -> None:
        """Scorers look surer than they are on their own references, so each half is judged by the other half's."""
        sources, judged = list(self.references), []
        for first in (0, 1):
            own, others = ({source: self.references[source] for source in sources[at::2]} for at in (first, 1 - first))
            fitter = replace(self, arrays=dict(self.arrays), references=others)
            fitter.fit_words()
            fitter.fit_links()
            fitter.references = own
            judged += fitter._judged_translations()
        if judged:
            features, is_right = map(np.concatenate, zip(*judged, strict=True))
            choices = Choices.or_none(features, np.arange(len(features)), is_right, np.ones(len(features)))
            self._keep("calibrator", fit_scorer(choices, CONFIDENCE_FEATURES, (), *_CALIBRATOR, self.seed))

    def _judged_translations(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """The confidence features of the likelier translations, and which are right; nothing if there are none."""
        method, forest, expected = self._parse()
        if forest is None:
            return []
        search = method.engine.search(forest)
        ranking = method.engine.rank(search, top=2)
        # A reference that gives the noun alone is easier to meet than a whole phrase, and would inflate the confidence.
        rows = np.flatnonzero([any(reference.target for reference in expected[phrase]) for phrase in ranking.phrases])
        if not len(rows):
            return []
        return [
            (
                method.engine.confidence_features(search, ranking)[rows],
                _judge(ranking.rendered, ranking.phrases, expected)[rows],
            )
        ]

    def _parse(self, beam: Beam = Beam()) -> tuple[BestMethod, Forest | None, list[Sequence[Reference]]]:  # noqa: B008
        method = BestMethod(Direction(self.arrays, self.manifest, *self.codes), beam)
        return method, method.parser.parse(list(self.references))[0], list(self.references.values())

    def _keep(self, part: str, network: Network) -> None:
        self.arrays |= network.pack(f"{self.name}.{part}")


def _weights(expected: Sequence[Sequence[Reference]]) -> np.ndarray:
    """References that give only the noun are there to test its sense, which other lists seldom do."""
    return np.array([1.0 if any(reference.target for reference in own) else _SENSE_WEIGHT for own in expected])


def _judge(rendered: Sequence[Rendered], phrases: Sequence[int], expected: Sequence[Sequence[Reference]]) -> np.ndarray:
    texts = [{(reference.target or "").lower() for reference in own} for own in expected]
    nouns = [
        {reference.noun.lower() for reference in own if reference.noun and not reference.target} for own in expected
    ]
    verdicts = (
        found.text.lower() in texts[at] or (found.noun or "").lower() in nouns[at]
        for found, at in zip(rendered, phrases, strict=True)
    )
    return np.fromiter(verdicts, np.bool_)
