"""The label stage and its translator, on a small model."""

import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlgen
from xlgen.constructions.hashing import SortedKeys, pattern_keys, short_keys
from xlgen.constructions.tables import ConstructionTable
from xlgen.constructions.words import LabelLanguage
from xlgen.languages.placeholders import keeps_placeholders


def text(translator, row):
    return translator.translate(row).best.text


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Books not found", "Libri non trovati"),
        ("Failed to open archive", "Impossibile aprire l'archivio"),
        ("Delete libraries?", r"Eliminare le (biblioteche|librerie)\?"),
        ("_Open folder", "Apri cartella"),
        ("OPEN FOLDER", "APRI CARTELLA"),
        ("Open PDF", "Apri PDF"),
    ],
)
def test_a_construction_takes_a_noun_that_no_memory_had(software, label, expected):
    assert re.fullmatch(expected, text(software, label))


def test_labels_translate_backwards(software):
    assert text(software.reversed(), "Mostra stampante") == "Show printer"
    assert text(software.reversed(), "Stampante non trovata") == "Printer not found"


@pytest.mark.parametrize(
    ("code", "forms"),
    [
        ("it", "pulire pulisci pulito"),
        ("it", "aprire apri aperto"),
        ("it", "scegliere scegli scelto"),
        ("it", "vendere vendi venduto"),
        ("it", "ridurre riduci ridotto"),
        ("en", "open open opened"),
        ("en", "submit submit submitted"),
        ("en", "send send sent"),
    ],
)
def test_conjugation(english, italian, label_arrays, code, forms):
    grammar = LabelLanguage({"en": english, "it": italian}[code].source_language, label_arrays).label_grammar
    infinitive, *others = forms.split()
    assert [grammar.conjugate(infinitive, form) for form in ("imperative", "participle")] == others


def test_a_construction_needs_two_products(english, label_arrays):
    language, table = (
        LabelLanguage(english.source_language, label_arrays),
        ConstructionTable(label_arrays, "labels.en-it"),
    )
    hashes = np.array(
        [[language.describe(word)[0].exact for word in pair.split()] for pair in ("not found", "magic wand")], np.uint64
    )
    assert (table.patterns.find(pattern_keys(hashes)) >= 0).tolist() == [True, False]


def test_without_a_field_commands_are_translated_and_sentences_are_not(models, english):
    general = xlgen.load(models.with_labels, source="en")
    assert text(general, "Delete documents") == "Elimina documenti"
    assert general.translate("red wine") == english.translate("red wine")
    for sentence in ("The dog has eaten my homework", "Show me what you have done", "Water boils quickly"):
        assert general.translate(sentence).status == "unsupported"


def test_a_model_without_constructions_still_translates(models):
    translator = xlgen.load(models.without_labels, source="en", field="software", memory={"Open page": "Apri pagina"})
    assert text(translator, "red wine") == "vino rosso"
    assert translator.translate("Failed to open the archive").status == "unsupported"


def test_the_limit_is_twelve_words(software):
    assert software.translate("do not open " * 4).status == "ok"
    assert software.translate("do not open " * 4 + "it").status == "unsupported"
    assert not software.translate(" ").translations


PARTS = (
    "Open|page|not|found|delete|the|settings|of|xqzzy|%s|%d|{name}|%(n)d|'%s'|<b>|</b>|--all|3|1.5|(|)|:|/|,|-|é|日本"
)


@given(
    st.lists(
        st.lists(st.sampled_from(PARTS.split("|")), min_size=1, max_size=9)
        .map(" ".join)
        .filter(lambda row: row != ":"),
        min_size=1,
        max_size=5,
    )
)
def test_placeholders_numbers_and_negations_survive_in_any_batch(software, rows):
    for row, result in zip(rows, software.translate_many(rows, top=3), strict=True):
        assert text(software, row) == result.best.text
        for translation in result.translations:
            assert keeps_placeholders(row, translation.text)
            assert re.findall(r"[\d.]+", translation.text) == re.findall(r"[\d.]+", row)
            assert ("not" in row.split()) <= bool(re.search(r"\bno[nt]\b", translation.text.lower()))


@given(st.text(max_size=30))
def test_any_text_gets_a_result(software, row):
    assert software.translate(row).source == row


@pytest.mark.parametrize("shorten", [short_keys, lambda hashes: pattern_keys(hashes[:, None])])
@pytest.mark.parametrize("asked", [10, 5000])
def test_packed_keys_are_found_again(shorten, asked):
    hashes = shorten(np.random.default_rng(0).integers(1 << 63, size=2 * asked).astype(np.uint64))
    keys = np.sort(hashes[:asked])
    rows = SortedKeys.load(SortedKeys.pack(keys, "keys"), "keys").find(hashes)
    assert (keys[rows[:asked]] == hashes[:asked]).all() and (rows[asked:] == -1).all()


def test_translating_a_label_imports_no_compiler(models):
    code = "import sys, xlgen; xlgen.load(sys.argv[1], field='software').translate('Open page'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code, models.with_labels], capture_output=True, text=True).stdout
    assert "xlgen.translate.labels.chart" in modules.split()
    assert not {"scipy", "numba", "regex"} & set(modules.split())
