"""Runs the examples in the docs. `$ cat FILE` makes a new file; numbers may differ, and `...` is any text."""

import gzip
import re
import runpy
import shlex
from pathlib import Path

import numpy as np
import pytest

from xlgen.formats.vectors import write_vectors

DOCS = Path(__file__).parents[2] / "docs"


def write_vector_files():
    random = np.random.default_rng(0)
    meanings = random.normal(size=(400, 12))
    english, italian = ([f"{code}{n}" for n in range(399)] + [last] for code, last in (("e", "house"), ("i", "casa")))
    write_vectors("en.vec", english, meanings)
    write_vectors("it.vec", italian, meanings[:, ::-1] + 0.2 * random.normal(size=meanings.shape))
    Path("seed.tsv").write_text("".join(f"e{n}\ti{n}\n" for n in range(300)))


def run(command, shown, cli):
    program, *arguments = shlex.split(command)
    if program == "xlgen":
        return cli(*arguments).stdout
    if program == "python":
        runpy.run_path(str(DOCS.parent / arguments[0]), run_name="__main__")
        return ""
    file = Path(arguments[-1])
    if not file.exists():
        file.write_text(shown, encoding="utf-8")
    return {"cat": bytes, "gzip": gzip.decompress}[program](file.read_bytes()).decode("utf-8-sig")


def masked(text):
    return re.sub(r"\d+([.,]\d+)*(e-\d+)?(?!-)(?<!-\d)", "0", text).replace("\r\n", "\n")


@pytest.mark.parametrize(
    "page",
    [
        "../README",
        "files",
        "export",
        "evaluate",
        "own-vectors",
        "vectors",
        "glossary",
        "memory",
        "new-languages",
        "paraphrase",
    ],
)
def test_the_examples_do_what_the_page_shows(cli, tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    write_vector_files()
    blocks = re.findall(r"^```(console|python)\n(.*?)^```", (DOCS / f"{page}.md").read_text("utf-8"), re.M | re.S)
    assert blocks
    for kind, block in blocks:
        if kind == "python":
            exec(block, {})
            continue
        for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, shown = step.partition("\n")
            printed = run(command, shown, cli)
            assert re.fullmatch(".*".join(map(re.escape, masked(shown).split("...\n"))), masked(printed), re.S), printed
