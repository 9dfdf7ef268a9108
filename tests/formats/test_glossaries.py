import csv
import html
import io

from hypothesis import example, given
from hypothesis import strategies as st
from translate.storage import omegat, tbx

from xlgen.formats import glossaries
from xlgen.formats.dictionary import read_dictionary
from xlgen.formats.glossaries import Term, printable
from xlgen.formats.moses import moses_line

texts = (st.text() | st.text("=+-@'\"|[]<>&;, \t\r\n\0\x85\u2028aè")).map(printable).filter(bool)


@given(texts, texts, texts)
def test_tbx_keeps_any_text(source, target, sentence):
    entry = glossaries.tbx_entry(Term(source, 2, sentence), [(target, 0.5), ("other", 0.1)], ("en", "it"))
    [unit] = tbx.tbxfile.parsestring((glossaries.tbx_start("en") + entry + glossaries.TBX_END).encode()).units
    assert (unit.source, unit.target) == (source, target)


@given(texts, texts, texts)
@example("=SUM(A1)", "-2+3", '"@x"')
def test_cells_come_back_and_none_is_a_formula(source, target, sentence):
    term, choices = Term(source, 2, sentence), [(target, 0.5)]
    [row] = csv.reader(io.StringIO(glossaries.csv_rows(term, choices)))
    [unit] = omegat.OmegaTFile.parsestring(glossaries.tsv_rows(Term(source), choices).encode()).units
    assert row[2:4] == ["0.500", "2"]
    for cell, text in (
        (row[0], source),
        (row[1], target),
        (row[4], sentence),
        (unit.source, source),
        (unit.target, target),
    ):
        assert cell in (text, f"'{text}") and cell.lstrip('"')[:1] not in ("=", "+", "-", "@")


def test_an_exported_glossary_reads_back_as_a_dictionary(tmp_path):
    rows = glossaries.csv_start(Term("")) + glossaries.csv_rows(Term("-ish, a suffix"), [("=città", 0.5)])
    (tmp_path / "a.csv").write_bytes(rows.encode())
    assert read_dictionary(tmp_path / "a.csv") == [("-ish, a suffix", "=città")]


def test_deepl_takes_the_first_target_if_it_fits():
    assert glossaries.deepl_row(Term("a"), [("b", 0.9), ("c", 0.8)]) == "a\tb\n"
    assert glossaries.deepl_row(Term("a"), [("è" * 513, 0.9)]) == ""


@given(texts, texts)
@example("a ||| b", "[X]")
def test_moses_lines_have_four_fields_and_no_factors_or_nonterminals(source, target):
    fields = moses_line(source, target, [0, 1, 0.25, 1e-30], [(0, 0)], ("en", "it")).split("|||")
    assert len(fields) == 4 and fields[2] == " 1e-12 1 0.25 1e-12 "
    for field, text in zip(fields, (source, target), strict=False):
        assert html.unescape(field).replace(" ", "") == text.replace(" ", "")
    for i, j in (map(int, link.split("-")) for link in fields[3].split()):
        assert i < len(fields[0].split()) and j < len(fields[1].split())
    assert not set("|[]<>") & set(fields[0] + fields[1])
