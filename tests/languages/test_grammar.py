import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlgen.errors import XlgenError
from xlgen.languages.analogy import Analogy
from xlgen.languages.grammar import DATA, DEFINITE, INDEFINITE, Grammar
from xlgen.languages.lexeme import Lexeme, lexeme_lines, read_lexemes
from xlgen.languages.speller import Speller
from xlgen.languages.tags import ADJ, NOUN
from xlgen.languages.tokens import key_of, tokenise
from xlgen.training.resources import read_toml

ITALIAN, ENGLISH = (Grammar(read_toml(DATA / f"{code}.toml")) for code in ("it", "en"))
words = st.text("abcèù", min_size=1, max_size=6)


@pytest.mark.parametrize(
    ("grammar", "preposition", "article", "cell", "following", "expected"),
    [
        (ITALIAN, "di", DEFINITE, 0, "cane", ["del"]),
        (ITALIAN, "di", DEFINITE, 0, "studente", ["dello"]),
        (ITALIAN, "di", DEFINITE, 1, "uomini", ["degli"]),
        (ITALIAN, "di", DEFINITE, 2, "acqua", ["dell'"]),
        (ITALIAN, "su", DEFINITE, 3, "isole", ["sulle"]),
        (ITALIAN, "per", DEFINITE, 0, "zaino", ["per", "lo"]),
        (ITALIAN, "", DEFINITE, 2, "iena", ["la"]),
        (ITALIAN, "", INDEFINITE, 2, "idea", ["un'"]),
        (ITALIAN, "", INDEFINITE, 0, "psicologo", ["uno"]),
        (ENGLISH, "", INDEFINITE, 0, "hour", ["an"]),
        (ENGLISH, "", INDEFINITE, 0, "European", ["a"]),
        (ENGLISH, "of", INDEFINITE, 0, "unusual", ["of", "an"]),
        (ENGLISH, "", INDEFINITE, 0, "university", ["a"]),
    ],
)
def test_articles_follow_gender_number_and_sound(grammar, preposition, article, cell, following, expected):
    assert grammar.introduce(preposition, article, cell, following) == expected


@pytest.mark.parametrize(
    ("form", "noun", "expected"),
    [("bello", "cane", "bel"), ("bello", "albero", "bell'"), ("bello", "specchio", "bello"),
     ("belli", "occhi", "begli"), ("buono", "amico", "buon"), ("buono", "stipendio", "buono"),
     ("bella", "casa", "bella")],
)  # fmt: skip
def test_short_adjectives(form, noun, expected):
    assert ITALIAN.before(form, noun) == expected


@pytest.mark.parametrize("text", ["dell'acqua", "dell’acqua", "dell ' acqua", "dell' acqua", "dell´acqua"])
def test_apostrophes_only_separate(text):
    assert tokenise(text) == ["dell", "acqua"]


@given(st.lists(words, min_size=1, max_size=4))
def test_keys_ignore_case_spacing_and_decomposed_accents(parts):
    messy = unicodedata.normalize("NFD", " \u00a0 ".join(parts).upper())
    assert key_of(f" {messy}\t") == " ".join(parts)


@given(st.lists(st.builds(Lexeme, st.sampled_from([NOUN, ADJ]), st.tuples(words, words | st.just(""), words, words),
                          st.sampled_from([0.5, 3.0]), st.tuples(st.tuples(words, st.integers(0, 3))),
                          st.none() | st.tuples(words, st.just("more")))))  # fmt: skip
def test_lexicon_files_round_trip(tmp_path_factory, lexemes):
    file = tmp_path_factory.mktemp("lexicon") / "lexicon.tsv"
    file.write_text("\n".join(lexeme_lines(lexemes)), encoding="utf-8")
    assert list(read_lexemes(file)) == lexemes


def test_a_bad_lexicon_line_is_named(tmp_path):
    (tmp_path / "lexicon.tsv").write_text("NOUN\tcane\tcani\nTHING\tgatto\n")
    with pytest.raises(XlgenError, match="line 2"):
        list(read_lexemes(tmp_path / "lexicon.tsv"))


def test_unlisted_words_inflect_by_analogy():
    analogy = Analogy.learn(read_lexemes(DATA / "it.lexicon.tsv.xz"))
    assert analogy.inflect("blorfazione", NOUN).forms == ("", "", "blorfazione", "blorfazioni")
    assert analogy.inflect("blorfismo", NOUN).forms == ("blorfismo", "blorfismi", "", "")
    assert analogy.inflect("blorfologico", ADJ).forms[3] == "blorfologiche"
    assert analogy.analyse("blorfamenti")[0].lexeme.lemma == "blorfamento"


def test_spelling_correspondences_carry_over_to_new_words():
    stems = ["na", "sta", "rela", "crea", "opera", "posi", "emo", "por"]
    speller = Speller.learn((f"{stem}tion", f"{stem}zione", NOUN) for stem in stems)
    assert speller.spell("senation", NOUN)[0][0] == "senazione"
