"""Exports as the programs on the other side read them."""

import json

import pytest
from lxml import etree
from sacremoses import MosesTokenizer

import xlgen
from xlgen.documents.parts import open_parts
from xlgen.formats.moses import moses_line

ITALIAN = "La qualità dell'acqua è buona. Ogni giorno si controlla la qualità dell'acqua nelle città.\n"


@pytest.mark.parametrize(
    "text",
    ["children's book", "qualità dell'acqua", "l’olio", "R&D (new), 1,5 kg.", 'a "b" [c] <d> e|f', "e-mail ½", "Mr. X"],
)
def test_both_sides_are_in_the_tokens_of_moses(text):
    sides = moses_line(text, text, [1], [], ("en", "it")).split(" ||| ")[:2]
    assert sides == [MosesTokenizer(language).tokenize(text, return_str=True) for language in ("en", "it")]


@pytest.mark.parametrize(
    ("source", "target", "links", "alignment"),
    [
        ("water quality", "qualità dell'acqua", [(0, 1), (1, 0)], "0-2 1-0"),
        ("quality of the water", "qualità dell'acqua", [(0, 0), (1, 1), (3, 1)], "0-0 1-1 3-2"),
        ("children’s book.", "libro per bambini.", [(0, 1), (0, 2), (1, 0)], "0-2 2-1 3-0 4-3"),
    ],
)
def test_the_alignment_counts_tokens(source, target, links, alignment):
    assert moses_line(source, target, [1], links, ("en", "it")).endswith(f" ||| {alignment}\n")


def test_typography_changes_no_score(italian, tmp_path):
    xlgen.export(italian, ["qualità dell'acqua", "qualità dell’acqua", "qualità dell'acqua."], tmp_path / "table")
    rows = [line.split(" ||| ") for line in (tmp_path / "table").read_text("utf-8").splitlines()]
    plain, *others = [list(map(float, row[2].split())) for row in rows]
    assert others == [pytest.approx(plain, rel=0.02)] * 2


def test_tbx_names_its_dtd_and_its_constraints(translator, tmp_path):
    xlgen.export(translator, ["red wine"], tmp_path / "a.tbx")
    tree = etree.parse(tmp_path / "a.tbx")
    assert tree.docinfo.system_url == "TBXcoreStructV02.dtd"
    assert [part.tag for part in tree.find("martifHeader")] == ["fileDesc", "encodingDesc"]
    assert tree.findtext("martifHeader/encodingDesc/p[@type='XCSURI']") == "TBXXCSV02.xcs"


def test_json_lines_gives_each_row(translator, tmp_path):
    (tmp_path / "a.csv").write_text("id,term\n1,red wine\n\n2,qzxjk wvvq\n")
    xlgen.export(translator, tmp_path / "a.csv", tmp_path / "a.jsonl")
    assert [json.loads(line)["row"] for line in (tmp_path / "a.jsonl").read_bytes().splitlines()] == [2, 4]


def test_a_second_export_to_one_output_is_refused(translator, tmp_path):
    with open_parts(tmp_path / "a.csv"), pytest.raises(xlgen.XlgenError, match="Another export"):
        xlgen.export(translator, ["red wine"], tmp_path / "a.csv")
    assert not list(tmp_path.iterdir())


def test_text_in_the_target_language_is_refused_or_skipped(english, tmp_path, caplog):
    (tmp_path / "it.txt").write_text(ITALIAN, encoding="utf-8")
    with pytest.raises(xlgen.XlgenError, match="--from it"):
        xlgen.find_terms(english, tmp_path)
    (tmp_path / "en.txt").write_text("The red wine is good. We like the red wine.\n")
    assert {term.text for term in xlgen.frequent_phrases(english, tmp_path)} == {"red wine", "wine"}
    assert "it.txt: the text is Italian" in caplog.text
