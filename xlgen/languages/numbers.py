"""A language's numbers, in words and in digits, read and written."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

_LARGEST_READ_ORDINAL = 1000


class Numbers:
    """Built from the `numbers` table of a language's conventions. `inflect` expands the likes of `terz*`."""

    def __init__(self, settings: Mapping[str, Any], inflect: Callable[[str], tuple[str, ...]]) -> None:
        self.settings, self._inflect = settings, inflect
        self.decimal: str = settings["decimal"]
        self.group: str = settings["group"]
        self._small, self._tens = settings["small"].split(), settings["tens"].split()
        self._scales = dict(zip((100, 10**3, 10**6, 10**9, 10**12), settings["scales"], strict=True))
        self._whole_words = {word: value for value, word in enumerate(self._small)}
        self._whole_words |= {word: 20 + 10 * index for index, word in enumerate(self._tens)}
        self._morphemes = self._whole_words | settings["morphemes"]
        self._starts = tuple(morpheme for morpheme in self._morphemes if len(morpheme) > 1)
        decimal, group = re.escape(self.decimal), re.escape(self.group)
        self._conventional = re.compile(rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d+)(?:{decimal}\d+)?")

    def morphemes(self, word: str) -> list[int] | None:
        """The values that a word is made of, if it is made of nothing else: `trentotto` -> [30, 8]."""
        if word in self._morphemes:
            return [self._morphemes[word]]
        for end in range(len(word) - 1, 1, -1) if word.startswith(self._starts) else ():
            if word[:end] in self._morphemes and (rest := self.morphemes(word[end:].removeprefix("-"))):
                return [self._morphemes[word[:end]], *rest]
        return None

    def is_fragment(self, word: str) -> bool:
        """Whether a morpheme is no number by itself: the `a` of `a hundred`, or the `vent` of `vent'anni`."""
        return word in self._morphemes and word not in self._whole_words and word != self.spell(self._morphemes[word])

    def spell(self, value: int) -> str:
        text = self._compose(value)
        for pattern, replacement in self.settings.get("respellings", ()):
            text = re.sub(pattern, replacement, text)
        return text

    def spell_scale(self, digits: str, scale: int) -> str:
        """`2` and a million -> `2 milioni`."""
        one, several = self._scales[scale]
        if digits == "1" and " " in one:
            return f"1 {one.partition(' ')[2]}"
        return f"{digits} {several.format('').strip()}"

    def is_noun(self, value: float) -> bool:
        """Whether the genitive joins it to what it counts: due milioni di persone."""
        least = self.settings.get("least_noun", 0)
        return 0 < least <= value and value % least == 0

    def ordinal_forms(self, value: int) -> tuple[str, ...]:
        listed = self.settings["ordinals"].split()
        if value <= len(listed):
            return self._inflect(listed[value - 1])
        cardinal = self.spell(value)
        pattern, replacement = next(rule for rule in self.settings["ordinal_rules"] if re.search(rule[0], cardinal))
        return self._inflect(re.sub(pattern, replacement, cardinal, count=1))

    def read_ordinal(self, word: str) -> int | None:
        if word in self._first_ordinals:
            return self._first_ordinals[word]
        may_be_one = word[-2:] in self._ordinal_endings and word[:4] in self._ordinal_starts
        return self._ordinals.get(word) if may_be_one else None

    def convert(self, digits: str, target: "Numbers") -> str:
        """A number with the target's separators. One that does not follow this language's convention stays.

        English `1,250.5` is Italian `1.250,5`; `1.2.3` and `1,5` stay.
        """
        if not self._conventional.fullmatch(digits):
            return digits
        return digits.translate({ord(self.decimal): target.decimal, ord(self.group): target.group})

    def _compose(self, value: int) -> str:
        if value < 20:
            return self._small[value]
        if value < 100:
            tens, units = divmod(value, 10)
            return self._tens[tens - 2] + (self.settings.get("tens_joiner", "") + self._small[units] if units else "")
        scales = [scale for scale, (one, _) in self._scales.items() if scale <= value and one.count(" ") < 2]
        scale = scales[-1] if self.settings.get("joiner") else min(scales[-1], 10**9)
        (one, several), (count, rest) = self._scales[scale], divmod(value, scale)
        text = one if count == 1 else several.format(self._compose(count))
        joiner = " " if self.is_noun(scale) else self.settings.get("joiner", "")
        return text + joiner + self._compose(rest) if rest else text

    def _ordinals_up_to(self, last: int) -> dict[str, int]:
        return {form: value for value in range(1, last + 1) for form in self.ordinal_forms(value)}

    @cached_property
    def _first_ordinals(self) -> dict[str, int]:
        return self._ordinals_up_to(20)

    @cached_property
    def _ordinal_endings(self) -> set[str]:
        return {form[-2:] for form in self._first_ordinals}

    @cached_property
    def _ordinal_starts(self) -> set[str]:
        return {word[:4] for word in self._morphemes} | {self._compose(100 * digit)[:4] for digit in range(1, 10)}

    @cached_property
    def _ordinals(self) -> dict[str, int]:
        return self._ordinals_up_to(_LARGEST_READ_ORDINAL) | dict.fromkeys(self.ordinal_forms(10**6), 10**6)


def add_up(morphemes: Sequence[int]) -> int | None:
    """The value of a number's morphemes, or None if they are not one number.

    >>> add_up([2, 1000, 3, 100, 20, 4]), add_up([19, 80, 4])
    (2324, None)
    """
    terms: list[int] = []  # falling, each with room below it for the next
    for value in morphemes:
        if value >= 100:
            smaller = [term for term in terms if term < value]
            terms = terms[: len(terms) - len(smaller)]
            value *= sum(smaller) or 1
        if terms and (not value or not _has_room(terms[-1], value)):
            return None
        terms.append(value)
    return sum(terms)


def _has_room(term: int, following: int) -> bool:
    """Whether `following` fits in the zeros that end `term`. Ten has none: `ten five` is no number."""
    return term >= 20 and term % 10 ** len(str(following)) == 0
