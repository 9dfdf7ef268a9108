"""A candidate's features out of context, from the bytes that a model keeps of it and of its two entries."""

from collections.abc import Mapping, Sequence

import numpy as np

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

    def features(self, sources: np.ndarray, links: np.ndarray, targets: np.ndarray, facts: np.ndarray) -> np.ndarray:
        """`WORD_FEATURES`, with context at 0.

        Shapes: (n,) twice, (n, k) and (n, k, `CANDIDATE_FACTS`), to (n, k, features).
        """
        source, target = self._source, self._target
        situated = facts[np.arange(len(links)), :, _SITUATED_COLUMNS[links], None]
        target_counts = target.counts[targets, None], self._alignment_counts[targets, None]
        target_flags = _TARGET_FLAGS[target.pos[targets], target.traits[targets]]
        by_candidate = np.concatenate([facts, situated, *target_counts, target_flags], axis=2, dtype=np.float32)

        source_flags = _TARGET_FLAGS[source.pos[sources], source.traits[sources], :2]
        parts = [self._source_facts.take(sources, axis=0), source_flags, _LINK_FLAGS[links]]
        by_node = np.concatenate(parts, axis=1, dtype=np.float32)
        # A guessed word has no entry to keep its best spelling.
        np.maximum(by_node[:, _SPELLING], facts[:, 0, COLUMN["spelling_probability"]], out=by_node[:, _SPELLING])

        features = by_candidate.reshape(targets.size, -1).dot(_CANDIDATE_TERMS).reshape(*targets.shape, -1)
        features += by_node.dot(_NODE_TERMS)[:, None]
        return np.maximum(features, 0, out=features)


def _flags(*columns: np.ndarray) -> np.ndarray:
    """Bytes along a last axis, in which a flag that is set is worth 1."""
    return np.stack(np.broadcast_arrays(*columns), axis=-1) * np.uint8(STEPS)


def _terms(facts: Sequence[str]) -> np.ndarray:
    """The weight of each fact in each feature. Shape: (facts, features)."""
    sums: list[Mapping[str, float]] = [{} for _ in CONTEXT_FEATURES]
    sums += [feature.terms or {feature.name: 1} for feature in WORD_FEATURES[len(sums) :]]
    return np.array([[terms.get(fact, 0) / STEPS for terms in sums] for fact in facts], np.float32)


_CANDIDATE_TERMS = _terms([*CANDIDATE_FACTS, "situated_alignment_probability", *_TARGET_FACTS])
_NODE_TERMS = _terms(_NODE_FACTS)
_POS, _TRAITS = np.ogrid[:16, :4]
_TARGET_FLAGS = _flags(_POS == ADJ, _TRAITS & IS_TERM > 0, _TRAITS & IS_UNLISTED > 0)  # (pos, traits, flags)
_LINK_FLAGS = _flags(IS_ROOT, np.ones(LINKS, np.bool_))
_SPELLING = _NODE_FACTS.index("source_spelling_probability")
