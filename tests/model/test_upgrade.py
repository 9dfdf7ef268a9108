"""`format-1/` holds three tiny models that xlgen 0.1.0 saved, and the answers that it gave with them."""

import json
import tarfile
from pathlib import Path

import numpy as np
import pytest

import xlgen
from xlgen.composition.network import Network
from xlgen.model.folder import ModelFolder, save_model
from xlgen.model.phrases import BUNDLED
from xlgen.model.schema import find_faults
from xlgen.model.scorers import bind

FIXTURES = Path(__file__).with_name("format-1")
ANSWERS = json.loads((FIXTURES / "answers.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1")
    with tarfile.open(FIXTURES / "models.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    assert {json.loads(file.read_bytes())["format"] for file in folder.glob("*/manifest.json")} == {1}
    return folder


def check(answer, cases):
    for case in cases:
        options = {name: value for name, value in case.items() if name not in ("source", "answers")}
        found = answer(case["source"], **options).translations
        assert [one.text for one in found] == [text for text, _ in case["answers"]]
        assert [one.confidence for one in found] == pytest.approx([p for _, p in case["answers"]], abs=0.01)


@pytest.mark.parametrize(("kind", "source"), [("phrases", "en"), ("phrases", "it"), ("words", "xx"), ("words", "yy")])
def test_a_released_model_gives_its_answers(models, kind, source):
    check(xlgen.load(models / kind, source).translate, ANSWERS[kind][source])


def test_a_released_model_paraphrases_as_it_did(models):
    for case in ANSWERS["paraphrases"]:
        found = xlgen.load_paraphraser(models / "phrases").paraphrase(case["source"]).translations
        assert [one.text for one in found] == [text for text, _ in case["answers"]]


def test_a_released_sentence_model_gives_its_answers(models):
    check(xlgen.load_sentences(models / "sentences").translate, ANSWERS["sentences"])


def test_a_released_model_takes_a_field_and_describes_itself(models):
    assert xlgen.load(models / "phrases", field="food").translate("famous castle").best.text == "castello famoso"
    assert "format: 1" in str(xlgen.describe_model(models / "phrases"))


def test_upgraded_and_bundled_arrays_are_those_of_the_schema(models):
    for path in (models / "phrases", BUNDLED):
        assert list(find_faults(ModelFolder(path), ["en", "it"])) == []


def test_the_schema_names_each_fault(models):
    arrays = dict(ModelFolder(models / "phrases"))
    arrays |= {"en.counts": arrays["en.counts"][1:], "it.pos": arrays["it.pos"].astype(int), "stray": np.zeros(1)}
    del arrays["en-it.field_keys"]
    assert [fault.split()[0] for fault in find_faults(arrays, ["en", "it"])] == [
        "it.pos",
        "en.counts",
        "en-it.field_keys",
        "stray",
    ]


def test_weights_follow_their_features_by_name(models, tmp_path):
    """The same model, saved with the word scorer's features in the opposite order, answers alike."""
    folder = ModelFolder(models / "phrases")
    arrays, features = dict(folder), dict(folder.manifest["features"])
    features["word_scorer"] = features["word_scorer"][::-1]
    for name in arrays:
        if name.endswith(("word_scorer.linear", "word_scorer.hidden")):
            arrays[name] = arrays[name][::-1]
    save_model(tmp_path / "model", "phrases", {"languages": folder.manifest["languages"], "features": features}, arrays)
    check(xlgen.load(tmp_path / "model").translate, ANSWERS["phrases"]["en"])


def test_a_new_feature_has_no_weight():
    network = bind(Network.from_linear(np.array([[1.0], [2.0]])), ["a", "b"], ["b", "c", "a"])
    assert network.linear[:, 0].tolist() == [2, 0, 1]
