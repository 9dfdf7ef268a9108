import pickle

import numpy as np
import pytest

import xlgen

WRONG = [3, 2.5, b"bytes", object(), [3], {"a": 3}, [("a",)]]


def test_a_missing_value_gets_a_status_in_its_place(english):
    results = list(english.translate_many(np.array([None, "red wine", np.nan, np.float32("nan")], object), np.int64(1)))
    assert [result.status for result in results] == ["missing", "ok", "missing", "missing"]
    assert english.translate(None).best is None


def test_a_column_of_pandas_is_a_list_of_phrases(english):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"name": pandas.array(["red wine", None], "string")})
    assert [result.status for result in english.translate_many(frame["name"])] == ["ok", "missing"]
    with pytest.raises(xlgen.XlgenError, match="one column"):
        english.translate_many(frame)


@pytest.mark.parametrize("wrong", WRONG, ids=lambda wrong: type(wrong).__name__)
def test_any_wrong_argument_raises_the_one_error(english, tmp_path, wrong):
    (sheet := tmp_path / "in.csv").write_text("id,en\n1,red wine\n")
    output = tmp_path / "out.csv"
    calls = {
        "phrase": lambda: english.translate(wrong),
        "method": lambda: english.translate("wine", method=wrong),
        "threshold": lambda: english.translate("wine", threshold=wrong),
        "executor": lambda: english.translate_many(["wine"], executor=wrong),
        "phrases": lambda: list(english.translate_many([wrong])),
        "fill's translator": lambda: xlgen.fill(wrong, sheet, output),
        "fill's file": lambda: xlgen.fill(english, wrong, output),
        "fill's columns": lambda: xlgen.fill(english, sheet, output, wrong),
        "export's phrases": lambda: xlgen.export(english, [wrong], output),
        "export's output": lambda: xlgen.export(english, ["wine"], wrong),
        "documents": lambda: xlgen.find_terms(english, wrong),
        "glossary's documents": lambda: xlgen.glossary(english, wrong, output),
        "references": lambda: xlgen.evaluate(english, wrong),
        "sentence model": lambda: xlgen.load_sentences(wrong),
    }
    for name in ("model", "source", "glossary", "domain", "field", "memory"):
        calls[name] = lambda name=name: xlgen.load(**{name: wrong})
    outcomes = {}
    for name, call in calls.items():
        try:
            outcomes[name] = call()
        except xlgen.XlgenError:
            pass
        except Exception as error:
            outcomes[name] = error
    assert outcomes == {}


def test_a_public_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(xlgen.load)) is xlgen.load
