from pathlib import Path

import pytest

import xlgen

TOY = Path(__file__).parents[2] / "examples" / "english-hebrew"


@pytest.fixture(scope="session")
def toy_folder():
    return TOY


@pytest.fixture(scope="session")
def toy_text():
    return {
        part: [(TOY / f"{part}.{code}").read_text(encoding="utf-8").splitlines() for code in ("en", "he")]
        for part in ("train", "test")
    }


@pytest.fixture(scope="session")
def toy(toy_text):
    return xlgen.train_sentences(*toy_text["train"])


@pytest.fixture(scope="session")
def toy_model(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sentences") / "toy"
    toy.save(folder)
    return folder


@pytest.fixture(scope="session")
def shop():
    """English to Italian, in ordinary text with capitals and punctuation, and a dictionary."""
    things = {"book": "libro", "wine": "vino", "train": "treno", "table": "tavolo", "garden": "giardino"}
    frames = {
        "I want the {}.": "Voglio il {}.",
        "Where is the {}?": "Dov'è il {}?",
        "Please, show me the {}.": "Per favore, mostrami il {}.",
        "I saw the {} in Rome.": "Ho visto il {} a Roma.",
    }
    pairs = [(a.format(en), b.format(it)) for a, b in frames.items() for en, it in things.items()]
    pairs.remove(("Where is the wine?", "Dov'è il vino?"))
    return xlgen.train_sentences(*zip(*pairs, strict=True), dictionary=[("Hat", "cappello")], learners=1)
