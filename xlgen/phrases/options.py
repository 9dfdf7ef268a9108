"""The candidate lemmas of each word, scored in the context of the words that it is linked to."""

from dataclasses import dataclass

import numpy as np

from xlgen.composition.contextual import pair_inputs, role
from xlgen.formats.squeeze import COUNTS, STEPS, log_counts
from xlgen.languages.lexicon import IS_TERM, IS_UNLISTED, NAME, UNLISTED_ADJECTIVE, UNLISTED_NOUN
from xlgen.languages.links import ADJECTIVE_BEFORE, IS_ADJECTIVE, IS_BARE, IS_PLURAL, LINKS, ROOT
from xlgen.languages.tags import ADJ, NOUN
from xlgen.phrases.features import COLUMN, WORD_FEATURES
from xlgen.phrases.guessing import Guess
from xlgen.phrases.model import Direction
from xlgen.phrases.parser import Forest
from xlgen.spaces.neighbours import is_nonzero, unit

SITUATIONS = np.where(IS_BARE, 2, IS_PLURAL | (np.arange(LINKS) == ADJECTIVE_BEFORE))
_COPIED = COLUMN["link_chance_0"]  # the stored bytes before this one are features as they are
IMPOSSIBLE = np.float32(-1e4)


@dataclass
class Options:
    """Shapes: (nodes, candidates), with a last axis for `evidence` and `vectors`, and a first for `features`."""

    entries: np.ndarray
    evidence: np.ndarray
    vectors: np.ndarray
    is_allowed: np.ndarray
    features: np.ndarray
    guesses: dict[tuple[int, int], Guess]

    def chances(self, direction: Direction, bonuses: np.ndarray | None = None) -> np.ndarray:
        """Log probabilities. They sum to less than 1: the rest is the chance that no candidate is right."""
        scores = direction.word_scorer(self.features.reshape(len(self.features), -1).T).reshape(self.entries.shape)
        scores = np.where(self.is_allowed, scores.clip(-50, 50), IMPOSSIBLE)
        if bonuses is not None:
            scores += bonuses[self.entries]
        chances = scores - np.log1p(np.exp(scores).sum(axis=1, keepdims=True))
        for cell, guess in self.guesses.items():
            if guess.chance is not None and self.is_allowed[cell]:
                chances[cell] = np.log(guess.chance)
        return chances


def find_options(forest: Forest, direction: Direction) -> Options:
    nodes, target = forest.nodes, direction.target.lexicon
    starts = direction["option_starts"]
    firsts, sizes = starts[forest.entries].astype(np.intp), starts[forest.entries + 1] - starts[forest.entries]
    guesses = {}
    for node in nodes["is_guessed"].nonzero()[0].tolist():
        word = forest.trees[forest.parses[node]][0][nodes["word"][node]]
        found = word.readings[nodes["reading"][node]].guesses
        guesses.update({(node, slot): guess for slot, guess in enumerate(found)})
        sizes[node] = len(found)
    slots = np.arange(max(int(sizes.max()), 1))
    rows = firsts[:, None] + slots
    entries = direction["option_entries"].take(rows, mode="clip").astype(np.intp)
    evidence = direction["option_evidence"].take(rows, axis=0, mode="clip")
    for cell, guess in guesses.items():
        placeholder = UNLISTED_ADJECTIVE if guess.lexeme.pos == ADJ else UNLISTED_NOUN
        entries[cell] = guess.entry or (NAME if forest.entries[cell[0]] == NAME else placeholder)
        evidence[cell] = np.frombuffer(guess.evidence, np.uint8)
    pos = target.pos[entries]
    may_change = (nodes["keeps_pos"] == 0)[:, None] & (pos <= ADJ)
    is_allowed = (slots < sizes[:, None]) & ((pos == nodes["pos"][:, None]) | may_change)
    features = word_features(direction, forest.entries, nodes["link"], entries, evidence)
    # Context is to tell a word's candidates apart, so each is measured from their mean, the likelier weighing more.
    vectors, has_vector = direction.target.vectors(entries), is_allowed & direction.target.has_vector(entries)
    weights = (
        COUNTS[evidence[:, :, COLUMN["link_chance"]]] + COUNTS[evidence[:, :, COLUMN["dictionary_chance"]]] + 5
    ) * has_vector
    means = (weights / (weights.sum(axis=1, keepdims=True) + 1e-6))[:, None] @ vectors
    vectors -= means
    vectors *= has_vector[:, :, None]
    sources = direction.source.vectors(forest.entries)
    is_rare = ~direction.source.has_vector(forest.entries)
    sources[is_rare] = unit(means[is_rare, 0])
    features[_FEATURE["shift"] : _FEATURE["topic"] + 1] = (vectors @ _decompose(forest, sources, direction)).transpose(
        2, 0, 1
    )
    features[_FEATURE["is_root"]] = (nodes["parent"] < 0)[:, None]
    return Options(entries, evidence, vectors, is_allowed, features, guesses)


def context_free_options(entry: int, direction: Direction) -> tuple[list[int], list[float]]:
    """The candidates of one entry, and their shares."""
    rows = slice(*direction["option_starts"][entry : entry + 2])
    targets, evidence = direction["option_entries"][None, rows], direction["option_evidence"][None, rows]
    odds = np.exp(
        direction.word_scorer(word_features(direction, np.array([entry]), np.array([ROOT]), targets, evidence)[:, 0].T)
    )
    return targets[0].tolist(), (odds[:, 0] / odds.sum()).tolist()


def word_features(
    direction: Direction, sources: np.ndarray, links: np.ndarray, targets: np.ndarray, evidence: np.ndarray
) -> np.ndarray:
    """`WORD_FEATURES` out of context. Shapes: (n,) twice, (n, k) and (n, k, stored) to (features, n, k)."""
    source, target = direction.source.lexicon, direction.target.lexicon
    features = np.zeros((len(WORD_FEATURES), *targets.shape), np.float32)
    np.multiply(evidence[:, :, :_COPIED].transpose(2, 0, 1), np.float32(1 / STEPS), out=features[:_COPIED])
    facts = log_counts(direction["source_facts"][sources]).T[:, :, None]
    zipfs, link_counts, dictionary_weights, spelling_chances, best_link, best_spelling, best_vectors = facts
    is_adjective, was_adjective = target.pos[targets] == ADJ, (source.pos[sources] == ADJ)[:, None]
    traits = target.traits[targets]
    likeness = (features[COLUMN["corpus_likeness"]] + features[COLUMN["encoder_likeness"]]) / 2
    for name, values in {
        "situated_link_chance": log_counts(evidence[np.arange(len(links)), :, _COPIED + SITUATIONS[links]]),
        "target_count": log_counts(target.counts[targets]),
        "target_link_count": log_counts(direction["target_link_counts"][targets]),
        "link_gap": best_link - features[COLUMN["link_chance"]],
        "spelling_gap": (best_spelling - features[COLUMN["spelling_likeness"]]).clip(0),
        "vector_gap": (best_vectors - likeness).clip(0),
        "zipf_gap": abs(features[_FEATURE["target_zipf"]] - zipfs),
        "source_zipf": zipfs,
        "source_link_count": link_counts,
        "source_dictionary_weight": dictionary_weights,
        "source_spelling_chance": np.maximum(spelling_chances, features[COLUMN["spelling_chance"]]),
        "source_is_adjective": was_adjective,
        "noun_to_adjective": is_adjective & ~was_adjective,
        "adjective_to_noun": was_adjective & (target.pos[targets] == NOUN),
        "source_is_term": (source.traits[sources] & IS_TERM > 0)[:, None],
        "target_is_term": traits & IS_TERM > 0,
        "target_is_unlisted": traits & IS_UNLISTED > 0,
        "bias": 1,
    }.items():
        features[_FEATURE[name]] = values
    return features


def _decompose(forest: Forest, vectors: np.ndarray, direction: Direction) -> np.ndarray:
    """For each node, the sums over its links of its shift, its partner's selection and its partner: (nodes, d, 3)."""
    dimensions = vectors.shape[1]
    sums = np.zeros((len(vectors), 3, dimensions), np.float32)
    modifiers = (forest.nodes["parent"] >= 0).nonzero()[0]
    if len(modifiers):
        heads, is_noun = forest.parents[modifiers], ~IS_ADJECTIVE[forest.nodes["link"][modifiers]]
        words, partners = vectors[np.concatenate([modifiers, heads])], vectors[np.concatenate([heads, modifiers])]
        roles = np.concatenate([role(is_noun, True), role(is_noun, False)])
        parts = np.empty((len(roles), 3, dimensions), np.float32)
        parts[:, 0] = direction.shift(pair_inputs(words, partners), roles, dimensions)
        parts[:, 1] = direction.selection(partners, roles, dimensions)
        parts[:, 2] = 5 * partners
        parts *= is_nonzero(partners)[:, None, None]
        sums[modifiers] = parts[: len(modifiers)]
        steps = modifiers - forest.firsts[forest.parses[modifiers]]
        for step in range(1, int(steps.max()) + 1):  # within a step, no head comes twice
            rows = (steps == step).nonzero()[0]
            sums[heads[rows]] += parts[len(modifiers) + rows]
    return sums.transpose(0, 2, 1)


_FEATURE = {feature.name: row for row, feature in enumerate(WORD_FEATURES)}
