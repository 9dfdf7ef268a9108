import csv
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font, PatternFill

import xlgen
from xlgen.formats.editing.workbook import HIGHLIGHT

CELLS = st.sampled_from(
    ["red wine", " Old house ", "", "007", "xqzzy", "a, b; c", 'pipe 12"', "two\nlines", "=1+1", "é"]
)
ROWS = st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fill")


def filled(translator, folder, content, name="in.csv", *arguments, **options):
    (folder / name).write_bytes(content)
    xlgen.fill(translator, folder / name, folder / f"out-{name}", *arguments, **options)
    return (folder / f"out-{name}").read_bytes()


def translation_of(translator, folder, text, **options):
    content = 'id,en\n1,"{}"\n'.format(text.replace('"', '""'))
    return list(csv.reader(io.StringIO(filled(translator, folder, content.encode(), **options).decode())))[1][2:]


@given(
    ROWS, st.sampled_from(",;\t"), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8-sig", "utf-16", "cp1252"])
)
def test_each_row_of_text_comes_back_as_it_was_with_two_cells_more(english, folder, rows, separator, end, encoding):
    rows = [["code", "Name", "note"], *(["01", *row] for row in rows)]
    lines = []
    for row in rows:
        csv.writer(line := io.StringIO(), delimiter=separator).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n"))
    content = "".join(line + end for line in lines).encode(encoding)
    text = filled(english, folder, content, "in.csv", "Name").decode("utf-8-sig" if content.isascii() else encoding)
    written = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    assert [row[:3] for row in written] == rows and {len(row) for row in written} == {5}
    assert all(line + separator in text for line in lines) and text.endswith(end)
    assert all(bool(row[1]) == bool(row[4]) for row in written)


@pytest.mark.parametrize(
    ("content", "options", "start"),
    [
        (b"id,en\r\n1,black coffee\r\n", {}, "\ufeffid"),
        (b"id,en\r\n1,red wine\r\n", {}, "id"),
        (b"id,en\n1,black coffee\n", {}, "id"),
        (b"id,en\r\n1,black coffee\r\n", {"encoding": "utf-8"}, "id"),
    ],
)
def test_excel_can_read_the_accents_that_its_ascii_file_gains(english, folder, content, options, start):
    assert filled(english, folder, content, **options).decode().startswith(start)


def test_titles_comments_and_short_rows_stay(english, folder):
    content = b"# made by hand\nPrice list\n\nid;Name;Colour;size\n1;Red wine;black\n\n2;xqzzy;;3"
    lines = filled(english, folder, content, "in.csv", ["Name", 3]).decode().split("\n")
    assert lines[:3] == ["# made by hand", "Price list", ""] and lines[5] == ""
    assert lines[3] == "id;Name;Colour;size;Name (it);Name confidence;Colour (it);Colour confidence"
    assert lines[4].split(";")[3::3] == ["", "nero"] and lines[4].split(";")[4] == "Vino rosso"
    assert lines[6] == "2;xqzzy;;3;;unknown-word;;"


def test_a_list_becomes_a_table(english, folder):
    content = b"red wine\nold house\nnew car\nnuts, salted\n"
    rows = list(csv.reader(filled(english, folder, content).decode().splitlines()))
    assert [row[0] for row in rows] == content.decode().splitlines() and rows[0][1] == "vino rosso"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Red wine", "Vino rosso"),
        ("RED WINE", "VINO ROSSO"),
        ("  red wine: ", "  vino rosso: "),
        ("Red wine…", "Vino rosso…"),
        ("_Red wine", "Vino _rosso"),
        ("Red &wine", "&Vino rosso"),
        ("~Red wine...", "Vino ~rosso..."),
        ("<b>Red wine</b>", "<b>Vino rosso</b>"),
        ("Red wine\nWhite wine\n", "Vino rosso\nVino bianco\n"),
        ("red\nwine", "vino rosso"),
        ("%s: %d", "%s: %d"),
        ('"%s"', '"%s"'),
        ("Red wine: ~a", "Vino rosso: ~a"),
    ],
)
def test_a_cell_follows_the_look_of_its_source(english, folder, source, expected):
    assert translation_of(english, folder, source)[0] == expected


def test_a_translation_that_loses_a_placeholder_is_left_and_none_is_a_formula(folder):
    translator = xlgen.load(glossary=[("%d files", "file"), ("sum", "=SOMMA(A1)")])
    assert translation_of(translator, folder, "%d files") == ["", "unsupported"]
    assert translation_of(translator, folder, "sum") == ["'=SOMMA(A1)", "1.000"]
    cell = filled_workbook(translator, folder, workbook_of([["id", "en"], [1, "sum"]])).active["C2"]
    assert (cell.value, cell.data_type) == ("=SOMMA(A1)", "s")


def test_threshold_and_notes(english, folder):
    assert translation_of(english, folder, "old house", threshold=1) == ["", "below-threshold"]
    assert translation_of(english, folder, "old house", top=2)[2].startswith("or ")


def workbook_of(rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


def filled_workbook(translator, folder, workbook, *arguments, **options):
    workbook.save(content := io.BytesIO())
    content = filled(translator, folder, content.getvalue(), "in.xlsx", *arguments, **options)
    return openpyxl.load_workbook(io.BytesIO(content))


@given(ROWS)
def test_each_cell_of_a_workbook_comes_back_as_it_was(english, folder, rows):
    rows = [("code", "Name", "note"), *((1.5, *(cell or None for cell in row)) for row in rows)]
    written = list(filled_workbook(english, folder, workbook_of(rows), "Name").active.values)
    assert [row[:3] for row in written] == rows and written[0][3:] == ("Name (it)", "Name confidence")
    assert all((row[3] == "vino rosso") == (row[1] == "red wine") for row in written)


def test_a_workbook_keeps_its_charts_formats_and_other_sheets(english, folder):
    workbook = workbook_of([["Stock"], ["Name", "n"], ["Red wine", 2], ["dull spring table", 3], ["xqzzy", "=B3+B4"]])
    sheet, chart = workbook.active, BarChart()
    chart.add_data(Reference(sheet, 2, 3, 2, 4))
    sheet.add_chart(chart, "H1")
    sheet.merge_cells("A1:C1")
    sheet["A4"].font = Font(bold=True)
    sheet["D3"].fill = sheet["G3"].fill = PatternFill("solid", fgColor="FF0000FF")
    sheet.column_dimensions.group("C", "K", hidden=True)
    workbook.create_sheet("Other", 0).append(["red wine"])
    sheet = filled_workbook(english, folder, workbook, "Name")["Sheet"]
    assert [sheet[place].value for place in ("D2", "D3", "D5", "E5")] == [
        "Name (it)",
        "Vino rosso",
        None,
        "unknown-word",
    ]
    assert sheet["E4"].value < 0.5 < sheet["E3"].value and sheet["D4"].font.bold
    assert [sheet[place].fill.fgColor.rgb for place in ("D3", "D4", "G3")] == ["00000000", HIGHLIGHT, "FF0000FF"]
    assert [sheet.column_dimensions[letter].hidden for letter in "CDEF"] == [True, False, False, True]
    with zipfile.ZipFile(folder / "in.xlsx") as before, zipfile.ZipFile(folder / "out-in.xlsx") as after:
        changed = {part for part in before.namelist() if before.read(part) != after.read(part)}
        assert changed == {"xl/styles.xml", "xl/worksheets/sheet2.xml"} and "xl/charts/chart1.xml" in after.namelist()


@pytest.mark.parametrize(
    ("output", "options", "cause"),
    [("in.csv", {}, "also an input"), ("a.xlsx", {}, "same format"), ("a.csv", {"columns": "x"}, "no column named"),
     ("a.csv", {"sheet": "x"}, "no workbook"), ("a.csv", {"top": 0}, "top"),
     ("a.csv", {"columns": "it"}, "--from it")],
)  # fmt: skip
def test_a_wrong_call_writes_nothing(english, tmp_path, output, options, cause):
    (tmp_path / "in.csv").write_text("id,en,it\n1,red wine,vino\n")
    with pytest.raises(xlgen.XlgenError, match=cause):
        xlgen.fill(english, tmp_path / "in.csv", tmp_path / output, **options)
    assert [file.name for file in tmp_path.iterdir()] == ["in.csv"]


def test_the_command_ends_with_counts(cli, tmp_path):
    (tmp_path / "in.tsv").write_text("id\ten\n1\tred wine\n2\tdull spring table\n3\txqzzy\n")
    done = cli("fill", tmp_path / "in.tsv", "--output", "-")
    assert done.stdout.startswith("id\ten\tit\tconfidence\n1\tred wine\tvino rosso\t0.")
    assert done.stderr.endswith("Filled 2, of which 1 unsure (confidence under 0.5). Left 1: 1 unknown-word.\n")


def test_a_column_chosen_by_number_keeps_its_header(english, folder):
    table = b"Code,Article\n17,red wine\n18,olive oil\n"
    assert filled(english, folder, table, columns=[2]) == filled(english, folder, table, columns=["Article"])
