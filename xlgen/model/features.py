"""The inputs of the scorers. A model's manifest names those that its weights were fitted for."""

from collections.abc import Mapping
from typing import NamedTuple

# The kinds of evidence, by the names that a config's `without` takes. `links` are word alignments in parallel text,
# and `phrase-links` those of a head and its modifier together.
EVIDENCE = (
    "links", "dictionary", "lists", "spelling", "vectors", "frequency", "composition", "clues", "pairs", "phrase-links",
)  # fmt: skip


class Feature(NamedTuple):
    """`weight` is where fitting starts, and what holds if there are no references to fit on.

    A word feature is the fact of its name, or else a weighted sum of facts, its `terms`, cut off at 0.
    """

    name: str
    evidence: str = ""
    weight: float = 0.0
    terms: Mapping[str, float] | None = None


# The bytes that a model keeps for each candidate; new ones go last. `back` is the other direction. The numbered
# situations are: a singular noun, or an adjective after its noun; a plural noun, or an adjective before its noun; a
# noun as a bare modifier. A plural share is by the number of the source.
STORED = (
    "alignment_probability", "alignment_probability_back", "alignment_count",
    "dictionary_probability", "dictionary_probability_back", "dictionary_weight",
    "spelling_probability", "spelling_similarity", "corpus_similarity", "encoder_similarity", "target_zipf",
    "alignment_probability_0", "alignment_probability_1", "alignment_probability_2", "plural_share_0", "plural_share_1",
    "attested_probability", "attested_probability_back", "attested_weight", "labelled_weight", "attesting_lists",
    "list_alignment_probability", "list_alignment_count",
)  # fmt: skip
# Bytes that depend on the call: on its field, or on how a word with no entry was guessed.
FIELD_FACTS = ("field_probability", "field_count", "field_total", "field_rate")
GUESS_FACTS = ("formation_probability", "regular_ending")
CANDIDATE_FACTS = (*STORED, *FIELD_FACTS, *GUESS_FACTS)
COLUMN = {name: column for column, name in enumerate(CANDIDATE_FACTS)}
# What a byte's steps are worth: each of these features runs from 0 to about 7.
STEPS_PER_SIMILARITY = 100
STEPS_PER_ZIPF = 14
NO_VECTOR_SIMILARITY = 25  # a word with no vector counts as somewhat unlike any other

# The bytes that a model keeps for each source entry; new ones go last. `best` is the best among its candidates.
SOURCE_FACTS = (
    "source_zipf", "source_alignment_count", "source_dictionary_weight", "source_spelling_probability",
    "best_alignment_probability", "best_spelling_similarity", "best_similarity",
    "source_attested_weight", "source_list_alignment_count", "best_labelled_weight",
)  # fmt: skip


def _of_terms(name: str, evidence: str, terms: Mapping[str, float], floor: float = 0) -> Feature:
    """A sum that is 0 unless the source is a term of several words, and counts from `floor` up."""
    return Feature(name, evidence, 0, {**terms, "source_is_term": 20, "bias": -20 - floor})


_SIMILARITY = {"corpus_similarity": 0.5, "encoder_similarity": 0.5}
CONTEXT_FEATURES = (
    Feature("composed_fit", "composition", 0.5),
    Feature("topic", "vectors"),
    Feature("clue_share", "clues", 2.0),
    Feature("clue_lead", "clues", 0.5),
    Feature("clue_nearness", "clues"),
)
TERM_FEATURES = (
    _of_terms("term_weight", "dictionary", {"dictionary_weight": 1}),
    _of_terms("term_similarity", "vectors", _SIMILARITY),
    # Above 0 where parallel text has the term several times, and mostly with this translation.
    _of_terms("term_is_aligned", "links", {"alignment_probability": 1, "alignment_count": 0.15}, 6.5),
    _of_terms("term_attested", "lists", {"attested_weight": 1}),
    _of_terms("term_labelled", "lists", {"labelled_weight": 1}),
    _of_terms("term_lists", "lists", {"attesting_lists": 1}),
    _of_terms("term_total", "lists", {"source_attested_weight": 1}),
    _of_terms("term_best_labelled", "lists", {"best_labelled_weight": 1}),
    _of_terms("term_in_field", "lists", {"field_count": 1}),
    Feature("target_is_term", weight=-1.0),
)
WORD_FEATURES = (
    *CONTEXT_FEATURES,
    *TERM_FEATURES,
    Feature("alignment_probability", "links", 0.3),
    Feature("alignment_probability_back", "links", 0.15),
    Feature("alignment_count", "links"),
    Feature("situated_alignment_probability", "links", 0.2),
    Feature("target_alignment_count", "links"),
    Feature("source_alignment_count", "links", -0.2),
    Feature("alignment_gap", "links", 0, {"best_alignment_probability": 1, "alignment_probability": -1}),
    Feature("dictionary_probability", "dictionary", 0.3),
    Feature("dictionary_probability_back", "dictionary", 0.15),
    Feature("dictionary_weight", "dictionary"),
    Feature("source_dictionary_weight", "dictionary", -0.1),
    Feature("attested_probability", "lists", 0.3),
    Feature("attested_probability_back", "lists", 0.15),
    Feature("attested_weight", "lists", 0.3),
    Feature("attesting_lists", "lists"),
    Feature("labelled_weight", "lists", 0.2),
    Feature("labelled_gap", "lists", 0, {"best_labelled_weight": 1, "labelled_weight": -1}),
    Feature("list_alignment_probability", "lists", 0.2),
    Feature("list_alignment_count", "lists"),
    Feature("source_attested_weight", "lists", -0.1),
    Feature("source_list_alignment_count", "lists", -0.1),
    Feature("field_probability", "lists", 0.4),
    Feature("field_count", "lists"),
    Feature("field_total", "lists", -0.2),
    Feature("field_rate", "lists"),
    Feature("spelling_probability", "spelling", 0.3),
    Feature("spelling_similarity", "spelling", 0.3),
    Feature("source_spelling_probability", "spelling"),
    Feature("spelling_gap", "spelling", 0, {"best_spelling_similarity": 1, "spelling_similarity": -1}),
    Feature("formation_probability", "spelling", 0.3),
    Feature("regular_ending", "spelling", 0.1),
    Feature("corpus_similarity", "vectors", 0.4),
    Feature("encoder_similarity", "vectors", 0.3),
    Feature("vector_gap", "vectors", 0, {"best_similarity": 1, "corpus_similarity": -0.5, "encoder_similarity": -0.5}),
    Feature("target_zipf", "frequency", 0.5),
    Feature("target_count", "frequency"),
    Feature("source_zipf", "frequency", -0.5),
    Feature("zipf_excess", "frequency", -0.4, {"target_zipf": 1, "source_zipf": -1}),
    Feature("zipf_lack", "frequency", -0.4, {"source_zipf": 1, "target_zipf": -1}),
    Feature("is_root"),
    Feature("source_is_adjective"),
    Feature("noun_to_adjective", "", -1.0, {"target_is_adjective": 1, "source_is_adjective": -1}),
    Feature("adjective_to_noun", "", -2.5, {"source_is_adjective": 1, "target_is_adjective": -1}),
    Feature("source_is_term"),
    Feature("target_is_unlisted"),
    Feature("bias", weight=-7.0),
)
WORD_COLUMN = {feature.name: column for column, feature in enumerate(WORD_FEATURES)}

# An attachment's features, by what they depend on: the source node; the two lemmas; the target link; all three; a
# sibling. Those with `list` are counted in term lists and memories, and the others in all text.
NODE_FEATURES = (
    Feature("source_is_adjective"),
    Feature("source_is_bare"),
    Feature("source_has_article"),
    Feature("source_precedes"),
    Feature("source_is_term"),
    Feature("parse_probability"),
    Feature("has_children"),
    Feature("is_nested"),
    Feature("pair_alignment_total", "phrase-links"),
    Feature("list_pair_alignment_total", "lists"),
)
# The word features that an attachment repeats, so that a term can compete with its words taken one by one.
REPEATED_FEATURES = tuple(
    Feature(name, evidence, {"term_is_aligned": 3.5, "term_attested": 0.5}.get(name, 0.0))
    for name, evidence, _, _ in TERM_FEATURES
)
PAIR_FEATURES = (
    *REPEATED_FEATURES,
    Feature("word_probability"),
    Feature("head_probability"),
    Feature("modifier_count", "frequency"),
    Feature("head_count", "frequency"),
    Feature("pair_count", "pairs", 0.3),
    Feature("pair_alignment_count", "phrase-links", 0.4),
    Feature("list_pair_count", "lists", 0.2),
    Feature("list_pair_alignment_count", "lists", 0.4),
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
    Feature("link_probability", weight=0.7),
    Feature("modifier_rate", "pairs", 0.7),
    Feature("head_rate", "pairs", 0.3),
    Feature("linked_pair_count", "pairs", 0.6),
    Feature("linked_pair_alignment_count", "phrase-links", 0.3),
    Feature("list_link_probability", "lists"),
    Feature("list_modifier_rate", "lists"),
    Feature("list_head_rate", "lists"),
    Feature("linked_list_pair_count", "lists", 0.3),
    Feature("linked_list_pair_alignment_count", "lists", 0.3),
    Feature("composed_link", "composition"),
    Feature("composed_target_link", "composition"),
    Feature("changes_number", weight=-1.0),
    Feature("change_is_attested", "lists", 1.0),
    Feature("number_probability", "links", 0.5),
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

# The attachment features whose sums over a phrase say how far to trust it.
SUMMED = (
    "pair_count", "linked_pair_count", "pair_alignment_count", "linked_list_pair_count",
    "linked_list_pair_alignment_count", "is_adjective", "source_is_adjective", "source_is_bare", "source_is_term",
    "term_weight", "term_attested", "term_labelled", "modifier_count",
)  # fmt: skip
CONFIDENCE_FEATURES = (
    Feature("plain_estimate", weight=1.0),
    Feature("log_share"),
    Feature("log_rest"),
    Feature("words_probability"),
    Feature("weakest_word"),
    Feature("modifiers"),
    Feature("whole_is_attested"),
    *(Feature(name) for name in SUMMED),
    Feature("bias"),
)
# For a word alone. Unfitted, these weights leave the word scorer's own probability as it is.
WORD_CONFIDENCE_FEATURES = (
    Feature("word_estimate", weight=1.0),
    Feature("log_share"),
    Feature("modifier_count"),
    Feature("bias"),
)
SCORERS = {
    "word_scorer": WORD_FEATURES,
    "link_scorer": LINK_FEATURES,
    "calibrator": CONFIDENCE_FEATURES,
    "word_calibrator": WORD_CONFIDENCE_FEATURES,
}
FEATURE_NAMES = {name: [feature.name for feature in features] for name, features in SCORERS.items()}
