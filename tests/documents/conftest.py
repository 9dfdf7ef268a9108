import pytest

import xlgen


@pytest.fixture(scope="session")
def translator():
    return xlgen.load(source="en", target="it")
