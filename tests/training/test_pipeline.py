import logging
import random
import re

import pytest

import xlgen
from xlgen.corpus import text
from xlgen.corpus.executors import open_executor
from xlgen.spaces import count
from xlgen.training import no_references, spaces

NOUNS = {
    "dog": "cane", "horse": "cavallo", "book": "libro", "garden": "giardino", "river": "fiume", "bridge": "ponte",
    "wine": "vino", "hat": "cappello", "castle": "castello", "knife": "coltello", "house": "casa", "door": "porta",
    "chair": "sedia", "road": "strada", "window": "finestra", "church": "chiesa", "shirt": "camicia",
    "table": "tavola", "beach": "spiaggia", "apple": "mela",
}  # fmt: skip
ADJECTIVES = {"red": "ross", "black": "ner", "strange": "stran", "dirty": "sporc", "famous": "famos", "empty": "vuot"}
CONFIG = """
dictionary = "seed.tsv"
dimensions = 12
context_dimensions = 8
wordfreq = false
{settings}
[source]
language = "en"
{kind} = ["text.en"]
[target]
language = "it"
{kind} = ["text.it"]
"""


def write_project(folder, kind="corpus", settings="", unlisted=()):
    chance = random.Random(1)
    pairs = [(chance.choice(list(ADJECTIVES)), chance.choice(list(NOUNS))) for _ in range(1500)]
    italian = [
        f"Ecco {'la' if NOUNS[n][-1] == 'a' else 'il'} {NOUNS[n]} {ADJECTIVES[a]}{'a' if NOUNS[n][-1] == 'a' else 'o'}."
        for a, n in pairs
    ]
    (folder / "text.en").write_text("\n".join(f"Here is the {a} {n}." for a, n in pairs))
    (folder / "text.it").write_text("\n".join(italian))
    seeds = NOUNS | {english: f"{stem}o" for english, stem in ADJECTIVES.items()}
    (folder / "seed.tsv").write_text("\n".join(f"{a}\t{b}" for a, b in seeds.items() if a not in unlisted))
    (folder / "config.toml").write_text(CONFIG.format(kind=kind, settings=settings))
    return folder / "config.toml"


def with_small_lexicons(config):
    """The bundled lexicons are most of a small build's work."""
    rows = {"en": [], "it": []}
    for english, italian in NOUNS.items():
        rows["en"].append(f"NOUN\t{english}\t{english}s")
        stem = italian[:-1]
        rows["it"].append(f"NOUN\t\t\t{italian}\t{stem}e" if italian[-1] == "a" else f"NOUN\t{italian}\t{stem}i")
    for english, stem in ADJECTIVES.items():
        rows["en"].append(f"ADJ\t{english}")
        rows["it"].append("\t".join(["ADJ", *(stem + ending for ending in "oiae")]))
    for code, lines in rows.items():
        (config.parent / f"{code}.tsv").write_text("\n".join(lines))
        config.write_text(config.read_text().replace(f'"{code}"\n', f'"{code}"\nlexicon = "{code}.tsv"\n'))
    return config


@pytest.fixture(scope="module")
def project(tmp_path_factory, cli):
    folder = tmp_path_factory.mktemp("project")
    notices = cli("train", write_project(folder), "--output", folder / "model").stderr
    assert "en vectors: 100%" in notices
    assert re.search(r"in [\d.]+ s, of which gensim's training took [\d.]+ s\.\n$", notices)
    return folder


def test_a_model_without_parallel_text_translates_both_ways(project):
    assert xlgen.load(project / "model").translate("dirty houses").best.text == "case sporche"
    assert xlgen.load(project / "model", "it").translate("cavalli neri").best.text == "black horses"
    assert xlgen.load(project / "model").translate("red door", method="paper").status == "ok"


def test_clue_words_pick_a_sense_and_dictionary_terms_inflect(tmp_path):
    config = write_project(tmp_path, settings="epochs = 1")
    config.write_text(config.read_text().replace('language = "en"', 'language = "en"\nsenses = "senses.csv"'))
    (tmp_path / "senses.csv").write_text("table,sedia,empty famous\ntable,tavola,dirty red\n")
    with (tmp_path / "seed.tsv").open("a") as seed:
        seed.write("\ntoll road\tstrada privata\nriver and bridge\tponte fluviale")
    translator = xlgen.load(xlgen.train(config, tmp_path / "model"))
    sources = ["empty table", "dirty tables", "empty toll roads", "river and bridge"]
    found = [result.best.text for result in translator.translate_many(sources)]
    assert found == ["sedia vuota", "tavole sporche", "strade private vuote", "ponte fluviale"]


def test_the_manifest_tells_nothing_of_the_machine(project):
    assert str(project) not in (project / "model" / "manifest.json").read_text(encoding="utf-8")


def test_a_run_resumes_after_an_interruption(project, tmp_path, monkeypatch, caplog):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    def run():
        return xlgen.train(
            project / "config.toml", tmp_path / "model", cache=project / "model.cache", without=["spelling"]
        )

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(no_references, "scorers", interrupt)
        run()
    assert not (tmp_path / "model").exists()
    monkeypatch.setattr(spaces, "train_cbow", interrupt)
    with caplog.at_level(logging.INFO, "xlgen"):
        best = xlgen.load(run()).translate("famous castle", explain=True).best
    assert "candidates: done earlier" in caplog.text
    assert (best.text, best.evidence["spelling"]) == ("castello famoso", 0)


def test_the_model_does_not_depend_on_the_workers(tmp_path, monkeypatch, caplog, dask_cluster):
    settings = 'space = "count"\nalignment = ["matrix", "orthogonal"]'
    config = with_small_lexicons(write_project(tmp_path, "parallel", settings))
    monkeypatch.setattr(text, "_SHARD_SIZE", 10_000)
    monkeypatch.setattr(text, "_STRETCH_TOKENS", 4000)
    monkeypatch.setattr(count, "SHARD_TOKENS", 4000)

    def build(name, **where):
        with open_executor(**where) as executor:
            model = xlgen.train(config, tmp_path / name, executor=executor)
        return {file.name: file.read_bytes() for file in model.iterdir()}

    with caplog.at_level(logging.INFO, "xlgen"):
        local = build("local", workers=1)
    assert "alignment: orthogonal" in caplog.text  # a notice from a worker
    with dask_cluster.killing_a_worker():
        assert build("cluster", scheduler=dask_cluster.address) == local
    assert xlgen.load(tmp_path / "cluster").translate("famous houses").best.text == "case famose"


def test_a_fault_found_in_a_worker_stops_the_command(tmp_path, cli):
    config = with_small_lexicons(write_project(tmp_path, "parallel"))
    (tmp_path / "text.it").write_text("Ecco il cane nero.\n" * 7)
    assert "1,500 lines and text.it has 7" in cli("train", config, "--output", tmp_path / "model", fails=True).stderr


def test_parallel_text_teaches_what_the_dictionary_lacks(tmp_path):
    config = write_project(tmp_path, "parallel", 'references = "dev.tsv"', unlisted={"apple"})
    (tmp_path / "dev.tsv").write_text("red wine\tvino rosso\nblack door\tporta nera\nempty road\tstrada vuota\n")
    assert xlgen.load(xlgen.train(config, tmp_path / "model")).translate("red apple").best.text == "mela rossa"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("epoch = 3", "Did you mean `epochs`"),
        ('epochs = "many"', "whole number"),
        ('space = "glove"', "Choose from"),
        ('references = "missing.tsv"', "missing.tsv"),
        ("epochs = ", "not valid TOML"),
    ],
)
def test_a_wrong_config_is_refused_before_any_work(tmp_path, settings, message):
    with pytest.raises(xlgen.XlgenError, match=message):
        xlgen.train(write_project(tmp_path, settings=settings), tmp_path / "model")
    assert not (tmp_path / "model.cache").exists()


def test_too_small_a_dictionary_is_refused(tmp_path):
    with pytest.raises(xlgen.XlgenError, match="has 6 pairs"):
        xlgen.train(write_project(tmp_path, unlisted=NOUNS), tmp_path / "model")
