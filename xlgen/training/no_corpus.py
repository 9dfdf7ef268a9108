"""Stand-ins for what a corpus tells, for a side that has only vectors."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from xlgen.corpus.corpus import Corpus
from xlgen.corpus.text import Text, number_tokens
from xlgen.formats.vectors import read_vectors
from xlgen.languages.lexicon import NAME
from xlgen.languages.links import ADJECTIVE_AFTER, ADJECTIVE_BEFORE, BARE, prepositional
from xlgen.languages.tokens import tokenise
from xlgen.training.inventory import Inventories
from xlgen.training.monolingual import Counted, Edges, count_side
from xlgen.training.resources import Resources

_USUAL, _POSSIBLE, _RARE = 100, 10, 1


def vocabulary_text(file: Path, max_words: int) -> Text:
    """A word a line, as often as Zipf's law gives for its rank: vector files list frequent words first."""
    words = [word for word in read_vectors(file, max_words).words if tokenise(word) == [word]]
    return number_tokens([(word for rank, word in enumerate(words, 1) for _ in range(len(words) // rank))])


def assume_counts(
    side: int, corpus: Corpus, inventories: Inventories, language: Resources, adjective_side: str
) -> Counted:
    """The counts of `vocabulary_text`, with links as the config and the grammar suggest them."""
    grammar = language.grammar
    nouns = {BARE: _USUAL if grammar.compounds_precede else _RARE}
    for index, preposition in enumerate(grammar.prepositions):
        count = _USUAL if preposition == grammar.genitive else _POSSIBLE
        nouns |= {prepositional(index, False): count, prepositional(index, True): count // 2}
    links = {link + plural: count for link, count in nouns.items() for plural in (0, 1)}
    usual, rare = (ADJECTIVE_BEFORE, ADJECTIVE_AFTER)[:: 1 if adjective_side == "before" else -1]
    links |= {usual: _USUAL * _POSSIBLE, rare: _POSSIBLE}
    names = np.full(len(links), NAME)  # links between names count towards the totals alone
    counted = count_side(side, corpus, inventories, language)
    edges = Edges(names, names, np.array(list(links)), np.array(list(links.values())))
    return replace(counted, edges=edges, description=counted.description | {"tokens_read": 0})
