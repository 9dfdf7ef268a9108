"""A model whose label stage was trained on a few small, made-up products."""

import random
from types import SimpleNamespace

import pytest

import xlgen
from xlgen.model.folder import ModelFolder, save_model
from xlgen.model.phrases import BUNDLED, KIND
from xlgen.training.labels import train_labels

# English, Italian, its article, and the ending of a participle that agrees with it.
NOUNS = [
    ("page", "pagina", "la ", "a"), ("pages", "pagine", "le ", "e"), ("document", "documento", "il ", "o"),
    ("documents", "documenti", "i ", "i"), ("image", "immagine", "l'", "a"), ("folder", "cartella", "la ", "a"),
    ("message", "messaggio", "il ", "o"), ("messages", "messaggi", "i ", "i"), ("window", "finestra", "la ", "a"),
    ("tool", "strumento", "lo ", "o"), ("table", "tabella", "la ", "a"), ("project", "progetto", "il ", "o"),
    ("column", "colonna", "la ", "a"), ("model", "modello", "il ", "o"),
]  # fmt: skip
PATTERNS = [
    ("{}", "{noun}"),
    ("Show {}", "Mostra {noun}"),
    ("Open {}", "Apri {noun}"),
    ("Delete {}", "Elimina {noun}"),
    ("Delete {}?", "Eliminare {article}{noun}?"),
    ("{} not found", "{noun} non trovat{ending}"),
    ("{} deleted", "{noun} eliminat{ending}"),
    ("Failed to open {}", "Impossibile aprire {article}{noun}"),
    ("{} settings", "Impostazioni {noun}"),
    ("Open {} %s", "Apri {noun} %s"),
]
VERBS = [("delete", "eliminare", 1), ("open", "aprire", 1), ("show", "mostrare", 1), ("polish", "lucidare", 1)]
ONLY_IN_ONE = ("Magic wand", "Bacchetta fatata")


def product_pairs(seed):
    shuffler = random.Random(seed)
    pairs = [
        (source.format(english).capitalize(), target.format(noun=noun, article=article, ending=ending).capitalize())
        for english, noun, article, ending in shuffler.sample(NOUNS, 9)
        for source, target in shuffler.sample(PATTERNS, 7)
    ]
    return pairs + [ONLY_IN_ONE] * (seed < 2)


@pytest.fixture(scope="session")
def label_arrays(tmp_path_factory):
    folder, bundled = tmp_path_factory.mktemp("memories"), ModelFolder(BUNDLED)
    memories = [SimpleNamespace(name=name, path=folder / f"{name}.tsv") for name in ("a-one", "a-two", *"bcdefg")]
    for seed, memory in enumerate(memories):
        memory.path.write_text("".join(f"{a}\t{b}\n" for a, b in [("en", "it"), *product_pairs(seed)]), "utf-8")
    return train_labels(memories, bundled, bundled.manifest, VERBS)


@pytest.fixture(scope="session")
def models(tmp_path_factory, label_arrays):
    """The bundled phrase model with those arrays, and with no label arrays."""
    folder, bundled = tmp_path_factory.mktemp("models"), ModelFolder(BUNDLED)
    manifest = {key: value for key, value in bundled.manifest.items() if key not in ("format", "kind", "files")}
    phrases = {name: bundled[name] for name in bundled if not name.startswith("labels.")}
    save_model(folder / "with", KIND, manifest, phrases | label_arrays)
    save_model(folder / "without", KIND, manifest, phrases)
    return SimpleNamespace(with_labels=folder / "with", without_labels=folder / "without")


@pytest.fixture(scope="session")
def software(models):
    return xlgen.load(models.with_labels, source="en", field="software")
