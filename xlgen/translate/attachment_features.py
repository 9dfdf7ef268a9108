"""The evidence for an attachment, each piece computed once for all the attachments that share it."""

from collections.abc import Mapping, Sequence

import numpy as np

from xlgen.composition.network import rectify
from xlgen.formats.squeeze import LOG_COUNTS
from xlgen.languages.lexicon import IS_TERM
from xlgen.languages.links import ADJECTIVE_BEFORE, HAS_ARTICLE, IS_ADJECTIVE, IS_BARE, IS_PLURAL, IS_ROOT, LINKS
from xlgen.languages.tags import NOUN
from xlgen.model.features import (
    COLUMN,
    EDGE_FEATURES,
    LINK_ROW,
    NODE_FEATURES,
    PAIR_FEATURES,
    REPEATED_FEATURES,
    SIBLING_FEATURES,
    WORD_COLUMN,
    Feature,
)
from xlgen.model.link_tables import Proposals
from xlgen.model.usage import AS_HEAD, FACT_CLASSES, FACT_COUNTS, LINK_CLASSES
from xlgen.ragged import column_log_softmax, in_chunks, number_distinct
from xlgen.translate.pairs import ALIGNED, REGISTERS, Pairs, Scene

Columns = dict[str, np.ndarray]
_TYPICAL_RARITY = 2  # added to a log rate, so that a usual link is near 0, which is what a root has
_LEAST_LOG_PROBABILITY = -9
_USUAL_NUMBER = np.log(0.7)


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
    repeated = scene.candidates.features[_REPEATED].take(pairs.candidates, axis=1)
    return {
        **{feature.name: values for feature, values in zip(REPEATED_FEATURES, repeated, strict=True)},
        "word_probability": scene.word_scores[pairs.candidates],
        "head_probability": scene.word_scores[pairs.head_candidates] * scene.forest.is_modifier[pairs.nodes],
    }


def _of_links(scene: Scene, pairs: Pairs, proposals: Proposals) -> Columns:
    """How likely each link is: for its source link, for its source words, and for its target words."""
    rows, links = proposals.rows, proposals.links
    nodes, modifies = pairs.nodes[rows], _MODIFIES[links]
    in_lists = scene.direction.list_link_rarities[scene.field].take(scene.forest.nodes.link[nodes] * LINKS + links)
    return {
        "link_probability": proposals.log_probabilities,
        "list_link_probability": (_TYPICAL_RARITY - LOG_COUNTS.take(in_lists)) * modifies,
        "composed_link": _centred(scene.link_scores(nodes, links)) * modifies,
        "composed_target_link": _compose_targets(scene, pairs, proposals),
    }


def _compose_targets(scene: Scene, pairs: Pairs, proposals: Proposals) -> np.ndarray:
    """What the composition says of each proposed link between two target nouns."""
    target, composition = scene.direction.target, scene.direction.composition
    are_nouns = scene.forest.is_modifier[pairs.nodes] & (target.lexicon.pos[pairs.entries] == NOUN)  # (pairs,)
    of_nouns = are_nouns.nonzero()[0]
    if not len(of_nouns):
        return np.zeros(len(proposals.rows), np.float32)
    side, entries = 1 - scene.direction.source_side, scene.candidates.entries

    # A word stands in many pairs, and its part in their composition is computed once.
    heads, head_rows = number_distinct(pairs.head_candidates[of_nouns])
    modifiers, modifier_rows = number_distinct(pairs.candidates[of_nouns])
    as_head = target.vectors(entries[heads]).dot(composition.head)
    as_head += composition.links[side, LINKS] + composition.fields[scene.field]
    as_modifier = target.vectors(entries[modifiers]).dot(composition.modifier)

    def score(chunk: slice) -> np.ndarray:
        phrases = as_head.take(head_rows[chunk], axis=0)
        phrases += as_modifier.take(modifier_rows[chunk], axis=0)
        return column_log_softmax(composition.link_scores[side].T.dot(rectify(phrases).T))

    scores = in_chunks(score, len(of_nouns), 512, axis=1)  # (links, pairs of nouns)
    columns = (np.add.accumulate(are_nouns, dtype=np.intp) - 1)[proposals.rows]
    return _centred(scores.take(proposals.links * len(of_nouns) + columns)) * are_nouns[proposals.rows]


def _add_counts(
    scene: Scene, pairs: Pairs, proposals: Proposals, by_node: Columns, by_pair: Columns, by_edge: Columns
) -> None:
    """How often the target words were seen together, and as translations of the source's: in all text, and in lists."""
    target, rows, links = scene.direction.target, proposals.rows, proposals.links
    by_pair["modifier_count"], by_pair["head_count"] = LOG_COUNTS.take(target.lexicon.counts.take(pairs.ends))
    ends_by_edge, modifies = pairs.ends.astype(np.intp).take(rows, axis=1), _MODIFIES[links]
    in_class = _IN_CLASS.take(target.usage.classes[links] * 256 + pairs.facts.take(rows, axis=2))  # as `pairs.facts`
    pair_counts = np.log1p(np.add.reduce(FACT_COUNTS.take(pairs.facts[:, :ALIGNED]), axis=1))
    linked_counts = np.add.reduce(in_class[:, :ALIGNED], axis=1)
    aligned_counts = _LOG_FACT_COUNTS.take(pairs.facts[:, ALIGNED])
    for register, (prefix, (usage, _)) in enumerate(zip(REGISTERS, scene.direction.registers, strict=True)):
        rates = (usage.log_rate(ends_by_edge, links, AS_HEAD) + _TYPICAL_RARITY) * modifies
        by_edge[f"{prefix}modifier_rate"], by_edge[f"{prefix}head_rate"] = rates[0], rates[1]
        by_pair[f"{prefix}pair_count"] = pair_counts[register]
        by_edge[f"linked_{prefix}pair_count"] = linked_counts[register]
        by_node[f"{prefix}pair_alignment_total"] = pairs.aligned_totals[register]
        by_pair[f"{prefix}pair_alignment_count"] = aligned_counts[register]
        by_edge[f"linked_{prefix}pair_alignment_count"] = in_class[register, ALIGNED]


def _of_number(scene: Scene, pairs: Pairs, proposals: Proposals) -> Columns:
    nodes, rows, links = scene.forest.nodes, proposals.rows, proposals.links
    can_choose = scene.direction.link_tables.has_number(pairs.entries)
    was_plural = IS_PLURAL[nodes.link[pairs.nodes]]
    source_has_number = (nodes.pos == NOUN) & (nodes.number_is_open == 0)
    as_translated = scene.candidates.facts[pairs.candidates, COLUMN["plural_share_0"] + was_plural]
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


_REPEATED = slice(WORD_COLUMN[REPEATED_FEATURES[0].name], WORD_COLUMN[REPEATED_FEATURES[-1].name] + 1)
_BYTES = np.arange(256, dtype=np.uint8)
_LOG_FACT_COUNTS = np.log1p(FACT_COUNTS)
_IN_CLASS = _LOG_FACT_COUNTS * (np.arange(LINK_CLASSES)[:, None] == FACT_CLASSES)  # (link class, packed fact)
# The log share of the singular, then of the plural, by the plural's share as a byte; the byte 0 says nothing.
_LOG_SHARES = np.log((np.array([255 - _BYTES, _BYTES], np.float32) + 1) / 257) * (_BYTES > 0)
_MODIFIES, _NUMBER_ROWS = (~IS_ROOT).astype(np.float32), IS_PLURAL * 256
