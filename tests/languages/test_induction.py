import pytest

from xlgen.languages.grammar import DEFINITE, Grammar
from xlgen.languages.induction.paradigms import derive_lexemes
from xlgen.languages.induction.settings import derive_settings
from xlgen.languages.induction.treebank import read_treebank

FEATURES = {"m": "Gender=Masc", "f": "Gender=Fem", "s": "Number=Sing", "p": "Number=Plur", "d": "Definite=Def"}
FRENCH = """
le/le/DET/dms chat/chat/NOUN/ms noir/noir/ADJ/ms du de/de/ADP/ le/le/DET/dms jardin/jardin/NOUN/ms
les/le/DET/dp chats/chat/NOUN/mp noirs/noir/ADJ/mp de/de/ADP/ la/le/DET/dfs maison/maison/NOUN/fs noire/noir/ADJ/fs
l'/le/DET/ds arbre/arbre/NOUN/ms vert/vert/ADJ/ms dans/dans/ADP/ la/le/DET/dfs rue/rue/NOUN/fs
les/le/DET/dp maisons/maison/NOUN/fp noires/noir/ADJ/fp et/et/CCONJ/ le/le/DET/dms cheval/cheval/NOUN/ms
les/le/DET/dp chevaux/cheval/NOUN/mp et/et/CCONJ/ le/le/DET/dms journal/journal/NOUN/ms
"""


@pytest.fixture
def derive(tmp_path):
    """Each sentence three times. A word is form/lemma/UPOS/features; a bare one is the contraction of the next two."""

    def run(text, is_word=lambda _: False):
        lines = []
        for sentence in text.strip().splitlines() * 3:
            number = 1
            for form, *rest in (word.split("/") for word in sentence.split()):
                if not rest:
                    lines.append(f"{number}-{number + 1}\t{form}" + "\t_" * 8)
                    continue
                features = "|".join(FEATURES[letter] for letter in rest[2]) or "_"
                lines.append(f"{number}\t{form}\t{rest[0]}\t{rest[1]}\t_\t{features}\t_\t_\t_\t_")
                number += 1
            lines.append("")
        (tmp_path / "text").write_text("\n".join(lines), encoding="utf-8")
        treebank = read_treebank([tmp_path / "text"])
        lexemes = derive_lexemes(treebank, is_word)
        return {x.lemma: x.forms for x in lexemes}, Grammar({"name": "x"} | derive_settings(treebank, lexemes))

    return run


def test_unseen_forms_follow_words_that_end_alike(derive):
    forms, _ = derive(FRENCH)
    assert forms["vert"] == ("vert", "verts", "verte", "vertes")
    assert forms["journal"] == ("journal", "journaux", "", "")
    assert forms["rue"] == ("", "", "rue", "rues")


@pytest.mark.parametrize("text", [FRENCH, FRENCH.replace("DET/d", "DET/")], ids=["Definite", "no Definite"])
def test_articles_elide_and_contract(derive, text):
    _, grammar = derive(text)
    assert (grammar.genitive, grammar.prepositions, grammar.compounds_precede) == ("de", ["de", "dans"], False)
    assert grammar.introduce("de", DEFINITE, 0, "chat") == ["du"]
    assert grammar.introduce("de", DEFINITE, 0, "animal") == ["de", "l'"]
    assert grammar.introduce("dans", DEFINITE, 3, "rues") == ["dans", "les"]
    assert "et" in grammar.closed_words


def test_a_token_without_a_number_does_not_spoil_a_paradigm(derive):
    assert derive(FRENCH + "vert/vert/ADJ/m")[0]["vert"] == ("vert", "verts", "verte", "vertes")


def test_the_plural_noun_of_a_compound_is_its_head(derive):
    assert derive("car/car/NOUN/s doors/door/NOUN/p")[1].compounds_precede
    assert not derive("coches/coche/NOUN/mp bomba/bomba/NOUN/fs")[1].compounds_precede


def test_a_short_form_is_used_before_the_noun_only(derive):
    forms, grammar = derive("buen/bueno/ADJ/ms vino/vino/NOUN/ms\nvino/vino/NOUN/ms bueno/bueno/ADJ/ms")
    assert (forms["bueno"][0], grammar.before("bueno", "día")) == ("bueno", "buen")


def test_a_mistagged_singular_is_not_the_plural(derive):
    regular = " ".join(f"{x}ico/{x}ico/ADJ/ms {x}icos/{x}ico/ADJ/mp" for x in "abcdefghijklmnopqrstuvwxyz")
    text = f"{regular} épico/épico/ADJ/ms épico/épico/ADJ/mp joven/joven/ADJ/s jóvenes/joven/ADJ/p"
    forms, _ = derive(text, is_word=lambda _: True)
    assert forms["épico"][:2] == ("épico", "épicos")
    assert forms["joven"] == ("joven", "jóvenes", "joven", "jóvenes")
