"""The worked examples in the source give what they show."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

import xlgen

PACKAGE = Path(xlgen.__file__).parent
MODULES = [
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts)
    for file in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in file.read_text("utf-8")
]


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_of_a_module(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert attempted and not failed
