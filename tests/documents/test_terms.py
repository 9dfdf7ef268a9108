import csv

import pytest

import xlgen
from xlgen.documents import counting

MANUAL = """Package management systems

The package management system keeps a list of files. Each user of the Debian system reads it at some time.
Old configuration files are kept, and a Debian system asks before it replaces a configuration file.
Please edit the Configuration File with care, and the package management system will respect it.
"""


@pytest.fixture
def manual(tmp_path):
    (tmp_path / "manual.txt").write_text(MANUAL)
    return tmp_path / "manual.txt"


def test_terms_merge_number_and_case_and_leave_out_fragments(translator, manual):
    terms = {term.text: term for term in xlgen.find_terms(translator, manual)}
    counts = {text: term.count for text, term in terms.items() if " " in text}
    assert counts == {"package management system": 3, "configuration file": 3, "Debian system": 2}
    assert terms["package management system"].example == "The package management system keeps a list of files."


@pytest.mark.parametrize(
    ("sentence", "term", "others"),
    [
        ("It reads the other log files.", "log files", ["other log files"]),
        ("It reads a list of log files.", "log files", ["list of log files"]),
        ("It is done by installing packages in the operating system.", "operating system", ["installing packages"]),
        (
            "It is a low level network tool, or a high level network driver.",
            "low level network tool",
            ["level network"],
        ),
        ("It is in the Linux Kernel Handbook, and the Linux kernel reads it.", "Linux kernel", ["Linux Kernel"]),
        ("It was built in the Middle Ages.", "Middle Ages", ["middle ages"]),
        ("The shell expands each file name.", "file name", ["shell expands"]),
        ("It is read by a 'PostScript' converter.", "PostScript converter", ["PostScript'converter"]),
    ],
)
def test_not_every_noun_phrase_is_a_term(translator, tmp_path, sentence, term, others):
    (tmp_path / "a.txt").write_text(f"{sentence}\n" * 2)
    terms = [found.text for found in xlgen.find_terms(translator, tmp_path / "a.txt")]
    assert term in terms and not set(others) & set(terms)


def test_a_repeated_heading_counts_but_does_not_raise_the_rank(translator, tmp_path):
    (tmp_path / "a.txt").write_text("Kernel modules\n\n" * 5 + "It is a shell script.\nWe run the shell script.\n")
    terms = [(term.text.lower(), term.count) for term in xlgen.find_terms(translator, tmp_path / "a.txt")]
    assert terms == [("shell script", 2), ("kernel modules", 5)]


def test_a_special_word_ranks_above_an_everyday_one(translator, tmp_path):
    (tmp_path / "a.txt").write_text("The man saw the house.\n" * 4 + "It is the kernel.\n" * 3 + "It is so.\n" * 20_000)
    assert [term.text for term in xlgen.find_terms(translator, tmp_path / "a.txt")] == ["kernel"]


def test_italian_terms_keep_their_elisions(translator, tmp_path):
    text = "La qualità dell’acqua dipende dai dischi rigidi.\nIl disco rigido non cambia la qualità dell'acqua.\n"
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    terms = xlgen.find_terms(translator.reversed(), tmp_path / "a.txt")
    assert {(term.text, term.count) for term in terms} == {("qualità dell'acqua", 2), ("disco rigido", 2)}


def test_corpus_phrases_stay_as_written_and_nest(translator, manual, monkeypatch):
    monkeypatch.setattr(counting, "_BLOCK_SIZE", 150)
    counts = {term.text: term.count for term in xlgen.frequent_phrases(translator, manual, min_count=1)}
    assert (counts["configuration file"], counts["configuration files"], counts["management system"]) == (2, 1, 2)
    assert "list of files" in counts and "old configuration" not in counts


def test_a_tagged_corpus_keeps_its_tags(translator, tmp_path):
    (tmp_path / "a.txt").write_text("the_DT run_NN time_NN flies_VBZ\nthey_PRP run_VBP time_NN trials_NNS\n")
    counts = {term.text: term.count for term in xlgen.frequent_phrases(translator, tmp_path / "a.txt", min_count=1)}
    assert counts == {"time": 2, "run": 1, "run time": 1, "time trials": 1, "trials": 1}


def test_a_glossary_has_counts_and_short_examples(translator, tmp_path):
    (tmp_path / "a.txt").write_text(("and so on " * 50 + "the red wine is here ") * 2)
    xlgen.glossary(translator, tmp_path / "a.txt", tmp_path / "terms")
    [row] = csv.DictReader((tmp_path / "terms").read_text(encoding="utf-8-sig").splitlines())
    assert (row["source"], row["target"], row["count"]) == ("red wine", "vino rosso", "2")
    assert "the red wine is" in row["example"] and len(row["example"]) < 250


def test_a_text_with_no_terms_is_refused(translator, tmp_path):
    (tmp_path / "a.txt").touch()
    with pytest.raises(xlgen.XlgenError, match="--min-count"):
        xlgen.glossary(translator, tmp_path / "a.txt", tmp_path / "terms.csv")


@pytest.mark.parametrize(
    ("texts", "term", "others"),
    [
        (["It is a 3D printer.", "We sell the 3D printer."], "3D printer", ["printer"]),
        (["It has a USB 2.0 port.", None, "Use the USB 2.0 port."], "USB 2.0 port", ["port"]),
        (["Cape Town is a big town.", "The cape is near Cape Town."], "Cape Town", ["cape town", "Cape town"]),
        (["It acts on behalf of the buyer.", "We sign on behalf of the buyer."], "buyer", ["behalf of the buyer"]),
    ],
)
def test_terms_of_texts_in_memory_keep_codes_and_capitals(translator, texts, term, others):
    terms = [found.text for found in xlgen.find_terms(translator, texts)]
    assert term in terms and not set(others) & set(terms)


def test_part_of_a_preposition_is_no_term(translator):
    texts = ["È nullo ai sensi dell'articolo 3.", "Si paga ai sensi dell'articolo 5."]
    assert [term.text for term in xlgen.find_terms(translator.reversed(), texts)] == ["articolo"]


def test_a_missing_file_is_not_taken_for_a_text(translator):
    with pytest.raises(xlgen.XlgenError, match="cannot be read"):
        xlgen.find_terms(translator, ["my notes.md"])
