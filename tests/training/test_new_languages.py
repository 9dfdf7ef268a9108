import runpy
from pathlib import Path

import numpy as np
import pytest

import xlgen
from xlgen.formats.vectors import write_vectors
from xlgen.model.features import CONFIDENCE_FEATURES
from xlgen.model.folder import ModelFolder
from xlgen.training.config import read_config
from xlgen.training.no_references import calibrator
from xlgen.training.pipeline import Pipeline

TOY = runpy.run_path(str(Path(__file__).parents[2] / "examples/english-spanish/generate.py"))
NOUNS, ADJECTIVES = TOY["NOUNS"], TOY["ADJECTIVES"]
SETTINGS = {"dictionary": "en-es.tsv", "dimensions": 12, "context_dimensions": 8, "wordfreq": False}
ENGLISH = {"language": "en", "lexicon": "en.lexicon", "corpus": "text.en"}
SPANISH = {"language": "es", "corpus": "text.es.conllu"}
BARE_ENGLISH = {"language": "en", "lexicon": "en.lexicon", "vectors": "en.vec", "adjective_side": "before"}
BARE_SPANISH = {"language": "es", "lexicon": "es.lexicon", "vectors": "es.vec", "adjective_side": "after"}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """The toy files, with lexicons, and with vectors in which translations are alike but the dimensions differ."""
    monkeypatch.chdir(tmp_path)
    TOY["main"]()
    Path("config.toml").touch()
    english = [("NOUN", noun, f"{noun}s") for noun in NOUNS] + [("ADJ", adjective) for adjective in ADJECTIVES]
    spanish = [("NOUN", *("", "") * noun.endswith("a"), noun, f"{noun}s") for noun in NOUNS.values()]
    spanish += [("ADJ", *(word[:-1] + ending for ending in ("o", "os", "a", "as"))) for word in ADJECTIVES.values()]
    random = np.random.default_rng(0)
    meanings = random.normal(size=(len(english), 16))
    for code, rows, dimensions in (("en", english, 16), ("es", spanish, 20)):
        Path(f"{code}.lexicon").write_text("\n".join(map("\t".join, rows)), encoding="utf-8")
        forms = {form: at for at, row in enumerate(rows) for form in row[1:] if form}
        vectors = meanings[list(forms.values())] @ random.normal(size=(16, dimensions))
        write_vectors(f"{code}.vec", list(forms), vectors + 0.1 * random.normal(size=vectors.shape))


def train(source=ENGLISH, target=SPANISH, **settings):
    return xlgen.train("config.toml", "model", source=source, target=target, **SETTINGS | settings)


def best(phrase, source="en", method="best"):
    return xlgen.load("model", source).translate(phrase, method=method).best


def test_a_lexicon_alone_gives_agreement_and_order(caplog):
    blocks = Path("text.es.conllu").read_text("utf-8").split("\n\n")
    lines = (" ".join(row.split("\t")[1] for row in block.splitlines() if "\tdel\t" not in row) for block in blocks)
    Path("text.es").write_text("\n".join(lines), encoding="utf-8")
    train(target={"language": "es", "lexicon": "es.lexicon", "corpus": "text.es"})
    assert "none of its articles" in caplog.text
    assert best("dirty houses").text == "casas sucias"
    assert best("caballos negros", "es").text == "black horses"


def test_without_references_each_modifier_lowers_the_confidence():
    def log_odds(modifiers):
        known = {"plain_estimate": 2, "modifiers": modifiers, "is_adjective": 1, "bias": 1}
        return calibrator()(np.array([[known.get(feature.name, 0) for feature in CONFIDENCE_FEATURES]])).item()

    assert log_odds(2) < log_odds(1) < 2


def test_imported_vectors_get_phrase_vectors_from_the_corpus():
    sides = {"source": ENGLISH | {"vectors": "en.vec"}, "target": SPANISH | {"vectors": "es.vec"}}
    train(**sides)
    assert best("red doors").text == "puertas rojas"
    assert best("castle", method="word").text.startswith("castillo")
    space = Pipeline(read_config("config.toml", **sides, **SETTINGS), Path("model.cache")).spaces[1].product
    assert space.phrases["AN"].vectors.shape[1] == 20 and len(space.phrases["AN"].words) > 50
    assert not np.array_equal(ModelFolder("model")["AN.composition"][:20], np.eye(20))


def test_a_phrase_lands_near_the_word_that_shares_its_contexts():
    lines = [f"the {adjective} {noun} , {noun}s" for adjective in ADJECTIVES for noun in NOUNS] * 3
    lines += [f"{noun} , {noun}s" for noun in NOUNS] * 30
    Path("text.en").write_text("\n".join(lines))
    config = read_config("config.toml", source=ENGLISH | {"vectors": "en.vec"}, target=SPANISH, **SETTINGS)
    space = Pipeline(config, Path()).spaces[0].product
    words, vectors = space.phrases["AN"]
    nouns = np.unique(words[:, 1])
    assert len(words) == 100 and (nouns[(vectors @ space.vectors[nouns].T).argmax(axis=1)] == words[:, 1]).mean() > 0.9


def test_too_few_phrases_are_not_fitted_on(caplog):
    Path("text.en").write_text("\n".join([f"the red {noun} , {noun}s , black , white , dirty" for noun in NOUNS] * 5))
    config = read_config("config.toml", source=ENGLISH | {"vectors": "en.vec"}, target=SPANISH, **SETTINGS)
    assert not len(Pipeline(config, Path()).spaces[0].product.phrases["AN"].words)
    assert "too few to fit composition on" in caplog.text


def test_max_words_caps_the_vectors():
    sides = {"source": ENGLISH | {"vectors": "en.vec"}, "target": SPANISH}
    space = Pipeline(read_config("config.toml", max_words=42, **sides, **SETTINGS), Path()).spaces[0].product
    assert {form for form, _ in space.words} & ADJECTIVES.keys() == {"red", "black"}


def test_with_vectors_and_no_corpus_words_are_added():
    train(BARE_ENGLISH, BARE_SPANISH)
    assert best("dirty houses").text == "casas sucias"
    assert best("caballos negros", "es").text == "black horses"
    assert best("black horse", method="paper").noun.startswith("caballo")
    composition = ModelFolder("model")["AN.composition"]
    assert np.array_equal(composition, np.vstack([np.eye(composition.shape[1])] * 2))
    assert xlgen.describe_model("model").sizes["es"]["tokens of text"] == 0


@pytest.mark.parametrize(
    ("target", "settings", "message"),
    [
        ({"language": "es", "corpus": "text.en"}, {}, r"text\.en: .* Add a CoNLL-U file"),
        ({"language": "es", "vectors": "es.vec", "adjective_side": "after"}, {}, "under `lexicon`"),
        ({"language": "es", "vectors": "es.vec", "lexicon": "es.lexicon"}, {}, "`adjective_side`"),
        (BARE_SPANISH | {"adjective_side": "left"}, {}, "before, after"),
        (SPANISH | {"language": "es/mx"}, {}, "letters, digits"),
        (SPANISH | {"grammar": "config.toml"}, {}, "does not name its language"),
        (SPANISH | {"vectors": "text.en"}, {}, r"text\.en"),
        (SPANISH | {"vectors": "en.vec"}, {}, r"en\.vec has vectors for only 0 words"),
        (SPANISH | {"vectors": "es.vec"}, {"space": "count", "alignment": "subspace"}, "imported `vectors`"),
    ],
)
def test_what_cannot_work_is_refused(target, settings, message):
    with pytest.raises(xlgen.XlgenError, match=message):
        train(target=target, **settings)
