import random

import pytest

import xlgen
from xlgen.sentences.lm.selection import candidate_settings, choose_settings, held_out_chances

PAIRS = ["the hen eats", "a fox eats", "the fox sits"], ["la gallina mangia", "una volpe mangia", "la volpe siede"]


def test_most_of_the_toy_language_is_learned(toy, toy_text):
    assert xlgen.evaluate_sentences(toy, *toy_text["test"], "paper").bleu > 70


def test_only_a_word_that_hebrew_lacks_is_deleted(toy):
    assert [rule.source for rule in toy.rules("paper") if not rule.target] == ["a"]
    subject, verb, *_ = toy.translate("a hen pushes a bee", method="paper").best.text.split()
    assert subject == "תרנגולת" and verb in ("דוחפת", "דוחף")


@pytest.mark.parametrize("verb", ["bites", "hears", "pushes"])
def test_a_transitive_verb_has_a_frame_with_shared_slots(toy, verb):
    best = next(rule for rule in toy.rules("paper") if rule.source == f"X1 {verb} X2")
    assert best.origin == "map"
    assert best.target.startswith("X1 ") and best.target.endswith(" X2")


def test_a_saved_model_translates_alike(toy, toy_model, toy_text):
    arguments = toy_text["test"][0][:10], 3, "paper", True
    assert list(xlgen.load_sentences(toy_model).translate_many(*arguments)) == list(toy.translate_many(*arguments))


def test_a_dictionary_phrase_is_one_construction():
    translator = xlgen.train_sentences(*PAIRS, dictionary=[("guinea pig", "cavia")])
    assert "cavia" in translator.translate("the guinea pig eats", method="paper").best.text


def test_the_default_method_uses_the_grammars_only_where_they_predict_better(toy):
    assert toy.model.decoder.grammars
    rng = random.Random(0)
    lines = [" ".join(rng.choices(["ab", "cd", "ef", "gh", "ij", "kl"], k=4)) for _ in range(16)]
    without, with_adios = (xlgen.train_sentences(lines, lines, learners=n) for n in (0, 2))
    assert with_adios.model.decoder.grammars is None
    assert without.translate("ab ef cd", 3) == with_adios.translate("ab ef cd", 3)


def test_a_narrow_window_is_chosen_for_a_hundred_sentences(toy, toy_text):
    target = toy.model.target
    sentences = [target.vocabulary.encode(target.tokenizer.split(line)) for line in toy_text["train"][1]]
    wide_first = sorted(candidate_settings({"alpha": 0.01}), key=lambda settings: -settings.width)
    assert [settings.width for settings in wide_first] == [5, 3]
    assert choose_settings(sentences, len(target.vocabulary), wide_first).width == 3


def test_held_out_sentences_are_not_learned_from():
    """Random sentences can be predicted only by having seen them, or a copy of them."""
    rng = random.Random(0)
    sentences = [tuple(rng.choices(range(3, 23), k=8)) for _ in range(40)] * 5
    parsed, plain = held_out_chances(sentences, 23, candidate_settings({})[0], learners=1)
    assert max(parsed.mean(), plain.mean()) < 0.2


@pytest.mark.parametrize(
    ("settings", "message"), [({"alpha": 2}, "between 0 and 1"), ({"widht": 3}, "no setting"), ({"learners": -1}, "-1")]
)
def test_a_wrong_setting_is_refused(settings, message):
    with pytest.raises(xlgen.XlgenError, match=message):
        xlgen.train_sentences(*PAIRS, **settings)
