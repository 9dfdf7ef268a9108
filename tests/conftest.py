import subprocess
import sys

import pytest
from hypothesis import settings

import xlgen

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cli():
    """Run the real command; it must succeed unless `fails` is set, and never print a traceback."""

    def run(*arguments, stdin=None, fails=False):
        command = [sys.executable, "-m", "xlgen", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode != 0) == fails, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def english():
    """The bundled model, from English."""
    return xlgen.load(source="en")


@pytest.fixture(scope="session")
def italian():
    return xlgen.load(source="it")
