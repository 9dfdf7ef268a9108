import numpy as np
import pytest

import xlgen

AAN = ("AN", "A", ("AN", "A", "N"))


@pytest.fixture(scope="module")
def english():
    return xlgen.load_space()


@pytest.fixture(scope="module")
def italian():
    return xlgen.load_space(language="it")


def test_the_paraphrasers_spaces_are_one():
    english, italian = (xlgen.load_paraphraser(language=code).space for code in ("en", "it"))
    assert italian.generate(english.compose(("AN", "red", "wine")), "AN")[0].words[1] == "vino"


def test_forms_of_a_lemma_differ_by_number_and_gender(english, italian):
    towards_plural = italian.vector("cani") - italian.vector("cane")
    assert english.vector("dog") @ towards_plural < 0 < english.vector("dogs") @ towards_plural
    assert {word for word, _ in italian.neighbours("rosso", "A", top=3)} == {"rossa", "rossi", "rosse"}


def test_the_paper_method_is_the_public_algebra(english, italian):
    best = xlgen.load().translate("economic crisis", method="paper").best
    found = italian.generate(english.compose(("AN", "economic", "crisis")), "AN", trained_on="composed")[0]
    assert best.noun == "crisi"
    assert (best.text, best.confidence) == (found.text, pytest.approx(found.confidence, abs=1e-3))


@pytest.mark.parametrize("words", [("big", "red", "car"), ("red", "big", "car"), ("old", "wooden", "houses")])
@pytest.mark.parametrize("scale", [1, 7])
def test_a_nested_phrase_comes_back_in_its_order(english, words, scale):
    vector = scale * english.compose(("AN", words[0], ("AN", *words[1:])))
    assert english.generate(vector, AAN, trained_on="composed")[0].words == words
    others = english.generate(vector, AAN, top=5, trained_on="composed", without=["red", "old"])
    assert len(others) == 5 and not {"red", "old"} & {word for found in others for word in found.words}


def test_a_prepositional_phrase_comes_back(english):
    vector = english.compose(("AN", ("PN", "with", "garden"), "house"))
    assert english.generate(vector, "NPN", trained_on="composed")[0].text == "house with garden"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda space: space.vector("qzxv"), "no vector as a noun"),
        (lambda space: space.neighbours("wine", "V"), "Choose N, A or P"),
        (lambda space: space.neighbours(np.ones(3)), "finite numbers"),
        (lambda space: space.matrices("sum"), "Choose from"),
    ],
)
def test_a_wrong_call_names_its_remedy(english, call, message):
    with pytest.raises(xlgen.XlgenError, match=message):
        call(english)
