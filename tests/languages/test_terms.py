import pytest

from xlgen.languages.grammar import DATA
from xlgen.languages.tags import ADJ, NOUN
from xlgen.training.finder import Finder
from xlgen.training.resources import load_resources


@pytest.fixture(scope="module")
def inflector():
    italian = load_resources("it", DATA / "it.toml", DATA / "it.lexicon.tsv.xz", True)
    counts = [1e9 * italian.frequencies.get(lexeme.lemma, 0) * (1 + (lexeme.pos == ADJ)) for lexeme in italian.lexemes]
    return Finder(italian.lexemes).inflector(counts, italian)


@pytest.mark.parametrize(
    ("term", "forms"),
    [
        ("luna piena", ("", "", "luna piena", "lune piene")),
        ("stella neutronica", ("", "", "stella neutronica", "stelle neutroniche")),
        ("nuova luna di miele", ("", "", "nuova luna di miele", "nuove lune di miele")),
        ("buon costume", ("buon costume", "buoni costumi", "", "")),
        ("effetto serra", ("effetto serra", "effetti serra", "", "")),
        ("arresti domiciliari", ("", "arresti domiciliari", "", "")),
        ("luna luminoso", ("", "", "luna luminoso", "")),
    ],
)
def test_a_term_inflects_its_head_and_its_adjectives(inflector, term, forms):
    assert inflector.analyse(term)[NOUN].as_listed().forms == forms
