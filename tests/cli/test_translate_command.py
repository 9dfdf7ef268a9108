import json
import os
import subprocess
import sys

import pytest

import xlgen

COMMAND = [sys.executable, "-m", "xlgen", "translate"]


def test_a_batch_goes_on_past_phrases_it_cannot_translate(cli):
    printed = cli("translate", "--format", "jsonl", "--top", 2, stdin="red wine\n\nqzxjk\neconomic crisis\n").stdout
    wine, unknown, crisis = map(json.loads, printed.splitlines())
    assert [len(wine["translations"]), wine["translations"][0]["text"]] == [2, "vino rosso"]
    assert unknown["status"] == "unknown-word" and unknown["reason"] and not unknown["translations"]
    assert crisis["translations"][0].keys() == {"text", "adjective", "noun", "confidence", "origin"}


def test_json_lines_are_the_results_of_the_api(cli):
    phrases = ['"public university"', "wine", "back\\slash"]
    expected = [json.dumps(result.to_dict(), ensure_ascii=False) for result in xlgen.load().translate_many(phrases)]
    assert cli("translate", "--format", "jsonl", *phrases).stdout.splitlines() == expected


def test_a_term_sheet_from_windows(cli, tmp_path):
    (tmp_path / "a.csv").write_bytes("Elenco\r\n\r\nCodice;Voce\r\n7;università pubblica\r\n".encode("cp1252"))
    printed = cli("translate", "-i", tmp_path / "a.csv", "--column", "voce", "--from", "IT", "--format", "tsv").stdout
    source, target, confidence, status, _ = printed.split("\t")
    assert (source, target, status) == ("università pubblica", "public university", "ok") and float(confidence) > 0


def test_output_is_utf8_in_any_locale_and_no_training_library_is_imported():
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(
        [*COMMAND, "public university", "--explain"], capture_output=True, env=environment, check=True
    )
    answer, evidence = done.stdout.decode().splitlines()
    assert answer.startswith("public university -> università pubblica (0.") and "university → università" in evidence
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "numpy" in imported and not imported & {"gensim", "scipy", "numba", "matplotlib", "tqdm"}


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "red wine"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_is_answered_line_by_line():
    keyboard, terminal = os.openpty()
    with subprocess.Popen(COMMAND, stdin=terminal, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        os.write(keyboard, b"red wine\n")
        answer = process.stdout.readline()
        os.write(keyboard, b"\x04")
    os.close(keyboard)
    os.close(terminal)
    assert answer.startswith(b"red wine -> vino rosso") and process.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["translate", "--input", "missing.txt"], "missing.txt cannot be read"),
        (["translate", "red wine", "--threshold", "60"], "--threshold"),
        (["export", "--input", __file__, "--output", "terms.xls"], "does not write .xls"),
        (["export", "--output", "terms.csv"], "--input"),
        (["evaluate", "missing.tsv", "--plot", "curve.doc"], ".png"),
    ],
)
def test_wrong_calls_name_the_remedy(cli, arguments, message):
    done = cli(*arguments, fails=True)
    assert message in done.stderr and not done.stdout


def test_export_never_overwrites_its_input(cli, tmp_path):
    (tmp_path / "a.csv").write_text("red wine\n")
    assert "also an input" in cli("export", "-i", tmp_path / "a.csv", "-o", tmp_path / "a.csv", fails=True).stderr
    assert (tmp_path / "a.csv").read_text() == "red wine\n"


def test_evaluate_backwards_as_json(cli, tmp_path):
    (tmp_path / "a.tsv").write_text("red wine\tvino rosso\nnonsense\tcrisi economica\n")
    printed = cli("evaluate", tmp_path / "a.tsv", "--reverse", "--format", "jsonl", "--explain").stdout
    wine, crisis, figures = map(json.loads, printed.splitlines())
    assert (wine["rank"], crisis["answer"], figures["exact"]) == (1, "economic crisis", 0.5)
    assert "reverse:yes" in figures["signature"]
