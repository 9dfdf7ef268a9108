"""A candidate's features out of context, from the bytes that a model keeps of it and of its two entries."""

from collections.abc import Mapping, Sequence

import numpy as np

from xlgen.formats.squeeze import STEPS
from xlgen.languages.lexicon import IS_TERM, IS_UNLISTED, Lexicon
from xlgen.languages.links import ADJECTIVE_BEFORE, IS_BARE, IS_PLURAL, IS_ROOT, LINKS
from xlgen.languages.tags import ADJ
from xlgen.model.features import COLUMN, CONTEXT_FEATURES, SOURCE_FACTS, STORED, WORD_FEATURES

SITUATIONS = np.where(IS_BARE, 2, IS_PLURAL | (np.arange(LINKS) == ADJECTIVE_BEFORE))
_SITUATED_COLUMNS = COLUMN["link_chance_0"] + SITUATIONS
_TARGET_FACTS = ("target_count", "target_link_count", "target_is_adjective", "target_is_term", "target_is_unlisted")
_NODE_FACTS = (*SOURCE_FACTS, "source_is_adjective", "source_is_term", "is_root", "bias")


class WordFacts:
    def __init__(self, source: Lexicon, target: Lexicon, source_facts: np.ndarray, link_counts: np.ndarray) -> None:
        self._source_facts = source_facts
        self._source_traits = _columns(source.pos == ADJ, source.traits & IS_TERM > 0)
        traits = target.traits
        self._targets = _columns(
            target.counts, link_counts, target.pos == ADJ, traits & IS_TERM > 0, traits & IS_UNLISTED > 0
        )

    def features(self, sources: np.ndarray, links: np.ndarray, targets: np.ndarray, evidence: np.ndarray) -> np.ndarray:
        """`WORD_FEATURES`, with context at 0. Shapes: (n,) twice, (n, k) and (n, k, stored) to (n, k, features)."""
        situated = evidence[np.arange(len(links)), :, _SITUATED_COLUMNS[links], None]
        by_candidate = np.concatenate(
            [evidence, situated, self._targets.take(targets, axis=0)], axis=2, dtype=np.float32
        )
        parts = [self._source_facts.take(sources, axis=0), self._source_traits.take(sources, axis=0), _BY_LINK[links]]
        by_node = np.concatenate(parts, axis=1, dtype=np.float32)
        # A guessed word has no entry to keep its best spelling.
        np.maximum(by_node[:, _SPELLING], evidence[:, 0, COLUMN["spelling_chance"]], out=by_node[:, _SPELLING])
        features = by_candidate.reshape(targets.size, -1).dot(_CANDIDATE_TERMS).reshape(*targets.shape, -1)
        features += by_node.dot(_NODE_TERMS)[:, None]
        return np.maximum(features, 0, out=features)


def _columns(*columns: np.ndarray) -> np.ndarray:
    """Bytes side by side; a flag that is set is worth 1."""
    return np.column_stack([own * np.uint8(STEPS) if own.dtype == np.bool_ else own for own in columns])


def _terms(facts: Sequence[str]) -> np.ndarray:
    sums: list[Mapping[str, float]] = [{} for _ in CONTEXT_FEATURES]
    sums += [feature.terms or {feature.name: 1} for feature in WORD_FEATURES[len(sums) :]]
    return np.array([[terms.get(fact, 0) / STEPS for terms in sums] for fact in facts], np.float32)


_CANDIDATE_TERMS, _NODE_TERMS = _terms([*STORED, "situated_link_chance", *_TARGET_FACTS]), _terms(_NODE_FACTS)
_BY_LINK = _columns(IS_ROOT, np.ones(LINKS, np.bool_))
_SPELLING = _NODE_FACTS.index("source_spelling_chance")
