import random

import pytest

import xlgen
from xlgen import vectors

ENGLISH = (
    "cat tree boat glove wall lake cheese prince coat roof nose wolf tooth oven sock lion "
    "brick fig rope bread bed elbow"
)
ITALIAN = (
    "gatto albero battello guanto muro lago formaggio principe cappotto tetto naso lupo dente forno calzino leone "
    "mattone fico spago pane letto gomito"
)
NOUNS = list(zip(ENGLISH.split(), ITALIAN.split(), strict=True))
ADJECTIVES = [("yellow", "giallo"), ("heavy", "pesante"), ("ugly", "brutto"), ("cold", "freddo")]
SIDE = '[{0}]\nlanguage = "{1}"\ncorpus = "text.{1}"\nlexicon = "lexicon.{1}"\n'
SIDES = SIDE.format("source", "en") + SIDE.format("target", "it")


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    """Each noun keeps its own company in both languages. The dictionary lacks the first one, cat."""
    folder, chance, lines = tmp_path_factory.mktemp("count"), random.Random(0), []
    for at in chance.choices(range(len(NOUNS)), k=1500):
        lines.append((NOUNS[at], ADJECTIVES[at % len(ADJECTIVES)], NOUNS[(at + chance.choice([1, 3, 8])) % len(NOUNS)]))
    (folder / "text.en").write_text("\n".join(f"The {a[0]} {n[0]} is with a {m[0]}." for n, a, m in lines))
    (folder / "text.it").write_text("\n".join(f"Un {n[1]} {a[1]} è con un {m[1]}." for n, a, m in lines))
    for side, code in enumerate(("en", "it")):
        lexemes = [f"{tag}\t{pair[side]}" for tag, pairs in (("NOUN", NOUNS), ("ADJ", ADJECTIVES)) for pair in pairs]
        (folder / f"lexicon.{code}").write_text("\n".join(lexemes))
    (folder / "seed.tsv").write_text("\n".join(map("\t".join, NOUNS[1:] + ADJECTIVES)))
    (folder / "config.toml").write_text(f'dictionary = "seed.tsv"\nspace = "count"\nwordfreq = false\n{SIDES}')
    return folder / "config.toml"


@pytest.mark.parametrize("alignment", ["subspace", "matrix", "reverse-matrix", "lemmas"])
def test_a_count_model_translates_and_paraphrases(config, alignment):
    model = xlgen.train(config, config.with_name("model"), alignment=alignment)
    translator = xlgen.load(model)
    assert xlgen.describe_model(model).manifest["alignment"].startswith(alignment)
    for method in ("best", "paper"):
        assert translator.translate("yellow wall", method=method).best.text == "muro giallo"
        assert xlgen.load_paraphraser(model).paraphrase("yellow wall", "NPN", method=method).best.preposition
    if alignment == "subspace":
        assert translator.translate("cat", method="word").best.text == "gatto"


def test_a_configs_spaces_can_be_aligned_and_composed_by_hand(config):
    trained = vectors.train_spaces(config, config.with_name("model.cache"), alignment="subspace")
    aligned = vectors.align_spaces(trained.spaces, trained.pairs, trained.alignment)
    english, italian = vectors.phrase_spaces(aligned, [False, True])
    assert italian.generate(english.compose(("AN", "yellow", "wall")), "AN", 1, "composed")[0].text == "muro giallo"


def test_the_lemma_space_takes_no_rival(config, tmp_path):
    with pytest.raises(xlgen.XlgenError, match="Give it alone"):
        xlgen.train(config, tmp_path / "model", alignment=["lemmas", "matrix"])


def test_subspace_projection_of_cbow_is_refused_before_any_work(config, tmp_path):
    with pytest.raises(xlgen.XlgenError, match='stand for no words. Set space = "count"'):
        xlgen.train(config, tmp_path / "model", space="cbow", alignment="subspace")
    assert not list(tmp_path.iterdir())
