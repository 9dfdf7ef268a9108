import shutil
import subprocess

import polib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from translate.storage import xliff

import xlgen

TERMS = [("%d file", "%d file"), ("%d files", "%d archivi"), ("red <g1>wine</g1> <x2/>", "<g1>vino</g1> rosso <x2/>")]
HEADER = 'msgid ""\nmsgstr ""\n"Language: it_IT\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
PLURALS = '"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n%1000000==0 ? 1 : 2;\\n"\n'
# Each entry, and what it becomes if it changes.
ENTRIES = {
    '# Mine\n#. Theirs\n#: a-b.c:1\nmsgctxt "menu"\nmsgid "_Red wine"\nmsgstr ""\n':
        '# Mine\n#. Theirs\n#: a-b.c:1\n#, fuzzy\nmsgctxt "menu"\nmsgid "_Red wine"\nmsgstr "Vino _rosso"\n',
    '#, c-format\nmsgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n""\n':
        '#, fuzzy, c-format\nmsgid "%d file"\nmsgid_plural "%d files"\n'
        'msgstr[0] "%d file"\nmsgstr[1] "%d archivi"\nmsgstr[2] "%d archivi"\n',
    '#| msgid "wine"\nmsgid ""\n"white "\n"wine\\n"\nmsgstr ""\n':
        '#, fuzzy\n#| msgid "wine"\nmsgid ""\n"white "\n"wine\\n"\nmsgstr "vino bianco\\n"\n',
    'msgid "city"\nmsgstr ""\n"cit"\n"tà"\n': None,
    '#, fuzzy\nmsgid "cat"\nmsgstr "cane"\n': None,
    '#~ msgid "dog"\n#~ msgstr ""\n': None,
    'msgid "translator-credits"\nmsgstr ""\n': None,
    '#, c-format\nmsgid "% d house"\nmsgstr ""\n': '#, fuzzy, c-format\nmsgid "% d house"\nmsgstr "% d casa"\n',
    '#, c-format\nmsgid "% i house"\nmsgstr ""\n': None,
    'msgid "\\033 house"\nmsgstr ""\n': None,
}  # fmt: skip
VERSION_1 = """<?xml version="1.0" encoding="UTF-8"?>
<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2"><!-- kept -->
<file original="a" datatype="plaintext" source-language="en-GB"><body>
<trans-unit id="1">
<source>red <g id="b" ctype="bold">wine</g> <ph id="c">&lt;br&gt;</ph></source><note>n</note></trans-unit>
<trans-unit id="2" approved="yes"><source>city</source><target state="final"><![CDATA[urbe]]></target></trans-unit>
<group translate="no"><trans-unit id="3"><source>cat</source></trans-unit></group>
<trans-unit id="4"><source>Red wine</source><seg-source><mrk mtype="seg" mid="1">Red wine</mrk></seg-source>
<target><mrk mtype="seg" mid="1"/></target></trans-unit>
</body></file></xliff>"""
VERSION_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="{}"><file id="f">
<unit id="1"><segment><source>{}</source></segment><ignorable><source> </source></ignorable></unit></file></xliff>"""


@pytest.fixture(scope="module")
def translator():
    return xlgen.load(glossary=TERMS)


@pytest.fixture(scope="module")
def filled(translator, tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogues")

    def fill(name, text, encoding="utf-8", **options):
        (folder / name).write_bytes(text.encode(encoding))
        xlgen.fill(translator, folder / name, folder / f"out-{name}", **options)
        return (folder / f"out-{name}").read_bytes()

    return fill


@given(st.lists(st.sampled_from(list(ENTRIES)), unique=True), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_only_empty_entries_change(filled, entries, end, is_spaced):
    def catalogue(entries):
        return ("\n" * is_spaced).join([HEADER + PLURALS, *entries]).replace("\n", end)

    assert filled("a.po", catalogue(entries)).decode() == catalogue(ENTRIES[entry] or entry for entry in entries)


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize("header", ["", HEADER.replace("UTF-8", "CHARSET"), HEADER.replace("UTF-8", "ISO-8859-1")])
def test_a_template_becomes_a_catalogue_that_gettext_compiles(filled, header):
    content = filled("a.pot", f'{header}\n{list(ENTRIES)[1]}\nmsgid "city"\nmsgstr ""\n', explain=True)
    subprocess.run(["msgfmt", "--check", "--use-fuzzy", "-o", "-", "-"], input=content, capture_output=True, check=True)
    entry = polib.pofile(content.decode()).find("city")
    assert entry.msgstr == "città" and entry.tcomment.startswith("xlgen: confidence 0.")


def test_a_catalogue_keeps_its_charset(filled):
    text = HEADER.replace("UTF-8", "ISO-8859-15") + '\n# 5 €\nmsgid "city"\nmsgstr ""\n'
    assert (
        filled("a.po", text, "iso8859-15").decode("iso8859-15").endswith('€\n#, fuzzy\nmsgid "city"\nmsgstr "città"\n')
    )


def test_finished_entries_are_a_memory(filled):
    text = f'{HEADER}\nmsgid "_Red wine"\nmsgstr "_Nettare rubino"\n\nmsgctxt "b"\nmsgid "Red wine"\nmsgstr ""\n'
    assert filled("a.po", text).endswith(b'msgstr "Nettare rubino"\n')


def test_a_catalogue_for_another_language_is_refused(filled):
    with pytest.raises(xlgen.XlgenError, match="to de"):
        filled("a.po", HEADER.replace("it_IT", "de") + '\nmsgid "city"\nmsgstr ""\n')


def test_xliff_1_keeps_its_tags_and_all_else(filled):
    content = filled("a.xlf", VERSION_1)
    draft = '<target state="needs-review-translation" state-qualifier="mt-suggestion">'
    expected = (
        VERSION_1.replace('"en-GB"', '"en-GB" target-language="it"')
        .replace("<note>", f'\n{draft}<g id="b" ctype="bold">vino</g> rosso <ph id="c">&lt;br&gt;</ph></target><note>')
        .replace('<target><mrk mtype="seg" mid="1"/>', f'{draft}<mrk mtype="seg" mid="1">Vino rosso</mrk>')
    )
    assert content.decode().partition("\n")[2] == expected.partition("\n")[2]
    units = xliff.xlifffile.parsestring(content).units
    assert [(unit.target, unit.isfuzzy()) for unit in units[1::2]] == [("urbe", False), ("Vino rosso", True)]


@pytest.mark.parametrize(
    ("language", "source", "target", "expected"),
    [("en", 'red <pc id="1">wine</pc> <ph id="2"/>', "it", "vino rosso "), ("it", "Vino rosso", "en", "Red wine")],
)
def test_xliff_2_is_filled_in_its_own_direction(filled, language, source, target, expected):
    root = etree.fromstring(filled("a.xlf", VERSION_2.format(language, source), explain=True))
    (written,) = root.iter("{*}target")
    assert (root.get("trgLang"), "".join(written.itertext())) == (target, expected)
    assert [tag.get("id") for tag in written] == [tag.get("id") for tag in written.getprevious()]
    assert written.getparent().get("state") == "initial" and root.find(".//{*}unit")[0].tag.endswith("notes")
