"""The order of a noun phrase, as the corpus tagger, the translator's parser and term extraction all read it."""

from collections.abc import Sequence
from typing import TypeVar

from xlgen.languages.grammar import DEFINITE, Grammar, Marker
from xlgen.languages.links import prepositional

Noun = TypeVar("Noun")
_LEAST_SHARE_AFTER = 0.2  # of adjectives: English has a few after their noun, but no rule that puts them there


def compound_head(nouns: Sequence[Noun], compounds_precede: bool) -> Noun:
    """The head of nouns that stand side by side: the `line` of `production line`, the `motore` of `motore diesel`."""
    return nouns[-1 if compounds_precede else 0]


def adjectives_may_follow(after: float, before: float) -> bool:
    """From the counts of adjectives just after a noun, and just before one."""
    return bool(after > _LEAST_SHARE_AFTER * (after + before))


def link_after(marker: Marker, grammar: Grammar) -> int:
    """The link of a singular noun that a preposition, or its contraction with an article, introduces."""
    return prepositional(grammar.prepositions.index(marker.preposition), marker.article == DEFINITE)
