import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlgen import XlgenError
from xlgen.formats.dictionary import read_dictionary, read_dictionary_rows
from xlgen.formats.phrase_lists import read_phrases
from xlgen.formats.references import Reference, read_references, reverse_references

PAIRS = [("red wine", "vino rosso"), ("city", "città")]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "table.txt").write_bytes(text.encode())
        return tmp_path / "table.txt"

    return save


WITH_HEADER = [
    "source\ttarget\nred wine\tvino rosso\ncity\tcittà\n",
    "Target , SOURCE\r\nvino rosso, red wine\r\n,\r\ncittà, city\r\n",
    "Wine terms;;\n;;\nID;Source term;Target term\n1;red wine;vino rosso\n2;city;città\n;;\n",
    "Wine terms\nAutumn\n\nTerm,Translation\nred wine,vino rosso\ncity,città",
    'sep=;\n"Italiano";"English";"Notes"\n"vino rosso";"red wine";"dry, ""young""\nor old"\n"città";"city";""\n',
    "Details,Values\nen,it\nred wine,vino rosso\ncity,città\n",
    "Italiano;Inglese\nvino rosso;red wine\ncittà;city\n",
    "Nr.;Italienisch;Englisch;Bemerkung\n1;vino rosso;red wine;\n2;città;city;alt\n",
    "итальянский,английский\nvino rosso,red wine\ncittà,city\n",
    "意大利语\t英语\nvino rosso\tred wine\ncittà\tcity\n",
    "Traduzione;Termine\nvino rosso;red wine\ncittà;city\n",
    "Término en italiano,Término en inglés\nvino rosso,red wine\ncittà,city\n",
    "Texte cible;Texte source\nvino rosso;red wine\ncittà;city\n",
    "Italian (Italy),English (United States)\nvino rosso,red wine\ncittà,city\n",
    "it-IT\ten-US\nvino rosso\tred wine\ncittà\tcity\n",
]
WITHOUT_HEADER = [
    "red wine\tvino rosso\n\n  \ncity\tcittà",
    "# From a wine list, 1990\n#\n red\u00a0 wine \tvino rosso\t0.9\ncity\tcitta\u0300\t0.1\n",
    "1\tred wine\tvino rosso\n2\tcity\tcittà\n",
    "\x1b[32mred wine\x1b[0m\tvino rosso\0\0\nci\u00adty\u200b\tcittà\n",
]
ONLY_AS_PAIRS = [
    "My terms\n\nred wine\tvino rosso\ncity\tcittà\n",  # in a list of phrases, the title may be one
    "red wine;vino rosso\ncity;città\n",
    "red wine, vino rosso\ncity, città\n",
    "red wine   vino rosso\ncity       città\n",
    "red wine = vino rosso\ncity = città\n",
    '"red wine" "vino rosso"\ncity città\n',
]


@pytest.mark.parametrize("text", WITH_HEADER + WITHOUT_HEADER + ONLY_AS_PAIRS)
def test_dictionaries_and_references_read_the_same_in_every_form(saved, text):
    assert read_dictionary(saved(text), languages=("en", "it")) == PAIRS
    assert read_references(saved(text), languages=("en", "it")) == {a: [Reference(b)] for a, b in PAIRS}


@pytest.mark.parametrize("text", WITH_HEADER + WITHOUT_HEADER)
def test_phrase_lists_read_the_same_in_every_form(saved, text):
    assert list(read_phrases(saved(text), language="en")) == ["red wine", "city"]


@pytest.mark.parametrize(
    "first",
    ["source fonte", "English inglese", "term termine", "# #", '" "', "in in", "it lo", "note nota", "person indiano"],
)
def test_a_first_entry_that_looks_like_a_header_is_kept(saved, first):
    file = saved(f"{first}\ncity città\n".replace(" ", "\t"))
    assert read_dictionary(file, languages=("en", "it")) == [tuple(first.split()), ("city", "città")]


@pytest.mark.parametrize(
    ("first", "notice"),
    [("Davanti;Dietro", "'Davanti' and 'Dietro', is read as an entry"), ("Inglese;Tedesco", "'Tedesco' is read as it")],
)
def test_a_doubtful_header_gets_a_notice(saved, caplog, first, notice):
    assert read_dictionary(saved(f"{first}\n" + "city;città\n" * 4), languages=("en", "it"))[-1] == ("city", "città")
    assert notice in caplog.text


@pytest.mark.parametrize("first", ["source", "Term", "English", "big, black dog", "#1 priority", '"smart" phone', "it"])
@pytest.mark.parametrize("rest", ["\nred wine\n", "\n\nred wine\n"])
def test_one_column_never_loses_its_first_phrase(saved, first, rest):
    assert list(read_phrases(saved(first + rest))) == [first, "red wine"]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Term\nred wine\n", "term"),
        ("Stock list\n\nSKU;Product name\n7;red wine\n", "PRODUCT NAME"),
        ("7,red wine\n", "2"),
        ("Label,Shelf\nred wine,3\n", "Label"),
    ],
)
def test_a_column_is_chosen_by_name_or_number(saved, text, column):
    assert list(read_phrases(saved(text), column)) == ["red wine"]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_dictionary, "cat gatto\nred wine vino rosso\n", "line 2: it is not clear where the source ends"),
        (read_dictionary, 'cat,gatto\n"dog,cane\nowl,gufo\n', 'line 2: a cell opens with "'),
        (read_dictionary, "cat\ndog\n", "no row with both"),
        (read_dictionary, "", "no row with both"),
        (read_dictionary, "<!DOCTYPE html>\n<html>\n", "HTML"),
        (read_references, "target,adjective,noun\nvino rosso,rosso,vino\n", "no source column"),
        (read_phrases, "big, black dog\nsmall, red car\n", "--column"),
        (read_phrases, "ID,Short,Long,Notes\n1,wine,red wine,\n", "columns ID, Short, Long, Notes"),
        (lambda path: read_phrases(path, "name"), "a,b\nc,d\n", "no column named 'name'.*a, b"),
        (lambda path: read_phrases(path, "3"), "a,b\nc,d\n", "no column 3"),
    ],
)
def test_ambiguous_tables_are_refused_with_the_cause(saved, read, text, message):
    with pytest.raises(XlgenError, match=message):
        read(saved(text))


@pytest.mark.parametrize("text", ["", "ID,Term\n"])
def test_an_empty_phrase_list_gets_a_notice(saved, caplog, text):
    assert list(read_phrases(saved(text))) == [] and "holds no phrases" in caplog.text


def test_rows_without_a_translation_are_counted(saved, caplog):
    assert read_dictionary_rows(saved("cat,gatto,0.5\ndog,,\n")) == [["cat", "gatto", "0.5"]]
    assert "1 row(s)" in caplog.text and "line 2" in caplog.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("source\tnoun\nred wine\tvino\nRed Wine\trosso\n", [Reference(noun="vino"), Reference(noun="rosso")]),
        ("source\ttarget\tpattern\nred wine\tvino rosso\tAN\n", [Reference("vino rosso", pattern="AN")]),
        ("noun,adjective,target,source\nvino,rosso,vino rosso,red wine\n", [Reference("vino rosso", "rosso", "vino")]),
        ("red wine\tvino rosso\trosso\tvino\n", [Reference("vino rosso", "rosso", "vino")]),
        ("noun\ttranslation\nred wine\tvino d’uva\n", [Reference("vino d'uva")]),
        ("red wine\tvino rosso\tchecked\ttoday\n", [Reference("vino rosso")]),
    ],
)
def test_reference_layouts(saved, text, expected):
    assert read_references(saved(text)) == {"red wine": expected}


def test_reversed_references_gather_the_sources_of_a_target():
    references = {"big city": [Reference("grande città", "grande", "città")], "large city": [Reference("Grande città")]}
    assert reverse_references(references) == {"grande città": [Reference("big city"), Reference("large city")]}


cells = st.lists(st.text('abcè,;"-', min_size=1, max_size=5), min_size=1, max_size=3).map(lambda w: "x" + " ".join(w))


@given(
    st.lists(st.tuples(cells, cells), min_size=1, max_size=6),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_whatever_a_spreadsheet_saves_comes_back(tmp_path_factory, pairs, separator, quoting, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("Source", "Target"), *pairs])
    file = tmp_path_factory.getbasetemp() / "sheet.csv"
    file.write_bytes(text.getvalue().encode(encoding))
    assert read_dictionary(file) == pairs


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_word_above_numbers_makes_a_header_for_a_column_chosen_by_number(saved, separator):
    table = "Autumn list,,\n\nCode,Article,Shelf\n17,red wine,A\n18,olive oil,B\n".replace(",", separator)
    assert list(read_phrases(saved(table), "2")) == ["red wine", "olive oil"]


def test_a_first_row_that_may_be_a_header_is_read_with_a_notice(saved, caplog):
    caplog.set_level("INFO", "xlgen")
    assert list(read_phrases(saved("Article,Shelf\nred wine,A\nolive oil,B\n"), "1"))[0] == "Article"
    assert "pass --column 'Article'" in caplog.text
