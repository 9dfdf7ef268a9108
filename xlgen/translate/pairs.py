"""Pairs of a lemma for a node and one for its head: which are worth scoring, and where they have been seen."""

from typing import NamedTuple

import numpy as np

from xlgen.languages.lexicon import UNLISTED_NOUN
from xlgen.model.candidate_table import MOST_CANDIDATES
from xlgen.model.phrases import Direction
from xlgen.model.usage import FACT_COUNTS, LINKS_PER_PAIR, pair_keys
from xlgen.ragged import expand, ranges_of
from xlgen.translate.candidates import Candidates
from xlgen.translate.context import LinkScores
from xlgen.translate.forest import Forest

REGISTERS = ("", "list_")  # all text, and term lists and memories alone: the prefixes of their features
ALIGNED = LINKS_PER_PAIR  # the place, among a pair's facts, of that of its use as a translation of the source's pair
UNSEEN_HANDICAP = 1.5  # how much of the margin a pair or a link loses if no text has it


class Scene(NamedTuple):
    """A batch of parses, with all that is known of its words."""

    forest: Forest
    candidates: Candidates
    word_scores: np.ndarray  # (candidates,) log probabilities
    link_scores: LinkScores
    direction: Direction
    field: int


class Pairs(NamedTuple):
    """In order of the node, and then of the head's candidate. A root's head is a blank. Shapes: (pairs,)."""

    nodes: np.ndarray
    candidates: np.ndarray
    head_candidates: np.ndarray
    entries: np.ndarray  # of the node's candidate
    gaps: np.ndarray  # how far its two lemmas and its parse are behind the best, in log probability
    ends: np.ndarray  # (modifier or head, pairs): the entries whose counts stand in for theirs
    facts: np.ndarray  # (`REGISTERS`, `ALIGNED` + 1, pairs): packed, of its commonest links and of its alignment
    aligned_totals: np.ndarray  # (`REGISTERS`, nodes): log(1 + how often the node and its head were translated)


def find_pairs(scene: Scene, gaps: np.ndarray, margin: float) -> Pairs:
    """Those within `margin`. `gaps` has how far each candidate is behind its node's best."""
    forest, candidates = scene.forest, scene.candidates
    nodes, rows, head_rows, pair_gaps = _within_margin(scene, gaps, margin)
    entries, is_modifier = candidates.entries[rows], forest.is_modifier[nodes]
    heads = np.where(is_modifier, candidates.entries[head_rows], UNLISTED_NOUN)
    ends = scene.direction.target.stand_ins.take(np.array([entries, heads]))
    facts, totals = _look_up(scene, nodes, rows, head_rows, ends)

    is_seen = np.bitwise_or.reduce(facts, axis=(0, 1)) > 0
    is_kept = is_seen | ~is_modifier | (pair_gaps < margin - UNSEEN_HANDICAP)
    # Two different words do not get one translation: web web, for web browser.
    has_extras = forest.nodes.is_guessed > 0
    may_repeat = (forest.entries[forest.parents] == forest.entries) | has_extras | has_extras[forest.parents]
    kept = (is_kept & (may_repeat[nodes] | (entries != heads))).nonzero()[0]
    columns = [column[kept] for column in (nodes, rows, head_rows, entries, pair_gaps)]
    return Pairs._make((*columns, ends.take(kept, axis=1), facts.take(kept, axis=2), totals))


def _within_margin(scene: Scene, gaps: np.ndarray, margin: float) -> tuple[np.ndarray, ...]:
    """Each pair's node, its candidate, its head's candidate, and its gap."""
    forest = scene.forest
    likely = (gaps < margin).nonzero()[0]
    starts, sizes = ranges_of(scene.candidates.nodes[likely], len(forest.entries))
    likely_gaps = gaps[likely]
    nodes, head_places = expand(starts[forest.parents], np.where(forest.is_modifier, sizes[forest.parents], sizes > 0))
    # A root is its own parent, and so has its first candidate for a head, at no cost.
    head_gaps = likely_gaps[head_places] * forest.is_modifier[nodes] - forest.log_probabilities[forest.parses[nodes]]
    owners, places = expand(starts[nodes], sizes[nodes])
    pair_gaps = head_gaps[owners] + likely_gaps[places]
    kept = (pair_gaps < margin).nonzero()[0]
    owners = owners[kept]
    return nodes[owners], likely[places[kept]], likely[head_places[owners]], pair_gaps[kept]


def _look_up(
    scene: Scene, nodes: np.ndarray, rows: np.ndarray, head_rows: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`Pairs.facts` and `Pairs.aligned_totals`."""
    forest, direction, listed = scene.forest, scene.direction, scene.candidates.listed
    slots, head_slots = scene.candidates.slots[rows], scene.candidates.slots[head_rows]
    slot_pairs = (nodes * MOST_CANDIDATES + head_slots) * MOST_CANDIDATES + slots
    head_listed = listed[forest.parents]  # (nodes,)
    are_listed = (slots < listed[nodes]) & (head_slots < head_listed[nodes])
    asked = (forest.is_modifier & (listed > 0) & (head_listed > 0)).nonzero()[0]
    keys = pair_keys(ends[1], ends[0])
    source_keys = pair_keys(forest.entries[forest.parents[asked]], forest.entries[asked])

    facts = np.zeros((len(REGISTERS), ALIGNED + 1, len(nodes)), np.uint8)
    totals = np.zeros((len(REGISTERS), len(listed)), np.float32)
    for register, (usage, aligned_pairs) in enumerate(direction.registers):
        facts[register, :ALIGNED] = usage.pair_facts(keys)
        owners, found = aligned_pairs.find(source_keys)
        if len(owners):
            found_slots, found_facts = found
            by_slots = np.zeros((len(listed), MOST_CANDIDATES**2), np.uint8)
            by_slots[asked[owners], found_slots] = found_facts
            facts[register, ALIGNED] = by_slots.take(slot_pairs) * are_listed
            totals[register, asked] = np.log1p(np.bincount(owners, FACT_COUNTS.take(found_facts), len(asked)))
    return facts, totals
