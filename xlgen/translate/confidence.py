"""The probability that a translation is, to the letter, what a translator would have written."""

from typing import NamedTuple

import numpy as np

from xlgen.model.features import CONFIDENCE_FEATURES, LINK_ROW, SUMMED, WORD_CONFIDENCE_FEATURES, Feature
from xlgen.model.scorers import Scorers
from xlgen.translate.ranking import Ranking
from xlgen.translate.search import Search

_SUMMED_ROWS = np.array([LINK_ROW[name] for name in ("word_probability", *SUMMED)])[:, None, None]
_CEILING = 0.95  # of an estimate: even the plainest phrase is sometimes worded otherwise
_LEAST_LOG_ODDS, _MOST_LOG_ODDS = -9, 4.5


class ConfidenceEvidence(NamedTuple):
    """For each text of a ranking. A word alone and a phrase have a calibrator each."""

    of_phrase: np.ndarray  # (texts, `CONFIDENCE_FEATURES`)
    of_word: np.ndarray  # (texts, `WORD_CONFIDENCE_FEATURES`)
    is_word: np.ndarray  # (texts,)
    ceilings: np.ndarray  # (texts,) the least probability that a source of wording set for one of its words

    def confidences(self, scorers: Scorers) -> np.ndarray:
        log_odds = scorers.calibrator(self.of_phrase)[:, 0]
        if np.count_nonzero(self.is_word):
            log_odds = np.where(self.is_word, scorers.word_calibrator(self.of_word)[:, 0], log_odds)
        return np.minimum(
            1 / (1 + np.exp(-np.minimum(np.maximum(log_odds, _LEAST_LOG_ODDS), _MOST_LOG_ODDS))), self.ceilings
        )


def gather_evidence(search: Search, ranking: Ranking) -> ConfidenceEvidence:
    attachments, hypotheses = search.attachments, ranking.hypotheses
    rows, whole_rows, shares = ranking.rows, ranking.whole_rows, ranking.shares
    chosen = hypotheses.chosen.take(rows, axis=0).T  # (nodes, texts)
    by_node = attachments.look_up(_SUMMED_ROWS, chosen) * (chosen >= 0)  # (features, nodes, texts)
    words_score, *sums = np.add.reduce(by_node, axis=1)
    whole_weights = attachments.look_up(LINK_ROW["term_attested"], hypotheses.chosen[whole_rows, 0])
    columns = {
        **dict(zip(SUMMED, sums, strict=True)),
        "plain_estimate": _log_odds(np.sqrt(shares * np.exp(words_score))),
        "word_estimate": _log_odds(np.minimum(shares, np.exp(words_score))),
        "log_share": np.log(shares + 1e-9),
        "log_rest": np.log(1.01 - shares),
        "words_probability": words_score,
        "weakest_word": np.minimum.reduce(by_node[0]),
        "modifiers": search.forest.sizes[hypotheses.parses[rows]] - 1,
        "whole_is_attested": whole_weights * (whole_rows >= 0),
        "bias": np.ones(len(rows)),
    }

    def stacked(wanted: tuple[Feature, ...]) -> np.ndarray:
        return np.array([columns[feature.name] for feature in wanted], np.float32).T

    is_word = (columns["modifiers"] == 0) & (columns["source_is_term"] == 0)
    ceilings = _copy_ceilings(search, chosen)
    return ConfidenceEvidence(stacked(CONFIDENCE_FEATURES), stacked(WORD_CONFIDENCE_FEATURES), is_word, ceilings)


def _copy_ceilings(search: Search, chosen: np.ndarray) -> np.ndarray:
    """A phrase is no surer than a word that was copied into it on a guess."""
    copies = [(row, extra.probability) for row, extra in search.candidates.extras.items() if extra.origin == "copied"]
    if not copies:
        return np.ones(chosen.shape[1])
    by_candidate = np.ones(len(search.candidates.entries))
    for row, probability in copies:
        by_candidate[row] = probability or 1
    by_node = by_candidate[search.attachments.candidates[chosen]]
    return np.minimum.reduce(np.where(chosen >= 0, by_node, 1))


def _log_odds(estimates: np.ndarray) -> np.ndarray:
    probabilities = _CEILING * estimates + 1e-9
    return np.log(probabilities / (1 - probabilities))
