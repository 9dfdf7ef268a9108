import json

import numpy as np
import pytest

from xlgen import Result, Translation, XlgenError
from xlgen.evaluation.accuracy import score
from xlgen.evaluation.calibration import calibration_error
from xlgen.formats.references import Reference


def answer(*choices):
    translations = tuple(Translation(*choice, probability=1, alignment=()) for choice in choices)
    return Result("", "ok" if choices else "unknown-word", translations)


REFERENCES = {
    "red wine": [Reference("vino rosso", "rosso", "vino", "AN")],
    "big city": [Reference("grande città", "grande", "città", "AN")],
    "old car": [Reference("vecchia auto", "vecchia", "auto", "X"), Reference("macchina antica", "antica", "macchina")],
    "xyzzy wine": [Reference("vino xyzzy", "xyzzy", "vino", "X")],
}
ANSWERS = [
    answer(("Vino ROSSO", "ROSSO", "Vino", 0.95)),
    answer(("città grande", "grande", "città", 0.55), ("grande citta\u0300", "grande", "città", 0.3)),
    answer(("auto antica", "antica", "auto", 0.25)),
    answer(),
]


def test_every_figure_is_over_all_sources():
    report = score(ANSWERS, REFERENCES)
    assert (report.coverage, report.adjective, report.noun) == (0.75, 0.75, 0.75)
    assert (report.both, report.exact, report.in_top, report.confident_half) == (0.5, 0.25, 0.5, 0.5)
    assert report.calibration_error == pytest.approx((0.05 + 0.55 + 0.25) / 3)
    assert report.by_pattern == {"AN": (2, 0.5), "X": (2, 0.0)}
    assert report.curve[10] == (0.5, 0.5, 0.5) and report.curve[12] == (0.6, 0.25, 1.0)
    assert score(ANSWERS, REFERENCES, top=1).in_top == 0.25


def test_references_with_only_nouns_are_scored_by_noun():
    report = score(ANSWERS[:2], {"a": [Reference(noun="vino")], "b": [Reference(noun="metropoli")]})
    assert (report.criterion, report.noun, report.exact, report.confident_half) == ("noun", 0.5, None, 1.0)


def test_no_answers_at_all():
    report = score([answer()] * 4, REFERENCES)
    assert (report.exact, report.confident_half, report.calibration_error) == (0, 0, None)
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["coverage"] == 0
    assert "exact" in str(report)


def test_calibration_error_is_small_only_for_true_probabilities():
    random = np.random.default_rng(0)
    confidences = random.random(20_000)
    right = random.random(20_000) < confidences
    assert calibration_error(confidences, right) < 0.015
    assert calibration_error(confidences**2, right) == pytest.approx(1 / 6, abs=0.015)


def test_plots(tmp_path):
    report = score(ANSWERS, REFERENCES)
    report.plot(tmp_path / "curve.png")
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(XlgenError, match=".png, .svg or .pdf"):
        report.plot(tmp_path / "curve.txt")
