"""What the cells of a table's header mean."""

import re
from collections.abc import Sequence
from locale import locale_alias

_LABELS = {
    "source": "source src term phrase word text original entry headword expression lemma input",
    "target": "target tgt trg translation translated reference equivalent output",
    "adjective": "adjective adj",
    "noun": "noun",
    "pattern": "pattern",
    "other": "id no nr number key note comment remark context definition description domain category status confidence "
    "score probability count frequency weight example pos date author",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}


def role_of(cell: str) -> str | None:
    """`source`, `target`, `adjective`, `noun`, `pattern` or `other` if the cell reads as a column's label."""
    words = re.findall(r"[^\W\d_]+", cell.lower())
    roles = [_ROLES.get(word) or _ROLES.get(word.removesuffix("s")) for word in words]
    if not words:
        return "other" if cell == "#" else None
    if len(words) > 3 or not all(role or _language_named(word) for word, role in zip(words, roles, strict=True)):
        return None
    # The most specific word decides: "target term" is a target, "term id" is neither.
    return next((role for role in reversed(_LABELS) if role in roles), None)


def language_of(cell: str) -> str | None:
    """The code of the language that a label names: `de` for "DE", "de-AT", "German term" or "Term (de)"."""
    words = [word for word in re.findall(r"[^\W\d_]+", cell.lower()) if word not in _ROLES]
    is_label = len(words) == 1 or (len(words) == 2 and len(words[1]) == 2)
    return _language_named(words[0]) if is_label else None


def _language_named(word: str) -> str | None:
    # Many languages' own names are the listed name and one more letter.
    locale = locale_alias.get(word) or (locale_alias.get(word[:-1]) if len(word) > 6 else None)
    return locale.partition("_")[0] if locale and "_" in locale else None


def is_header(cells: Sequence[str]) -> bool:
    """A header has two different labels: one alone is an entry, such as the word "source" and its translation."""
    meanings = {language_of(cell) or role_of(cell) for cell in cells} - {None, "other"}
    others = {cell.lower().removesuffix("s") for cell in cells if role_of(cell) == "other"}
    return len(meanings) + len(others) >= 2


def find_column(header: Sequence[str], role: str, language: str | None = None) -> int | None:
    """The column labelled with the language, or else with the role."""
    named = [index for index, cell in enumerate(header) if language and language_of(cell) == language]
    labelled = [index for index, cell in enumerate(header) if role_of(cell) == role]
    # "source" itself goes before "text" or "term".
    labelled.sort(key=lambda index: role not in header[index].lower())
    return next(iter(named + labelled), None)


def text_columns(header: Sequence[str]) -> list[int]:
    """The columns that may hold phrases or their translations."""
    return [index for index, cell in enumerate(header) if cell and role_of(cell) in (None, "source", "target")]
