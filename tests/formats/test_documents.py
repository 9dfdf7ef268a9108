import pytest

from xlgen import XlgenError
from xlgen.formats import markdown
from xlgen.formats.documents import document_files, read_paragraphs

PROSE = ["Package tools", "Run … to list each broken package & its café, as told at …"]
DOCUMENTS = {
    "a.txt": "Package tools\n\nRun /usr/bin/dpkg to list each broken package & its\ncafé, as told at www.example.org\n",
    "a.md": "---\ntitle: x\n---\n# Package tools\n\n```\nrm file\n```\n"
    "Run `dpkg -l` to list each **broken**\n[package](a.html) & its café, as told at <https://example.org>\n",
    "a.html": "<style>p {}</style><nav>Home page</nav><h1>Package tools</h1><pre>rm <b>file</b></pre><!-- old text -->"
    "<p>Run <code>dpkg</code> to list each <em>bro</em>ken\npackage &amp; its caf&eacute;, as told at a@example.org",
    "a.po": 'msgid ""\nmsgstr "Language: it\\n"\n\n# a note\nmsgid "Package _tools"\nmsgstr "Strumenti"\n\n#, fuzzy\n'
    'msgid "Run %s to list each broken pack"\n"age & its café, as told at {place}"\nmsgstr "Forse"\n\n'
    '#~ msgid "old text"\n#~ msgstr "testo vecchio"\n',
}


@pytest.mark.parametrize("name", DOCUMENTS)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_each_kind_gives_its_prose(tmp_path, name, encoding):
    (tmp_path / name).write_text(DOCUMENTS[name], encoding=encoding, newline="\r\n")
    assert list(read_paragraphs(tmp_path / name)) == PROSE


def test_long_markdown_is_never_cut_inside_code(tmp_path, monkeypatch):
    monkeypatch.setattr(markdown, "_SECTION_SIZE", 1)
    (tmp_path / "a.md").write_text("[a]: a.html\n\nFirst\n\n````\n```\n\nrm file\n````\n\n[Second][a]\npart\n")
    assert list(read_paragraphs(tmp_path / "a.md")) == ["First", "Second part"]


def test_the_translations_of_a_catalogue_leave_out_fuzzy_ones(tmp_path):
    (tmp_path / "a.po").write_text(DOCUMENTS["a.po"], encoding="utf-8")
    assert list(read_paragraphs(tmp_path / "a.po", translated=True)) == ["Strumenti"]


def test_a_broken_catalogue_is_refused(tmp_path):
    (tmp_path / "a.po").write_text('msgid "a"\nnonsense here\n')
    with pytest.raises(XlgenError, match=r"a\.po.*line 2"):
        list(read_paragraphs(tmp_path / "a.po"))


def test_list_items_and_table_cells_stay_apart(tmp_path):
    (tmp_path / "a.txt").write_text("red wine\nwhite bread\nfile name    disk size\n")
    assert list(read_paragraphs(tmp_path / "a.txt")) == ["red wine", "white bread", "file name", "disk size"]


def test_a_folder_gives_its_documents_once(tmp_path):
    for name in "b.md", "deep/a.txt.gz", "logo.png", ".git/c.txt":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert document_files([tmp_path, tmp_path / "b.md"]) == [tmp_path / "b.md", tmp_path / "deep/a.txt.gz"]
