import zipfile
from datetime import datetime

import openpyxl
import pytest

from xlgen import XlgenError
from xlgen.formats.office import word_paragraphs
from xlgen.formats.sheets import sheet_rows
from xlgen.formats.xliff import read_units
from xlgen.formats.xml_files import check_xml, read_elements, read_tree

DOUBLINGS = "".join(f'<!ENTITY e{n + 1} "&e{n};&e{n};">' for n in range(40))
READERS = [read_tree, lambda path: list(read_elements(path, ["b"])), lambda path: check_xml(path.open("rb"), "file")]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY e "x">]><a><b>&e;</b></a>', "entities"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><a c="&e;"/>', "entities"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a><b>&e;</b></a>', "entities"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><a><b>&nbsp;</b></a>', "entities"),
        (f'<!DOCTYPE a [<!ENTITY e0 "x">{DOUBLINGS}]><a><b>&e40;</b></a>', "entities"),
        ("<a>" * 100_000 + "</a>" * 100_000, "deep"),
        ("<a><b>cut", "well-formed"),
        ("", "well-formed"),
    ],
    ids=range(8),
)
def test_unsafe_xml_is_refused(tmp_path, read, text, cause):
    (tmp_path / "a.xml").write_text(text)
    with pytest.raises(XlgenError, match=cause):
        read(tmp_path / "a.xml")


def test_elements_are_streamed_under_a_doctype(tmp_path):
    text = '<!DOCTYPE a SYSTEM "a.dtd"><a xmlns="urn:x" id="top"><b>caffè</b><b>R&amp;D</b><c><b>3</b></c></a>'
    (tmp_path / "a.xml").write_text(text, "utf-16")
    assert [element.text for element in read_elements(tmp_path / "a.xml", ["b"])] == ["caffè", "R&D", "3"]


def test_xliff_tags_are_numbered_by_the_source(tmp_path):
    (tmp_path / "a.xlf").write_text(
        '<xliff version="1.2"><file source-language="en" target-language="it-IT"><body><trans-unit id="1">'
        '<source><g id="a">red</g> <ph id="b">%s</ph></source><target><ph id="b">%s</ph> <g id="a">rosso</g></target>'
        '</trans-unit><trans-unit id="2"><source>a</source><target state="new">a</target></trans-unit>'
        "</body></file></xliff>"
    )
    first, second = read_units(tmp_path / "a.xlf")
    assert (first.source, first.target) == ("<g1>red</g1> <x2/>", "<x2/> <g1>rosso</g1>")
    assert first.languages == ("en", "it-IT")
    assert first.is_translated and not second.is_translated


def test_a_sheet_is_chosen_by_its_label(tmp_path, caplog):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me"])
    sheet = workbook.create_sheet("Goods")
    for row in [["code", "Name"], [], ["007", "red wine", 3, datetime(2020, 1, 2)]]:
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    rows = [(1, ["code", "Name"]), (3, ["007", "red wine", "3", "2020-01-02"])]
    assert sheet_rows(tmp_path / "a.xlsx", "name") == rows
    assert "not 'Sheet'" in caplog.text


def test_word_runs_are_joined_and_changes_accepted(tmp_path):
    body = (
        "<p><r><t>red wi</t></r><del><r><delText>x</delText></r></del><ins><r><t>ne</t><tab/></r></ins></p>"
        "<p><moveFrom><r><t>moved</t></r></moveFrom><r><t>a</t><pict><p><r><t>box</t></r></p></pict></r></p>"
    )
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as package:
        package.writestr("word/document.xml", f'<document xmlns="urn:w"><body>{body}</body></document>')
    assert list(word_paragraphs(tmp_path / "a.docx")) == ["red wine\t", "box", "a"]


@pytest.mark.parametrize("content", [b"a,b\n", b"PK\x03\x04cut", b"\xd0\xcf\x11\xe0", b"PK\x05\x06" + bytes(18)])
def test_what_is_no_office_file_is_refused(tmp_path, content):
    (tmp_path / "a").write_bytes(content)
    for read in (sheet_rows, word_paragraphs):
        with pytest.raises(XlgenError, match="Save it"):
            list(read(tmp_path / "a"))
