"""Prefixes and suffixes found in the training text itself, so that a rare form shares the evidence of its stem."""

from collections import Counter
from collections.abc import Container, Iterator

JOINER = "￭"
MIN_STEM = 3
MAX_AFFIX = 6
MIN_TYPES, MIN_SHARE = 4, 0.01  # An affix must be seen on this many stems, and this share of all words.
FREQUENT = 20  # A word seen this often can be learned with its suffix.


def learn_affixes(counts: Counter[str], suffixes: bool) -> tuple[list[str], list[str], list[str]]:
    """The productive affixes, the stems they may attach to, and the words that keep their suffixes."""
    uses = Counter(affix for word in counts for affix, stem in _cuts(word) if word[stem] in counts)
    affixes = [affix for affix, types in uses.items() if types >= max(MIN_TYPES, MIN_SHARE * len(counts))]
    affixes = [affix for affix in affixes if suffixes or affix.endswith(JOINER)]
    return affixes, list(counts), [word for word, count in counts.items() if count >= FREQUENT]


def split_affixes(
    word: str, folded: str, affixes: Container[str], stems: Container[str], whole_words: Container[str]
) -> list[str]:
    """A word as a known stem and marked affixes, or whole if it has no such reading."""
    for affix, stem in _cuts(folded):
        if affix in affixes and folded[stem] in stems and (stem.start or folded not in whole_words):
            inner = split_affixes(word[stem], folded[stem], affixes, stems, whole_words)
            return [word[: stem.start] + JOINER, *inner] if stem.start else [*inner, JOINER + word[stem.stop :]]
    return [word]


def _cuts(word: str) -> Iterator[tuple[str, slice]]:
    for size in range(1, min(MAX_AFFIX, len(word) - MIN_STEM) + 1):
        yield JOINER + word[-size:], slice(0, len(word) - size)
        yield word[:size] + JOINER, slice(size, len(word))
