import pytest

from xlgen.languages.conventions import conventions_of
from xlgen.languages.numbers import add_up


@pytest.mark.parametrize(
    ("value", "english", "italian"),
    [
        (21, "twenty-one", "ventuno"),
        (33, "thirty-three", "trentatré"),
        (108, "one hundred eight", "centootto"),
        (180, "one hundred eighty", "centottanta"),
        (1_001, "one thousand one", "milleuno"),
        (21_000, "twenty-one thousand", "ventunmila"),
        (2_500_000, "two million five hundred thousand", "due milioni cinquecentomila"),
        (10**9, "one billion", "un miliardo"),
    ],
)
def test_numbers_are_spelled(value, english, italian):
    assert [conventions_of(code).numbers.spell(value) for code in ("en", "it")] == [english, italian]


@pytest.mark.parametrize(
    ("value", "english", "italian"),
    [(12, "twelfth", "dodicesimo"), (23, "twenty-third", "ventitreesimo"), (100, "hundredth", "centesimo")],
)
def test_ordinals_are_spelled_and_read(value, english, italian):
    for code, word in (("en", english), ("it", italian)):
        numbers = conventions_of(code).numbers
        assert (numbers.ordinal_forms(value)[0], numbers.read_ordinal(word)) == (word, value)


@pytest.mark.parametrize("morphemes", [[2, 3], [10, 5], [19, 80, 4], [20, 30], [1000, 1000]])
def test_numbers_side_by_side_are_not_added(morphemes):
    assert add_up(morphemes) is None


def test_both_languages_word_every_meaning():
    english, italian = conventions_of("en"), conventions_of("it")
    for table in ("prepositions", "determiners", "conjunctions", "units", "durations", "parts", "titles", "acronyms"):
        assert english.table(table).keys() == italian.table(table).keys()


def test_a_language_without_a_file_has_no_conventions():
    assert conventions_of("xx").numbers is None and not conventions_of("xx").prepositions
