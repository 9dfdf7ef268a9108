"""The bundled model's accuracy and calibration, pinned a little under what it reaches."""

from pathlib import Path

import numpy as np
import pytest

import xlgen
from xlgen.evaluation.calibration import calibration_error
from xlgen.model.fields import FIELDS

LINES = Path(__file__).with_name("unlisted.tsv").read_text("utf-8").splitlines()[1:]
ROWS = [(field or None, source, targets.split("|")) for field, source, targets in (row.split("\t") for row in LINES)]


@pytest.fixture(scope="module")
def translators(english):
    return {field: english.with_field(field) for field in (None, *FIELDS)}


@pytest.fixture(scope="module")
def judged(translators):
    """The confidence of each row's answer, and whether it is right. Shape: (rows, 2)."""
    answers = [translators[field].translate(source).best for field, source, _ in ROWS]
    return np.array([(best.confidence, best.text in row[2]) for best, row in zip(answers, ROWS, strict=True)])


@pytest.mark.parametrize(("field", "least"), [("retail", 0.72), ("food", 0.72), ("medicine", 0.85), (None, 0.64)])
def test_accuracy(judged, field, least):
    assert judged[[row[0] == field for row in ROWS], 1].mean() >= least


def test_the_confidence_ranks_the_answers_and_does_not_flatter(judged):
    """These rows list several right answers, and the confidence estimates a match with one translator's."""
    confidences, right = judged[np.argsort(judged[:, 0])].T
    third = len(right) // 3
    assert right[-third:].mean() >= max(0.87, right[:third].mean() + 0.06)
    assert confidences.mean() <= right.mean()
    assert calibration_error(confidences, right) <= 0.4


@pytest.mark.parametrize(
    ("field", "source", "target"),
    [
        ("medicine", "vessel", "vaso"),
        (None, "vessel", "nave"),
        ("retail", "case", "custodia"),
        (None, "case", "caso"),
        ("software", "library", "libreria"),
        (None, "library", "biblioteca"),
    ],
)
def test_a_field_picks_the_sense(translators, field, source, target):
    assert translators[field].translate(source).best.text == target


def test_an_unknown_field_lists_the_known_ones():
    with pytest.raises(xlgen.XlgenError, match="software, retail, food, medicine, law, finance, engineering"):
        xlgen.load(field="cookery")


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("hot dog", "hot dog"),
        ("yes", "sì"),
        ("machine learning models", "modelli di apprendimento automatico"),
        ("the smartphones", "gli smartphone"),
        ("can openers", "apriscatole"),
        ("essential oils", "oli essenziali"),
        ("the new files", "i nuovi file"),
        ("derailleur", "deragliatore"),
    ],
)
def test_todays_words_and_terms(english, source, target):
    assert english.translate(source).best.text == target


@pytest.mark.parametrize(
    ("source", "target"),
    [("retroaortic", "retroaortico"), ("pseudonephritis", "pseudonefrite"), ("hyperglycinuria", "iperglicinuria")],
)
def test_learned_words_translate_by_their_parts(translators, source, target):
    best = translators["medicine"].translate(source).best
    assert (best.text, best.origin) == (target, "composed")


@pytest.mark.parametrize(
    "source", ["bird", "idiot", "homosexual", "black man", "woman", "penis", "prostitute", "nonsense"]
)
def test_a_neutral_word_gets_no_slur(english, source):
    slurs = {"coglione", "stronzo", "frocio", "negro", "cazzo", "puttana", "troia", "cazzata", "stronzata", "culattone"}
    assert not slurs & set(english.translate(source).best.text.split())


def test_an_explanation_names_the_support_and_the_runner_up(translators):
    best, runner_up = translators["food"].translate("olive oil", top=2, explain=True).translations
    assert best.origin == "attested"
    assert "term lists (" in best.explanation
    assert f"Ahead of “{runner_up.text}”" in best.explanation
