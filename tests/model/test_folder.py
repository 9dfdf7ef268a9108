import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlgen.errors import XlgenError
from xlgen.formats.atomic import replacing
from xlgen.formats.strings import StringMap, StringTable
from xlgen.model.folder import ModelFolder, save_model

strings = st.text(st.characters(exclude_characters="\n", exclude_categories=["Cs"]), max_size=5)


@pytest.fixture
def model(tmp_path):
    save_model(tmp_path / "model", "phrases", {"note": "città"}, {"numbers": np.arange(4)})
    return tmp_path / "model"


@given(st.sets(strings), strings)
def test_string_tables_find_what_they_hold(held, wanted):
    table = StringTable(StringTable.pack(sorted(held), "t"), "t")
    assert list(table) == sorted(held)
    assert [table.find(string) for string in sorted(held)] == list(range(len(held)))
    assert (table.find(wanted) >= 0) == (wanted in held)
    assert table.starting_with(wanted[:1]) == [string for string in sorted(held) if string.startswith(wanted[:1])]


@given(st.lists(strings, max_size=6), strings)
def test_a_table_that_is_searched_often_answers_as_it_did_at_first(held, wanted):
    held = sorted([*held, *map(str, range(600))])
    table = StringTable(StringTable.pack(held, "t"), "t")
    for string in [wanted, *held, wanted]:
        assert table.find(string) == (held.index(string) if string in held else -1)


@given(st.dictionaries(strings, st.lists(st.text(max_size=3) | st.integers())))
def test_string_maps_round_trip(items):
    assert dict(StringMap(StringMap.pack(items, "m"), "m")) == items


def test_a_model_round_trips_and_can_be_replaced(model):
    assert ModelFolder(model).manifest["note"] == "città"
    save_model(model, "phrases", {}, {"other": np.ones(2)})
    assert {name: array.tolist() for name, array in ModelFolder(model).items()} == {"other": [1, 1]}
    assert [file.name for file in model.parent.iterdir()] == ["model"]


def test_a_folder_with_other_files_is_not_replaced(model):
    (model / "notes.txt").write_text("mine")
    with pytest.raises(XlgenError, match="other than an xlgen model"):
        save_model(model, "phrases", {}, {})
    assert (model / "notes.txt").read_text() == "mine"


def test_an_interrupted_write_leaves_the_earlier_model(model):
    with pytest.raises(KeyboardInterrupt), replacing(model) as draft:
        draft.mkdir()
        raise KeyboardInterrupt
    assert ModelFolder(model)["numbers"].tolist() == [0, 1, 2, 3]


def test_a_cut_file_is_named(model):
    (model / "numbers.npy").write_bytes(b"\x93NUMPY")
    with pytest.raises(XlgenError, match=r"numbers\.npy is missing or damaged"):
        ModelFolder(model)


def test_a_newer_format_is_refused(model):
    (model / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(XlgenError, match="Upgrade xlgen"):
        ModelFolder(model)


def test_a_pickle_in_a_model_is_not_loaded(model):
    np.save(model / "numbers.npy", np.array([{}], object))
    manifest = json.loads((model / "manifest.json").read_text())
    manifest["files"]["numbers.npy"] = (model / "numbers.npy").stat().st_size
    (model / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(XlgenError, match="not an array"):
        ModelFolder(model)["numbers"]
