"""What must hold for every row, tried on generated ones."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlgen
from xlgen.languages.conventions import conventions_of
from xlgen.languages.placeholders import keeps_placeholders

many = settings(max_examples=40)

# Each noun with the start that all its likely translations share.
NOUNS = {
    "en": {"wine": "vin", "sugar": "zuccher", "cats": "gatt", "honey": "miel", "books": "libr", "milk": "latt",
           "horses": "caval", "cheese": "formagg", "lemons": "limon", "windows": "finestr|vetr"},
    "it": {"vino": "wine", "zucchero": "sugar", "gatti": "cat", "miele": "honey", "libri": "book", "latte": "milk",
           "cavalli": "horse", "formaggio": "chees", "limoni": "lemon", "finestre": "window"},
}  # fmt: skip
ADJECTIVES = {"en": ["red", "new", "cheap", "Italian"], "it": ["speciale", "verde", "naturale"]}
MEANINGS = {
    "en": {"without": "senza", "against": "contro", "after": "dopo", "under": "sotto", "before": "prima d"},
    "it": {"senza": "without|-free|less|un", "contro": "against", "dopo": "after", "sotto": "under"},
}
CONJUNCTIONS = {"en": {"and": " ed? ", "or": " o ", "&": " ed? ", "/": "/"}, "it": {"e": " and ", "o": " or "}}
LITERALS = ["USB-C", "AB-1234", "M8", "3D", "iPhone", "B12", "500 ml", "25 °C", "16 GB", "12V", "10%", "%s", "%d",
            "{name}", "%1$s", "{{count}}", "(kg)", "🍷", "®", "C++", "2x4"]  # fmt: skip
ODDS_AND_ENDS = [
    "the",
    "a",
    "of",
    "and",
    "or",
    ",",
    "/",
    "&",
    "(",
    ")",
    "[",
    "]",
    "-",
    ":",
    ".",
    "'",
    '"',
    "’",
    "'s",
    "%",
    "%d",
    "%s",
    "{0}",
    "<b>",
    "</b>",
    "1",
    "2",
    "10",
    "1,5",
    "3.5",
    "1st",
    "½",
    "°",
    "€",
    "$",
    "kg",
    "ml",
    "x",
    "A",
    "E",
    "I",
    "e",
    "o",
    "no",
    "all",
    "my",
    "this",
    "more",
    "less",
    "free",
    "ago",
    "May",
    "Monday",
    "million",
    "hundred",
    "one",
    "twenty",
    "half",
    "point",
    "Mr",
    "John",
    "Smith",
    "Apple",
    "Union",
    "USB",
    "EU",
    "near",
    "due",
    "to",
    "without",
    "non-",
    "un",
    "di",
    "da",
    "del",
    "l'",
    "il",
    "tutti",
    "mio",
    "fa",
    "sei",
    "mille",
    "maggio",
    "signor",
    "via",
    "XX",
    "🍷",
    "®",
    "\u200b",
    "́",
    "_",
    "é",
    "ß",
    "中",
]

languages = st.sampled_from(["en", "it"])


@pytest.fixture(scope="module")
def translators(english, italian):
    return {"en": english, "it": italian}


@st.composite
def noun_phrases(draw, language, noun=None):
    noun = noun or draw(st.sampled_from(list(NOUNS[language])))
    adjectives = draw(st.lists(st.sampled_from(ADJECTIVES[language]), max_size=1))
    return " ".join([*adjectives, noun] if language == "en" else [noun, *adjectives])


def rows(language):
    words = st.sampled_from([*NOUNS[language], *ADJECTIVES[language], *LITERALS, *ODDS_AND_ENDS, *ODDS_AND_ENDS])
    pieces = st.lists(st.tuples(words, st.sampled_from([" ", " ", " ", "", "-"])).map("".join), max_size=7)
    return st.tuples(pieces.map("".join), st.sampled_from([str, str, str.title, str.upper])).map(lambda x: x[1](x[0]))


def texts(translator, row):
    result = translator.translate(row, top=3)
    assert result.status == "ok", result
    return [translation.text for translation in result.translations]


@many
@given(st.data(), languages)
def test_a_stated_preposition_keeps_its_meaning(translators, data, language):
    preposition, meaning = data.draw(st.sampled_from(list(MEANINGS[language].items())))
    row = f"{data.draw(noun_phrases(language))} {preposition} {data.draw(noun_phrases(language))}"
    assert all(re.search(meaning, text) for text in texts(translators[language], row))


@many
@given(
    st.sampled_from(list(NOUNS["en"])),
    st.sampled_from(["{}-free", "{} free", "no {}", "with no {}"]),
    noun_phrases("en"),
)
def test_a_negation_is_never_lost(english, noun, pattern, other):
    negated = pattern.format(noun)
    row = f"{negated} {other}" if "free" in pattern else f"{other} {negated}" if "with" in pattern else negated
    assert all(re.search("senza|nessun|priv", text) for text in texts(english, row))


@many
@given(st.data(), languages)
def test_every_conjunct_appears(translators, data, language):
    nouns = data.draw(st.lists(st.sampled_from(list(NOUNS[language])), min_size=2, max_size=3, unique=True))
    conjunction, translated = data.draw(st.sampled_from(list(CONJUNCTIONS[language].items())))
    *others, last = (data.draw(noun_phrases(language, noun)) for noun in nouns)
    best = texts(translators[language], f"{', '.join(others)} {conjunction} {last}")[0]
    assert re.search(translated, best) and all(re.search(NOUNS[language][noun], best) for noun in nouns)


@many
@given(st.data(), languages, st.sampled_from(LITERALS), st.booleans())
def test_units_codes_and_placeholders_are_copied_once(translators, data, language, literal, comes_first):
    phrase = data.draw(noun_phrases(language))
    row = f"{literal} {phrase}" if comes_first else f"{phrase} {literal}"
    assert all(text.count(literal) == 1 for text in texts(translators[language], row))


@many
@given(st.integers(2, 10**4) | st.integers(2, 10**13), languages)
def test_a_number_in_words_keeps_its_value(translators, value, language):
    translator = translators[language]
    source, target = (conventions_of(code).numbers for code in (translator.source, translator.target))
    assert translator.translate(source.spell(value)).best.text == target.spell(value)


@many
@given(st.integers(0, 10**10), st.sampled_from(["", ".5", ".25", ".125"]))
def test_separators_follow_each_language(english, italian, whole, decimals):
    in_english = f"{whole:,}{decimals}"
    in_italian = in_english.translate(str.maketrans(",.", ".,"))
    assert english.translate(f"{in_english} kg").best.text == f"{in_italian} kg"
    assert italian.translate(f"{in_italian} libri").best.text == f"{in_english} books" or in_english == "1"


@many
@given(st.data(), languages)
def test_any_row_gets_a_well_formed_result_with_its_digits_and_placeholders(translators, data, language):
    row = data.draw(rows(language))
    result = translators[language].translate(row, top=3, explain=True)
    assert (result.status == "ok") == bool(result.translations) == (result.reason is None)
    for found in result.translations:
        assert 0 <= found.confidence <= 1 and 0 < found.probability <= 1
        assert all(i < len(row.split()) and j < len(found.text.split()) for i, j in found.alignment)
        assert keeps_placeholders(row, found.text)
        assert set(re.findall("[0-9]", row)) <= set(found.text)


@settings(many, max_examples=4)
@given(st.data(), languages)
def test_no_glossary_makes_a_call_raise(data, language):
    sides = (st.sampled_from([*NOUNS[language], *ADJECTIVES[language], *LITERALS]) | rows(language)).filter(str.strip)
    glossary = data.draw(st.lists(st.tuples(sides, sides), min_size=12, max_size=12))
    patterns = ["{0}", "{0} {1}", "{1} {0}", "{0} e {1} and {0}", "2 {0} ({1})"]
    batch = [pattern.format(source, other) for (source, _), (other, _) in pairwise(glossary) for pattern in patterns]
    for result in xlgen.load(source=language, glossary=glossary).translate_many(batch, top=2):
        assert (result.status == "ok") == bool(result.translations)


@settings(many, max_examples=many.max_examples // 2)
@given(st.data(), languages)
def test_an_answer_does_not_depend_on_its_batch(translators, data, language):
    joined = st.lists(noun_phrases(language), min_size=2, max_size=2).map(
        f" {next(iter(CONJUNCTIONS[language]))} ".join
    )
    batch = data.draw(st.lists(rows(language) | noun_phrases(language) | joined, min_size=2, max_size=5))
    for row, batched in zip(batch, translators[language].translate_many(batch), strict=True):
        alone = translators[language].translate(row, top=3)
        assert alone.status == batched.status
        if alone.best:
            assert alone.best.text == batched.best.text
            assert alone.best.confidence == pytest.approx(batched.best.confidence, abs=1e-3)
