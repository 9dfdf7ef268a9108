"""The inputs of the three scorers. A model's weights follow this order, and its manifest names them."""

from collections.abc import Mapping
from typing import NamedTuple

EVIDENCE = ("links", "dictionary", "spelling", "vectors", "frequency", "composition", "pairs", "phrase-links")


class Feature(NamedTuple):
    """`weight` is where fitting starts, and what holds if there are no references to fit on.

    A word feature is the fact of its name, or else a weighted sum of facts, its `terms`, cut off at 0.
    """

    name: str
    evidence: str = ""
    weight: float = 0.0
    terms: Mapping[str, float] | None = None


# The bytes that a model keeps for each candidate. A situation is one of: singular noun or adjective after its noun;
# plural noun or adjective before its noun; noun as a bare modifier.
STORED = (
    "link_chance", "link_chance_back", "link_count", "dictionary_chance", "dictionary_chance_back", "dictionary_weight",
    "spelling_chance", "spelling_likeness", "corpus_likeness", "encoder_likeness", "target_zipf",
    "link_chance_0", "link_chance_1", "link_chance_2", "plural_share_0", "plural_share_1",
)  # fmt: skip
COLUMN = {name: column for column, name in enumerate(STORED)}
# What a stored byte's steps are worth: each of these features runs from 0 to about 7.
STEPS_PER_LIKENESS = 100
STEPS_PER_ZIPF = 14
NO_VECTOR_LIKENESS = 25  # a word with no vector counts as somewhat unlike any other

# The bytes that a model keeps for each source entry. The last four are the best among its candidates.
SOURCE_FACTS = (
    "source_zipf", "source_link_count", "source_dictionary_weight", "source_spelling_chance", "best_link_chance",
    "best_spelling_likeness", "best_likeness",
)  # fmt: skip

_OF_TERMS = {"source_is_term": 20, "bias": -20}  # takes a sum under 0 unless the source is a term
CONTEXT_FEATURES = (
    Feature("shift", "composition", 0.5),
    Feature("selection", "composition", 0.5),
    Feature("topic", "composition"),
    Feature("clue_share", "composition", 2.0),
    Feature("clue_lead", "composition", 0.5),
    Feature("clue_nearness", "composition"),
)
WORD_FEATURES = (
    *CONTEXT_FEATURES,
    Feature("link_chance", "links", 0.3),
    Feature("link_chance_back", "links", 0.15),
    Feature("link_count", "links"),
    Feature("dictionary_chance", "dictionary", 0.3),
    Feature("dictionary_chance_back", "dictionary", 0.15),
    Feature("dictionary_weight", "dictionary"),
    Feature("spelling_chance", "spelling", 0.3),
    Feature("spelling_likeness", "spelling", 0.3),
    Feature("corpus_likeness", "vectors", 0.4),
    Feature("encoder_likeness", "vectors", 0.3),
    Feature("target_zipf", "frequency", 0.5),
    Feature("situated_link_chance", "links", 0.2),
    Feature("target_count", "frequency"),
    Feature("target_link_count", "links"),
    Feature("link_gap", "links", 0, {"best_link_chance": 1, "link_chance": -1}),
    Feature("spelling_gap", "spelling", 0, {"best_spelling_likeness": 1, "spelling_likeness": -1}),
    Feature("vector_gap", "vectors", 0, {"best_likeness": 1, "corpus_likeness": -0.5, "encoder_likeness": -0.5}),
    Feature("zipf_excess", "frequency", -0.4, {"target_zipf": 1, "source_zipf": -1}),
    Feature("zipf_lack", "frequency", -0.4, {"source_zipf": 1, "target_zipf": -1}),
    Feature("source_zipf", "frequency", -0.5),
    Feature("source_link_count", "links", -0.2),
    Feature("source_dictionary_weight", "dictionary", -0.1),
    Feature("source_spelling_chance", "spelling"),
    Feature("is_root"),
    Feature("source_is_adjective"),
    Feature("noun_to_adjective", "", -1.0, {"target_is_adjective": 1, "source_is_adjective": -1}),
    Feature("adjective_to_noun", "", -2.5, {"source_is_adjective": 1, "target_is_adjective": -1}),
    Feature("source_is_term"),
    Feature("term_weight", "dictionary", 0, {"dictionary_weight": 1, **_OF_TERMS}),
    Feature("term_likeness", "vectors", 0, {"corpus_likeness": 0.5, "encoder_likeness": 0.5, **_OF_TERMS}),
    # Above 0 where parallel text has the term several times, and mostly with this translation.
    Feature("term_is_linked", "links", 0, {"link_chance": 1, "link_count": 0.15, **_OF_TERMS, "bias": -26.5}),
    Feature("target_is_term", weight=-1.0),
    Feature("target_is_unlisted"),
    Feature("bias", weight=-7.0),
)

# A link's features, by what they depend on: the source node; the two lemmas; the target link; all three; a sibling.
NODE_FEATURES = (
    Feature("source_is_adjective"),
    Feature("source_is_bare"),
    Feature("source_has_article"),
    Feature("source_precedes"),
    Feature("source_is_term"),
    Feature("parse_chance"),
    Feature("has_children"),
    Feature("is_nested"),
    Feature("phrase_link_total", "phrase-links"),
)
PAIR_FEATURES = (
    Feature("word_chance"),
    Feature("term_weight", "dictionary"),
    Feature("term_likeness", "vectors"),
    Feature("term_is_linked", "links", 3.5),
    Feature("target_is_term"),
    Feature("head_chance"),
    Feature("modifier_count", "frequency"),
    Feature("head_count", "frequency"),
    Feature("pair_count", "pairs", 0.3),
    Feature("phrase_link_count", "phrase-links", 0.4),
)
TARGET_FEATURES = (
    Feature("is_adjective"),
    Feature("is_bare"),
    Feature("has_article"),
    Feature("precedes"),
    Feature("is_root"),
    Feature("is_plural"),
)
EDGE_FEATURES = (
    Feature("link_chance", weight=0.7),
    Feature("modifier_rate", "pairs", 0.7),
    Feature("head_rate", "pairs", 0.3),
    Feature("linked_pair_count", "pairs", 0.6),
    Feature("linked_phrase_link_count", "phrase-links", 0.3),
    Feature("changes_number", weight=-1.0),
    Feature("number_chance", "links", 0.5),
    Feature("number_rate", "frequency", 0.2),
)
SIBLING_FEATURES = (
    Feature("has_sibling"),
    Feature("sibling_is_noun"),
    Feature("is_inside", weight=-2.0),
    Feature("parts_noun_from_adjective", weight=-3.0),
    Feature("adjective_beyond_noun", weight=-1.0),
    Feature("adjective_beyond_article", weight=-1.0),
)
LINK_FEATURES = (*NODE_FEATURES, *PAIR_FEATURES, *TARGET_FEATURES, *EDGE_FEATURES, *SIBLING_FEATURES)
LINK_ROW = {feature.name: row for row, feature in enumerate(LINK_FEATURES)}

SUMMED = (
    "pair_count",
    "linked_pair_count",
    "phrase_link_count",
    "is_adjective",
    "source_is_adjective",
    "source_is_term",
    "term_weight",
)
CONFIDENCE_FEATURES = (
    Feature("plain_estimate", weight=1.0),
    Feature("log_share"),
    Feature("log_rest"),
    Feature("words_chance"),
    Feature("weakest_word"),
    Feature("modifiers"),
    *(Feature(name) for name in SUMMED),
    Feature("bias"),
)
SCORERS = {"word_scorer": WORD_FEATURES, "link_scorer": LINK_FEATURES, "calibrator": CONFIDENCE_FEATURES}
FEATURE_NAMES = {name: [feature.name for feature in features] for name, features in SCORERS.items()}
