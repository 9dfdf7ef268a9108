"""From labels to their best translations as tokens, with everything that ranks them and gives their confidence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlgen.constructions.tables import TARGET_WIDTH, ConstructionTable
from xlgen.constructions.tokens import Label
from xlgen.constructions.words import LabelLanguage
from xlgen.ragged import log_softmax, runs
from xlgen.translate.labels.batch import Batch, number_rows
from xlgen.translate.labels.chart import Chart, link_words
from xlgen.translate.labels.fluency import Fluency
from xlgen.translate.labels.options import find_options
from xlgen.translate.labels.pieces import parts_of
from xlgen.translate.labels.proposals import Proposal
from xlgen.translate.labels.rules import gather_rules
from xlgen.translate.labels.scorer import Scorer


class Hypotheses(NamedTuple):
    """Translations, side by side for each label. The pairs are those of `Derivations`."""

    labels: np.ndarray
    tokens: tuple[np.ndarray, np.ndarray]
    options: tuple[np.ndarray, np.ndarray]
    indicators: tuple[np.ndarray, np.ndarray]
    option_features: np.ndarray  # (options, OPTION_FEATURES)
    fluency: np.ndarray  # (translations, FLUENCY_FEATURES)
    option_words: tuple[np.ndarray, np.ndarray]  # each option's source and target side
    source_keys: list[str]
    keys: list[str]  # of the target words

    def scores(self, scorer: Scorer) -> np.ndarray:
        count = len(self.labels)
        option_scores = np.bincount(self.options[0], scorer.options(self.option_features)[self.options[1], 0], count)
        indicator_scores = np.bincount(self.indicators[0], scorer.indicators[self.indicators[1]], count)
        return option_scores + indicator_scores + self.fluency @ scorer.fluency

    def rank(self, scorer: Scorer) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The translations by label and best first; their shares; and the calibrator's input for each label's best."""
        scores = self.scores(scorer)
        order = np.lexsort((-scores, self.labels))
        log_shares = log_softmax(scores[order], self.labels)[0]
        shares, starts = np.exp(log_shares), runs(self.labels)[0]
        best = order[starts]
        place = np.full(len(order), -1)
        place[best] = np.arange(len(best))
        is_used = place[self.options[0]] >= 0
        option_totals = np.zeros((len(best), self.option_features.shape[1]), np.float32)
        np.add.at(option_totals, place[self.options[0][is_used]], self.option_features[self.options[1][is_used]])
        lengths = np.bincount(self.tokens[0])[best]
        entropies = -np.add.reduceat(shares * log_shares, starts)
        of_list = log_shares[starts], np.log(1.02 - shares[starts]), entropies, np.log(lengths), lengths == 1
        return order, shares, np.column_stack((*of_list, self.fluency[best], option_totals)).astype(np.float32)


class Decoder(NamedTuple):
    source: LabelLanguage
    target: LabelLanguage
    tables: Sequence[ConstructionTable]  # the bundled one, then any memories

    def decode(self, labels: Sequence[Label], proposals: Sequence[Proposal], scorer: Scorer) -> Hypotheses:
        """Every token needs a proposal of its own, so that every label gets a translation."""
        batch = Batch(labels, self.source, self.target)
        links = number_rows(link_words(self.target.grammar), batch.target_words, TARGET_WIDTH)
        matches, rules = gather_rules(batch, self.tables[0], self.tables[1:], proposals)
        options = find_options(batch, matches, rules, self.tables, scorer)
        fluency = Fluency(batch, self.tables, scorer)
        found = Chart(batch, rules, options, links, fluency, scorer).search()
        owners, tokens = found.tokens
        features, indicator_owners, indicators = fluency.describe(found.labels, found.masses, owners, *parts_of(tokens))
        used, option_numbers = np.unique(found.options[1], return_inverse=True)
        return Hypotheses(
            found.labels,
            found.tokens,
            (found.options[0], option_numbers),
            (np.append(found.indicators[0], indicator_owners), np.append(found.indicators[1], indicators)),
            options.features[used],
            features,
            (rules.sources[options.places.patterns[used]], rules.targets[options.rules[used]]),
            batch.source_words.keys,
            batch.target_words.keys,
        )
