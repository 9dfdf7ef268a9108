"""Why a translation was chosen: where it comes from, what supports it, and why it beat the runner-up."""

from collections.abc import Iterator

import numpy as np

from xlgen.formats.squeeze import COUNT_LIST
from xlgen.model.features import COLUMN, EVIDENCE, LINK_FEATURES, WORD_FEATURES
from xlgen.model.phrases import Direction
from xlgen.model.scorers import Scorers
from xlgen.terms.candidates import Origin
from xlgen.translate.attach import ALIGNED_ROWS
from xlgen.translate.ranking import Ranking, Text
from xlgen.translate.search import Search

_ATTESTING = [COLUMN["attested_weight"], COLUMN["dictionary_weight"]]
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
    grid, attachments, hypotheses = search.grid, search.attachments, ranking.hypotheses
    rows = np.array([text.row if text.whole_row < 0 else text.whole_row for text in ranking.texts], np.intp)
    sizes, chosen = search.forest.sizes[hypotheses.parses[rows]], hypotheses.chosen[rows]
    nodes, slots = attachments.nodes[chosen[:, 0]], attachments.slots[chosen[:, 0]]
    is_listed = grid.facts[nodes, slots][:, _ATTESTING].any(axis=1)
    is_aligned = attachments.look_up(ALIGNED_ROWS[:, None], chosen[:, min(1, chosen.shape[1] - 1)]).any(axis=0)
    is_attested = np.where(sizes == 1, is_listed, is_aligned & (sizes == 2))
    origins: list[Origin] = ["attested" if attested else "composed" for attested in is_attested.tolist()]
    for at in ((sizes == 1) & (slots >= grid.listed[nodes])).nonzero()[0].tolist():
        origins[at] = grid.extras[nodes[at], slots[at]].origin
    return origins


class Explainer:
    def __init__(self, search: Search, ranking: Ranking, direction: Direction, scorers: Scorers) -> None:
        self._search, self._hypotheses, self._direction, self._scorers = search, ranking.hypotheses, direction, scorers

    def evidence(self, text: Text) -> dict[str, float]:
        """By how much the score, a log of odds, would fall if each kind of evidence had nothing to say."""
        attachments, chosen = self._search.attachments, self._chosen(text.row)
        of_words = self._search.grid.features[attachments.nodes[chosen], attachments.slots[chosen]]
        of_links = attachments.features(chosen).T

        def score(without: str | None) -> float:
            words = of_words * np.array([feature.evidence != without for feature in WORD_FEATURES])
            links = of_links * np.array([feature.evidence != without for feature in LINK_FEATURES])
            return float(self._scorers.word_scorer(words).sum() + self._scorers.link_scorer(links).sum())

        return {evidence: round(score(None) - score(evidence), 2) for evidence in EVIDENCE}

    def in_words(self, text: Text, runner_up: Text | None) -> str:
        """`wine → vino: in 9 term lists (food). red → rosso: … Ahead of “vino nero”: term lists favour it.`"""
        chosen = self._chosen(text.row if text.whole_row < 0 else text.whole_row).tolist()
        sentences = [self._support(attachment) for attachment in chosen]
        if len(chosen) > 1 and self._search.attachments.look_up(ALIGNED_ROWS[:, None], chosen[1:]).any(axis=0).all():
            sentences.append("Translators have joined these words in this way")
        if runner_up:
            ours, theirs = self.evidence(text), self.evidence(runner_up)
            leads = sorted(((ours[name] - theirs[name], name) for name in EVIDENCE), reverse=True)
            reasons = [_ADVANTAGES[name] for lead, name in leads[:2] if lead >= _LEAST_ADVANTAGE]
            sentences.append(f"Ahead of “{runner_up.rendered.text}”: {', and '.join(reasons) or 'on balance'}")
        return ". ".join(sentences) + "."

    def _support(self, attachment: int) -> str:
        forest, grid, attachments = self._search.forest, self._search.grid, self._search.attachments
        node, slot = int(attachments.nodes[attachment]), int(attachments.slots[attachment])
        words, shape = forest.trees[forest.parses[node]]
        source = words[shape.nodes[node - forest.firsts[forest.parses[node]]].word].text
        if extra := grid.extras.get((node, slot)):
            return f"{source} → {extra.lexeme.lemma}: {_BY_ORIGIN.get(extra.origin, extra.origin)}"
        lemma = next(filter(None, self._direction.target.lexicon.forms(grid.entries[node, slot])))
        reasons = self._reasons(grid.facts[node, slot].tolist(), int(grid.first_rows[node]) + slot)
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
        return self._hypotheses.chosen[row, : self._search.forest.sizes[self._hypotheses.parses[row]]]
