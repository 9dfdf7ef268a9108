"""Pipes in, and outputs that must not destroy an input."""

import json
import os
import subprocess
import sys
import threading

import pytest

from xlgen.formats import pipes

COMMAND = [sys.executable, "-m", "xlgen"]
TEXT = "The red wine is good. The red wine is old.\n"


def test_a_coprocess_gets_each_answer_before_it_writes_on():
    command = [*COMMAND, "translate", "--format", "jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        answers = []
        for lines in "text, translation\n", "\nred wine\n\n", "café\n":
            process.stdin.write(lines)
            process.stdin.flush()
            answers.append(json.loads(process.stdout.readline()))
        watchdog.cancel()
    assert [(answer["source"], answer["row"]) for answer in answers] == [
        ("text, translation", 1),
        ("red wine", 3),
        ("café", 5),
    ]


def test_a_table_may_come_a_line_at_a_time(monkeypatch):
    from xlgen.formats.phrase_lists import read_phrase_bursts

    reader, writer = os.pipe()
    with os.fdopen(reader) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        os.write(writer, b"id;term\n")
        bursts = read_phrase_bursts("-")
        os.write(writer, b"7;red wine\n8;ho")
        assert list(next(bursts)) == [(2, "red wine")]
        os.write(writer, b"use\n")
        os.close(writer)
        assert [list(burst) for burst in bursts] == [[(3, "house")]]


def test_input_that_is_ready_comes_in_whole_blocks(tmp_path):
    (tmp_path / "a").write_bytes(b"0123456789")
    with (tmp_path / "a").open("rb") as stream:
        assert list(pipes.read_bursts(stream, 4)) == [(b"0123", False), (b"4567", False), (b"89", False), (b"", False)]


@pytest.mark.parametrize(
    "arguments",
    [
        "export --from-corpus texts -o texts/a.txt",
        "export -i list.txt --domain texts -o texts/a.txt",
        "export -i - -o texts/a.txt",
        "export -i list.txt --glossary texts/a.txt -o texts/a.txt",
        "glossary - -o texts/a.txt",
        "translate -i texts/a.txt",
    ],
)
def test_no_input_is_overwritten(tmp_path, arguments):
    file = tmp_path / "texts" / "a.txt"
    file.parent.mkdir()
    file.write_text(TEXT)
    with file.open() as stdin, file.open("a") as stdout:
        command = [*COMMAND, *arguments.split()]
        done = subprocess.run(command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, cwd=tmp_path)
    assert b"also an input" in done.stderr and file.read_text() == TEXT


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdout")
@pytest.mark.parametrize("output", ["/dev/stdout", "/dev/fd/1"])
def test_a_log_is_appended_to(tmp_path, output):
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        subprocess.run([*COMMAND, "export", "-i", "-", "-o", output], input=b"red wine\n", stdout=log, check=True)
    assert (tmp_path / "log").read_text().startswith("earlier\nred wine ||| ")
