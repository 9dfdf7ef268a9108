import zipfile

import openpyxl
import pytest

import xlgen

SENTENCES = ["= The red wine is good.", "We like red wine."]


def write_document(path):
    if path.suffix == ".xlf":
        units = (f"<trans-unit><source>{text}</source></trans-unit>" for text in SENTENCES)
        path.write_text(f"<xliff><file>{''.join(units)}</file></xliff>".replace("red", '<g id="1">red</g>'))
    elif path.suffix == ".docx":
        paragraphs = "".join(f"<p><r><t>{text}</t></r></p>" for text in SENTENCES)
        with zipfile.ZipFile(path, "w") as package:
            package.writestr("word/document.xml", f"<document>{paragraphs}</document>")
    else:
        workbook = openpyxl.Workbook()
        workbook.active.append(SENTENCES)
        workbook.active["A1"].data_type = "s"
        workbook.save(path)


@pytest.mark.parametrize("suffix", [".xlf", ".docx", ".xlsx"])
def test_the_terms_of_a_document_go_to_a_workbook_that_is_a_glossary(english, tmp_path, suffix):
    write_document(tmp_path / f"in{suffix}")
    xlgen.glossary(english, tmp_path / f"in{suffix}", tmp_path / "terms.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "terms.xlsx").active.rows
    assert [cell.value for cell in header] == ["source", "target", "confidence", "count", "example"]
    source, target, confidence, count, example = next(row for row in rows if row[0].value == "red wine")
    assert (target.value, count.value, example.data_type) == ("vino rosso", 2, "s") and confidence.value > 0.5
    assert xlgen.load(glossary=tmp_path / "terms.xlsx").translate("red wine").best.origin == "glossary"
