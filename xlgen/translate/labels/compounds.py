"""Words with a hyphen that nothing knows as a whole."""

from collections.abc import Sequence

from xlgen.constructions.tables import ConstructionTable
from xlgen.constructions.tokens import Label, is_literal, tie_key
from xlgen.constructions.words import LabelLanguage

_SHORTEST_PART = 4  # `bi-weekly` and `sign-up` are not two words


def split_compounds(label: Label, language: LabelLanguage, tables: Sequence[ConstructionTable]) -> Label:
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


def _is_two_words(key: str, language: LabelLanguage, tables: Sequence[ConstructionTable]) -> bool:
    whole, parts = language.describe(key)[0], key.split("-")
    if not whole.is_unknown or min(map(len, parts)) < _SHORTEST_PART:
        return False
    # `user-defined` and `free-running` need another order, which the phrase engine may find.
    is_verbal = any(form in ("participle", "gerund") for _, form in language.verbs.readings(parts[1]))
    are_known = all(language.lexicon.spellings.find(part) >= 0 for part in parts)
    return are_known and not is_verbal and not any(table.knows([whole.exact]).any() for table in tables)
