import random
import runpy

import numpy as np
import pytest

from xlgen.constructions.extraction import PAD, SECOND_SLOT, SLOT
from xlgen.sentences.adios.grammar import Grammar
from xlgen.sentences.mapping.links import estimate_priming, link_words
from xlgen.sentences.mapping.loose_lines import pair_lines
from xlgen.sentences.mapping.mapped_rules import map_constructions
from xlgen.sentences.mapping.matrices import incidence
from xlgen.sentences.mapping.spectra import Side, learn_map
from xlgen.sentences.rules.table import RULES, RULES_END


@pytest.mark.parametrize("relax", [False, True])
def test_the_map_grows_from_a_few_seeds(relax):
    rng, words = random.Random(0), range(3, 30)
    cipher = dict(zip(words, rng.sample(words, len(words)), strict=True))
    lines = [rng.sample(words, 5) for _ in range(100)]
    sides = [Side(Grammar(30), incidence(text, 30)) for text in (lines, [[cipher[w] for w in line] for line in lines])]
    links = learn_map(*sides, list(cipher.items())[:3], relax=relax)
    assert {word: next(iter(links[word])) for word in words} == cipher


def test_slots_correspond_when_the_target_has_them_the_other_way_round():
    dog, man, cat, bites, animal, clause = range(3, 9)
    grammar = Grammar(7, {clause: (animal, bites, animal)}, {animal: {dog: 1, man: 1, cat: 1}})
    pairs = [((a, bites, b), (b, bites, a)) for a in (dog, man, cat) for b in (dog, man, cat) if a != b]
    pairs += [((word,), (word,)) for word in (dog, man, cat, bites)]
    seeds = {(word, word) for word in (dog, man, cat, bites)}
    table = map_constructions((grammar, grammar), dict.fromkeys(pairs, 1), seeds, spectra=True, relax=False).table
    (frame,) = [node for node in range(len(table.trie)) if table.source_side(node) == [SLOT, bites, SLOT]]
    targets = table.targets[table.trie[frame, RULES] : table.trie[frame, RULES_END]]
    assert [row[row != PAD].tolist() for row in targets] == [[SECOND_SLOT, bites, SLOT]]


def test_the_spectra_leave_each_word_a_counterpart_as_strong_as_before():
    rng = random.Random(0)
    lines = [rng.sample(range(3, 30), 5) for _ in range(100)]
    noisy = [{*line[1:], rng.randrange(3, 30)} for line in lines]
    sides = [Side(Grammar(30), incidence(text, 30)) for text in (lines, noisy)]
    refined, plain = (learn_map(*sides, [(3, 3), (4, 4)], spectra) for spectra in (True, False))
    assert refined != plain
    assert [max(refined[word].values()) for word in plain] == pytest.approx([max(s.values()) for s in plain.values()])


def test_a_repeated_word_is_linked_beside_its_neighbours_link():
    the, dog, man, bites, other = range(3, 8)
    mapping = {word: {word: 0.8} for word in (the, dog, man, bites)}
    links = link_words((the, dog, bites, the, man), (other, the, man, other, the, dog, bites), mapping, set())
    assert links.argmax(1).tolist() == [4, 5, 6, 1, 2]


@pytest.mark.xfail(strict=True, reason="Neighbours support both pairings: `bites the` is on both sides too.")
def test_a_repeated_word_follows_its_noun_when_two_phrases_change_places():
    the, dog, man, bites = range(3, 7)
    mapping = {word: {word: 0.8} for word in (the, dog, man, bites)}
    links = link_words((the, dog, bites, the, man), (the, man, bites, the, dog), mapping, set())
    assert links.argmax(1).tolist() == [3, 4, 2, 0, 1]


def test_a_word_links_to_several_only_where_the_dictionary_has_them():
    want, i, would, like, now = range(3, 8)
    mapping = {want: {like: 0.9, i: 0.6, would: 0.5, now: 0.4}}
    links = link_words((want,), (i, would, like, now), mapping, {(want, i), (want, would), (want, like)})
    assert links.tolist() == [[True, True, True, False]]


def test_priming_is_stronger_where_the_order_is_kept():
    kept = np.eye(6, dtype=bool)
    assert (
        estimate_priming([kept] * 10) > estimate_priming([kept, kept[::-1]] * 5) > estimate_priming([kept[::-1]] * 10)
    )


def test_lines_are_paired_despite_losses_and_moves(toy_folder):
    pairs = runpy.run_path(toy_folder / "generate.py")["corpus"](size=500)["train"]
    rng = random.Random(0)
    sources = [source for source, _ in pairs if rng.random() > 0.05]
    moved = sorted(enumerate(pairs), key=lambda entry: entry[0] + rng.uniform(0, 3))
    targets = [target for _, (_, target) in moved if rng.random() > 0.1]
    found = [(sources[i], targets[j]) for i, j in pair_lines(sources, targets, window=3)]
    assert len(set(found) & set(pairs)) > max(0.9 * len(found), 350)
