import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlgen

FROM_ENGLISH = {
    "black tie": "cravatta nera",
    "red wines": "vini rossi",
    "white houses": "case bianche",
    "new proposal": "nuova proposta",
    "nice garden": "bel giardino",
    "good example": "buon esempio",
    "large part": "gran parte",
    "fresh eggs": "uova fresche",
    "stem cells": "cellule staminali",
    "speeds of light": "velocità della luce",
    "blue cars": "auto blu",
    "house": "casa",
    "bigger house": "casa più grande",
    "very important questions": "questioni molto importanti",
    "abandoned villages": "villaggi abbandonati",
    "Belgian painters": "pittori belgi",
    "primary colours": "colori primari",
    "primary colors": "colori primari",
    "positional notation": "notazione posizionale",
    "production line": "linea di produzione",
    "animal behavior": "comportamento animale",
    "water quality": "qualità dell'acqua",
    "the history of the European Union": "la storia dell'Unione europea",
    "red, green": "rosso, verde",
    "the history of the Roman army": "la storia dell'esercito romano",
    "an original idea": "un'idea originale",
    "the Spanish students": "gli studenti spagnoli",
    "non-linear equations": "equazioni non lineari",
    "high-speed train": "treno ad alta velocità",
    "3 new proposals": "3 nuove proposte",
    "article 12": "articolo 12",
    "Debian package": "pacchetto Debian",
    "Zorblax": "Zorblax",
    "raw materials": "materie prime",
    "infectious diseases": "malattie infettive",
    "genetically modified animals": "animali geneticamente modificati",
    "long term plan": "piano a lungo termine",
    "two-factor authentication": "autenticazione a due fattori",
    "confidence intervals": "intervalli di confidenza",
    "new washing machines": "nuove lavatrici",
    "house arrest": "arresti domiciliari",
}
FROM_ITALIAN = {
    "vino rosso": "red wine",
    "nuova proposta": "new proposal",
    "buon esempio": "good example",
    "esercito tedesco": "German army",
    "uomini giovani": "young men",
    "treni più lenti": "slower trains",
    "un'idea originale": "an original idea",
    "linea di produzione": "production line",
    "inquinamento dell'acqua": "water pollution",
    "cane": "dog",
    "caffe' nero": "black coffee",
    "qualita dell'acqua": "water quality",
    "uomo non sposato": "unmarried man",
}


@pytest.mark.parametrize(("source", "target"), FROM_ENGLISH.items())
def test_english_to_italian(english, source, target):
    assert english.translate(source).best.text == target


@pytest.mark.parametrize(("source", "target"), FROM_ITALIAN.items())
def test_italian_to_english(italian, source, target):
    assert italian.translate(source).best.text == target


@pytest.mark.parametrize(
    ("source", "noun"),
    [
        ("black tie", "cravatta"),
        ("indissoluble tie", "legame"),
        ("tropical plant", "pianta"),
        ("industrial plant", "impianto"),
        pytest.param("screeching bat", "pipistrello", marks=pytest.mark.xfail(strict=True, reason="weak clue")),
        ("wooden bat", "mazza"),
    ],
)
def test_the_adjective_picks_the_nouns_sense(english, source, noun):
    assert english.translate(source).best.noun == noun


@pytest.mark.parametrize(
    ("source", "opposite"), [("unclear rules", "regole chiare"), ("unmarried woman", "donna sposata")]
)
def test_a_negation_is_never_lost(english, source, opposite):
    assert opposite not in [found.text for found in english.translate(source, top=20).translations]


@pytest.mark.parametrize("source", ["parental leave", "annual leave", "rapid rise"])
def test_an_adjective_is_not_taken_for_the_subject_of_a_verb(english, source):
    assert english.translate(source).status == "ok"


def test_case_spacing_and_decomposed_accents_do_not_matter(italian):
    clean = italian.translate("grande città", top=3).translations
    for messy in ("GRANDE CITTÀ", "  Grande \t Città ", unicodedata.normalize("NFD", "grande città")):
        assert italian.translate(messy, top=3).translations == clean


@pytest.mark.parametrize(
    ("source", "status", "reason"),
    [
        ("blak enviroment", "unknown-word", "black"),
        ("natural enviroment", "unknown-word", "environment"),
        ("hosue", "unknown-word", "house"),
        ("xqzzyv", "unknown-word", "xqzzyv"),
        ("the dog is running", "unsupported", "'is'"),
        ("the children eat apples", "unsupported", ""),
        ("the dog runs", "unsupported", "clause"),
        ("house of", "unsupported", "noun"),
        ("", "unsupported", "no word"),
        ("big red old new small long " * 2 + "house", "unsupported", "12 words"),
        ("a" * 10_000, "unsupported", "300 characters"),
    ],
)
def test_refusals_say_why_and_the_batch_goes_on(english, source, status, reason):
    refused, following = english.translate_many([source, "red wine"])
    assert (refused.status, refused.translations) == (status, ())
    assert reason in refused.reason
    assert following.best.text == "vino rosso"


def test_a_command_is_translated_as_one(english):
    assert english.translate("delete the file").best.text.startswith(("elimina", "cancella"))


def test_a_guess_is_less_confident_than_a_known_phrase(english):
    assert english.translate("Zorblax engine").best.confidence < 0.6 < english.translate("red wine").best.confidence


def test_alternatives_are_distinct_ranked_and_leave_the_best_alone(english):
    found = english.translate("big problem", top=5).translations
    assert len({translation.text for translation in found}) == 5
    assert [translation.confidence for translation in found] == sorted((t.confidence for t in found), reverse=True)
    assert found[0] == english.translate("big problem").best


def test_a_threshold_withholds_doubtful_answers(english):
    result = english.translate("big problem", threshold=0.99)
    assert (result.status, result.translations) == ("below-threshold", ())


def test_a_batch_equals_its_phrases_alone_from_any_thread(english):
    with ThreadPoolExecutor(4) as threads:
        alone = list(threads.map(xlgen.load().translate, FROM_ENGLISH))
    for single, batched in zip(alone, english.translate_many(FROM_ENGLISH), strict=True):
        assert single.best.text == batched.best.text
        assert single.best.confidence == pytest.approx(batched.best.confidence, abs=1e-3)


def test_explanations_credit_the_evidence(english):
    assert english.translate("fundamental rights", explain=True).best.evidence["phrase-links"] > 0
    assert english.translate("positional notation", explain=True).best.evidence["spelling"] > 1


def test_alignment_counts_words_between_spaces(english, italian):
    assert english.translate("red wine").best.alignment == ((0, 1), (1, 0))
    assert italian.translate("inquinamento dell'acqua").best.alignment == ((0, 1), (1, 0))


@pytest.mark.parametrize("method", ["paper", "word"])
def test_vector_methods_give_cosines(english, italian, method):
    best = english.translate("economic crisis", method=method, explain=True).best
    assert best.noun == "crisi"
    assert best.confidence == pytest.approx(sum(best.evidence.values()) / 2, abs=0.01)
    assert italian.translate("crisi economica", method=method).best.text == "economic crisis"
    assert english.translate("big red wine", method=method).status == "unsupported"


@pytest.mark.parametrize("call", [{"top": 0}, {"threshold": 60}, {"method": "magic"}])
def test_wrong_calls_are_refused(english, call):
    with pytest.raises(xlgen.XlgenError):
        english.translate("red wine", **call)


def test_languages_are_inferred_or_refused():
    assert xlgen.load(target="en").source == "it"
    with pytest.raises(xlgen.XlgenError, match="between en and it"):
        xlgen.load(source="fr")


WORDS = [
    "the",
    "a",
    "of",
    "for",
    "very",
    "more",
    "red",
    "better",
    "house",
    "plants",
    "'s",
    "3",
    "2nd",
    "Zq",
    "-",
    "eat",
    "é",
]


@given(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join) | st.text(max_size=20))
def test_any_input_gets_a_well_formed_result(english, phrase):
    result = english.translate(phrase, top=3, explain=True)
    assert (result.status == "ok") == bool(result.translations) == (result.reason is None)
    for found in result.translations:
        assert 0 <= found.confidence <= 1 and 0 < found.probability <= 1
        assert all(i < len(phrase.split()) and j < len(found.text.split()) for i, j in found.alignment)


def test_translating_imports_no_training_library():
    script = "import sys, xlgen; xlgen.load().translate('black tie'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"gensim", "scipy", "numba", "torch"} & set(loaded)


def test_info_names_the_sources_and_fits_the_size_limit(cli):
    assert xlgen.describe_model().size <= 80_000_000
    printed = cli("info").stdout
    assert "CC BY-SA 4.0" in printed and "Europarl" in printed and "dimensions = " in printed
