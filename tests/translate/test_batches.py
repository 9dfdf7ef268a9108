"""The shortcuts that batches take change no answer."""

import gc
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

import xlgen
from xlgen.ragged import prune
from xlgen.translate.near_spellings import NearSpellings

ADJECTIVES = ["red", "heavy", "old", "wooden", "small", "legal", "fresh", "digital", "empty", "cold"]
NOUNS = ["wine", "door", "bank", "table", "water", "market", "glass", "engine", "school", "bread", "paper", "oil"]


def test_a_large_batch_gives_what_single_calls_give(english):
    rows = [f"{adjective} {first} {second}" for adjective in ADJECTIVES for first in NOUNS for second in NOUNS[:4]]
    results = list(english.translate_many(rows))
    for result in results[::7]:
        alone = english.translate(result.source).best
        assert alone.text == result.best.text
        assert alone.confidence == pytest.approx(result.best.confidence, abs=1e-3)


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


@given(st.lists(st.lists(st.integers(-9, 0), min_size=1, max_size=8), min_size=1, max_size=5), st.integers(1, 9))
def test_pruning_keeps_the_best_of_each_run(runs, most):
    scores, groups = np.concatenate(runs).astype(float), np.arange(len(runs)).repeat([len(run) for run in runs])
    expected = [score for run in runs for score in sorted(run, reverse=True)[:most] if score >= max(run) - 4]
    assert scores[prune(scores, groups, 4, most)].tolist() == expected
