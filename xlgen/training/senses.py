"""What is known of a word's senses: the clue words that call for a translation, and the word that it negates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlgen.languages.grammar import Grammar
from xlgen.languages.tags import ADJ
from xlgen.training.dictionary import Translatable
from xlgen.training.finder import Finder, match_pair

_SHORTEST_STEM = 4


class Senses(NamedTuple):
    """`clues` has the entries of a word, of its translation and of a clue; `opposites`, of a word and of its stem.

    Shapes: (3, clues), in order, and (2, words).
    """

    clues: np.ndarray
    opposites: np.ndarray


def describe_senses(side: int, rows: Sequence[Translatable], finders: Sequence[Finder], grammar: Grammar) -> Senses:
    finder = finders[side]
    clues = {
        (pair[side], pair[1 - side], clue)
        for row in rows
        if row.clues[side]
        for pair in match_pair(row.words, row.pos, finders)
        for word in row.clues[side].split()
        for clue in finder.find(word)
        if finder.lexemes[clue].pos <= ADJ
    }
    opposites = [
        (entry, stem)
        for entry, lexeme in enumerate(finder.lexemes)
        for prefix in grammar.opposite_prefixes
        if lexeme.lemma.startswith(prefix) and len(lexeme.lemma) >= len(prefix) + _SHORTEST_STEM
        for stem in finder.find(lexeme.lemma.removeprefix(prefix), lexeme.pos)[:1]
    ]
    return Senses(np.array(sorted(clues), np.intp).reshape(-1, 3).T, np.array(opposites, np.intp).reshape(-1, 2).T)
