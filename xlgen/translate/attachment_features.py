"""The evidence for an attachment, each piece computed once for all the attachments that share it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xlgen.formats.squeeze import LOG_COUNTS
from xlgen.languages.lexicon import IS_TERM
from xlgen.languages.links import ADJECTIVE_BEFORE, HAS_ARTICLE, IS_ADJECTIVE, IS_BARE, IS_PLURAL, IS_ROOT, LINKS
from xlgen.languages.tags import NOUN
from xlgen.model.candidate_table import MOST_CANDIDATES
from xlgen.model.features import (
    COLUMN,
    EDGE_FEATURES,
    LINK_ROW,
    NODE_FEATURES,
    PAIR_FEATURES,
    REPEATED_FEATURES,
    SIBLING_FEATURES,
    WORD_COLUMN,
    WORD_FEATURES,
    Feature,
)
from xlgen.model.link_tables import Proposals
from xlgen.model.phrases import Direction
from xlgen.model.usage import LINK_CLASSES, unpack_facts
from xlgen.ragged import in_chunks, row_log_softmax
from xlgen.translate.candidates import CandidateGrid
from xlgen.translate.parse import Forest

Columns = dict[str, np.ndarray]
_TYPICAL_RARITY = 2  # added to a log rate, so that a usual link is near 0, which is what a root has
_LEAST_LOG_PROBABILITY = -9
_USUAL_NUMBER = np.log(0.7)


class Scene(NamedTuple):
    """A batch of parses, with all that is known of its words."""

    forest: Forest
    grid: CandidateGrid
    word_scores: np.ndarray  # (nodes, slots) log probabilities
    link_scores: np.ndarray  # (nodes, links) log probabilities, by the composition of the source words
    direction: Direction
    field: int


class Pairs(NamedTuple):
    """A lemma for a node and one for its head. `cells` index the grid, flattened. Shapes: (pairs,)."""

    nodes: np.ndarray
    slots: np.ndarray
    cells: np.ndarray
    entries: np.ndarray
    head_slots: np.ndarray
    heads: np.ndarray


def describe_attachments(scene: Scene, pairs: Pairs, proposals: Proposals) -> np.ndarray:
    """Shape: (`LINK_FEATURES`, proposals), with the siblings' at 0."""
    tables, rows, links = scene.direction.link_tables, proposals.rows, proposals.links
    by_node, by_pair = _of_nodes(scene), _of_words(scene, pairs)
    by_edge = _of_links(scene, pairs, proposals) | _of_number(scene, pairs, proposals)
    _add_counts(scene, pairs, proposals, by_node, by_pair, by_edge)
    features, first = np.empty((len(LINK_ROW), len(links)), np.float32), 0
    for table, columns in (
        (_stack(NODE_FEATURES, by_node), pairs.nodes[rows]),
        (_stack(PAIR_FEATURES, by_pair), rows),
        (tables.target_features, links),
    ):
        table.take(columns, axis=1, out=features[first : first + len(table)], mode="clip")  # which needs no buffer
        first += len(table)
    for row, feature in enumerate(EDGE_FEATURES, first):
        features[row] = by_edge[feature.name]
    features[-len(SIBLING_FEATURES) :] = 0
    is_graded = scene.forest.nodes.is_graded
    if scene.direction.target.adjectives_follow and len(is_graded.nonzero()[0]):
        _send_graded_after(features, (is_graded[pairs.nodes[rows]] & IS_ADJECTIVE[links]).nonzero()[0], links)
    return features


def set_sibling_features(features: np.ndarray, links: np.ndarray, siblings: np.ndarray, is_inside: np.ndarray) -> None:
    """For attachments with `links` that stand on the same side of their head as one with the link in `siblings`.

    That is -1 if there is none.
    """
    inner, outer = np.where(is_inside, links, siblings), np.where(is_inside, siblings, links)
    by_sibling = {
        "has_sibling": np.ones(len(links)),
        "sibling_is_noun": ~IS_ADJECTIVE[siblings],
        "is_inside": is_inside,
        "parts_noun_from_adjective": IS_ADJECTIVE[inner] & IS_BARE[outer],
        "adjective_beyond_noun": IS_ADJECTIVE[outer] & ~IS_ADJECTIVE[inner],
        "adjective_beyond_article": IS_ADJECTIVE[outer] & HAS_ARTICLE[inner],
    }
    features[-len(SIBLING_FEATURES) :] = _stack(SIBLING_FEATURES, by_sibling) * (siblings >= 0)


def _of_nodes(scene: Scene) -> Columns:
    forest, direction = scene.forest, scene.direction
    is_adjective, is_bare, has_article, precedes = direction.link_tables.source_features.take(forest.nodes.link, axis=1)
    return {
        "source_is_adjective": is_adjective,
        "source_is_bare": is_bare,
        "source_has_article": has_article,
        "source_precedes": precedes,
        "source_is_term": direction.source.lexicon.traits[forest.entries] & IS_TERM,
        "parse_probability": forest.log_probabilities[forest.parses] * ~forest.is_modifier,
        "has_children": forest.nodes.has_children,
        "is_nested": forest.nodes.parent > 0,
    }


def _of_words(scene: Scene, pairs: Pairs) -> Columns:
    forest = scene.forest
    repeated = scene.grid.features.take(pairs.cells * len(WORD_FEATURES) + _REPEATED_OFFSETS)
    head_scores = scene.word_scores[forest.parents[pairs.nodes], pairs.head_slots]
    return {
        **{feature.name: values for feature, values in zip(REPEATED_FEATURES, repeated, strict=True)},
        "word_probability": scene.word_scores.take(pairs.cells),
        "head_probability": head_scores * forest.is_modifier[pairs.nodes],
    }


def _of_links(scene: Scene, pairs: Pairs, proposals: Proposals) -> Columns:
    """How likely each link is: for its source link, for its source words, and for its target words."""
    rows, links = proposals.rows, proposals.links
    nodes, modifies = pairs.nodes[rows], _MODIFIES[links]
    in_lists = scene.direction.list_link_rarities[scene.field, scene.forest.nodes.link[nodes], links]
    return {
        "link_probability": proposals.log_probabilities,
        "list_link_probability": (_TYPICAL_RARITY - LOG_COUNTS.take(in_lists)) * modifies,
        "composed_link": _centred(scene.link_scores[nodes, links]) * modifies,
        "composed_target_link": _compose_targets(scene, pairs, proposals),
    }


def _compose_targets(scene: Scene, pairs: Pairs, proposals: Proposals) -> np.ndarray:
    """What the composition says of each proposed link between two target nouns."""
    target, composition = scene.direction.target, scene.direction.composition
    are_nouns = scene.forest.is_modifier[pairs.nodes] & (target.lexicon.pos[pairs.entries] == NOUN)  # (pairs,)
    heads, modifiers = pairs.heads[are_nouns], pairs.entries[are_nouns]
    if not len(heads):
        return np.zeros(len(proposals.rows), np.float32)
    side = 1 - scene.direction.source_side
    setting = composition.links[side, LINKS] + composition.fields[scene.field]

    def score(chunk: slice) -> np.ndarray:
        phrases = composition.compose(target.vectors(heads[chunk]), target.vectors(modifiers[chunk]), setting)
        return row_log_softmax(phrases.dot(composition.link_scores[side]))

    scores = in_chunks(score, len(heads), 512)  # (pairs of nouns, links)
    rows = (are_nouns.cumsum() - 1)[proposals.rows]
    return _centred(scores[rows, proposals.links]) * are_nouns[proposals.rows]


def _add_counts(
    scene: Scene, pairs: Pairs, proposals: Proposals, by_node: Columns, by_pair: Columns, by_edge: Columns
) -> None:
    """How often the target words were seen together, and as translations of the source's: in all text, and in lists."""
    forest, direction, rows, links = scene.forest, scene.direction, proposals.rows, proposals.links
    target = direction.target
    ends = target.stand_ins[np.array([pairs.entries, pairs.heads])]  # (modifier or head, pairs)
    by_pair["modifier_count"], by_pair["head_count"] = LOG_COUNTS.take(target.lexicon.counts[ends])
    ends_by_edge, modifies = ends.take(rows, axis=1), _MODIFIES[links]
    class_rows = target.usage.classes[links] * 256
    slot_pairs = (pairs.nodes * MOST_CANDIDATES + pairs.head_slots) * MOST_CANDIDATES + pairs.slots
    listed = scene.grid.listed
    are_listed = (pairs.slots < listed[pairs.nodes]) & (pairs.head_slots < listed[forest.parents[pairs.nodes]])
    is_asked = forest.is_modifier & (listed > 0) & (listed[forest.parents] > 0)  # (nodes,)
    registers = ("", target.usage, direction.aligned_pairs), ("list_", target.list_usage, direction.list_aligned_pairs)
    for prefix, usage, aligned_pairs in registers:
        seen = usage.pair_facts(ends[1], ends[0])  # (commonest links, pairs)
        by_pair[f"{prefix}pair_count"] = np.log1p(np.add.reduce(_FACT_COUNTS.take(seen)))
        by_edge[f"linked_{prefix}pair_count"] = np.add.reduce(_IN_CLASS.take(class_rows + seen.take(rows, axis=1)))
        rates = (usage.log_rate(ends_by_edge, links, _AS_HEAD) + _TYPICAL_RARITY) * modifies
        by_edge[f"{prefix}modifier_rate"], by_edge[f"{prefix}head_rate"] = rates

        by_slots, totals = aligned_pairs.find(forest.entries[forest.parents], forest.entries, is_asked)
        aligned = by_slots.take(slot_pairs) * are_listed  # (pairs,)
        by_node[f"{prefix}pair_alignment_total"] = totals
        by_pair[f"{prefix}pair_alignment_count"] = _LOG_FACT_COUNTS.take(aligned)
        by_edge[f"linked_{prefix}pair_alignment_count"] = _IN_CLASS.take(class_rows + aligned[rows])


def _of_number(scene: Scene, pairs: Pairs, proposals: Proposals) -> Columns:
    nodes, rows, links = scene.forest.nodes, proposals.rows, proposals.links
    can_choose = scene.direction.link_tables.has_number(pairs.entries)
    was_plural = IS_PLURAL[nodes.link[pairs.nodes]]
    source_has_number = (nodes.pos == NOUN) & (nodes.number_is_open == 0)
    as_translated = scene.grid.facts[pairs.nodes, pairs.slots, COLUMN["plural_share_0"] + was_plural]
    as_used = np.maximum(scene.direction.target.lexicon.plural_shares[pairs.entries], 1) * can_choose
    changes = (can_choose & source_has_number[pairs.nodes])[rows] & (IS_PLURAL[links] != was_plural[rows])
    log_shares = _LOG_SHARES.take(_NUMBER_ROWS[links] + as_translated[rows])
    return {
        "changes_number": changes,
        "change_is_attested": changes & (log_shares > _USUAL_NUMBER) & (log_shares < 0),
        "number_probability": log_shares,
        "number_rate": _LOG_SHARES.take(_NUMBER_ROWS[links] + as_used[rows]),
    }


def _send_graded_after(features: np.ndarray, graded: np.ndarray, links: np.ndarray) -> None:
    """An adverb sends its adjective after the noun, wherever the counts say that it stands alone."""
    follows = links[graded] != ADJECTIVE_BEFORE
    features[LINK_ROW["composed_link"], graded] = np.where(follows, 1.5, -4)
    for prefix in ("", "list_"):
        features[LINK_ROW[f"{prefix}modifier_rate"], graded] = np.where(follows, 1.5, -8)
        for name in (f"{prefix}pair_count", f"{prefix}pair_alignment_count"):
            features[LINK_ROW[f"linked_{name}"], graded] = features[LINK_ROW[name], graded] * follows


def _centred(log_probabilities: np.ndarray) -> np.ndarray:
    return np.maximum(log_probabilities, _LEAST_LOG_PROBABILITY) + _TYPICAL_RARITY


def _stack(features: Sequence[Feature], values: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.array([values[feature.name] for feature in features], np.float32)


_REPEATED_OFFSETS = np.array([[WORD_COLUMN[feature.name]] for feature in REPEATED_FEATURES])
_AS_HEAD = np.array([[0], [1]])
_BYTES = np.arange(256, dtype=np.uint8)
_FACT_CLASSES, _FACT_COUNTS = unpack_facts(_BYTES)
_LOG_FACT_COUNTS = np.log1p(_FACT_COUNTS)
_IN_CLASS = _LOG_FACT_COUNTS * (np.arange(LINK_CLASSES)[:, None] == _FACT_CLASSES)  # (link class, packed fact)
# The log share of the singular, then of the plural, by the plural's share as a byte; the byte 0 says nothing.
_LOG_SHARES = np.log((np.array([255 - _BYTES, _BYTES], np.float32) + 1) / 257) * (_BYTES > 0)
_MODIFIES, _NUMBER_ROWS = (~IS_ROOT).astype(np.float32), IS_PLURAL * 256
