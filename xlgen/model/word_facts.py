"""A candidate's features out of context, from the bytes that a model keeps of it and of its two entries."""

from collections.abc import Mapping, Sequence

import numpy as np

from xlgen.composition.network import rectify
from xlgen.formats.squeeze import STEPS
from xlgen.languages.lexicon import IS_TERM, IS_UNLISTED, Lexicon
from xlgen.languages.links import ADJECTIVE_BEFORE, IS_BARE, IS_PLURAL, IS_ROOT, LINKS
from xlgen.languages.tags import ADJ
from xlgen.model.features import CANDIDATE_FACTS, COLUMN, CONTEXT_FEATURES, SOURCE_FACTS, WORD_FEATURES

SITUATIONS = np.where(IS_BARE, 2, IS_PLURAL | (np.arange(LINKS) == ADJECTIVE_BEFORE))  # by link
_SITUATED_COLUMNS = COLUMN["alignment_probability_0"] + SITUATIONS
_TARGET_FACTS = (
    "target_count",
    "target_alignment_count",
    "target_is_adjective",
    "target_is_term",
    "target_is_unlisted",
)
_NODE_FACTS = (*SOURCE_FACTS, "source_is_adjective", "source_is_term", "is_root", "bias")


class WordFacts:
    def __init__(
        self, source: Lexicon, target: Lexicon, source_facts: np.ndarray, alignment_counts: np.ndarray
    ) -> None:
        self._source, self._target = source, target
        self._source_facts, self._alignment_counts = source_facts, alignment_counts

    def features(
        self, sources: np.ndarray, links: np.ndarray, owners: np.ndarray, targets: np.ndarray, facts: np.ndarray
    ) -> np.ndarray:
        """`WORD_FEATURES`, with context at 0. Shape: (features, candidates).

        `sources` and their `links` are (words,). Each candidate has a word among them in `owners`, an entry in
        `targets`, and a row of `facts` (candidates, `CANDIDATE_FACTS`).
        """
        source, target = self._source, self._target
        source_flags = _FLAGS.take(source.pos[sources] << 2 | source.traits[sources], axis=0)[:, :2]
        by_word = np.concatenate([self._source_facts.take(sources, axis=0), source_flags, _LINK_FLAGS[links]], axis=1)
        # A guessed word has no entry to keep its best spelling.
        np.maximum.at(by_word[:, _SPELLING], owners, facts[:, COLUMN["spelling_probability"]])

        situated = facts[np.arange(len(facts)), _SITUATED_COLUMNS[links][owners], None]
        target_counts = target.counts[targets, None], self._alignment_counts[targets, None]
        target_flags = _FLAGS.take(target.pos[targets] << 2 | target.traits[targets], axis=0)
        columns = [facts, situated, *target_counts, target_flags, by_word.take(owners, axis=0)]
        return rectify(_TERMS.dot(np.concatenate(columns, axis=1).astype(np.float32).T))


def _flags(*columns: np.ndarray) -> np.ndarray:
    """Bytes along a last axis, in which a flag that is set is worth 1."""
    return np.stack(columns, axis=-1) * np.uint8(STEPS)


def _terms(facts: Sequence[str]) -> np.ndarray:
    """The weight of each fact in each feature. Shape: (features, facts)."""
    sums: list[Mapping[str, float]] = [{} for _ in CONTEXT_FEATURES]
    sums += [feature.terms or {feature.name: 1} for feature in WORD_FEATURES[len(sums) :]]
    return np.array([[terms.get(fact, 0) / STEPS for fact in facts] for terms in sums], np.float32)


_TERMS = _terms([*CANDIDATE_FACTS, "situated_alignment_probability", *_TARGET_FACTS, *_NODE_FACTS])
_POS, _TRAITS = divmod(np.arange(64), 4)
_FLAGS = _flags(_POS == ADJ, _TRAITS & IS_TERM > 0, _TRAITS & IS_UNLISTED > 0)  # (4 * pos + traits, flags)
_LINK_FLAGS = _flags(IS_ROOT, np.ones(LINKS, np.bool_))
_SPELLING = _NODE_FACTS.index("source_spelling_probability")
