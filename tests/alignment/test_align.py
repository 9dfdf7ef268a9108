from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import xlgen
from xlgen.alignment.maps import normalise
from xlgen.alignment.self_learning import self_learn
from xlgen.alignment.shortlist import search_keys, shortlist
from xlgen.formats.vectors import read_vectors, write_vectors
from xlgen.model.folder import ModelFolder
from xlgen.training.word_seeds import Vocabulary
from xlgen.translate.word_translator import WordTranslator


@pytest.fixture
def translator(pair):
    return WordTranslator(ModelFolder(pair.folder / "model"))


@pytest.fixture
def align(pair, tmp_path):
    def run(dictionary, target_vectors=None, **options):
        vectors = pair.vectors[0], target_vectors or pair.vectors[1]
        return xlgen.align(*vectors, dictionary, source="xx", target="yy", output=tmp_path / "model", **options)

    return run


def accuracy(pair, model):
    return xlgen.evaluate(WordTranslator(ModelFolder(model)), pair.folder / "test.tsv", method="word").exact


def test_the_report_foretells_the_accuracy_on_new_words(pair):
    report = pair.report
    assert (report.seed_pairs, report.coverage, report.held_out, report.learned_pairs) == (500, 1, 100, 0)
    assert 0.8 < report.precision[1] < report.precision[10]
    assert accuracy(pair, pair.folder / "model") == pytest.approx(report.precision[1], abs=0.08)


@pytest.mark.parametrize("reverse", [False, True])
def test_confidence_is_calibrated_both_ways(pair, translator, reverse):
    report = xlgen.evaluate(translator.reversed() if reverse else translator, pair.folder / "test.tsv", reverse=reverse)
    assert report.exact > 0.8 and report.confident_half > 0.97 and report.calibration_error < 0.08


@pytest.mark.parametrize(("dictionary", "method"), [("25.tsv", "orthogonal"), ("seed.tsv", "matrix")])
def test_other_starts_come_close(pair, align, tmp_path, dictionary, method):
    align(pair.folder / dictionary, method=method)
    assert accuracy(pair, tmp_path / "model") > 0.9 * accuracy(pair, pair.folder / "model")


def test_identical_spellings_are_enough(pair, align, tmp_path):
    write_vectors(tmp_path / "yy.vec", pair.words[0][:40] + pair.words[1][40:], pair.matrices[1])
    assert "not calibrated" in str(align(None, tmp_path / "yy.vec"))
    assert accuracy(pair, tmp_path / "model") > 0.8


@pytest.mark.parametrize("dictionary", ["seed.tsv", "25.tsv"])
def test_a_failed_alignment_says_so_and_writes_nothing(pair, align, tmp_path, dictionary):
    write_vectors(tmp_path / "yy.vec", pair.words[1], np.random.default_rng(1).normal(size=(900, 16)))
    with pytest.raises(xlgen.XlgenError, match="The alignment failed"):
        align(pair.folder / dictionary, tmp_path / "yy.vec")
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("entries", "options", "message"),
    [
        ("cat\tgatto\n", {}, "none of its 1 pairs"),
        ("ббб\tbbb\n", {}, "backwards"),
        ("bbb\tббб\n", {}, "self-learning needs 20"),
        ("bbb\tббб\n", {"method": "matrix"}, "needs about 21 for 16 dimensions"),
    ],
)
def test_too_few_seeds_are_refused(align, tmp_path, entries, options, message):
    (tmp_path / "seed.tsv").write_text(entries, encoding="utf-8")
    with pytest.raises(xlgen.XlgenError, match=message):
        align(tmp_path / "seed.tsv", **options)


@pytest.mark.parametrize("is_related", [True, False])
def test_self_learning_knows_whether_its_searches_agree(pair, is_related):
    target = pair.matrices[1] if is_related else np.random.default_rng(1).normal(size=(900, 16))
    seeds = np.column_stack([np.arange(20)] * 2)
    assert self_learn(normalise(pair.matrices[0]), normalise(target), seeds)[1] == is_related


def test_aligned_vectors_are_written_out(pair, align, tmp_path):
    align(pair.folder / "seed.tsv", aligned_source=tmp_path / "a.vec", aligned_target=tmp_path / "b.bin", limit=800)
    source, target = read_vectors(tmp_path / "a.vec"), read_vectors(tmp_path / "b.bin")
    assert [source.words, target.words] == [words[:800] for words in pair.words]
    assert ((source.matrix @ target.matrix.T).argmax(axis=1) == np.arange(800)).mean() > 0.8
    with pytest.raises(xlgen.XlgenError, match="also an input"):
        align(pair.folder / "seed.tsv", aligned_source=pair.vectors[0])


def test_statuses_and_letter_case(pair, translator):
    word = pair.words[0][600]
    results = list(translator.translate_many([word, f" {word.upper()} ", "cat", "black cat"], top=3, explain=True))
    assert [result.status for result in results] == ["ok", "ok", "unknown-word", "unsupported"]
    assert results[0].translations == results[1].translations and "spelling" in results[0].best.evidence
    assert translator.translate(word, threshold=0.999, method="paper").status == "below-threshold"
    assert 0 < translator.word_probability(word, "unrelated") < translator.word_probability(word, results[0].best.text)


def test_the_glossary_wins_over_the_dictionary_and_that_over_the_vectors(pair, translator):
    listed = [result.best.text for result in translator.translate_many(pair.words[0][:500])]
    assert listed == pair.words[1][:500]
    approved = WordTranslator(ModelFolder(pair.folder / "model"), glossary=[("BBB", "да")])
    assert approved.translate("bbb").best.text == "да" and approved.signature != translator.signature


def test_a_vocabulary_keeps_the_usual_letter_case():
    words = ["The", "the", "Haus", *[f"w{n}" for n in range(200)], "haus"]
    assert Vocabulary(words).words[:2] == ["the", "Haus"]


def test_threads_share_a_translator(pair, translator):
    batches = [pair.words[0][start::8] for start in range(8)]

    def work(translator, words):
        return list(translator.translate_many(words, top=5)), translator.word_probability(words[-1], "ббб")

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(work, [translator] * 8, batches))
    alone = WordTranslator(ModelFolder(pair.folder / "model"))
    assert together == [work(alone, words) for words in batches]


@pytest.mark.parametrize("queries", [1, 300])
def test_the_shortlist_is_exact(queries):
    random = np.random.default_rng(0)
    vectors, asked, hubness = normalise(random.normal(size=(2005, 8))), random.normal(size=(queries, 8)), np.zeros(2005)
    hubness[::2], hubness[-1] = 0.3, -19  # The last row, which fills no group, is every query's best.
    expected = np.argsort(hubness / 2 - asked @ vectors.T, axis=1)[:, :5]
    assert (shortlist(asked, search_keys(vectors, hubness), 5) == expected).mean() > 0.999
