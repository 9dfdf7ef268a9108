"""Whether words that parse as a noun phrase are rather a clause: `the dog runs`."""

from collections.abc import Sequence
from itertools import chain
from math import inf
from typing import Any, NamedTuple

import numpy as np

from xlgen.translate.words import Word

_CLAUSE_ODDS = 0.004  # that input with a possible verb is a clause, before its words are weighed
_BEFORE_PREPOSITION = 0.02  # a list's rows seldom have a verb there: fracture of the rib, supporti per clarinetto
_WEAKEST_LINK = 0.02  # of a tree against its words taken as independent; rare words say little against a link
# A word's odds of being a verb, over which it is one: anywhere; after a subject; and between a subject and more.
_VERB_ANYWHERE, _VERB_AFTER_SUBJECT, _VERB_IN_THE_MIDDLE = 20, 1.5, 0.4


class ClauseOdds(NamedTuple):
    """For one phrase, or with an array in each field, for many."""

    probability: Any  # of the words as a clause
    least_tree_probability: Any  # that the words count as having as a noun phrase

    @classmethod
    def of(cls, phrases: Sequence["ClauseOdds"]) -> "ClauseOdds":
        return cls(*np.fromiter(chain.from_iterable(phrases), float, 2 * len(phrases)).reshape(-1, 2).T)

    def against(self, tree_probabilities: np.ndarray) -> np.ndarray:
        """The probability that each phrase is a noun phrase."""
        as_noun_phrase = np.maximum(tree_probabilities, self.least_tree_probability)
        return as_noun_phrase / (as_noun_phrase + self.probability)


NO_VERB, _SURELY_A_CLAUSE = ClauseOdds(0.0, 1.0), ClauseOdds(inf, 1.0)


def clause_odds(words: Sequence[Word], genitive: str) -> ClauseOdds:
    """The rival reading: any one of the words is a verb, and the words are independent."""
    before = words[0]
    odds, independent = [before.verb_odds], before.frequency
    for word in words[1:]:
        if marker := word.kind.marker:
            if word.kind.preposition == "by":
                odds[-1] = 0  # a participle: signed by
            elif marker.preposition and (len(odds) == 1 or marker.preposition == genitive):
                odds[-1] *= _BEFORE_PREPOSITION
        # A verb follows a noun, and tends to look the other number: dogs bark, dog barks.
        suits_verb = 0.2 if word.is_plural == before.is_plural else 3 + 40 * before.is_plural
        odds.append(word.verb_odds * before.noun_share * suits_verb)
        independent *= word.frequency
        before = word
    if len(words) == 1 or not (total := sum(odds)):
        return NO_VERB
    if has_subject(words) and any(_is_predicate(words, at, odds[at]) for at in range(1, len(words))):
        return _SURELY_A_CLAUSE
    is_plain_to_see = len(words) == 2 or words[0].kind.marker or max(odds) > _VERB_ANYWHERE
    return ClauseOdds(_CLAUSE_ODDS * total * independent, 0.0 if is_plain_to_see else _WEAKEST_LINK * independent)


def has_subject(words: Sequence[Word]) -> bool:
    """Whether they open as a sentence would, with an article, a determiner or a person."""
    first = words[0].kind if words else None
    return first is None or bool(first.determiner or first.is_owner or (first.marker and not first.marker.preposition))


def _is_predicate(words: Sequence[Word], at: int, odds: float) -> bool:
    """`the dog runs`, `my brother works in Rome`; but not `the car parks`."""
    follows_subject = words[at - 1].is_noun and words[at].is_plural != words[at - 1].is_plural
    least = _VERB_AFTER_SUBJECT if at == len(words) - 1 else _VERB_IN_THE_MIDDLE
    return follows_subject and min(words[at].verb_odds, odds) > least
