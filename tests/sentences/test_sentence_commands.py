import json

from nltk import PCFG


def test_translate_prints_a_line_for_each_line(cli, toy_model):
    done = cli("sentences", "translate", "--model", toy_model, "--input", "-", stdin="the hen eats\n\nZebra eats\n")
    lines = done.stdout.splitlines()
    assert (len(lines), lines[:2]) == (3, ["התרנגולת אוכלת", ""])
    assert "line 3: unknown, so copied: 'Zebra'" in done.stderr


def test_top_and_explain_stay_on_the_line(cli, toy_model):
    done = cli("sentences", "translate", "--model", toy_model, "--top", 2, "--explain", "the hen eats")
    (line,) = done.stdout.splitlines()
    text, confidence, constructions, second, _, _ = line.split("\t")
    assert text != second
    assert float(confidence) > 0.5
    assert "hen" in constructions and "תרנגולת" in constructions


def test_train_on_loose_text_and_evaluate(cli, toy, toy_folder, toy_text, tmp_path):
    english, hebrew = toy_text["train"]
    for name, lines in (("en", english), ("he", hebrew[:40] + hebrew[42:]), ("dev.en", english[:2])):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    train = ["sentences", "train", "--source", tmp_path / "en", "--target", tmp_path / "he", "--output", tmp_path / "m"]
    refusal = cli(*train, fails=True).stderr
    assert "100 lines" in refusal and "has 98" in refusal
    assert "go together" in cli(*train, "--dev-source", tmp_path / "dev.en", fails=True).stderr
    assert "Kneser-Ney" in cli(*train, "--window", 2, "--learners", 3, "--alpha", 0.2, "--width", 4, "--guard").stderr
    report = json.loads((tmp_path / "m" / "manifest.json").read_bytes())["report"]
    assert report["pairs"] > 70
    assert report["adios"].items() >= {"learners": 3, "alpha": 0.2, "width": 4, "guard": True}.items()
    test = ["--source", toy_folder / "test.en", "--target", toy_folder / "test.he"]
    name, bleu, signature = cli("sentences", "evaluate", "--model", tmp_path / "m", *test).stdout.split()[:3]
    assert name == "BLEU" and float(bleu) > 60 and "tok:none" in signature


def test_rules_are_listed(cli, toy_model):
    assert "the => ה+" in cli("sentences", "rules", "--model", toy_model, "--top", 20).stdout


def test_grammar_prints_patterns_and_writes_a_pcfg(cli, toy, toy_folder, tmp_path):
    done = cli("sentences", "grammar", toy_folder / "train.en", "--learners", 2, "--output", tmp_path / "toy.pcfg")
    assert "uses, as in" in done.stdout and " = {" in done.stdout
    PCFG.fromstring((tmp_path / "toy.pcfg").read_text(encoding="utf-8")).check_coverage(["the", "hen"])


def test_a_cluster_learns_the_same_grammar_despite_a_lost_worker(cli, toy_folder, dask_cluster):
    command = ("sentences", "grammar", toy_folder / "train.en", "--learners", 3)
    with dask_cluster.killing_a_worker():
        assert cli(*command, "--scheduler", dask_cluster.address).stdout == cli(*command).stdout


def test_a_cluster_trains_the_same_model(cli, toy_folder, toy_model, tmp_path, dask_cluster):
    text = ("--source", toy_folder / "train.en", "--target", toy_folder / "train.he")
    cli("sentences", "train", *text, "--output", tmp_path / "m", "--scheduler", dask_cluster.address)
    local, remote = (
        {file.name: file.read_bytes() for file in model.iterdir()} for model in (toy_model, tmp_path / "m")
    )
    assert remote == local
