"""Whether words that parse as a noun phrase are rather a clause: `the dog runs`."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod

from xlgen.translate.words import Word

_CLAUSE_ODDS = 0.004  # that input with a possible verb is a clause, before its words are weighed
_BEFORE_PREPOSITION = 0.02  # a list's rows seldom have a verb there: fracture of the rib, supporti per clarinetto
_WEAKEST_LINK = 0.02  # of a tree against its words taken as independent; rare words say little against a link
# A word's odds of being a verb, over which it is one: anywhere; after a subject; and between a subject and more.
_VERB_ANYWHERE, _VERB_AFTER_SUBJECT, _VERB_IN_THE_MIDDLE = 20, 1.5, 0.4


def noun_phrase_probability(words: Sequence[Word], tree_probability: float, genitive: str) -> float:
    """The rival reading: any one of the words is a verb, and the words are independent."""
    if len(words) == 1 or not any(word.verb_odds for word in words):
        return 1.0
    odds = [words[0].verb_odds]
    for before, word in pairwise(words):
        # A verb follows a noun, and tends to look the other number: dogs bark, dog barks.
        suits_verb = 0.2 if word.is_plural == before.is_plural else 3 + 40 * before.is_plural
        odds.append(word.verb_odds * before.noun_share * suits_verb)
    for at, following in enumerate(words[1:]):
        preposition = following.kind.marker and following.kind.marker.preposition
        if following.kind.preposition == "by":
            odds[at] = 0  # a participle: signed by
        elif preposition and (at == 0 or preposition == genitive):
            odds[at] *= _BEFORE_PREPOSITION
    if has_subject(words) and any(_is_predicate(words, at, odds[at]) for at in range(1, len(words))):
        return 0.0
    is_plain_to_see = words[0].kind.marker or len(words) == 2 or max(odds) > _VERB_ANYWHERE
    lift = tree_probability / prod([word.frequency for word in words])
    return 1 / (1 + _CLAUSE_ODDS * sum(odds) / (lift if is_plain_to_see else max(lift, _WEAKEST_LINK)))


def has_subject(words: Sequence[Word]) -> bool:
    """Whether they open as a sentence would, with an article, a determiner or a person."""
    first = words[0].kind if words else None
    return first is None or bool(first.determiner or first.is_owner or (first.marker and not first.marker.preposition))


def _is_predicate(words: Sequence[Word], at: int, odds: float) -> bool:
    """`the dog runs`, `my brother works in Rome`; but not `the car parks`."""
    follows_subject = words[at - 1].is_noun and words[at].is_plural != words[at - 1].is_plural
    least = _VERB_AFTER_SUBJECT if at == len(words) - 1 else _VERB_IN_THE_MIDDLE
    return follows_subject and min(words[at].verb_odds, odds) > least
