"""The shortcuts that batches take change no answer."""

import gc
import random
from itertools import cycle

import numpy as np
import pytest
from rapidfuzz.distance import OSA

import xlgen
from xlgen.model.usage import pair_keys
from xlgen.translate.best import BestMethod
from xlgen.translate.near_spellings import NearSpellings
from xlgen.translate.search import Beam

ADJECTIVES = ["red", "heavy", "old", "wooden", "small", "legal", "fresh", "digital", "empty", "cold"]
NOUNS = ["wine", "door", "bank", "table", "water", "market", "glass", "engine", "school", "bread", "paper", "oil"]


def test_a_large_batch_gives_what_single_calls_give(english):
    rows = [f"{adjective} {first} {second}" for adjective in ADJECTIVES for first in NOUNS for second in NOUNS[:4]]
    results = list(english.translate_many(rows))
    for result in results[::7]:
        alone = english.translate(result.source).best
        assert alone.text == result.best.text
        assert alone.confidence == pytest.approx(result.best.confidence, abs=1e-3)


@pytest.mark.parametrize(
    ("source", "neighbour", "label"),
    [
        ("en", "Link Category", "Default Link Category"),
        ("en", "South Korea", "ISO-8859-3 (South European)"),
        ("it", "Siete pronti?", "Modifica bozza"),
    ],
)
def test_a_label_owes_nothing_to_the_others_of_its_list(source, neighbour, label):
    alone = xlgen.load(source=source, field="software").translate(label).best
    _, result = xlgen.load(source=source, field="software").translate_many([neighbour, label])
    assert result.best.text == alone.text
    assert result.best.confidence == pytest.approx(alone.confidence, abs=1e-3)


def test_near_spellings_miss_no_word_within_reach(english):
    lexicon, choose = english.direction.source.lexicon, random.Random(0)
    words, near = lexicon.spellings.starting_with("k"), NearSpellings(lexicon)
    for word in choose.sample(words, 60):
        at = choose.randint(1, len(word))
        slip = word[:at] + choose.choice(["", "z", "è"]) + word[at + choose.randint(0, 1) :]
        distances = sorted(OSA.distance(slip, other) for other in words)
        expected = [distance for distance in distances[:3] if distance <= 1 + len(slip) // 11]
        assert [OSA.distance(slip, found) for found in near(slip)] == expected


def test_a_letter_that_starts_no_word_has_no_near_spellings(english):
    assert NearSpellings(english.direction.source.lexicon)("ꙮak") == []


@pytest.mark.parametrize("was_collecting", [True, False])
def test_the_garbage_collector_is_left_as_it_was(english, was_collecting):
    (gc.enable if was_collecting else gc.disable)()
    try:
        next(english.translate_many(["red wine", "old door"]))
        assert gc.isenabled() == was_collecting
        with pytest.raises(xlgen.XlgenError):
            list(english.translate_many([b"red wine"]))
        assert gc.isenabled() == was_collecting
    finally:
        gc.enable()


def test_words_that_were_read_before_change_no_answer():
    """After some thousands of look-ups, the lexicon is indexed and pairs are sought through a filter."""
    fresh, used = xlgen.load(), xlgen.load()
    words = [word for word in used.direction.source.lexicon.spellings if word.isalpha()][::12]
    list(used.translate_many([f"{adjective} {word}" for adjective, word in zip(cycle(ADJECTIVES), words)]))
    for row in "black hole", "Stainless Steel Screws & Nuts", "salic law", "hyperprolinuria test", "redd wine":
        assert used.translate(row, top=3) == fresh.translate(row, top=3)


def test_the_beam_keeps_what_a_search_without_it_finds(english):
    rows = [
        f"{adjective} {first} {second}"
        for adjective, first, second in zip(ADJECTIVES, NOUNS[:-2], NOUNS[2:], strict=True)
    ]
    rows += [f"{first} {second}" for first in NOUNS for second in NOUNS if first != second]
    pruned, whole = (BestMethod(english.direction, beam).translate(rows, 1) for beam in (Beam(), Beam(1000, 100_000)))
    assert sum(one.best.text == other.best.text for one, other in zip(pruned, whole, strict=True)) >= 0.97 * len(rows)


def test_the_best_is_the_same_however_many_are_asked_for(english):
    for row in "glass door", "old wine bottles", "public and private schools", "black hole":
        many = english.translate(row, top=8).translations
        assert english.translate(row).best == many[0]
        assert len({one.text for one in many}) == len(many) > 1


def test_many_pairs_have_the_facts_that_each_has_alone(english):
    usage = english.direction.target.usage
    keys = pair_keys(*np.random.default_rng(0).integers(0, 400, (2, 6000)))
    facts = usage.pair_facts(keys)
    assert facts.any()
    assert (facts == np.hstack([usage.pair_facts(some) for some in keys.reshape(-1, 100)])).all()
