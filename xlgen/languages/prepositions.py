"""Which links keep the meaning of a stated preposition."""

import tomllib
from collections.abc import Iterable, Sequence

import numpy as np

from xlgen.languages.grammar import DATA, Grammar
from xlgen.languages.links import IS_ADJECTIVE, IS_BARE, IS_ROOT, LINKS, PREPOSITION

BANNED, IF_ALIGNED, ALLOWED = range(3)


def link_permissions(
    codes: Sequence[str], grammars: Sequence[Grammar], listed: Iterable[tuple[str, str]] = ()
) -> np.ndarray:
    """Whether each source link may become each target link. Shape: (links, links).

    `data/A-B.prepositions.toml` says so for its two languages. For others, a preposition keeps to the translations that
    the dictionary has `listed` for it, and is free if there are none.
    """
    source, target = grammars
    rules = _shipped_rules(*codes)
    for preposition, translation in () if rules else listed:
        rules.setdefault(preposition, {"keeps": [], "may": ["", *target.prepositions]})["keeps"].append(translation)
    names = dict(enumerate(target.prepositions))
    target_words = np.array([names.get(index, "?") for index in PREPOSITION.tolist()], object)  # (links,)
    target_words[IS_BARE] = ""
    permissions = np.full((LINKS, LINKS), ALLOWED, np.uint8)
    for index, preposition in enumerate(source.prepositions):
        if preposition != source.genitive and (rule := rules.get(preposition)):
            levels = dict.fromkeys(rule.get("may", ()), IF_ALIGNED) | dict.fromkeys(rule["keeps"], ALLOWED)
            permissions[index == PREPOSITION] = [levels.get(word, BANNED) for word in target_words]
    permissions[np.ix_(~IS_ROOT, IS_ROOT)] = BANNED
    permissions[np.ix_(IS_ADJECTIVE, IS_ADJECTIVE)] = ALLOWED
    return permissions


def _shipped_rules(source: str, target: str) -> dict[str, dict[str, list[str]]]:
    for pair in (f"{source}-{target}", f"{target}-{source}"):
        file = DATA / f"{pair}.prepositions.toml"
        if (source + target).isalpha() and file.is_file():
            return tomllib.loads(file.read_text("utf-8"))[source]
    return {}
