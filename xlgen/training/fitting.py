"""Fitting one direction's scorers to references: words first, then links, then the confidence."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from xlgen.composition.choices import Choices, fit_network
from xlgen.composition.network import Network
from xlgen.formats.references import Reference
from xlgen.languages.tokens import key_of
from xlgen.model.features import LINK_ROW, SCORERS
from xlgen.model.fields import FIELDS
from xlgen.model.phrases import Direction
from xlgen.model.scorers import Scorers
from xlgen.training.references import ReferenceSet
from xlgen.translate.confidence import gather_evidence
from xlgen.translate.engine import Engine
from xlgen.translate.forest import Forest
from xlgen.translate.parse import Parser
from xlgen.translate.ranking import rank
from xlgen.translate.render import Rendered
from xlgen.translate.search import Beam
from xlgen.translate.writing import Writer

_TRAINING_BEAM = Beam(8.0, 30)
_LINK_ROUNDS = 2
_JUDGED = 3  # translations of each phrase, for the calibrators
_SENSE_WEIGHT = 5.0
# References that were extracted word by word lack the free translations, and so underrate a term against its words.
_TERM_LEAD = 0.3
# In log odds. Held-out rows are clean noun phrases, where real lists also have typing slips and free wordings.
_FIELD_CAUTION = 0.3
_FIELD_WEIGHT = 0.3  # of a field's references, for the scorers that are told no field


class _Size(NamedTuple):
    width: int
    penalty: float
    stiffness: float = 1.0


_GENERAL_SIZES = {
    "word_scorer": _Size(16, 14.0),
    "link_scorer": _Size(16, 14.0),
    "calibrator": _Size(4, 6.0),
    "word_calibrator": _Size(0, 1.0, 20.0),
}
# A field's scorers are the general ones plus a correction.
_FIELD_SIZES = {
    "word_scorer": _Size(8, 14.0, 5.0),
    "link_scorer": _Size(8, 14.0, 5.0),
    "calibrator": _Size(0, 1.0, 10.0),
    "word_calibrator": _Size(0, 1.0, 20.0),
}


class Fitted(NamedTuple):
    general: Scorers
    field: Scorers

    def pack(self, name: str) -> dict[str, np.ndarray]:
        return self.general.pack(name) | self.field.pack(f"{name}.field")


class _Parsed(NamedTuple):
    """A set of references as the engine will meet it."""

    forest: Forest
    expected: list[Sequence[Reference]]  # by phrase
    weights: np.ndarray  # by phrase
    field: str | None


@dataclass
class Fitter:
    direction: Direction
    without: Collection[str]
    seed: int

    def __post_init__(self) -> None:
        self._parser = Parser(self.direction)

    def fit_words(self, sets: Sequence[ReferenceSet]) -> Scorers:
        """The general word scorer alone."""
        unfitted = Scorers.unfitted(self.without)
        choices = [self._word_choices(parsed, unfitted) for parsed in self._parse(sets, with_field=False)]
        return self._fit("word_scorer", choices, unfitted, unfitted, _GENERAL_SIZES)

    def fit_ranking(self, sets: Sequence[ReferenceSet]) -> Fitted:
        """The scorers of words and links."""
        general = self._fit_ranking(self._parse(sets, False), Scorers.unfitted(self.without), _GENERAL_SIZES, None)
        fielded = self._parse([found for found in sets if found.field], True)
        return Fitted(general, self._fit_ranking(fielded, general, _FIELD_SIZES, general))

    def fit_confidence(self, sets: Sequence[ReferenceSet], general: Scorers) -> Scorers:
        """Scorers look surer than they are on their own references, so each half is judged by the other half's."""
        judged, unfitted = [], Scorers.unfitted(self.without)
        for half in (0, 1):
            others = self._parse([found.half(1 - half) for found in sets], False)
            scorers = self._fit_ranking(others, unfitted, _GENERAL_SIZES, general)
            held_out = self._parse([found.half(half) for found in sets if found.calibrates], False)
            judged += [self._judged(parsed, scorers) for parsed in held_out]
        return self._fit_calibrators(judged, general, general, _GENERAL_SIZES)

    def fit_field_confidence(self, sets: Sequence[ReferenceSet], fitted: Fitted) -> Scorers:
        """On a model that has never seen the lists that `sets` come from."""
        held_out = self._parse([found for found in sets if found.calibrates and found.field], True)
        judged = [self._judged(parsed, fitted.field) for parsed in held_out]
        scorers = self._fit_calibrators(judged, fitted.field, fitted.general, _FIELD_SIZES)
        bias = scorers.calibrator.output_bias - _FIELD_CAUTION * bool(judged)
        return scorers._replace(calibrator=scorers.calibrator._replace(output_bias=bias))

    def _fit_calibrators(
        self, judged: Sequence[dict[str, Choices]], scorers: Scorers, prior: Scorers, sizes: dict[str, _Size]
    ) -> Scorers:
        for name in ("calibrator", "word_calibrator"):
            scorers = self._fit(name, [found.get(name) for found in judged], scorers, prior, sizes)
        return scorers

    def _fit_ranking(
        self, parsed: Sequence[_Parsed], prior: Scorers, sizes: dict[str, _Size], start: Scorers | None
    ) -> Scorers:
        """A `start` finds the rivals to learn from, which saves a round."""
        scorers = self._fit(
            "word_scorer", [self._word_choices(one, prior) for one in parsed], start or prior, prior, sizes
        )
        for _ in range(1 if start else _LINK_ROUNDS):
            choices = [self._link_choices(one, scorers) for one in parsed]
            scorers = self._fit("link_scorer", choices, scorers, prior, sizes)
        linear = scorers.link_scorer.linear.copy()
        linear[LINK_ROW["term_best_labelled"]] += _TERM_LEAD * ("lists" not in self.without)
        return scorers._replace(link_scorer=scorers.link_scorer._replace(linear=linear))

    def _fit(
        self, name: str, choices: Sequence[Choices | None], scorers: Scorers, prior: Scorers, sizes: dict[str, _Size]
    ) -> Scorers:
        """`scorers`, with the one of this name fitted afresh from the `prior`'s."""
        network: Network = getattr(prior, name)
        if found := [part for part in choices if part]:
            is_used = np.array([feature.evidence not in self.without for feature in SCORERS[name]])
            width, penalty, stiffness = sizes[name]
            network = fit_network(Choices.joined(found), network, is_used, width, penalty, self.seed, stiffness)
        return scorers._replace(**{name: network})

    def _parse(self, sets: Sequence[ReferenceSet], with_field: bool) -> list[_Parsed]:
        parsed = []
        for references, field, _ in sets:
            if forest := self._parser.parse(list(references))[0]:
                expected = list(references.values())
                # References that give only the noun are there to test its sense, which other lists seldom do.
                weights = np.array([1.0 if _is_whole(alternatives) else _SENSE_WEIGHT for alternatives in expected])
                weights *= _FIELD_WEIGHT if field and not with_field else 1
                parsed.append(_Parsed(forest, expected, weights, FIELDS[field - 1] if with_field else None))
        return parsed

    def _word_choices(self, parsed: _Parsed, scorers: Scorers) -> Choices | None:
        """A candidate is right if one of its forms stands in a reference."""
        forest, engine = parsed.forest, Engine(self.direction, field=parsed.field, scorers=scorers)
        candidates, phrases = engine.describe(forest).candidates, forest.phrases[forest.parses]  # (nodes,)
        is_judged = np.array(list(map(_is_whole, parsed.expected)))[phrases] | ~forest.is_modifier
        is_weighed = is_judged[candidates.nodes]
        for row, candidate in candidates.extras.items():
            is_weighed[row] &= candidate.probability is None
        rows = is_weighed.nonzero()[0]
        nodes = candidates.nodes[rows]
        texts = [[f" {key_of(found.target or found.noun or '')} " for found in refs] for refs in parsed.expected]
        is_alone, grammar = forest.sizes[forest.parses] == 1, self.direction.target.grammar
        spellings_by_forms: dict[tuple[str, ...], list[str]] = {}
        matches: list[str] = []
        for node, row in zip(nodes.tolist(), rows.tolist(), strict=True):
            extra = candidates.extras.get(row)
            forms = extra.lexeme.forms if extra else engine.renderer.forms(int(candidates.entries[row]))
            if forms not in spellings_by_forms:
                keys = {key_of(form) for form in forms if form}
                spellings_by_forms[forms] = [f" {key} " for key in keys.union(*map(grammar.short_spellings, keys))]
            pairs = ((spelling, text) for spelling in spellings_by_forms[forms] for text in texts[phrases[node]])
            found = (spelling for spelling, text in pairs if (spelling == text if is_alone[node] else spelling in text))
            matches.append(max(found, key=len, default=""))
        is_right = _is_whole_match(matches, nodes.tolist())
        weights = np.exp(forest.log_probabilities)[forest.parses] * parsed.weights[phrases]  # (nodes,)
        return Choices.or_none(candidates.features.T[rows], nodes, is_right, weights[nodes]) if len(nodes) else None

    def _link_choices(self, parsed: _Parsed, scorers: Scorers) -> Choices | None:
        """The hypotheses of each phrase that has a right one."""
        engine = Engine(self.direction, _TRAINING_BEAM, parsed.field, scorers)
        search = engine.search(engine.describe(parsed.forest))
        hypotheses = search.run()
        phrases = parsed.forest.phrases[hypotheses.parses]
        is_right = _judge(Writer(search, engine.renderer, hypotheses).write_all(), phrases.tolist(), parsed.expected)
        kept = np.flatnonzero(np.isin(phrases, phrases[is_right]))
        if not len(kept):
            return None
        hypotheses, phrases = hypotheses[kept], phrases[kept]
        owners, steps = np.nonzero(hypotheses.chosen >= 0)
        used, columns = np.unique(hypotheses.chosen[owners, steps], return_inverse=True)
        features = np.ascontiguousarray(search.attachments.features(used).T)
        members = sparse.csr_array((np.ones(len(owners), np.float32), (owners, columns)))
        offsets = hypotheses.scores - members @ scorers.link_scorer(features)[:, 0]
        return Choices(features, members, offsets, phrases, is_right[kept], parsed.weights[phrases])

    def _judged(self, parsed: _Parsed, scorers: Scorers) -> dict[str, Choices]:
        """For each calibrator, the likelier translations and whether they are right."""
        engine = Engine(self.direction, field=parsed.field, scorers=scorers)
        search = engine.search(engine.describe(parsed.forest))
        ranking = rank(search, engine.renderer, np.full(len(parsed.expected), _JUDGED))
        phrases, evidence = ranking.phrases.tolist(), gather_evidence(search, ranking)
        is_right = _judge(ranking.rendered, phrases, parsed.expected)
        # A reference that gives the noun alone is easier to meet than a whole phrase, and would inflate the confidence.
        is_used = np.array([_is_whole(parsed.expected[phrase]) for phrase in phrases], np.bool_)
        by_calibrator = {
            "calibrator": (evidence.of_phrase, np.flatnonzero(is_used & ~evidence.is_word)),
            "word_calibrator": (evidence.of_word, np.flatnonzero(is_used & evidence.is_word)),
        }
        return {
            name: Choices.or_none(features[rows], np.arange(len(rows)), is_right[rows], parsed.weights[phrases][rows])
            for name, (features, rows) in by_calibrator.items()
            if len(rows)
        }


def _is_whole_match(matches: Sequence[str], nodes: Sequence[int]) -> np.ndarray:
    """Where `nome utente` stands in the reference, the same word's candidate `utente` is not right."""
    by_node = defaultdict(set)
    for match, node in zip(matches, nodes, strict=True):
        by_node[node].add(match)
    pairs = zip(matches, nodes, strict=True)
    return np.array(
        [bool(match) and all(match not in other for other in by_node[node] - {match}) for match, node in pairs]
    )


def _is_whole(alternatives: Sequence[Reference]) -> bool:
    return any(reference.target for reference in alternatives)


def _judge(rendered: Sequence[Rendered], phrases: Sequence[int], expected: Sequence[Sequence[Reference]]) -> np.ndarray:
    texts = [{(found.target or "").lower() for found in alternatives} for alternatives in expected]
    nouns = [{found.noun.lower() for found in refs if found.noun and not found.target} for refs in expected]
    verdicts = (
        found.text.lower() in texts[phrase] or (found.noun or "").lower() in nouns[phrase]
        for found, phrase in zip(rendered, phrases, strict=True)
    )
    return np.fromiter(verdicts, np.bool_)
