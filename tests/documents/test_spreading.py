"""Wherever the shards are worked on, the output is the same."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle, product

import pytest

import xlgen
from xlgen.corpus.executors import open_executor
from xlgen.documents import counting, spreading
from xlgen.documents.listing import RENDERERS, list_translations
from xlgen.model.phrases import BUNDLED

ADJECTIVES = ["red", "new", "old", "big", "small", "black", "white", "long", "short", "cold", "dark", "strong", "rich"]
NOUNS = ["wine", "house", "garden", "book", "car", "door", "river", "road", "table", "tree"]
PHRASES = [f"{number} {adjective} {noun}s" for number, adjective, noun in product(range(2, 68), ADJECTIVES, NOUNS)]


@pytest.fixture(scope="module")
def phrase_file(tmp_path_factory):
    assert len(PHRASES) > 4 * spreading.PHRASES_PER_SHARD
    file = tmp_path_factory.mktemp("input") / "phrases.txt"
    file.write_text("\n".join(PHRASES))
    return file


@pytest.fixture(scope="module")
def table(translator, phrase_file):
    """As this process alone writes it."""
    with ThreadPoolExecutor(1) as thread:
        xlgen.export(translator, phrase_file, phrase_file.with_name("table"), executor=thread)
    return phrase_file.with_name("table").read_bytes()


def test_a_cluster_that_loses_a_worker_writes_the_same_table(cli, dask_cluster, phrase_file, table, tmp_path):
    with dask_cluster.killing_a_worker():
        cli("export", "-i", phrase_file, "-o", tmp_path / "table", "--scheduler", dask_cluster.address)
    assert (tmp_path / "table").read_bytes() == table


def test_a_killed_export_resumes_to_the_same_table(cli, phrase_file, table, tmp_path):
    arguments = ["export", "-i", phrase_file, "-o", tmp_path / "table"]
    with subprocess.Popen([sys.executable, "-m", "xlgen", *arguments]) as process:
        if hasattr(os, "sched_setaffinity"):  # With many cores, all parts would be ready at once.
            os.sched_setaffinity(process.pid, sorted(os.sched_getaffinity(0))[:2])
        while not list(tmp_path.glob(".table.parts/[!.]*")):
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    assert not (tmp_path / "table").exists()
    assert "Resumed" in cli(*arguments).stderr
    assert (tmp_path / "table").read_bytes() == table
    assert [file.name for file in tmp_path.iterdir()] == ["table"]


def test_a_cluster_writes_the_same_glossary_with_the_users_own_wording(dask_cluster, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("".join(f"We saw the {a} {n}.\n" for a, n in product(ADJECTIVES, NOUNS)) * 2)
    (tmp_path / "it.txt").write_text("La macchina nera è una vettura vecchia.\n" * 5)
    translator = xlgen.load(glossary=[("door", "uscio")], domain=tmp_path / "it.txt")
    monkeypatch.setattr(counting, "_BLOCK_SIZE", 3000)
    monkeypatch.setattr(spreading, "PHRASES_PER_SHARD", 50)
    xlgen.glossary(translator, tmp_path / "a.txt", tmp_path / "local.csv")
    with open_executor(dask_cluster.address) as cluster:
        xlgen.glossary(translator, tmp_path / "a.txt", tmp_path / "cluster.csv", executor=cluster)
    written = (tmp_path / "cluster.csv").read_bytes()
    assert written == (tmp_path / "local.csv").read_bytes()
    assert b'"uscio nero"' in written


def test_an_endless_list_is_answered_in_order_as_it_comes(translator, monkeypatch):
    monkeypatch.setattr(spreading, "PHRASES_PER_SHARD", 10)
    with closing(list_translations(translator, enumerate(cycle(PHRASES)), "text")) as shards:
        for start in range(0, 80, 10):
            assert next(shards) == "".join(map(RENDERERS["text"], translator.translate_many(PHRASES[start:][:10])))


def test_translate_many_takes_an_executor(translator):
    with open_executor(workers=1) as worker:
        results = list(translator.translate_many(PHRASES[:1030], executor=worker))
    expected = translator.translate_many(PHRASES[:1030])
    assert [(r.source, r.best.text) for r in results] == [(r.source, r.best.text) for r in expected]


def test_a_worker_refuses_another_model_in_the_same_place(tmp_path):
    shutil.copytree(BUNDLED, tmp_path / "model", copy_function=os.symlink)
    parcel, manifest = pickle.dumps(xlgen.load(tmp_path / "model")), tmp_path / "model" / "manifest.json"
    changed = json.loads(manifest.read_bytes()) | {"licence": "another"}
    manifest.unlink()
    manifest.write_text(json.dumps(changed))
    with pytest.raises(xlgen.XlgenError, match="another model"):
        pickle.loads(parcel)
