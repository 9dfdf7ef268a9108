import json
import subprocess
import sys

import numpy as np
import pytest

import xlgen


@pytest.fixture(scope="module")
def english():
    return xlgen.load_paraphraser()


@pytest.fixture(scope="module")
def italian():
    return xlgen.load_paraphraser(language="it")


def texts(result):
    return [paraphrase.text for paraphrase in result.translations]


def test_a_phrase_becomes_a_noun_of_the_same_number(english):
    assert "clashes" in texts(english.paraphrase("armed conflicts", "N", top=5))
    assert "conflict" not in texts(english.paraphrase("armed conflict", "N", top=100))


def test_a_noun_becomes_a_phrase_that_does_not_say_the_same_twice(english):
    found = english.paraphrase("religion", top=100).translations
    assert "religious belief" in [paraphrase.text for paraphrase in found[:5]]
    assert not [p.text for p in found if p.noun == "religion" or p.adjective[:5] == p.noun[:5]]
    assert [p.confidence for p in found] == sorted((p.confidence for p in found), reverse=True)


@pytest.mark.parametrize(
    ("phrase", "words"),
    [("undersea cables", ("cables", "under", "sea")), ("pre-harvest festival", ("festival", "before", "harvest"))],
)
def test_an_adjective_becomes_a_prepositional_phrase(english, phrase, words):
    best = english.paraphrase(phrase, "NPN").best
    assert (best.noun, best.preposition, best.object) == words


def test_italian_paraphrases_agree_and_contract(italian):
    assert italian.paraphrase("crisi economica", "NPN").best.text == "crisi dell'economia"
    for paraphrase in italian.paraphrase("guerre", "AN", top=5).translations:
        assert paraphrase.noun[-1] in "ieà" and paraphrase.adjective[-1] in "ie"


@pytest.mark.parametrize("phrase", ["cane giovane", "casa grande", "uomo vecchio", "ragazzo povero", "gatto nero"])
def test_an_italian_adjective_is_not_turned_into_its_own_noun(italian, phrase):
    assert not [found.text for found in italian.paraphrase(phrase, top=5).translations if found.structure == "NPN"]


def test_a_phrase_does_not_become_the_noun_of_its_adjective(italian):
    for phrase in ("veicolo elettrico", "auto elettrica", "treno elettrico"):
        assert "elettricità" not in texts(italian.paraphrase(phrase, top=5))
    assert italian.paraphrase("energia elettrica").best.text == "elettricità"


def test_auto_declines_a_noun_that_no_phrase_fits(italian):
    assert italian.paraphrase("fiume").status == "below-threshold"
    assert italian.paraphrase("fiume", "AN").status == "ok"


def test_auto_picks_a_structure_or_declines(english):
    assert english.paraphrase("homeless man").best.structure == "NPN"
    assert english.paraphrase("false belief").best.text == "fallacy"
    assert english.paraphrase("nice chair").status == "below-threshold"
    assert english.paraphrase("nice chair", threshold=0).status == "ok"


@pytest.mark.parametrize("method", ["best", "paper"])
def test_a_bad_phrase_does_not_stop_a_batch(english, method):
    phrases = ["", "a very big house", "beleif", "red qzxv", "of course", "?!", "red " * 200, "war", "armed conflict"]
    statuses = [result.status for result in english.paraphrase_many(phrases, "N", method=method)]
    assert statuses == [*["unsupported"] * 2, *["unknown-word"] * 2, *["unsupported"] * 4, "ok"]


def test_the_paper_method_takes_the_nearest_words_but_the_input(english):
    space = english.space
    for leaf, vector in space.decompose(space.compose("religion"), "AN"):
        nearest = [space.vocabularies[leaf].words[row] for row in np.argsort(-space.cosines(leaf, vector))[:2]]
        best = english.paraphrase("religion", method="paper").best
        assert (best.adjective if leaf == "A" else best.noun) == next(word for word in nearest if word != "religion")


def test_a_composed_phrase_is_generated_again(english, italian):
    for space, tree, text in (
        (english.space, ("AN", "red", "car"), "red car"),
        (english.space, ("PN", "with", "money"), "with money"),
        (italian.space, ("AN", "rosso", "vino"), "vino rosso"),
    ):
        assert space.generate(space.compose(tree), tree[0], trained_on="composed")[0].text == text


def test_any_tree_is_generated_from_any_vector(english):
    vector = english.space.compose(("AN", "old", ("AN", "wooden", "house")))
    found = english.space.generate(vector.tolist(), ("AN", "A", ("AN", "A", "N")), top=3, trained_on="composed")
    assert len(found) == 3 and found[0].words[-1] == "house" and len(set(found[0].words)) == 3
    preposition, second, first = (found := english.space.generate(vector, "NPN")[0]).words
    assert found.text == f"{first} {preposition} {second}"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p: p.space.compose(("AN", "red")), "no tree"),
        (lambda p: p.space.compose(("AN", "qzxv", "car")), "no vector as an adjective"),
        (lambda p: p.space.generate([1, 2], "AN"), "finite numbers"),
        (lambda p: p.space.generate(p.space.compose("car"), "VP"), "no structure"),
        (lambda p: p.paraphrase("car", into="VP"), "Choose from"),
        (lambda p: p.paraphrase("car", top=0), "1 to 100"),
        (lambda p: p.paraphrase_many("car"), "list of phrases"),
        (lambda p: xlgen.load_paraphraser(language="de"), "Choose en or it"),
    ],
)
def test_a_wrong_call_names_its_remedy(english, call, message):
    with pytest.raises(xlgen.XlgenError, match=message):
        call(english)


def test_the_command_prints_an_object_for_each_phrase(cli):
    done = cli("paraphrase", "undersea cable", "--input", "-", "--format", "jsonl", stdin="the the the\n")
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["translations"][0]["structure"], first["translations"][0]["object"]) == ("NPN", "sea")
    assert (second["status"], second["translations"]) == ("unsupported", [])
    assert "Give a phrase" in cli("paraphrase", fails=True).stderr


def test_paraphrasing_imports_no_training_library():
    script = "import sys, xlgen; xlgen.load_paraphraser().paraphrase('false belief'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"scipy", "gensim", "numba"} & set(modules)
