import pytest

import xlgen


@pytest.fixture
def saved(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def best():
    def translate(phrase, **options):
        found = xlgen.load(**options).translate(phrase).best
        return found and found.text

    return translate
