"""Capitals and the spacing of punctuation: the output follows the training text, unless the input departs from it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import regex

_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_OPENING_WORD = regex.compile(r"^(\W*)(\p{L}[\p{L}\p{M}]*)")
_CLOSING = r"[.,?!;:]"
_MARK = regex.compile(rf"( ?)({_CLOSING})(?=\s|$)")


@dataclass
class Style:
    """`capitalises` says, for a source line that opens with an upper, lower or uncased letter, whether its
    translation opens with a capital. `spaced` says of each mark whether the source text sets it apart. `dotted_i` is
    for Turkish, whose capital i is İ.
    """

    capitalises: dict[str, bool]
    spaced: dict[str, bool]
    dotted_i: bool

    @classmethod
    def learn(cls, sources: Sequence[str], targets: Sequence[str]) -> "Style":
        cases = Counter((_opening(source), _opening(target)) for source, target in zip(sources, targets, strict=True))
        capitalises = {
            case: cases[case, "upper"] + (case == "upper") > cases[case, "lower"] for case in ("upper", "lower", "none")
        }
        marks = Counter(found for line in sources for found in _MARK.findall(line))
        spaced = {mark: marks[" ", mark] > marks["", mark] for _, mark in marks}
        return cls(capitalises, spaced, any("ı" in line for line in targets))

    def apply(self, source: str, translation: str) -> str:
        if self.capitalises[_opening(source)]:
            translation = _OPENING_WORD.sub(lambda found: found[1] + self._capitalise(found[2]), translation)
        marks = [(bool(space), mark) for space, mark in _MARK.findall(source)]
        if len({space for space, _ in marks}) == 1 and any(self.spaced.get(m, space) != space for space, m in marks):
            space = " " * marks[0][0]
            translation = regex.sub(rf" ?({_CLOSING}+)(?=\s|$)", rf"{space}\1", translation)
            return regex.sub(r"([¿¡]) ?", rf"\1{space}", translation).strip()
        return translation

    def _capitalise(self, word: str) -> str:
        return ("İ" if self.dotted_i and word[0] == "i" else word[0].upper()) + word[1:]


def lower_openings(lines: Sequence[str]) -> list[str]:
    """Take the capital off each line's first word, unless the word mostly has one inside sentences too."""
    inner = Counter(word for line in lines for word in _LETTERS.findall(line)[1:])

    def lower(found: regex.Match[str]) -> str:
        word = found[2]
        lowered = word.lower().replace("i\u0307", "i")
        return found[1] + (lowered if word.istitle() and inner[word] <= inner[lowered] else word)

    return [_OPENING_WORD.sub(lower, line) for line in lines]


def _opening(line: str) -> str:
    word = _LETTERS.search(line)
    return "none" if not word else "upper" if word[0][0].isupper() else "lower" if word[0][0].islower() else "none"
