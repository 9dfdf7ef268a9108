"""Why a translation was chosen: where it comes from, what supports it, and why it beat the runner-up."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from xlgen.formats.squeeze import COUNT_LIST
from xlgen.model.features import COLUMN, EVIDENCE, LINK_FEATURES, WORD_FEATURES
from xlgen.model.phrases import Direction
from xlgen.model.scorers import Scorers
from xlgen.terms.candidates import Origin
from xlgen.translate.attach import ALIGNED_ROWS
from xlgen.translate.ranking import Ranking
from xlgen.translate.search import Search

_ATTESTING = np.array([[COLUMN["attested_weight"]], [COLUMN["dictionary_weight"]]])
_BY_ORIGIN = {
    "glossary": "from your glossary",
    "memory": "from your translation memory",
    "copied": "copied as it stands",
    "composed": "guessed from its spelling",
}
_ADVANTAGES = {
    "links": "translators choose its words more often",
    "dictionary": "the dictionaries favour its words",
    "lists": "term lists favour it",
    "spelling": "its spelling is closer to the source",
    "vectors": "its words are closer in meaning",
    "frequency": "its words are commoner",
    "composition": "it suits the whole phrase better",
    "clues": "the words beside it call for this sense",
    "pairs": "its words go together more often",
    "phrase-links": "translators have rendered these words together so",
}
_LEAST_ADVANTAGE = 0.3  # in log odds


def find_origins(search: Search, ranking: Ranking) -> list[Origin]:
    """A text is `attested` if a source has the whole phrase with this translation."""
    candidates, attachments, rows = search.candidates, search.attachments, ranking.telling_rows
    sizes, chosen = search.forest.sizes[ranking.hypotheses.parses[rows]], ranking.hypotheses.chosen.take(rows, axis=0)
    heads = attachments.candidates[chosen[:, 0]]
    is_listed = np.bitwise_or.reduce(candidates.facts[heads, _ATTESTING]) > 0
    is_aligned = np.add.reduce(attachments.look_up(ALIGNED_ROWS[:, None], chosen[:, min(1, chosen.shape[1] - 1)])) > 0
    is_attested = np.where(sizes == 1, is_listed, is_aligned & (sizes == 2))
    origins: list[Origin] = ["attested" if attested else "composed" for attested in is_attested.tolist()]
    alone = (sizes == 1).nonzero()[0] if candidates.extras else rows[:0]
    for at, row in zip(alone.tolist(), heads[alone].tolist(), strict=True):
        if extra := candidates.extras.get(row):
            origins[at] = extra.origin
    return origins


class Explainer:
    """A text is given by its place in the ranking."""

    def __init__(self, search: Search, ranking: Ranking, direction: Direction, scorers: Scorers) -> None:
        self._search, self._ranking, self._direction, self._scorers = search, ranking, direction, scorers

    @cached_property
    def _telling_rows(self) -> np.ndarray:
        return self._ranking.telling_rows

    def evidence(self, text: int) -> dict[str, float]:
        """By how much the score, a log of odds, would fall if each kind of evidence had nothing to say."""
        attachments, chosen = self._search.attachments, self._chosen(self._ranking.rows[text])
        of_words = self._search.candidates.features.T[attachments.candidates[chosen]]
        of_links = attachments.features(chosen).T

        def score(without: str | None) -> float:
            words = of_words * np.array([feature.evidence != without for feature in WORD_FEATURES])
            links = of_links * np.array([feature.evidence != without for feature in LINK_FEATURES])
            return float(self._scorers.word_scorer(words).sum() + self._scorers.link_scorer(links).sum())

        return {evidence: round(score(None) - score(evidence), 2) for evidence in EVIDENCE}

    def in_words(self, text: int) -> str:
        """`wine → vino: in 9 term lists (food). red → rosso: … Ahead of “vino nero”: term lists favour it.`"""
        ranking, runner_up = self._ranking, text + 1
        chosen = self._chosen(self._telling_rows[text]).tolist()
        sentences = [self._support(attachment) for attachment in chosen]
        if len(chosen) > 1 and self._search.attachments.look_up(ALIGNED_ROWS[:, None], chosen[1:]).any(axis=0).all():
            sentences.append("Translators have joined these words in this way")
        if runner_up < len(ranking.phrases) and ranking.phrases[runner_up] == ranking.phrases[text]:
            ours, theirs = self.evidence(text), self.evidence(runner_up)
            leads = sorted(((ours[name] - theirs[name], name) for name in EVIDENCE), reverse=True)
            reasons = [_ADVANTAGES[name] for lead, name in leads[:2] if lead >= _LEAST_ADVANTAGE]
            sentences.append(f"Ahead of “{ranking.rendered[runner_up].text}”: {', and '.join(reasons) or 'on balance'}")
        return ". ".join(sentences) + "."

    def _support(self, attachment: int) -> str:
        forest, candidates = self._search.forest, self._search.candidates
        row = int(self._search.attachments.candidates[attachment])
        node = candidates.nodes[row]
        source = forest.segmentations[forest.parses[node]].words[forest.nodes.word[node]].text
        if extra := candidates.extras.get(row):
            return f"{source} → {extra.lexeme.lemma}: {_BY_ORIGIN.get(extra.origin, extra.origin)}"
        lemma = next(filter(None, self._direction.target.lexicon.forms(int(candidates.entries[row]))))
        in_table = self._direction.candidates.starts[forest.entries[node]] + candidates.slots[row]
        reasons = self._reasons(candidates.facts[row].tolist(), int(in_table))
        return f"{source} → {lemma}: {', '.join(reasons) or 'only near it in spelling or in the vector space'}"

    def _reasons(self, facts: list[int], row: int) -> Iterator[str]:
        def count(name: str) -> int:
            return round(COUNT_LIST[facts[COLUMN[name]]])

        fields = self._direction.candidates.fields(row)[:3]
        of_fields = f" ({', '.join(fields)})" if fields else ""
        if lists := count("attesting_lists"):
            yield f"in {lists} term list{'s' * (lists > 1)}{of_fields}"
        if facts[COLUMN["labelled_weight"]]:
            yield "model-labelled" if lists == 1 else "one of them model-labelled"
        if facts[COLUMN["dictionary_weight"]]:
            yield "in the dictionary"
        if aligned := count("alignment_count") + count("list_alignment_count"):
            times = "once" if aligned == 1 else f"about {float(f'{aligned:.2g}'):,.0f} times"
            yield f"aligned {times} in translated text{'' if lists else of_fields}"

    def _chosen(self, row: int) -> np.ndarray:
        hypotheses = self._ranking.hypotheses
        return hypotheses.chosen[row, : self._search.forest.sizes[hypotheses.parses[row]]]
