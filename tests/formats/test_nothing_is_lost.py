"""Every row that goes into a reader comes out, or is named in a notice."""

import csv
import io
import logging
import re
from contextlib import contextmanager
from html import escape
from logging.handlers import BufferingHandler

import polib
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from xlgen import XlgenError
from xlgen.formats.dictionary import read_dictionary
from xlgen.formats.documents import read_paragraphs
from xlgen.formats.memories import read_segments
from xlgen.formats.phrase_lists import read_numbered_phrases, read_phrases
from xlgen.formats.references import read_references
from xlgen.formats.table import read_table
from xlgen.formats.termbases import read_termbase

AWKWARD = [
    "red wine", "house", "source", "target", "text", "translation", "date", "data", "noun", "reference", "nota", "en",
    "it", "# of items", "# note", 'pipe 12"', '"smart phone', "big, black dog", "a; b", "word, phrase", "7", "",
]  # fmt: skip
tables = st.lists(st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=3), min_size=1, max_size=8)
sentences = st.lists(st.from_regex(r"[A-Z][a-zè]{2,6} [a-z]{3,6}", fullmatch=True), min_size=1, max_size=5)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("readers")

    def save(text, name="table.txt", encoding="utf-8"):
        (folder / name).write_bytes(text.encode(encoding))
        return folder / name

    return save


@contextmanager
def notices():
    logger, handler = logging.getLogger("xlgen"), BufferingHandler(100)
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


@contextmanager
def reported_lines():
    """The set of lines that notices name, filled when the block ends."""
    lines = set()
    with notices() as records:
        yield lines
    for record in records:
        for numbers in re.findall(r"lines? (\d+(?:, \d+)*)", record.getMessage()):
            lines.update(map(int, numbers.split(", ")))


def filled_lines(rows):
    return {number for number, cells in enumerate(rows, 1) if any(cells)}


@settings(max_examples=400)
@given(tables, st.sampled_from("\t,;"), st.sampled_from([None, "1"]))
def test_each_typed_line_is_a_phrase_or_is_reported(saved, rows, separator, column):
    file = saved("".join(separator.join(cells) + "\n" for cells in rows))
    try:
        with reported_lines() as reported:
            answered = [number for number, _ in read_numbered_phrases(file, column)]
    except XlgenError as error:
        assert re.search("--column|Close or remove it|no column", str(error))
        return
    assert len(answered) == len(set(answered)) and filled_lines(rows) <= {*answered, *reported}


@settings(max_examples=150)
@given(tables, st.sampled_from("\t,;"), st.booleans())
def test_each_saved_row_is_data_or_is_reported(saved, rows, separator, pairs):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([[*cells, "", ""][:3] for cells in rows])
    with reported_lines() as reported:
        read = {number for number, _ in read_table(saved(text.getvalue()), pairs=pairs).rows}
    assert filled_lines(rows) == read | reported


@settings(max_examples=15)
@given(tables)
def test_each_row_of_a_sheet_is_a_phrase_or_is_reported(saved, rows):
    assume(filled_lines(rows))
    workbook, file = Workbook(), saved("", "sheet.xlsx")
    for cells in rows:
        workbook.active.append(cells)
    workbook.save(file)
    with reported_lines() as reported:
        answered = {number for number, _ in read_numbered_phrases(file, "1")}
    assert filled_lines(rows) == answered | reported


@given(st.lists(st.tuples(st.sampled_from(AWKWARD[:-2]), st.sampled_from(AWKWARD[:-2])), max_size=6))
def test_no_entry_below_an_entry_is_lost(saved, pairs):
    pairs = [("red wine", "vino rosso"), *pairs]
    file = saved("".join(f"{source}\t{target}\n" for source, target in pairs))
    if not any(source[0] == '"' and target[-1] == '"' for source, target in pairs):  # one quoted cell, and refused
        assert read_dictionary(file) == pairs
        assert sum(map(len, read_references(file).values())) == len(pairs)


@pytest.mark.parametrize(
    "row",
    ["date\tdata\tnoun", "reference\tnota", "input\tingresso\tnoun", "English\tinglese\tnoun", "# of items\tvoci"],
)
@pytest.mark.parametrize("place", [0, 1])
def test_an_entry_made_of_labels_is_no_header(saved, row, place):
    rows = ["red wine\tvino rosso\tnoun", "city\tcittà\tnoun"]
    rows.insert(place, row)
    assert read_dictionary(saved("\n".join(rows)), languages=("en", "it")) == [tuple(r.split("\t")[:2]) for r in rows]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("red wine\nword, phrase\ntext, translation\nhouse\n", None),
        ("text, translation\nred wine\nhouse\n", None),
        ("# of items\nred wine\n", None),
        ("red wine\n\twhite bread\nhouse\tcasa\n", ["red wine", "white bread", "house"]),
        ("house\n\nred wine\tvino rosso\ncity\tcittà\n", ["house", "red wine", "city"]),
        ('"smart phone\ta\nred wine\tb\nsteel pipe 12"\tc\n', ['"smart phone', "red wine", 'steel pipe 12"']),
        ('term,id\n"smart phone,1\nred wine,2\nsteel pipe 12",3\n', ['"smart phone', "red wine", 'steel pipe 12"']),
        ("wine,\n" * 200 + "big, black dog\n", ["wine"] * 200 + ["big, black dog"]),
    ],
)
def test_awkward_phrases_are_all_read(saved, text, phrases):
    assert list(read_phrases(saved(text))) == (phrases or text.splitlines())


def test_one_notice_names_all_that_stands_above_the_data(saved, caplog):
    file = saved("# draft\nWine list\n\nid;term\n1;red wine\n")
    assert list(read_numbered_phrases(file)) == [(5, "red wine")]
    skipped = "line 1 (comment '# draft'), line 2 (title 'Wine list'), line 4 (header 'id, term')"
    assert caplog.messages == [f"{file}: skipped {skipped}."]


def test_cells_past_an_unquoted_comma_are_reported_or_read(saved, caplog):
    list(read_phrases(saved("id,term\n1,red wine\n2,big, black dog\n")))
    assert "line 3: more cells than the header" in caplog.text
    assert list(read_phrases(saved("term\nbig, black dog\nsmall, red car\n"), "term"))[0] == "big, black dog"


@pytest.mark.parametrize("read", [read_phrases, read_paragraphs])
@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('<resources>\n  <string name="a">red wine</string>\n</resources>\n', "XML"),
        ('# A template\n#, fuzzy\nmsgid ""\nmsgstr ""\n\nmsgid "red wine"\nmsgstr ""\n', "gettext"),
        ('{\n  "wine": "red wine"\n}\n', "JSON"),
    ],
)
def test_syntax_is_not_taken_for_words(saved, read, text, kind):
    with pytest.raises(XlgenError, match=kind):
        list(read(saved(text)))


def test_labels_in_angle_brackets_are_phrases(saved):
    labels = ["<none>", "<unknown>", "<b>Bold</b>"]
    assert list(read_phrases(saved("\n".join(labels)))) == labels


TAGS = ["<style>", "<script>", "<template>", "<nav>", "<pre>", "<code>", "<textarea>", "<title>", "<svg/>", "<!--"]


@given(sentences, st.sampled_from(TAGS), st.sampled_from(["a.md", "a.html"]), st.sampled_from(["", "Use "]))
def test_a_tag_that_is_never_closed_hides_nothing(saved, prose, tag, name, before):
    paragraph = "{}\n\n" if name == "a.md" else "<p>{}</p>\n"
    text = "".join(map(paragraph.format, [f"{before}{tag} here", *map(escape, prose)]))
    assert list(read_paragraphs(saved(text, name)))[-len(prose) :] == prose


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "".join(f"{'  ' * depth}- item\n" for depth in range(30)) + "\nFirst words\n\nLast words"),
        ("a.md", "---\nFirst words\n\n---\nLast words"),
        ("a.md", "Open <style> so\n\nFirst words\n\nClose </style> so\n\nLast words"),
        ("a.md", "<script> runs code\n\nFirst words\n\nEnd with `</script>`\n\nLast words"),
        ("a.html", "<p>a <![ b</p><p>First words<p>Last words"),
        ("a.html", "<nav>Home<p>First words</p><nav>Menu</nav><p>Last words"),
        ("a.html", "<div>" * 3000 + "First words<br>Last words"),
    ],
    ids=range(7),
)
def test_a_document_is_read_from_start_to_end(saved, name, text):
    assert {"First words", "Last words"} <= set(read_paragraphs(saved(text, name)))


def test_markdown_nested_past_the_limit_is_refused(saved):
    with pytest.raises(XlgenError, match="too deep"):
        list(read_paragraphs(saved(">" * 200 + " words", "a.md")))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", '<meta charset="iso-8859-15"><p>Only 5 €'),
        ("a.html", '<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-15"><p>Only 5 €'),
        ("a.po", 'msgid ""\nmsgstr "Content-Type: text/plain; "\n"charset=latin9\\n"\nmsgid "Only 5 €"\nmsgstr ""'),
        ("a.po", 'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-15\\n"\nmsgid "Only 5 €"\nmsgstr ""'),
    ],
)
def test_a_declared_encoding_is_used(saved, name, text):
    assert list(read_paragraphs(saved(text, name, "iso-8859-15"))) == ["Only 5 €"]


@given(sentences)
def test_each_message_of_a_catalogue_is_read(saved, prose):
    catalogue = polib.POFile()
    catalogue.extend(polib.POEntry(msgid=text, msgctxt=str(number)) for number, text in enumerate(prose))
    assert list(read_paragraphs(saved(str(catalogue), "a.pot"))) == prose


@pytest.mark.parametrize(
    ("message", "prose"),
    [
        ("Show hi_dden files", "Show hidden files"),
        ("E&xit", "Exit"),
        ("_Caf\\303\\251\u2028table", "Café table"),
        ("~Open file", "Open file"),
        ("Invalid user_name", "Invalid …"),
        ("R&D budget", "R&D budget"),
        ("&Save R&D budget", "Save R&D budget"),
        ("About ~5 files", "About ~5 files"),
    ],
)
def test_only_accelerators_lose_their_mark(saved, message, prose):
    assert list(read_paragraphs(saved(f'msgid "{message}"\nmsgstr ""\n', "a.po"))) == [prose]


CONLLU = "".join(
    "\t".join([*row.split(), *"______"]) + "\n"
    for row in ["1 qualità _ NOUN", "2-3 del _ _", "2 di _ ADP", "3 il _ DET", "4 vino _ NOUN"]
)


def test_conllu_gives_surface_forms_in_any_encoding_and_from_a_pipe(saved, cli):
    assert list(read_paragraphs(saved(CONLLU, "a.conllu", "cp850"), "cp850")) == ["qualità del vino"]
    printed = cli("export", "--from", "it", "--from-corpus", "-", "-o", "-", stdin=f"{CONLLU}\n" * 2).stdout
    assert "qualità del vino ||| " in printed


@pytest.mark.parametrize("rows", [1, 2])
def test_a_row_that_names_its_languages_is_no_header(saved, rows):
    table = read_table(saved("screen,monitor,EN,IT\n" * rows), pairs=True)
    assert (table.skipped, len(table.sample)) == ([], rows)


def test_notes_in_a_language_are_not_its_terms(saved):
    file = saved("Notes (IT),Gender (IT),Term (EN),Term (IT)\nsecco,m,red wine,vino rosso\n")
    assert read_dictionary(file, languages=("en", "it")) == [("red wine", "vino rosso")]


def test_a_column_of_notes_is_not_taken_for_the_translations(saved):
    with pytest.raises(XlgenError, match="no column of translations"):
        read_dictionary(saved("source,status,gender\nscreen,preferred,m\n"))


# Each file's start, a unit with its source, target and draft mark, that mark, and its end.
BILINGUAL = {
    "a.tmx": (
        "<tmx><body>",
        '<tu>{2}<tuv xml:lang="en"><seg>{0}</seg></tuv><tuv xml:lang="it"><seg>{1}</seg></tuv></tu>',
        '<prop type="x-state">fuzzy</prop>',
        "</body></tmx>",
    ),
    "a.xlf": (
        '<xliff version="1.2"><file source-language="en" target-language="it"><body>',
        "<trans-unit><source>{0}</source><target {2}>{1}</target></trans-unit>",
        'state="new"',
        "</body></file></xliff>",
    ),
    "a.po": ("", '{2}msgid "{0}"\nmsgstr "{1}"\n\n', "#, fuzzy\n", ""),
    "a.csv": ("en,it,status\n", "{0},{1},{2}\n", "fuzzy", ""),
    "a.tbx": (
        "<martif><text><body>",
        '<termEntry><langSet xml:lang="en"><tig><term>{0}</term></tig></langSet>'
        '<langSet xml:lang="it"><tig><term>{1}</term></tig></langSet></termEntry>',
        "",
        "</body></text></martif>",
    ),
}


@settings(max_examples=20)
@pytest.mark.parametrize("name", BILINGUAL)
@given(units=st.lists(st.tuples(st.sampled_from(["città", ""]), st.booleans()), max_size=6))
def test_each_unit_of_a_memory_or_termbase_is_read_or_counted(saved, name, units):
    start, unit, draft_mark, end = BILINGUAL[name]
    units = [("vino", False), *units]
    body = "".join(
        unit.format(f"word {n}", target, draft_mark * is_draft) for n, (target, is_draft) in enumerate(units)
    )
    file, languages = saved(start + body + end, name), ("en", "it")
    with notices() as records:
        read = read_termbase(file, languages).entries if name == "a.tbx" else read_segments(file, languages).pairs
    counts = [int(count) for record in records for count in re.findall(r"left out (\d+)", record.getMessage())]
    assert len(read) == sum(bool(target) and not (is_draft and draft_mark) for target, is_draft in units)
    assert len(read) + sum(counts) == len(units)
