"""Tokens that are cut otherwise once it is known what the tables lack: compounds, and names of several words."""

from collections.abc import Sequence
from itertools import groupby

from xlgen.constructions.tables import ConstructionTable
from xlgen.constructions.tokens import CODE, LITERAL, Label, is_literal, tie_key
from xlgen.constructions.words import LabelLanguage
from xlgen.languages.conventions import shared_names

_SHORTEST_PART = 4  # `bi-weekly` and `sign-up` are not two words


def recut(label: Label, language: LabelLanguage, tables: Sequence[ConstructionTable]) -> Label:
    return _join_names(_split_compounds(label, language, tables), language)


def _split_compounds(label: Label, language: LabelLanguage, tables: Sequence[ConstructionTable]) -> Label:
    """`Yellow-Blue` becomes two words, which stay tied."""
    if not any("-" in key for key in label.keys):
        return label
    tokens = []
    for key, piece in zip(label.keys, label.pieces, strict=True):
        parts = piece.split("-")
        if len(parts) == 2 and not is_literal(key) and _is_two_words(key, language, tables):
            tokens += [(parts[0].lower(), parts[0]), (tie_key("-"), "-"), (parts[1].lower(), parts[1])]
        else:
            tokens.append((key, piece))
    keys, pieces = zip(*tokens, strict=True)
    return Label(keys, pieces, label.ending)


def _join_names(label: Label, language: LabelLanguage) -> Label:
    """`Ada Lovelace` becomes one literal, so that it keeps its words, their order and their capitals."""
    given_names = shared_names().words("given_names")
    is_personal = not given_names.isdisjoint(label.keys)

    def is_name(token: tuple[str, str]) -> bool:
        key, piece = token
        is_known = is_personal and (key in given_names or key in shared_names().words("word_surnames"))
        return piece.istitle() and piece.isalpha() and (is_known or not language.describe(key)[0].is_listed)

    if not is_personal and sum(not language.describe(key)[0].is_listed for key in label.keys) < 2:
        return label
    tokens: list[tuple[str, str]] = []
    for are_names, group in groupby(zip(label.keys, label.pieces, strict=True), is_name):
        run = list(group)
        name = " ".join(piece for _, piece in run)
        tokens += [(LITERAL + CODE + name, name)] if are_names and len(run) > 1 else run
    keys, pieces = zip(*tokens, strict=True)
    return Label(keys, pieces, label.ending)


def _is_two_words(key: str, language: LabelLanguage, tables: Sequence[ConstructionTable]) -> bool:
    whole, parts = language.describe(key)[0], key.split("-")
    if not whole.is_unknown or min(map(len, parts)) < _SHORTEST_PART:
        return False
    # `user-defined` and `free-running` need another order, which the phrase engine may find.
    is_verbal = any(form in ("participle", "gerund") for _, form in language.verbs.readings(parts[1]))
    are_known = all(language.lexicon.spellings.find(part) >= 0 for part in parts)
    return are_known and not is_verbal and not any(table.knows([whole.exact]).any() for table in tables)
