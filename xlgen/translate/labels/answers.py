"""From ranked hypotheses to results: text, confidence, origin, and on request the reasons."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from xlgen.constructions.tables import SLOT_KEY
from xlgen.constructions.tokens import GLUE, Label, is_literal, literal_text
from xlgen.constructions.words import TERM, LabelLanguage, term_text
from xlgen.formats.squeeze import starts_of
from xlgen.terms.candidates import Origin
from xlgen.translate.labels.capitals import Capitals
from xlgen.translate.labels.decoder import Hypotheses
from xlgen.translate.labels.pieces import parts_of
from xlgen.translate.labels.scorer import FLUENCY_FEATURES, OPTION_FEATURES, Scorer
from xlgen.translate.labels.writing import write
from xlgen.translate.results import Result, Translation, align_all

_HIGHEST_CONFIDENCE = 0.98
_COLUMNS = [list(OPTION_FEATURES).index(name) for name in ("rules", "attested", "memory_attested", "copy", "literal")]


class Answers:
    """`proposed_capitals` are those of `Proposed`."""

    def __init__(
        self,
        found: Hypotheses,
        scorer: Scorer,
        language: LabelLanguage,
        capitals: Capitals,
        proposed_capitals: Sequence[Mapping[str, str]],
    ) -> None:
        self._found, self._scorer, self._language, self._capitals = found, scorer, language, capitals
        self._proposed_capitals = proposed_capitals
        owners, tokens = found.tokens
        self._starts = starts_of(np.bincount(owners)).data
        self._words, self._noun_cells, self._adjective_cells = (part.data for part in parts_of(tokens))
        used = found.option_features.T[_COLUMNS].take(found.options[1], axis=1)
        self._uses = np.array([np.bincount(found.options[0], row) for row in used]).T

    def results(self, rows: Sequence[str], labels: Sequence[Label], top: int, explain: bool) -> list[Result]:
        order, shares, evidence = self._found.rank(self._scorer)
        starts = self._found.labels.searchsorted(np.arange(len(labels) + 1))
        confidences = _confidences(self._scorer.confidences(evidence), shares, starts)
        results = []
        for row, label, start, stop in zip(rows, labels, starts.tolist(), starts[1:].tolist(), strict=False):
            translations: dict[str, Translation] = {}
            for rank in range(start, stop):
                translation = self._translation(row, label, int(order[rank]), confidences[rank], shares[rank], explain)
                translations.setdefault(translation.text, translation)
                if len(translations) == top:
                    break
            results.append(Result(row, "ok", tuple(translations.values())))
        return results

    def _translation(
        self, row: str, label: Label, number: int, confidence: float, share: float, explain: bool
    ) -> Translation:
        tokens = slice(self._starts[number], self._starts[number + 1])
        keys = list(map(self._found.keys.__getitem__, self._words[tokens]))
        cells = list(zip(self._noun_cells[tokens], self._adjective_cells[tokens], strict=True))
        proposed = self._proposed_capitals[self._found.labels[number]]
        text = write(label, keys, cells, self._language, self._capitals, proposed)
        alignment = align_all(len(row.split()), len(text.split()))
        translation = Translation(text, None, None, round(float(confidence), 4), float(share), alignment)
        translation.origin = self._origin(number, keys)
        if explain:
            self._explain(translation, number)
        return translation

    @cached_property
    def _grammar_scores(self) -> np.ndarray:
        return self._found.indicator_scores(self._scorer)

    def _origin(self, number: int, keys: Sequence[str]) -> Origin:
        rules, attested, remembered, copied, literals = self._uses[number].tolist()
        if TERM in "".join(keys):
            return "glossary"
        if remembered:
            return "memory"
        if attested == rules == 1:
            return "attested"
        return "copied" if copied + literals == rules else "composed"

    def _explain(self, translation: Translation, number: int) -> None:
        found, scorer = self._found, self._scorer
        options = found.options[1][found.options[0] == number]
        is_of_memory = np.array([name.startswith("memory") for name in FLUENCY_FEATURES])
        fluency = found.fluency[number] * scorer.fluency
        evidence = {
            "constructions": scorer.options(found.option_features[options]).sum(),
            "grammar": self._grammar_scores[number],
            "fluency": fluency[~is_of_memory].sum(),
            "memory": fluency[is_of_memory].sum(),
        }
        translation.evidence = {name: round(float(value), 2) for name, value in evidence.items() if value}
        sources, targets = (words[options].tolist() for words in found.option_words)
        steps = (
            f"{_spell(source, found.source_keys)} → {_spell(target, found.keys)}"
            for source, target in zip(sources, targets, strict=True)
        )
        translation.explanation = "; ".join(steps)


def _confidences(best: np.ndarray, shares: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The runners-up divide what the best leaves, by their shares, and never pass it."""
    best, first_shares = np.minimum(best, _HIGHEST_CONFIDENCE), shares[starts[:-1]]
    scales = np.minimum(best / first_shares, (1 - best) / np.maximum(1 - first_shares, 1e-6))
    confidences = shares * scales.repeat(np.diff(starts))
    confidences[starts[:-1]] = best
    return confidences


def _spell(words: Sequence[int], keys: Sequence[str]) -> str:
    return " ".join(_spell_key(keys[word]) for word in words if word)


def _spell_key(key: str) -> str:
    if key.startswith(TERM):
        return term_text(key)
    return "X" if key == SLOT_KEY else literal_text(key).strip(GLUE) if is_literal(key) else key
