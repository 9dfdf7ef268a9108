"""From labels to their best translations as tokens, with everything that ranks them and gives their confidence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlgen.constructions.tables import TARGET_WIDTH, ConstructionTable
from xlgen.constructions.tokens import Label
from xlgen.constructions.words import LabelLanguage
from xlgen.ragged import log_softmax, number_distinct, prune, runs
from xlgen.translate.labels.batch import Batch, number_rows
from xlgen.translate.labels.beam import LabelBeam
from xlgen.translate.labels.chart import Chart
from xlgen.translate.labels.fluency import Fluency
from xlgen.translate.labels.joins import link_words
from xlgen.translate.labels.options import find_options
from xlgen.translate.labels.pieces import parts_of
from xlgen.translate.labels.proposals import Proposed
from xlgen.translate.labels.rules import gather_rules
from xlgen.translate.labels.scorer import Indicators, Scorer


class Hypotheses(NamedTuple):
    """Translations, side by side for each label. The pairs are those of `Derivations`."""

    labels: np.ndarray
    tokens: tuple[np.ndarray, np.ndarray]
    options: tuple[np.ndarray, np.ndarray]
    indicator_groups: Sequence[Indicators]
    option_features: np.ndarray  # (options, OPTION_FEATURES)
    fluency: np.ndarray  # (translations, FLUENCY_FEATURES)
    option_words: tuple[np.ndarray, np.ndarray]  # each option's source and target side
    source_keys: list[str]
    keys: list[str]  # of the target words

    @property
    def indicators(self) -> tuple[np.ndarray, np.ndarray]:
        owners, indicators = zip(*(group.pairs() for group in self.indicator_groups), strict=True)
        return np.concatenate(owners), np.concatenate(indicators)

    def scores(self, scorer: Scorer) -> np.ndarray:
        count = len(self.labels)
        option_scores = np.bincount(self.options[0], scorer.option_scores(self.option_features)[self.options[1]], count)
        return option_scores + self.indicator_scores(scorer) + np.add.reduce(self.fluency * scorer.fluency, axis=1)

    def indicator_scores(self, scorer: Scorer) -> np.ndarray:
        return np.add.reduce([group.scores(scorer.indicators, len(self.labels)) for group in self.indicator_groups])

    def rank(self, scorer: Scorer) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The translations by label and best first; their shares; and the calibrator's input for each label's best."""
        scores = self.scores(scorer)
        order = prune(scores, self.labels, np.inf, len(scores))
        log_shares = log_softmax(scores[order], self.labels)[0]
        shares, starts = np.exp(log_shares), runs(self.labels)[0]
        best = order[starts]
        place = np.full(len(order), -1)
        place[best] = np.arange(len(best))
        uses = (place[self.options[0]] >= 0).nonzero()[0]
        users, used = place[self.options[0][uses]], self.option_features.T.take(self.options[1][uses], axis=1)
        option_totals = [np.bincount(users, feature, len(best)) for feature in used]
        lengths = np.bincount(self.tokens[0])[best]
        entropies = -np.add.reduceat(shares * log_shares, starts)
        of_list = log_shares[starts], np.log(1.02 - shares[starts]), entropies, np.log(lengths), lengths == 1
        return order, shares, np.column_stack((*of_list, self.fluency[best], *option_totals)).astype(np.float32)


class Decoder(NamedTuple):
    source: LabelLanguage
    target: LabelLanguage
    tables: Sequence[ConstructionTable]  # the bundled one, then any memories
    beam: LabelBeam = LabelBeam()

    def decode(self, labels: Sequence[Label], proposed: Proposed, scorer: Scorer) -> Hypotheses:
        """Every token needs a proposal of its own, so that every label gets a translation."""
        batch = Batch(labels, self.source, self.target)
        links = number_rows(link_words(self.target.grammar), batch.target_words, TARGET_WIDTH)
        matches, rules = gather_rules(batch, self.tables[0], self.tables[1:], proposed)
        options = find_options(batch, matches, rules, self.tables, scorer, self.beam)
        fluency = Fluency(batch, self.tables, scorer)
        found = Chart(batch, rules, options, links, fluency, scorer, self.beam).search()
        owners, tokens = found.tokens
        features, indicators = fluency.describe(found.labels, found.masses, owners, *parts_of(tokens))
        used, option_numbers = number_distinct(found.options[1])
        return Hypotheses(
            found.labels,
            found.tokens,
            (found.options[0], option_numbers),
            (found.indicators, *indicators),
            options.features(used).T,
            features,
            (
                rules.sources.take(options.places.patterns[used], axis=0),
                rules.targets.take(options.rules[used], axis=0),
            ),
            batch.source_words.keys,
            batch.target_words.keys,
        )
