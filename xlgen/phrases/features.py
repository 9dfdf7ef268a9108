"""The inputs of the three scorers. A model's weights follow this order, so append rather than insert."""

from typing import NamedTuple

EVIDENCE = ("links", "dictionary", "spelling", "vectors", "frequency", "composition", "pairs", "phrase-links")


class Feature(NamedTuple):
    """`weight` is where fitting starts, and what holds if there are no references to fit on."""

    name: str
    evidence: str = ""
    weight: float = 0.0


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

WORD_FEATURES = (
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
    Feature("link_gap", "links"),
    Feature("spelling_gap", "spelling"),
    Feature("vector_gap", "vectors"),
    Feature("zipf_gap", "frequency", -0.4),
    Feature("source_zipf", "frequency", -0.5),
    Feature("source_link_count", "links", -0.2),
    Feature("source_dictionary_weight", "dictionary", -0.1),
    Feature("source_spelling_chance", "spelling"),
    Feature("shift", "composition", 0.5),
    Feature("selection", "composition", 0.5),
    Feature("topic", "composition"),
    Feature("is_root"),
    Feature("source_is_adjective"),
    Feature("noun_to_adjective", weight=-1.0),
    Feature("adjective_to_noun", weight=-2.5),
    Feature("source_is_term"),
    Feature("target_is_term", weight=-1.0),
    Feature("target_is_unlisted"),
    Feature("bias", weight=-7.0),
)

LINK_FEATURES = (
    Feature("word_chance"),
    Feature("head_chance"),
    Feature("parse_chance"),
    Feature("pair_count", "pairs", 0.3),
    Feature("modifier_count", "frequency"),
    Feature("head_count", "frequency"),
    Feature("plausibility", "composition", 0.2),
    Feature("phrase_link_count", "phrase-links", 0.4),
    Feature("phrase_link_total", "phrase-links"),
    Feature("source_is_adjective"),
    Feature("source_is_bare"),
    Feature("source_has_article"),
    Feature("source_precedes"),
    Feature("source_is_term"),
    Feature("has_children"),
    Feature("is_nested"),
    Feature("is_adjective"),
    Feature("is_root"),
    Feature("is_bare"),
    Feature("has_article"),
    Feature("is_plural"),
    Feature("precedes"),
    Feature("link_chance", weight=0.7),
    Feature("modifier_rate", "pairs", 0.7),
    Feature("head_rate", "pairs", 0.3),
    Feature("linked_pair_count", "pairs", 0.6),
    Feature("linked_phrase_link_count", "phrase-links", 0.3),
    Feature("changes_number", weight=-1.0),
    Feature("number_chance", "links", 0.5),
    Feature("number_rate", "frequency", 0.2),
    Feature("has_sibling"),
    Feature("sibling_is_noun"),
    Feature("is_inside", weight=-2.0),
    Feature("parts_noun_from_adjective", weight=-3.0),
)

SUMMED = (
    "pair_count",
    "linked_pair_count",
    "phrase_link_count",
    "is_adjective",
    "source_is_adjective",
    "source_is_term",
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
