import json
import runpy
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlgen


def test_the_toy_corpus_is_what_its_grammar_generates(toy_folder, toy_text):
    corpus = runpy.run_path(toy_folder / "generate.py")["corpus"]()
    assert corpus == {part: list(zip(*sides, strict=True)) for part, sides in toy_text.items()}


def test_the_toy_language_is_learned_from_100_sentences(toy, toy_text):
    scores = xlgen.evaluate_sentences(toy, *toy_text["test"])
    assert scores.bleu >= 92
    assert scores.confidence == pytest.approx(scores.exact, abs=0.12)


@pytest.mark.parametrize("method", ["best", "paper"])
def test_who_bit_whom_survives(toy, method):
    for biter, bitten, first in (("David", "Moshe", "דוד"), ("Moshe", "David", "משה")):
        words = toy.translate(f"{biter} bites {bitten}", method=method).best.text.split()
        assert words[0] == first
        assert {words[0], words[-1]} == {"דוד", "משה"}


@pytest.mark.parametrize("method", ["best", "paper"])
@given(line=st.lists(st.sampled_from(["the", "hen", "a", "that", "Ruth", "eats", "and"]), max_size=6))
def test_an_unknown_word_is_copied_and_flagged(toy, method, line):
    best = toy.translate(" ".join([*line[:3], "Zebra", *line[3:]]), method=method).best
    assert "Zebra" in best.text
    assert best.copied == ("Zebra",)


def test_confidence_falls_on_unknown_words_and_on_nonsense(toy):
    sure, unknown, nonsense = toy.translate_many(["the hen eats", "the zebra eats", "eats that the the and"])
    assert sure.best.confidence > 0.5 > max(unknown.best.confidence, nonsense.best.confidence)


def test_the_n_best_list_is_distinct_and_ordered(toy):
    found = toy.translate("Ruth knows that the big hen eats", top=8).translations
    confidences = [each.confidence for each in found]
    assert len({each.text for each in found}) == 8
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) <= 1 + 1e-9


def test_a_sentence_longer_than_any_rule_keeps_its_clauses(toy):
    assert toy.translate("Ruth knows that " * 20 + "David eats").best.text.count("רות") == 20


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Where is the wine?", "Dov'è il vino?"),
        ("Where is the wine ?", "Dov'è il vino ?"),
        ("I saw the hat in Rome.", "Ho visto il cappello a Roma."),
        ("  ", ""),
    ],
)
def test_ordinary_text_and_dictionary_entries(shop, source, expected):
    assert shop.translate(source).best.text == expected


def test_the_backoff_translates_unseen_nouns_and_leaves_names(shop):
    best = shop.with_backoff("bundled").translate("I saw the horse in Paradise.").best
    assert "cavallo" in best.text
    assert best.copied == ("Paradise",)
    assert "horse" in best.backed_off[0]


@pytest.mark.parametrize(("word", "translation"), [("London", "Londra"), ("Sunday", "domenica"), ("seven", "sette")])
def test_the_backoff_translates_proper_nouns_and_numbers(shop, word, translation):
    assert translation in shop.with_backoff("bundled", "en").translate(f"I saw the book in {word}.").best.text


def test_a_backoff_for_other_languages_is_refused(toy):
    with pytest.raises(xlgen.XlgenError, match="does not seem"):
        toy.with_backoff("bundled")


def test_one_pair_is_enough_and_empty_sides_are_counted(caplog):
    translator = xlgen.train_sentences(["good morning", "", "alone"], ["buongiorno", "solo", " "])
    assert "Skipped 2 pair(s) with an empty side, the first on line 2" in caplog.text
    assert translator.translate("good morning").best.text == "buongiorno"


def test_a_saved_model_translates_alike(toy, toy_model, toy_text):
    lines = toy_text["test"][0][:10]
    loaded = xlgen.load_sentences(toy_model)
    assert list(loaded.translate_many(lines, 3, explain=True)) == list(toy.translate_many(lines, 3, explain=True))


def test_a_model_with_both_read_and_mapped_arrays_translates(toy, toy_model, monkeypatch):
    sizes = (toy.model.paper.language_model.ngrams.nbytes, toy.model.decoder.class_model.ngrams.nbytes)
    monkeypatch.setattr("xlgen.model.folder._LARGEST_READ", sum(sizes) // 2)
    assert xlgen.load_sentences(toy_model).translate("the hen eats") == toy.translate("the hen eats")


def test_a_damaged_model_is_refused(toy_model, tmp_path):
    manifest = shutil.copytree(toy_model, tmp_path / "model") / "manifest.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_bytes()), "style": None}))
    with pytest.raises(xlgen.XlgenError, match="damaged"):
        xlgen.load_sentences(manifest.parent)
