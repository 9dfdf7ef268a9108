import csv
import gzip
import json
from collections import defaultdict
from itertools import count, product

import pytest
from translate.storage import csvl10n, omegat, tbx

import xlgen
from xlgen.documents import parts, spreading
from xlgen.documents.phrase_table import UNALIGNED_PROBABILITY, lexical_weight

PHRASES = ["red wine", "qzxjk wvvq", " red  wine ", "economic crisis"]
PAIRS = [("red wine", "vino rosso"), ("economic crisis", "crisi economica")]
MANY = [" ".join(words) for words in product(["red", "new", "old", "big"], ["wine", "house", "city", "book", "car"])]


@pytest.mark.parametrize(
    ("name", "store"), [("a.csv", csvl10n.csvfile), ("a.tbx", tbx.tbxfile), ("a.tsv", omegat.OmegaTFile)]
)
def test_glossary_tools_read_it_back(translator, tmp_path, name, store):
    report = xlgen.export(translator, PHRASES, tmp_path / name)
    units = store.parsestring((tmp_path / name).read_bytes()).units
    assert [(unit.source, unit.target) for unit in units] == PAIRS
    assert (report.translated, sum(report.untranslated.values())) == (2, 1)
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_csv_has_the_confidence(translator, tmp_path):
    xlgen.export(translator, ["red wine"], tmp_path / "a.csv")
    [header, row] = csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert header == ["source", "target", "confidence"]
    assert float(row[2]) == pytest.approx(translator.translate("red wine").best.confidence, abs=1e-3)


def test_json_lines_has_an_object_for_every_phrase(translator, tmp_path):
    xlgen.export(translator, PHRASES, tmp_path / "a.jsonl")
    lines = (tmp_path / "a.jsonl").read_bytes().splitlines()
    assert [json.loads(line)["status"] == "ok" for line in lines] == [True, False, True, True]


def test_deepl_has_one_confident_target_for_each_source(translator, tmp_path):
    phrases = [*MANY, "wobbly gist", "stark gusto", "sheer bulk"]
    confident = [
        result for result in translator.translate_many(phrases) if result.best and result.best.confidence >= 0.5
    ]
    report = xlgen.export(translator, phrases, tmp_path / "a.txt", "deepl", top=3)
    assert (tmp_path / "a.txt").read_bytes().decode() == "".join(f"{r.source}\t{r.best.text}\n" for r in confident)
    assert f"{report.untranslated['below-threshold']} with a confidence under 0.5" in str(report)
    assert xlgen.export(translator, phrases, tmp_path / "a.txt", "deepl", threshold=0).translated > len(confident)


@pytest.mark.parametrize("method", ["best", "paper", "word"])
def test_a_moses_table_is_sorted_and_holds_probabilities(translator, tmp_path, monkeypatch, method):
    monkeypatch.setattr(spreading, "PHRASES_PER_SHARD", 8)
    monkeypatch.setattr(parts, "_MERGED_AT_ONCE", 2)
    xlgen.export(translator, [*MANY, "wine", "quality of the water"], tmp_path / "table.gz", top=3, method=method)
    lines = gzip.decompress((tmp_path / "table.gz").read_bytes()).splitlines()
    assert lines == sorted(set(lines))
    forward = defaultdict(float)
    for line in lines:
        source, target, scores, links = line.decode().split(" ||| ")
        assert [0 < float(score) <= 1 for score in scores.split()] == [True] * 4
        for i, j in (map(int, link.split("-")) for link in links.split()):
            assert i < len(source.split()) and j < len(target.split())
        forward[source] += float(scores.split()[2])
    assert forward.keys() >= set(MANY) and max(forward.values()) < 1.001


def test_each_moses_score_is_in_its_place(translator, tmp_path):
    xlgen.export(translator, ["economic crisis"], tmp_path / "table")
    source, target, scores, links = (tmp_path / "table").read_text().strip().split(" ||| ")
    back = translator.reversed()
    assert (source, target, links) == ("economic crisis", "crisi economica", "0-1 1-0")
    expected = [
        back.translate("crisi economica").best.probability,
        back.word_probability("crisi", "crisis") * back.word_probability("economica", "economic"),
        translator.translate("economic crisis").best.probability,
        translator.word_probability("crisis", "crisi") * translator.word_probability("economic", "economica"),
    ]
    assert list(map(float, scores.split())) == pytest.approx(expected, rel=1e-3)


def test_the_lexical_weight_averages_links_and_charges_unaligned_words():
    table = {("a", "x"): 0.5, ("b", "x"): 0.1, ("b", "z"): 0.4}
    weight = lexical_weight("ab", "xyz", [(0, 0), (1, 0), (1, 2)], lambda given, word: table[given, word])
    assert weight == pytest.approx(0.3 * UNALIGNED_PROBABILITY * 0.4)


def interrupt_the_third_part(monkeypatch):
    save, calls = parts.Parts.save, count(1)

    def save_or_stop(*arguments):
        if next(calls) == 3:
            raise KeyboardInterrupt
        save(*arguments)

    monkeypatch.setattr(spreading, "PHRASES_PER_SHARD", 7)
    monkeypatch.setattr(parts.Parts, "save", save_or_stop)


@pytest.mark.parametrize("name", ["table.gz", "a.tbx"])
def test_an_interrupted_export_resumes_to_the_same_bytes(translator, tmp_path, monkeypatch, caplog, name):
    monkeypatch.setattr(spreading, "PHRASES_PER_SHARD", 7)
    caplog.set_level("INFO", "xlgen")
    report = xlgen.export(translator, MANY, tmp_path / f"whole-{name}")
    (tmp_path / name).write_text("earlier")
    interrupt_the_third_part(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        xlgen.export(translator, MANY, tmp_path / name)
    assert (tmp_path / name).read_text() == "earlier"
    assert xlgen.export(xlgen.load(), MANY, tmp_path / name) == report
    assert "reused 2 finished" in caplog.text
    assert (tmp_path / name).read_bytes() == (tmp_path / f"whole-{name}").read_bytes()


def test_work_is_not_reused_after_the_glossary_changes(translator, tmp_path, monkeypatch):
    interrupt_the_third_part(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        xlgen.export(translator, MANY, tmp_path / "a.tsv")
    xlgen.export(xlgen.load(glossary=[("red wine", "rosso da tavola")]), MANY, tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text(encoding="utf-8").startswith("red wine\trosso da tavola\t")


@pytest.mark.parametrize(("phrases", "message"), [([], "no phrase"), (["qzxjk wvvq"], "was not written")])
def test_an_empty_table_does_not_replace_an_earlier_one(translator, tmp_path, phrases, message):
    (tmp_path / "a.csv").write_text("earlier")
    with pytest.raises(xlgen.XlgenError, match=message):
        xlgen.export(translator, phrases, tmp_path / "a.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
