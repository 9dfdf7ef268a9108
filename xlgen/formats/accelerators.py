"""The mark before a menu label's shortcut letter: `_Open` in GTK, `&Open` in Qt and Windows, `~Open` in LibreOffice."""

import re
from functools import cache, lru_cache

MARKS = "_&~"

# One mark before a letter. A doubled mark stands for itself, and `&amp;` is an entity.
_MARKED_WORD = re.compile(r"(?<![\w&~])([^\W_]*)([_&~])(?!(?<=&)#?\w+;)([^\W\d_][^\W_]*)(?![\w&~])")
_INSIDE_CODE = re.compile(
    r"<[^<>]*>|\{[^{}]*\}|%\(\w+\)|\$\w+|\S*(?:/\S*[/.=]|[\\@=]|\w\()\S*|--\S+|(?<!\w)~[as](?!\w)"
)


def find_accelerator(text: str, language: str = "en", marks: str = MARKS) -> int | None:
    """The index of the accelerator's mark. As for `msgfmt --check-accelerators`, a text has one or none.

    >>> [find_accelerator(text) for text in ["Save _As", "E&xit", "~Open", "Invalid user_name", "R&D", "Cut && paste"]]
    [5, 1, 0, None, None, None]
    """
    if not any(mark in text for mark in marks):
        return None
    prose = _INSIDE_CODE.sub(lambda code: " " * len(code[0]), text)
    found = [
        match.start(2)
        for match in _MARKED_WORD.finditer(prose)
        if match[2] in marks and _is_one_word(match[1], match[2], match[3], language)
    ]
    return found[0] if len(found) == 1 else None


def without_accelerator(text: str, language: str = "en", marks: str = MARKS) -> str:
    index = find_accelerator(text, language, marks)
    return text if index is None else text[:index] + text[index + 1 :]


def _is_one_word(before: str, mark: str, after: str, language: str) -> bool:
    """Whether a mark stands in a word (`hi_dden`), and not between two (`user_name`, `R&D`)."""
    if not before:
        return True
    if after[0].isupper():
        return before + after == "OK" or (mark == "~" and before.isupper())
    if mark != "_" or before[0].isupper():
        return True
    whole, *halves = (_frequency(word, language) for word in (before + after, before, after))
    # Any letter or two passes for a frequent word, so beside one of those it is enough that the whole is a word.
    return whole > (1e-7 if min(len(before), len(after)) <= 2 else min(halves))


@lru_cache(1 << 12)
def _frequency(word: str, language: str) -> float:
    from wordfreq import word_frequency

    return word_frequency(word, language) if language in _counted_languages() else 0.0


@cache
def _counted_languages() -> set[str]:
    from wordfreq import available_languages

    return set(available_languages())
