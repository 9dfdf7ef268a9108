import math
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import PCFG
from scipy.stats import binom

import xlgen
from xlgen.sentences.adios.mex import log_binomial_tail

FAN = [f"a{k} x y z b{k}" for k in range(5)]
corpora = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=9).map(" ".join), min_size=1, max_size=40)


@given(st.integers(2, 400), st.floats(0.05, 0.95), st.floats(0, 0.99))
def test_the_binomial_tail_is_scipys(trials, chance, share):
    successes = int(trials * chance * share)
    expected = binom.logcdf(successes, trials, chance)
    found = log_binomial_tail(successes, trials, chance)
    assert found == pytest.approx(expected, abs=1e-3) or (expected < -700 and math.isfinite(found))


@pytest.mark.parametrize(("eta", "parse"), [(0.9, "a0 [P1 x y z] b0"), (0.6, "a0 x y z b0")])
def test_a_span_is_a_pattern_only_if_its_drops_are_significant(eta, parse):
    # Both p-values are F(1; 5, eta): 0.0005 and 0.087.
    assert xlgen.learn_grammar(FAN, eta=eta).parse(FAN[0]) == parse


def test_a_class_generalises_to_an_unseen_sentence():
    lines = [f"a{k} the {noun} runs b{k}" for k, noun in enumerate(["cat", "dog", "cow"] * 3)]
    cohort = xlgen.learn_grammar(lines, width=3)
    assert "E1 = {cat | dog | cow}" in cohort.describe()
    assert cohort.accepts("a0 the dog runs b0")
    assert not cohort.accepts("a0 the runs dog b0")
    assert cohort.parse("well , the cow runs") == "well , [P2 the cow runs]"


def test_mode_b_rewires_less_than_mode_a(toy_text):
    a, b = (xlgen.learn_grammar(toy_text["train"][0], mode=mode).grammar for mode in "AB")
    assert sum(map(len, a.paths)) < sum(map(len, b.paths))


def test_the_guard_keeps_agreement():
    rng, lines = random.Random(0), []
    for _ in range(300):
        subject, verb = rng.choice([("he", "is"), ("they", "are")])
        lines.append(f"{subject} {rng.choice('abcd')} {rng.choice('efgh')} now {verb} here {rng.choice('ijklmn')}")

    def errors(guard):
        generated = xlgen.learn_grammar(lines, width=3, guard=guard).generate(200)
        return sum(line.startswith("he") != (" is " in line) for line in generated)

    assert errors(guard=True) == 0 < errors(guard=False)


@given(corpora, st.sampled_from("AB"))
def test_a_grammar_accepts_its_corpus_and_what_it_generates(lines, mode):
    cohort = xlgen.learn_grammar(lines, learners=2, alpha=0.3, width=3, mode=mode)
    assert all(map(cohort.accepts, lines + cohort.generate(10)))


def test_an_executor_changes_nothing(toy_text):
    lines = toy_text["train"][0]
    with ThreadPoolExecutor(2) as executor:
        assert xlgen.learn_grammar(lines, 3, executor).grammar == xlgen.learn_grammar(lines, 3).grammar


@given(st.lists(st.text("ab'\"#|[]\\->é ", min_size=1).filter(str.strip), min_size=1, max_size=20))
def test_nltk_loads_the_pcfg(tmp_path_factory, lines):
    file = tmp_path_factory.getbasetemp() / "any.pcfg"
    cohort = xlgen.learn_grammar(lines, alpha=0.3)
    cohort.write_pcfg(file)
    loaded = PCFG.fromstring(file.read_text(encoding="utf-8"))
    assert str(loaded.start()) == "S"
    assert len(loaded.productions()) == len(list(cohort.grammar.productions()))


@pytest.mark.parametrize("settings", [{"eta": 1.5}, {"width": 2}, {"mode": "C"}, {"learners": 0}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(xlgen.XlgenError):
        xlgen.learn_grammar(FAN, **settings)
