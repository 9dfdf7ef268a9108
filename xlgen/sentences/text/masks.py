"""Placeholders in sentences. Each is one token, its mask, which a model can move but cannot alter."""

import re
from collections.abc import Sequence

from xlgen.languages.placeholders import FIRST_MASK, MASK, PLACEHOLDER, mask


def mask_pairs(sources: Sequence[str], targets: Sequence[str]) -> tuple[list[str], list[str]]:
    """A target's placeholder gets the mask that it has in the source, or stays as it is if the source lacks it."""
    pairs = list(map(_mask_pair, sources, targets))
    return [source for source, _ in pairs], [target for _, target in pairs]


def space_masks_as(source: str, translation: str) -> str:
    """Training cannot tell `<b>wine` from `%s wine`, so beside a word each mask is spaced as it is in the source."""
    for found in MASK.finditer(source):
        before, after = source[found.start() - 1 : found.start()], source[found.end() : found.end() + 1]
        left, right = ("" if side.isalnum() else " " for side in (before, after))
        translation = re.sub(rf"(?<=\w) ?(?={found[0]})", left, translation)
        translation = re.sub(rf"(?<={found[0]}) ?(?=\w)", right, translation)
    return translation


def show_masks(rule: str) -> str:
    """`{1}` for a sentence's first placeholder, and so on."""
    return MASK.sub(lambda found: f"{{{ord(found[0]) - FIRST_MASK + 1}}}", rule)


def _mask_pair(source: str, target: str) -> tuple[str, str]:
    masked = mask(source)
    if not masked.placeholders:
        return source, target
    unused: dict[str, list[str]] = {}
    for placeholder, token in zip(masked.placeholders, MASK.findall(masked.text), strict=False):
        unused.setdefault(placeholder, []).append(token)
    return masked.text, PLACEHOLDER.sub(lambda found: (unused.get(found[0]) or [found[0]]).pop(0), target)
