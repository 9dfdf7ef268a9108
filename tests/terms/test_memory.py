import csv
import pickle
import subprocess
import sys
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlgen
from xlgen.formats.memories import clean_pairs, read_segments

PAIRS = [
    ("Print the invoice", "Stampa il documento di vendita"),
    ("Delete the invoice", "Elimina il documento di vendita"),
    ("The invoice has no customer.", "Il documento di vendita non ha un cliente."),
    ("Send the invoices to the customer", "Invia i documenti di vendita al cliente"),
    ("Print the list", "Stampa la lista"),
    ("Delete the customer", "Elimina il cliente"),
    ("Send the list", "Invia la lista"),
    ("Open the price list", "Apri il listino"),
    ("The price list is empty.", "Il listino è vuoto."),
    ("Price list", "Tariffario"),
    ("The name is invalid.", "Il nome non è valido."),
    ("The date is invalid.", "La data non è valida."),
    ("_Save As...", "Salva con _nome..."),
    ("Copy %s", "Copia %s"),
]
PO = """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: it_IT\\n"

msgid "day"
msgid_plural "days"
msgstr[0] "giorno"
msgstr[1] "giorni"

#, fuzzy
msgid "cat"
msgstr "cane"

msgid "dog"
msgstr ""

#~ msgid "owl"
#~ msgstr "gufo"
"""
XLIFF = """<xliff version="1.2"><file source-language="it" target-language="en-GB"><body>
<trans-unit id="1"><source>giorno</source><target>day</target></trans-unit>
<trans-unit id="2"><source>giorni</source><target state="final">days</target></trans-unit>
<trans-unit id="3"><source>cane</source><target state="needs-review-translation">cat</target></trans-unit>
</body></file></xliff>"""


def tmx(segments, tags=("EN-US", "it_IT")):
    units = "".join(
        "<tu>"
        + "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in zip(tags, unit, strict=True))
        + "</tu>"
        for unit in segments
    )
    return (
        f'<?xml version="1.0"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx version="1.4"><header/><body>{units}</body></tmx>'
    )


@pytest.fixture(scope="module")
def client():
    return xlgen.load(memory=PAIRS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.po", PO),
        ("a.xlf", XLIFF),
        ("a.csv", "it,en,state\ngiorno,day,\ngiorni,days,\ncane,cat,fuzzy"),
        ("a.tmx", tmx([("Tag", "giorno", "day"), ("Tage", "giorni", "days")], ("de", "ita", "en"))),
    ],
    ids=["po", "xliff", "sheet", "tmx"],
)
def test_each_format_gives_its_finished_segments(saved, name, text):
    assert read_segments(saved(name, text), ("en", "it")).pairs == [("day", "giorno"), ("days", "giorni")]


def test_inline_markup_is_no_text(saved, best):
    bold = '<bpt i="1">{{\\b </bpt>{}<ept i="1">}}</ept> <ph>%s</ph>'.format
    file = saved("a.tmx", tmx([(bold("Void"), bold("<hi>Storna</hi>"))]))
    assert best("Void %s", memory=file) == "Storna %s"


texts = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]), min_size=1, max_size=12)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=3))
def test_any_text_is_read_and_learned(tmp_path_factory, pairs):
    file = tmp_path_factory.mktemp("memory") / "a.tmx"
    file.write_text(tmx([map(escape, pair) for pair in pairs]), encoding="utf-8")
    assert read_segments(file, ("en", "it")).pairs == clean_pairs(pairs)
    assert len(list(xlgen.load(memory=pairs).translate_many(source for source, _ in pairs))) == len(pairs)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tmx", '<!DOCTYPE tmx [<!ENTITY a "b">]>' + tmx([("&a;", "b")]).partition('dtd">')[2], "entities"),
        ("a.tmx", tmx([("<hi>" * 5000 + "</hi>" * 5000, "b")]), "deep"),
        ("a.tmx", tmx([("a", "b")], ("en", "fr")), "Its languages are: en, fr"),
        ("a.po", PO.replace("it_IT", "fr"), "is in fr"),
        ("a.pot", 'msgid "dog"\nmsgstr ""\n', "no finished translation"),
        ("a.tbx", "<martif/>", "--glossary"),
    ],
    ids=["entities", "nesting", "languages", "catalogue", "template", "termbase"],
)
def test_a_file_that_cannot_serve_is_refused_with_the_cause(saved, name, text, cause):
    with pytest.raises(xlgen.XlgenError, match=cause):
        xlgen.load(memory=saved(name, text))


@pytest.mark.parametrize(
    ("row", "translation"),
    [
        ("The invoice has no customer.", "Il documento di vendita non ha un cliente."),
        ("_Save As...", "Salva con _nome..."),
        ("Save as", "Salva con nome"),
        ("price list:", "tariffario:"),
        ("Copy %s", "Copia %s"),
    ],
)
def test_an_exact_match_wins_in_the_rows_style(client, row, translation):
    found = client.translate(row).best
    assert (found.text, found.origin) == (translation, "memory")


def test_another_placeholder_is_no_exact_match(client):
    assert all("%s" not in found.text for found in client.translate("Copy %d").translations)


def test_a_row_with_two_translations_is_less_sure():
    found = xlgen.load(memory=[("Tab", "Scheda"), ("Tab", "Tabulazione"), ("Tab", "Scheda")]).translate("Tab", top=2)
    assert [(one.text, round(one.confidence, 1)) for one in found.translations] == [
        ("Scheda", 0.7),
        ("Tabulazione", 0.3),
    ]


@pytest.mark.parametrize(
    ("phrase", "translation"),
    [("new invoices", "nuovi documenti di vendita"), ("the new price lists", "i nuovi listini")],
)
def test_the_clients_wording_is_inflected_and_combined(client, phrase, translation):
    assert client.translate(phrase).best.text == translation


def test_a_word_is_not_learned_as_its_opposite(client):
    assert "nome valido" not in [found.text for found in client.translate("invalid name", top=5).translations]


def test_a_negation_that_only_the_translation_has_is_not_lost():
    translator = xlgen.load(
        memory=[("Report is outdated", "Il resoconto non è aggiornato"), ("Report", "Resoconto")] * 3
    )
    found = {one.text: one.probability for one in translator.translate("outdated report", top=5).translations}
    assert found and found.get("resoconto aggiornato", 0) < 0.1


def test_the_glossary_outranks_the_memory(saved, best):
    assert best("Price list", memory=PAIRS, glossary={"price list": "prezzario"}) == "prezzario"
    forbidden = saved("terms.csv", "en,it,status\nprice list,tariffario,forbidden")
    assert best("Price list", memory=PAIRS, glossary=forbidden).lower() == "listino"


def test_a_saved_memory_answers_alike_both_ways_without_learning(client, tmp_path):
    assert xlgen.learn(PAIRS, tmp_path / "client") == len(PAIRS)
    reopened = pickle.loads(pickle.dumps(xlgen.load(memory=tmp_path / "client")))
    assert reopened.translate("new invoices") == client.translate("new invoices")
    assert reopened.signature == client.signature != xlgen.load().signature
    assert reopened.reversed().translate("Tariffario").best.text == "Price list"
    program = "import sys, xlgen; xlgen.load(memory=sys.argv[1]).translate('new invoice'); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", program, tmp_path / "client"], capture_output=True, check=True)
    assert not {b"numba", b"lxml", b"scipy"} & set(imported.stdout.split())


def test_learning_replaces_nothing_but_a_saved_memory(saved, tmp_path):
    with pytest.raises(xlgen.XlgenError, match="new or empty folder"):
        xlgen.learn(saved("a.po", PO), tmp_path)


def test_a_memorys_terms_come_with_the_clients_wordings(english, saved, tmp_path):
    xlgen.glossary(english, saved("client.tmx", tmx(PAIRS)), tmp_path / "terms.csv")
    rows = {row["source"]: row for row in csv.DictReader((tmp_path / "terms.csv").read_text("utf-8-sig").splitlines())}
    assert (rows["invoice"]["target"], rows["invoice"]["count"]) == ("documento di vendita", "4")
    assert (rows["invoice"]["example"], rows["invoice"]["example_translation"]) in PAIRS
    assert rows["price list"]["wordings"] == "listino (2); tariffario (1)"


def test_a_documents_terms_take_the_memorys_wordings(client):
    terms = {
        term.text: term for term in xlgen.find_terms(client, ["It is in the price lists.", "See the price lists."])
    }
    assert [wording.text for wording in terms["price lists"].wordings] == ["listini", "tariffari"]


def test_a_half_translated_sheet_gives_the_terms_of_all_its_rows(english, saved):
    sheet = saved("a.csv", "en,it\nThe invoice,La parcella\nOur invoice,\nThe red wine,\nOur red wine,\n")
    wordings = {term.text: [wording.text for wording in term.wordings] for term in xlgen.find_terms(english, sheet)}
    assert wordings == {"invoice": ["parcella"], "red wine": []}
