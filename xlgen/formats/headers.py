"""What the cells of a table's header mean."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from locale import locale_alias
from typing import Any

from xlgen.formats.labels import LABELS, ROLES

PARTS_OF_SPEECH = ("adjective", "noun")

_LINKING_WORDS = {"in", "di", "de", "en", "em", "auf"}  # termine in inglese


def role_of(cell: str) -> str | None:
    """`source`, `target`, `adjective`, `noun`, `pattern` or `other` if the cell reads as a column's label."""
    label = _label_of(cell)
    return label and {"term": "source"}.get(label[0], label[0])


def language_of(cell: str) -> str | None:
    """The code of the language that a label names: `de` for "DE", "de-AT", "tedesco", "German term" or "Term (de)"."""
    words = [word for word in _words(cell) if not _label_named(word)]
    if len(words) == 2 and words[0] in _LINKING_WORDS and len(words[1]) > 2:
        del words[0]
    if not words:
        return None
    has_region = (len(words) == 2 and len(words[1]) == 2) or f"{words[0]} (" in cell.lower()
    return _language_named(words[0]) if len(words) == 1 or has_region else None


def is_language_tag(cell: str) -> bool:
    """`EN` or `pt-BR`, but not a language's name."""
    return bool(re.fullmatch(r"[A-Za-z]{2}([-_][A-Za-z]{2,4})?", cell) and language_of(cell))


def is_header(cells: Sequence[str], languages: Collection[str | None] = (), pairs: bool = False) -> bool:
    """Whether a row labels columns. One label alone is an entry, such as the word "source" and its translation.

    A header has two different labels, and leaves a column for the source and, with `pairs`, one for the target:
    `ID, term, translation` does, but `reference, nota` and `date, data, noun` are entries.
    """
    if names_both_sides(cells, languages):
        return True
    filled = [cell.strip() for cell in cells if cell.strip()]
    if len(filled) < 2 or _are_short_words(filled, languages):
        return False
    meanings = [language_of(cell) or _meaning_of(cell) for cell in filled]
    roles = [role_of(cell) for cell in filled]
    # Many entries give their part of speech, so one alone is a label only among other labels.
    if set(PARTS_OF_SPEECH) <= set(roles):
        return True
    if None not in meanings and len(set(meanings)) == len(meanings) and "other" not in roles:
        return True
    sides = [role for role in roles if role in (None, "source", "target")]
    is_surely_labelled = any(cell.lower() == "source" or language_of(cell) for cell in filled)
    has_room = is_surely_labelled or (len(sides) >= 1 + pairs and set(sides) != {"target"})
    return has_room and len(set(meanings) - {None, *PARTS_OF_SPEECH}) >= 2


def names_both_sides(cells: Sequence[str], languages: Collection[str | None] = ()) -> bool:
    """Whether a row labels a source and a target, by role or by language, as no word and its translation would."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if len(filled) < 2 or _are_short_words(filled, languages):
        return False
    named_languages = {language_of(cell) for cell in filled} - {None}
    roles = {role_of(cell) for cell in filled if not language_of(cell)} & {"source", "target"}
    return len(named_languages) + len(roles) >= 2


def find_column(header: Sequence[str], role: str, language: str | None = None) -> int | None:
    """The column labelled with the language, or else with the role."""
    named = [index for index in text_columns(header) if language and language_of(header[index]) == _plain(language)]
    labelled = [index for index, cell in enumerate(header) if role_of(cell) == role]
    # "source" itself goes before "text" or "term", and "target" before "reference".
    labelled.sort(key=lambda index: (role not in header[index].lower(), _label_of(header[index]) == LABELS["term"]))
    return next(iter(named + labelled), None)


def text_columns(header: Sequence[str]) -> list[int]:
    """The columns that may hold phrases or their translations."""
    return [index for index, cell in enumerate(header) if cell and role_of(cell) in (None, "source", "target")]


def names_other_language(cell: str, language: str | None) -> bool:
    return language is not None and language_of(cell) not in (None, _plain(language))


def _are_short_words(cells: list[str], languages: Collection[str | None]) -> bool:
    """Short words (it, lo) pass for language codes, so they are labels only if they include the languages expected."""
    is_expected = {*map(_plain, languages)} <= {*cells, None}
    words = [cell for cell in cells if role_of(cell) not in PARTS_OF_SPEECH]
    return not is_expected and all(len(word) == 2 and word.islower() for word in words) and bool(words)


def _words(cell: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", cell.lower())


def _plain(language: str | None) -> str | None:
    return language and re.split("[-_]", language)[0]


def _meaning_of(cell: str) -> str | None:
    label = _label_of(cell)
    return label and (label[1] if label[0] == "other" else role_of(cell))


def _label_of(cell: str) -> tuple[str, str] | None:
    words = _words(cell)
    if not words:
        return LABELS["number"] if cell == "#" else None
    labels = [label for word in words if (label := _label_named(word))]
    rest = (word for word in words if not _label_named(word) and word not in _LINKING_WORDS)
    if not labels or len(words) > 3 or not all(map(_language_named, rest)):
        return None
    # The most specific word decides: "target term" is a target, "term id" is neither.
    return max(labels, key=lambda label: ROLES.index(label[0]))


def _label_named(word: str) -> tuple[str, str] | None:
    return LABELS.get(word) or LABELS.get(word.removesuffix("s"))


def _language_named(word: str) -> str | None:
    if "_" in (locale := locale_alias.get(word, "")):
        return locale.partition("_")[0]
    # Among thousands of small languages, any word names one. Those with a two-letter code are few.
    codes = (code.decode().partition("-")[0] for code in _language_names().get(word, ()))
    return next((code for code in codes if len(code) == 2), None)


@cache
def _language_names() -> Any:
    """CLDR's names of languages, in every language. Its own look-up also matches prefixes: `person` as Persian."""
    from language_data.names import load_trie
    from language_data.util import data_filename

    return load_trie(data_filename("trie/und/name_to_language.marisa"))
