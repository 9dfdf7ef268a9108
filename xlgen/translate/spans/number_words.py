"""The value of a run of number words in a row."""

from typing import NamedTuple

from xlgen.languages.numbers import Numbers, add_up
from xlgen.translate.spans.row import Row


class Number(NamedTuple):
    value: int
    end: int  # the token after it


def read_whole_number(numbers: Numbers, row: Row, at: int) -> Number | None:
    """The longest run of words that is one number."""
    morphemes: list[int] = []
    longest, before_filler, end = None, None, at
    while end < len(row.tokens):
        if row.lower(end) == numbers.settings["filler"] and morphemes and morphemes[-1] >= 100:
            before_filler, end = longest, end + 1
        word = row.lower(end)
        found = numbers.morphemes(word)
        is_article = found == [1] and numbers.is_fragment(word)
        if not found or (is_article and end > at):
            break
        value = add_up(morphemes + found)
        if value is None or (morphemes == [1] and found[0] < 100):
            return before_filler or longest  # one hundred and two hundred
        morphemes, end = morphemes + found, end + 1
        if len(morphemes) > 1 or not numbers.is_fragment(word) or (row.is_elided(at) and not is_article):
            longest = Number(value, end)
    return longest


def read_half_scale(numbers: Numbers, row: Row, at: int) -> Number | None:
    """The million of `half a million`."""
    half = row.longest({numbers.settings["half"]: None}, at)
    scale = numbers.morphemes(row.lower(half[1])) if half else None
    return Number(scale[0], half[1] + 1) if half and scale and scale[0] >= 10**6 else None


def read_decimals(numbers: Numbers, row: Row, at: int) -> tuple[str, int] | None:
    """The digits of `and a half` or `point two five`, and the token after them."""
    and_a_half = " ".join([numbers.settings["filler"], *reversed(numbers.settings["half"].split())])
    if found := row.longest({and_a_half: "5"}, at):
        return found
    digits, end = "", at + 1
    while row.lower(at) == numbers.settings["point"] and (morphemes := numbers.morphemes(row.lower(end))):
        value = add_up(morphemes)
        if value is None or value >= 100 or numbers.is_fragment(row.lower(end)):
            break
        digits, end = digits + str(value), end + 1
    return (digits, end) if digits else None
