import pickle
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlgen

TBX_2008 = """<?xml version="1.0"?>
<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><text><body><termEntry>
<langSet xml:lang="de"><tig><term>Rechnung</term></tig></langSet>
<langSet xml:lang="it-IT">
 <ntig><termGrp><term>fattura</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termGrp></ntig>
 <tig><term>nota</term><termNote type="administrativeStatus">admittedTerm-admn-sts</termNote></tig>
 <tig><term>parcella</term><termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig>
</langSet>
<langSet xml:lang="EN-us"><tig><term>invoice</term></tig></langSet>
</termEntry></body></text></martif>"""  # noqa: E501
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min" style="dct"><text><body>
<conceptEntry id="c1">
<langSec xml:lang="en"><termSec><term>invoice</term></termSec></langSec>
<langSec xml:lang="it">
 <termSec><term>fattura</term><min:administrativeStatus>supersededTerm-admn-sts</min:administrativeStatus></termSec>
 <termSec><term>parcella</term></termSec><termSec><term>nota</term></termSec>
</langSec></conceptEntry></body></text></tbx>"""


def texts(translator, phrase, top=5):
    return [found.text for found in translator.translate(phrase, top=top).translations]


@pytest.mark.parametrize("tbx", [TBX_2008, TBX_3], ids=["2008", "v3"])
def test_a_termbase_gives_its_preferred_term_first_and_a_deprecated_one_never(saved, tbx):
    translator = xlgen.load(glossary=saved("terms.tbx", tbx))
    assert texts(translator, "invoice") == ["parcella", "nota"]
    assert texts(translator, "electronic invoices", 1) == ["parcelle elettroniche"]
    assert texts(translator.reversed(), "fattura") == ["invoice"]


def test_a_termbase_of_other_languages_names_them(saved):
    with pytest.raises(xlgen.XlgenError, match="Its languages are: de, en, fr"):
        xlgen.load(glossary=saved("terms.tbx", TBX_2008.replace("it-IT", "fr")))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "tbx", "jsonl", "xlsx"])
def test_every_export_reads_back(tmp_path, suffix):
    xlgen.export(xlgen.load(glossary={"invoice": "parcella"}), ["invoice"], tmp_path / f"terms.{suffix}")
    found = xlgen.load(glossary=tmp_path / f"terms.{suffix}").translate("invoice").best
    assert (found.text, found.origin, found.confidence) == ("parcella", "glossary", 1)


def test_only_this_pairs_rows_of_a_deepl_glossary_apply(saved, best):
    file = saved("deepl.csv", "screen,monitor,EN,IT\nkey,Taste,EN,DE\nparcella,invoice,IT,EN\n")
    assert [best(word, glossary=file) for word in ("screen", "invoice")] == ["monitor", "parcella"]
    assert best("key", glossary=file) != "Taste"


@pytest.mark.parametrize("marks", ["status\n{},forbidden", "status\n{},Rejected", "forbidden\n{},yes"])
@pytest.mark.parametrize("phrase", ["car", "red cars"])
def test_a_forbidden_wording_is_never_given(english, saved, marks, phrase):
    usual = english.translate("car").best.text
    found = texts(xlgen.load(glossary=saved("terms.csv", "en,it," + marks.format(f"car,{usual}"))), phrase)
    assert found and not any(usual in text.split() for text in found)


def test_forbidding_a_translation_does_not_forbid_its_source(saved, best):
    file = saved("terms.csv", "en,it,status\ncat,gatto,forbidden\ncat,micio,\n")
    assert best("gatto", glossary=file, source="it") == "cat"


def test_all_glossaries_apply_and_conflicts_are_reported(saved, best, caplog):
    files = [saved("a.csv", "invoice,parcella\ncat,micio\n"), saved("b.csv", "invoice,nota\ndog,bau\ncat,micio\n")]
    assert [best(word, glossary=files) for word in ("invoice", "cat", "dog")] == ["parcella", "micio", "bau"]
    assert "conflict on 1 term(s): 'invoice' is 'parcella' (" in caplog.text and "b.csv" in caplog.text


@pytest.mark.parametrize(
    ("glossary", "phrase", "translation"),
    [
        ({"CAT": "TAC"}, "black cat", "gatto nero"),
        ({"CAT": "TAC"}, "the CAT", "la TAC"),
        ({"Turkey": "Turchia", "turkey": "tacchino"}, "turkey", "tacchino"),
        ({"turkey": "tacchino", "Turkey": "Turchia"}, "Turkey", "Turchia"),
        ({"Apple": "Apple"}, "red apple", "mela rossa"),
        ({"Purchase Order": "Buono di acquisto"}, "the purchase orders", "i buoni di acquisto"),
        ({"file": "file"}, "the files", "i file"),
        ({"log file": "file di registro"}, "the log file", "il file di registro"),
        ({"computers": "computer"}, "the computers", "i computer"),
        ({"data": "dati"}, "the data", "i dati"),
        ({"invalid": "non valido", "path": "percorso"}, "invalid paths", "percorsi non validi"),
        ({"default": "predefinito", "folder": "cartella"}, "default folders", "cartelle predefinite"),
        ({"read only": "di sola lettura", "folder": "cartella"}, "read only folders", "cartelle di sola lettura"),
        ({"print": "stampare"}, "print queue", "coda di stampa"),
        ({"parcella": "invoice"}, "the invoices", "le parcelle"),
    ],
)
def test_capitals_and_grammar_are_inferred(best, glossary, phrase, translation):
    assert best(phrase, glossary=glossary) == translation


def test_a_borrowed_source_has_both_numbers(best):
    assert best("i file", glossary={"file": "archive"}, source="it") == "the archives"


@pytest.mark.parametrize(
    ("sheet", "phrase", "translation"),
    [
        ("en,it,gender\nwidget,widget,f", "the widgets", "le widget"),
        ("en,it,number\ngear,blorpi,plural", "the gear", "i blorpi"),
        ("en,it,pos\nsmart,smart,adjective", "smart houses", "case smart"),
        ("en,it,status\nRed Cloud,,do not translate", "the Red Cloud", "il Red Cloud"),
        ("en,it,translate\nboard,,no", "the boards", "i board"),
    ],
)
def test_columns_state_the_grammar(saved, best, sheet, phrase, translation):
    assert best(phrase, glossary=saved("terms.csv", sheet)) == translation


def test_a_lone_cell_is_left_out_and_named(saved, best, caplog):
    assert best("dog", glossary=saved("terms.tsv", "cat\tmicio\nred wine\ndog\tbau\n")) == "bau"
    assert "left out 1 row(s)" in caplog.text and "line 2" in caplog.text


def test_the_encoding_reaches_the_glossary_and_control_characters_go_no_further(saved, best):
    assert best("city", glossary=saved("terms.csv", "city,ci\x07ttà\x1b[2J", "cp850"), encoding="cp850").isprintable()
    assert best("city", glossary=saved("terms.csv", "city,metà", "cp850"), encoding="cp850") == "metà"


def test_a_long_glossary_is_not_analysed_at_the_start(saved):
    file = saved("terms.tsv", "".join(f"red thing{number}\tcosa{number} rossa\n" for number in range(20_000)))
    started = time.process_time()
    assert xlgen.load(glossary=file).translate("red thing77").best.text == "cosa77 rossa"
    assert time.process_time() - started < 1


@pytest.mark.parametrize("glossary", [5, [("a", "b", "c")], {"cat": 3}])
def test_what_is_no_glossary_is_refused(glossary):
    with pytest.raises(xlgen.XlgenError):
        xlgen.load(glossary=glossary)


def test_a_glossary_travels_to_workers(saved):
    translator = pickle.loads(pickle.dumps(xlgen.load(glossary=saved("terms.tbx", TBX_3))))
    assert texts(translator, "the invoices", 1) == ["le parcelle"]


terms = st.lists(
    st.sampled_from(["PIN", "the", "file", "non", "di", "Red", "3D", "l'", "&", "è", "%s"]), min_size=1, max_size=3
).map(" ".join)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(terms, terms)
def test_no_entry_makes_a_call_raise(source, target):
    translator = xlgen.load(glossary={source: target})
    assert len(list(translator.translate_many([source, f"{source} code", f"new {source}"], top=2))) == 3
