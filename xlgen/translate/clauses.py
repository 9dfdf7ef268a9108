"""Whether words that parse as a noun phrase are rather a clause: `the dog runs`."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod

from xlgen.translate.words import Word

_CLAUSE_ODDS = 0.004  # that input with a possible verb is a clause, before its words are weighed
_BEFORE_PREPOSITION = 0.02  # a list's rows seldom have a verb there: fracture of the rib, supporti per clarinetto
_MOSTLY_VERB = 20
_WEAKEST_LINK = 0.02  # of a tree against its words taken as independent; rare words say little against a link


def noun_phrase_probability(words: Sequence[Word], tree_probability: float, genitive: str) -> float:
    """The rival reading: any one of the words is a verb, and the words are independent."""
    if len(words) == 1:
        return 1.0
    odds = [words[0].verb_odds]
    for before, word in pairwise(words):
        # A verb follows a noun, and tends to look the other number: dogs bark, dog barks.
        suits_verb = 0.2 if word.is_plural == before.is_plural else 3 + 40 * before.is_plural
        odds.append(word.verb_odds * before.noun_share * suits_verb)
    if not any(odds):
        return 1.0
    for at, following in enumerate(words[1:]):
        preposition = following.kind.marker and following.kind.marker.preposition
        if preposition and (at == 0 or preposition == genitive):
            odds[at] *= _BEFORE_PREPOSITION
    is_plain_to_see = words[0].kind.marker or len(words) == 2 or max(odds) > _MOSTLY_VERB
    lift = tree_probability / prod([word.frequency for word in words])
    return 1 / (1 + _CLAUSE_ODDS * sum(odds) / (lift if is_plain_to_see else max(lift, _WEAKEST_LINK)))
