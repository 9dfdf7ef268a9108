import random
import runpy

import pytest

from xlgen.constructions.extraction import PAD, SECOND_SLOT, SLOT
from xlgen.sentences.adios.grammar import Grammar
from xlgen.sentences.mapping.loose_lines import pair_lines
from xlgen.sentences.mapping.mapped_rules import map_constructions
from xlgen.sentences.mapping.matrices import incidence
from xlgen.sentences.mapping.spectra import Side, learn_map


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
    rules = map_constructions((grammar, grammar), pairs, seeds, spectra=True, relax=False)[0]
    assert [SLOT, bites, SLOT, SECOND_SLOT, bites, SLOT] in [row[row != PAD].tolist() for row in rules]


def test_lines_are_paired_despite_losses_and_moves(toy_folder):
    pairs = runpy.run_path(toy_folder / "generate.py")["corpus"](size=500)["train"]
    rng = random.Random(0)
    sources = [source for source, _ in pairs if rng.random() > 0.05]
    moved = sorted(enumerate(pairs), key=lambda entry: entry[0] + rng.uniform(0, 3))
    targets = [target for _, (_, target) in moved if rng.random() > 0.1]
    found = [(sources[i], targets[j]) for i, j in pair_lines(sources, targets, window=3)]
    assert len(set(found) & set(pairs)) > max(0.9 * len(found), 350)
