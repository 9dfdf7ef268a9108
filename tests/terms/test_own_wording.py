import pytest

import xlgen

TERMS = [
    ("file", "archivio"),
    ("hard disk", "disco fisso"),
    ("green", "ecologico"),
    ("log in", "Accedi"),
    ("widget", "aggeggio"),
]


@pytest.fixture(scope="module")
def approved():
    return xlgen.load(glossary=TERMS)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("File", "archivio"),
        ("Log in", "Accedi"),
        ("temporary files", "archivi temporanei"),
        ("new hard disks", "nuovi dischi fissi"),
        ("green policies", "politiche ecologiche"),
        ("the red widgets", "gli aggeggi rossi"),
        ("size of the file", "dimensione dell'archivio"),
    ],
)
def test_approved_terms_win_and_agree(approved, source, target):
    assert approved.translate(source).best.text == target


def test_no_alternative_departs_from_an_approved_term(approved):
    assert all("archivi" in found.text for found in approved.translate("temporary files", top=5).translations)


def test_a_glossary_serves_the_other_direction(approved):
    assert approved.reversed().translate("aggeggi rossi").best.text == "red widgets"


def test_a_domain_text_steers_the_wording(english, tmp_path):
    (tmp_path / "manual.txt").write_text("Lo stabilimento chimico è chiuso. Ogni stabilimento ha un direttore.\n" * 30)
    assert english.translate("chemical plant").best.text != "stabilimento chimico"
    assert xlgen.load(domain=tmp_path).translate("chemical plant").best.text == "stabilimento chimico"


def test_an_empty_domain_is_refused(tmp_path):
    (tmp_path / "manual.txt").write_text("")
    with pytest.raises(xlgen.XlgenError, match="no Italian text"):
        xlgen.load(domain=tmp_path / "manual.txt")


def test_a_domain_may_be_texts_in_memory():
    texts = ["Lo stabilimento chimico è chiuso.", "Ogni stabilimento ha un direttore."] * 30
    assert xlgen.load(domain=texts).translate("chemical plant").best.text == "stabilimento chimico"
