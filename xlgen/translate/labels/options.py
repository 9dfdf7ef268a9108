"""An option is a rule at a place where it fits. This module gives each its features, and keeps the best."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlgen.constructions.hashing import combine
from xlgen.constructions.tables import ANYWHERE, AS_WHOLE, AT_START, ConstructionTable
from xlgen.constructions.words import WordColumns
from xlgen.languages.tags import ALL_CELLS, PLURAL_CELLS
from xlgen.ragged import expand, prune
from xlgen.translate.labels.batch import SLOT, Batch, Matches
from xlgen.translate.labels.beam import LabelBeam
from xlgen.translate.labels.directions import reverses_direction
from xlgen.translate.labels.rules import AS_WRITTEN, BUNDLED, MEMORY, PROPOSED, Rules
from xlgen.translate.labels.scorer import OPTION_FEATURES, Scorer, indicator_columns

_FLOOR = 0.002  # of a probability that no evidence supports
_ANY_FORM = 0.5  # the count that a gender and number has without being seen
_UNRELATED = 0.04  # the probability under which a word does not translate another
_PRIOR_COUNT = 1.0  # what the bundled model's opinion counts for against a client's own uses


class Options(NamedTuple):
    """Few options end up in a whole translation, so the tables stay as they were before pruning."""

    places: Matches
    rules: np.ndarray
    scores: np.ndarray
    columns: np.ndarray  # of each option in the tables
    feature_table: np.ndarray  # (OPTION_FEATURES, columns)
    indicator_table: np.ndarray  # (STEP_INDICATORS, columns)

    def features(self, options: np.ndarray) -> np.ndarray:
        return self.feature_table.take(self.columns[options], axis=1)

    def indicators(self, options: np.ndarray) -> np.ndarray:
        return self.indicator_table.take(self.columns[options], axis=1)


def find_options(
    batch: Batch, matches: Matches, rules: Rules, tables: Sequence[ConstructionTable], scorer: Scorer, beam: LabelBeam
) -> Options:
    """`tables` is the bundled table, then any memories."""
    target = batch.target_words.facts()
    first_rules = rules.patterns.searchsorted(np.arange(len(rules.sources) + 1))
    owners, chosen = expand(first_rules[matches.patterns], np.diff(first_rules)[matches.patterns])
    shapes = _slot_sides(rules.sources)[rules.patterns] * 4 + _slot_sides(rules.targets)
    adds_a_side = (shapes & 3) & ~(shapes >> 2) > 0
    can_move = batch.can_move(matches.labels, matches.slot_starts, matches.slot_stops)
    can_move &= batch.can_move(matches.labels, matches.starts, matches.stops)
    keeps_direction = ~reverses_direction(batch, matches, rules, owners, chosen)
    free = ((can_move[owners] | ~adds_a_side[chosen]) & keeps_direction).nonzero()[0]
    owners, chosen = owners[free], chosen[free]
    places = Matches(*(column[owners] for column in matches))

    at_start = places.starts == 0
    is_whole = at_start & (places.stops == batch.lengths[places.labels])
    place = np.where(is_whole, AS_WHOLE, at_start * AT_START)
    by_rule, probabilities = _rule_features(rules, batch.source, target, tables)
    by_place = _place_features(rules, probabilities, chosen, place)
    by_place["form_share_as_whole"] = by_rule["form_share"][chosen] * is_whole
    by_place["copy_of_name"] = by_rule["copy"][chosen] * batch.capitals.take(batch.places(places.labels, places.starts))
    features = np.empty((len(OPTION_FEATURES), len(chosen)), np.float32)
    for row, name in zip(features, OPTION_FEATURES, strict=True):
        if name in by_place:
            row[:] = by_place[name]
        else:
            by_rule[name].astype(np.float32).take(chosen, out=row, mode="clip")  # which needs no buffer

    indicators = _indicators(batch, places, rules, chosen, shapes[chosen], place, target)
    scores = scorer.option_scores(features.T) + np.add.reduce(scorer.indicators.take(indicators))
    kept = prune(scores, owners, beam.margin, beam.options)
    return Options(
        Matches(*(column[kept] for column in places)), chosen[kept], scores[kept], kept, features, indicators
    )


def _slot_sides(words: np.ndarray) -> np.ndarray:
    """(rows,): 1 if words stand before the slot, 2 if after it, 3 if both, and 0 without a slot."""
    is_slot = words == SLOT
    places, lengths = is_slot.argmax(axis=1), np.count_nonzero(words, axis=1)
    return is_slot.any(axis=1) * ((places > 0) + 2 * (places < lengths - 1))


def _rule_features(
    rules: Rules, source: WordColumns, target: WordColumns, tables: Sequence[ConstructionTable]
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The features that hold wherever a rule is used, and p(target | source) (2, rules) without and with memories."""
    evidence, sources = rules.evidence.T, rules.sources[rules.patterns]
    (count, _, _, target_count), (own_count, _, _, own_target_count) = evidence[BUNDLED], evidence[MEMORY]
    phrase_probability, phrase_confidence, verb_share, is_copy = evidence[PROPOSED]
    written, own_written, proposed_as_written = evidence[AS_WRITTEN]
    proposed = phrase_probability + verb_share
    total, own_total = rules.pattern_counts[:, rules.patterns, ANYWHERE]
    probability = (count + 0.5 * np.minimum(proposed, 1)) / (total + 1) + _FLOOR
    own_probability = (own_count + _PRIOR_COUNT * probability) / (own_total + _PRIOR_COUNT)
    has_slot = (sources == SLOT).any(axis=1)
    source_words = source.is_content[sources].sum(axis=1, dtype=np.intp)
    content_words = target.is_content[rules.targets].sum(axis=1, dtype=np.intp)
    source_plurals, target_plurals = (
        (side.is_plural & side.is_content)[words].sum(axis=1, dtype=np.intp)
        for side, words in ((source, sources), (target, rules.targets))
    )
    target_cells = target.noun_cells[rules.targets]
    target_nouns, may_be_plural = (np.count_nonzero(target_cells & mask, axis=1) for mask in (ALL_CELLS, PLURAL_CELLS))
    is_literal_copy = is_copy * (source.general != source.exact)[sources[:, 0]]
    is_copy = is_copy - is_literal_copy
    features = {
        "rules": np.ones(len(count)),
        "slots": has_slot,
        "source_words": source_words,
        "is_phrase": source_words > 1,
        "content_words": content_words,
        "function_words": ((rules.targets > SLOT) & (target.is_content[rules.targets] == 0)).sum(axis=1),
        "fewer_words": np.maximum(source_words - content_words, 0),
        "drops_a_word": has_slot & (rules.targets[:, 1] == 0),
        "loses_plural": np.maximum(source_plurals - may_be_plural, 0) * (target_nouns > 0),
        "gains_plural": np.maximum(target_plurals - source_plurals, 0),
        "probability": np.log(probability) * (1 - is_literal_copy),
        "attested": count > 0,
        "count": np.log1p(count),
        "form_share": np.log((written + proposed_as_written + _ANY_FORM) / (count + proposed + _ANY_FORM)),
        "pattern_count": np.log1p(total),
        "probability_back": np.log((count + _FLOOR) / (target_count + 0.5)) * (count > 0),
        "noun_phrase": phrase_probability > 0,
        "noun_phrase_probability": np.sqrt(np.minimum(phrase_probability, 1)),
        "noun_phrase_confidence": np.minimum(phrase_confidence, 1),
        "verb": np.sqrt(verb_share),
        "copy": is_copy,
        "copy_of_unknown": is_copy * source.is_unknown[sources[:, 0]],
        "copy_of_foreign": is_copy * target.is_unknown[rules.targets[:, 0]],
        "literal": is_literal_copy,
        "memory_gain": np.log(own_probability / probability),
        "memory_attested": own_count > 0,
        "memory_count": np.log1p(own_count),
        "memory_form_share": np.log((own_written + _ANY_FORM) / (own_count + _ANY_FORM)),
        "memory_pattern_count": np.log1p(own_total),
        "memory_probability_back": np.log((own_count + _FLOOR) / (own_target_count + 0.5)) * (own_count > 0),
        **_word_features(sources, rules.targets, source, target, tables),
    }
    return features, np.array([probability, own_probability])


def _word_features(
    sources: np.ndarray,
    targets: np.ndarray,
    source: WordColumns,
    target: WordColumns,
    tables: Sequence[ConstructionTable],
) -> dict[str, np.ndarray]:
    """How well each content word of either side is explained by its best partner on the other."""
    rules = len(sources)
    source_rules, source_columns = source.is_content[sources].nonzero()
    target_rules, target_columns = target.is_content[targets].nonzero()
    sizes = np.bincount(target_rules, minlength=rules)
    ones, others = expand((sizes.cumsum() - sizes)[source_rules], sizes[source_rules])  # every pair within a rule
    stems = (
        source.stem[sources[source_rules, source_columns]][ones],
        target.stem[targets[target_rules, target_columns]][others],
    )
    pairs = combine(0, *stems)
    general = tables[0].word_pairs[pairs]  # (2, pairs): forward and backward
    own = np.max([general, *(memory.word_pairs[pairs] for memory in tables[1:])], axis=0)

    def best(probabilities: np.ndarray, words: np.ndarray, count: int) -> np.ndarray:
        found = np.zeros(count, np.float32)
        np.maximum.at(found, words, probabilities)
        return found + _FLOOR

    forward, own_forward = (best(table[0], others, len(target_rules)) for table in (general, own))
    backward, own_backward = (best(table[1], ones, len(source_rules)) for table in (general, own))
    covered = best(own[0], ones, len(source_rules))
    is_phrase = np.count_nonzero(sources, axis=1) > 1
    return {
        "words_forward": np.bincount(target_rules, np.log(forward), rules) / 2,
        "words_backward": np.bincount(source_rules, np.log(backward), rules) / 2,
        "words_covered": np.bincount(source_rules, np.log(covered), rules) / 2,
        "words_lost": np.bincount(source_rules, np.maximum(covered, own_backward) < _UNRELATED, rules) * is_phrase,
        "words_added": np.bincount(target_rules, own_forward < _UNRELATED, rules) * (sizes > 1),
        "memory_words_forward": np.bincount(target_rules, np.log(own_forward / forward), rules) / 2,
        "memory_words_backward": np.bincount(source_rules, np.log(own_backward / backward), rules) / 2,
    }


def _place_features(
    rules: Rules, probabilities: np.ndarray, chosen: np.ndarray, place: np.ndarray
) -> dict[str, np.ndarray]:
    """How much likelier a rule is at a label's start, or as the whole label, than anywhere."""
    features = {"at_start": place == AT_START, "as_whole": place == AS_WHOLE}
    for name, columns, totals, anywhere in zip(
        ("", "memory_"), (BUNDLED, MEMORY), rules.pattern_counts, probabilities, strict=True
    ):
        count = rules.evidence.take(chosen * rules.evidence.shape[1] + columns.start + place) * (place != ANYWHERE)
        total = totals.take(rules.patterns[chosen] * totals.shape[1] + place) * (place != ANYWHERE)
        features[f"{name}place_gain"] = np.log((count / anywhere[chosen] + 1) / (total + 1))
        features[f"{name}place_count"] = np.log1p(count)
    return features


def _indicators(
    batch: Batch,
    places: Matches,
    rules: Rules,
    chosen: np.ndarray,
    shapes: np.ndarray,
    place: np.ndarray,
    target: WordColumns,
) -> np.ndarray:
    """Which rule it is, and the classes of its words with those around it. A slot shows the classes of its filler."""
    classes, labels = batch.classes, places.labels
    before, first, last, after = (
        classes.take(batch.places(labels, column))
        for column in (places.starts - 1, places.starts, places.stops - 1, places.stops)
    )
    slot_first, slot_last = (
        classes.take(batch.places(labels, column)) * (shapes > 0)
        for column in (places.slot_starts, places.slot_stops - 1)
    )
    targets = rules.targets
    target_first = target.word_class[targets[:, 0]][chosen]
    target_last = target.word_class[targets[np.arange(len(targets)), np.count_nonzero(targets, axis=1) - 1]][chosen]
    hashes = (
        combine(1, rules.hashes)[chosen],
        combine(2, rules.pattern_hashes[places.patterns], target_first, place),
        combine(3, first, target_first, place, shapes),
        combine(4, first, target_first, before, shapes),
        combine(5, last, target_last, after, shapes),
        combine(6, first, last, target_first, target_last),
        combine(7, shapes, slot_first, target_first, target_last),
        combine(8, shapes, slot_last, np.minimum(places.slot_stops - places.slot_starts, 3), after),
    )
    return indicator_columns(np.array(hashes))
