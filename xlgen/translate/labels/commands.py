"""Which rows read as interface labels when no field says that all do."""

from collections.abc import Sequence

import numpy as np

from xlgen.constructions.tables import ConstructionTable
from xlgen.constructions.tokens import Label
from xlgen.constructions.words import LabelLanguage
from xlgen.languages.tags import AUX, DET, PRON

_INTERFACE_COMMANDS = 0.08  # A memory with this share of commands is an interface's.


def is_command(label: Label, language: LabelLanguage) -> bool:
    """`Delete selected files` is; `Water boils at 100 degrees` and `Tell me what you want` are not."""
    first, *others = label.keys
    if not any(form in ("imperative", "infinitive") for _, form in language.verbs.readings(first)):
        return False
    tags = [language.grammar.function_words.get(key, set()) for key in others]
    if first in language.grammar.closed_words or any(
        own and own <= {AUX, PRON} or "'" in key[1:-1] for key, own in zip(others, tags, strict=True)
    ):
        return False
    takes_object = bool(tags) and DET in tags[0] and not language.grammar.markers.get(others[0], ("",))[0]
    return (takes_object or _is_mostly_verb(first, language)) and not any(_is_finite(key, language) for key in others)


def is_of_interface(memory: ConstructionTable) -> bool:
    return memory.command_share >= _INTERFACE_COMMANDS


def is_like_memory(label: Label, language: LabelLanguage, memories: Sequence[ConstructionTable]) -> bool:
    """Whether the memories know half of the label's content words."""
    facts = (language.describe(key)[0] for key in label.keys)
    words = [word.exact for word in facts if word.is_content]
    is_known = np.logical_or.reduce([memory.knows(words) for memory in memories])
    return 2 * int(is_known.sum()) >= max(len(words), 1)


def _is_mostly_verb(word: str, language: LabelLanguage) -> bool:
    row = language.lexicon.spellings.find(word)
    return row < 0 or language.lexicon.verb_count(row) > sum(
        sense.occurrences for sense in language.lexicon.senses(row)
    )


def _is_finite(word: str, language: LabelLanguage) -> bool:
    forms = {form for _, form in language.verbs.readings(word)}
    return "present" in forms and "imperative" not in forms and not language.describe(word)[0].noun_cells
