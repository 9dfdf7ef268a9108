import shutil
import subprocess
import sys

import pytest

from xlgen.parallel.source_code import PACKAGE

KEY = """
from functools import partial
from pathlib import Path
from xlgen.parallel.cache import Stage
from xlgen.work import work
print(Stage(Path(), "next", len, Stage(Path(), "first", partial(work))).key)
"""
WORK = """
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    import xlgen.typed
def work():
    from xlgen import helper
"""


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """A copy of xlgen to edit, with a few modules more."""
    copy = tmp_path_factory.mktemp("copy") / "xlgen"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("models", "__pycache__"))
    (copy / "work.py").write_text(WORK)
    (copy / "helper.py").write_text("import xlgen.reader")
    (copy / "reader.py").write_text('def read(DATA, code): return DATA / f"{code}.read.toml"')
    (copy / "typed.py").write_text('def read(DATA, code): return DATA / f"{code}.other.toml"')
    for kind in ("read", "other", "unnamed"):
        (copy / f"languages/data/it.{kind}.toml").touch()
    return copy


def test_a_key_follows_the_code_and_data_behind_a_stage_and_nothing_else(package):
    def key():
        return subprocess.check_output([sys.executable, "-c", KEY], cwd=package.parent)

    def edit(*files):
        for file in files:
            with (package / file).open("a") as source:
                source.write("\nedited = 1\n")

    keys = [key()]
    edit("typed.py", "cli/options.py", "languages/data/it.other.toml")
    assert key() == keys[0]
    for file in ("work.py", "reader.py", "languages/data/it.read.toml", "languages/data/it.unnamed.toml"):
        edit(file)
        keys.append(key())
    assert len(set(keys)) == len(keys)
