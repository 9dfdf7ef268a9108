import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlgen
from xlgen.languages.placeholders import keeps_placeholders

PLACEHOLDERS = [
    "%s",
    "%(count)d",
    "%zu",
    "%.*s",
    "%2$s",
    "%<PRIu64>",
    "{book}",
    "<b>",
    "</b>",
    "--show",
    "www.a.org/the",
]


@pytest.fixture(scope="module")
def software():
    things = {"file": "file", "folder": "percorso", "count": "conteggio", "book": "libro", "name": "nome"}
    frames = {
        "Open the {} %s": "Apri il {} %s",
        "%1$s has no {} %2$s": "Manca il {} %2$s in %1$s",
        "Show the <b>{}</b>": "Mostra il <b>{}</b>",
        "Show the {}": "Mostra il {}",
    }
    pairs = [(a.format(en), b.format(it)) for a, b in frames.items() for en, it in things.items()]
    return xlgen.train_sentences(*zip(*pairs, strict=True), learners=0)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Open the book %(count)d", "Apri il libro %(count)d"),
        ("{name} has no file {count}", "Manca il file {count} in {name}"),
        ("Show the <i>name</i>", "Mostra il <i>nome</i>"),
    ],
)
def test_what_is_learned_of_one_placeholder_serves_for_any(software, source, expected):
    best = software.translate(source).best
    assert (best.text, best.copied) == (expected, ())


def test_unnumbered_placeholders_keep_their_order(software):
    text = software.translate("%s has no file %d").best.text
    assert text.index("%s") < text.index("%d") and "anca" in text


@given(st.lists(st.sampled_from([*PLACEHOLDERS, "Show", "the", "book", "has no", "Open"]), max_size=6).map(" ".join))
def test_no_placeholder_is_lost_altered_or_added(software, shop, source):
    for translator, method in [(software, "best"), (software, "paper"), (shop, "best")]:
        translations = translator.translate(source, top=2, method=method).translations
        assert all(keeps_placeholders(source, translation.text) for translation in translations)


def test_an_overlong_or_missing_line_does_not_stop_the_batch(shop, caplog):
    results = list(shop.translate_many(["book " * 400, float("nan"), "I want the book."]))
    assert [(result.status, result.best.text) for result in results] == [
        ("too-long", ""),
        ("missing", ""),
        ("ok", "Voglio il libro."),
    ]
    assert "line 1: left empty" in caplog.text
