"""`da` is `to` before a verb alone. Before a noun it would turn `sent by Ada` into `sent to Ada`."""

import numpy as np

from xlgen.constructions.words import LabelLanguage, Words
from xlgen.languages.conventions import conventions_of
from xlgen.translate.labels.batch import SLOT, Batch, Matches
from xlgen.translate.labels.rules import Rules

_DIRECTIONS = {"from": -1, "by": -1, "to": 1}


def reverses_direction(
    batch: Batch, matches: Matches, rules: Rules, owners: np.ndarray, chosen: np.ndarray
) -> np.ndarray:
    """Whether each of the rules `chosen`, at its match in `owners`, swaps a lone preposition for its opposite."""
    is_lone = np.count_nonzero(rules.sources > SLOT, axis=1) == 1  # (patterns,)
    sources = _directions(batch.source_words)[rules.sources].sum(axis=1) * is_lone
    targets = _directions(batch.target_words)[rules.targets].sum(axis=1)  # (rules,)
    reverses = (sources[rules.patterns] * targets < 0)[chosen]

    suspects = Matches(*(column[owners[reverses]] for column in matches))
    is_last = suspects.slot_starts == suspects.starts  # as in `X da`
    following = batch.places(suspects.labels, np.where(is_last, suspects.stops, suspects.starts + 1))
    words = batch.source_words
    is_verbal = [_may_open_verb(words.keys[word], words.language) for word in batch.tokens.take(following).tolist()]
    reverses[reverses] = np.logical_not(is_verbal) | (batch.capitals.take(following) > 0)
    return reverses


def _directions(words: Words) -> np.ndarray:
    """(words,): -1 for a preposition of origin, with or without its article, 1 for one of destination, and else 0."""
    conventions, markers = conventions_of(words.language.code), words.language.grammar.markers
    signs = {conventions.written("prepositions", meaning): sign for meaning, sign in _DIRECTIONS.items()}
    found = np.zeros(len(words.keys), np.int8)
    for key, number in words.among(markers):
        if preposition := markers[key].preposition:
            found[number] = signs.get(preposition, 0)
    return found


def _may_open_verb(key: str, language: LabelLanguage) -> bool:
    is_infinitive = any(form == "infinitive" for _, form in language.verbs.readings(key))
    return is_infinitive or key in language.label_grammar.negations
