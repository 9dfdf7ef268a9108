"""Which tags each distinct token may have, before any context is seen: by the lexicon, or else by its ending."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from xlgen.corpus.text import Text
from xlgen.languages.analogy import Analogy
from xlgen.languages.grammar import Grammar
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ, NOUN, NUM, PROPN, PUNCT
from xlgen.parallel.shards import map_shards

SLOTS = 4  # tags a word may have
_SHARD_ROWS = 50_000


class _Shard(NamedTuple):
    """Tokens with the same few initials, and the lexicon's weights for the tags of those that it lists."""

    spellings: list[str]
    given_tags: list[int | None]
    counts: list[int]
    listed: dict[str, dict[int, float]]


def tag_priors(
    text: Text, grammar: Grammar, lexemes: Sequence[Lexeme], analogy: Analogy, executor: Executor | None
) -> tuple[np.ndarray, np.ndarray]:
    """For each token, its possible tags and their probabilities. Shapes: (tokens, slots).

    Shards go by initial, which keeps a word with its other forms and letter cases: all that a guess looks at.
    """
    listed: dict[str, dict[int, float]] = defaultdict(dict)
    for lexeme in lexemes:
        forms = lexeme.cells_by_form()
        for form in forms.keys() - grammar.closed_words:
            listed[form][lexeme.pos] = listed[form].get(lexeme.pos, 0) + lexeme.weight / len(forms) ** 0.5
    owners = np.array([ord(word[:1] or " ") for word in text.words]) % (len(text.words) // _SHARD_ROWS + 1)
    groups, given_tags = [np.flatnonzero(owners == owner) for owner in np.unique(owners)], text.given_tags()

    def shard(group: np.ndarray) -> _Shard:
        rows = group.tolist()
        own = {word: listed[word] for word in map(text.words.__getitem__, rows) if word in listed}
        return _Shard(
            [text.spellings[row] for row in rows], [given_tags[row] for row in rows], text.counts[group].tolist(), own
        )

    choices, prior = np.empty((len(owners), SLOTS), np.uint8), np.empty((len(owners), SLOTS))
    found = map_shards(partial(_shard_priors, grammar, analogy), map(shard, groups), executor)
    for group, own in zip(groups, found, strict=True):
        choices[group], prior[group] = own
    return choices, prior


def _shard_priors(grammar: Grammar, analogy: Analogy, shard: _Shard) -> tuple[np.ndarray, np.ndarray]:
    spellings, given_tags, listed = shard.spellings, shard.given_tags, shard.listed
    counts = dict(zip(spellings, shard.counts, strict=True))

    @cache
    def guessed(word: str) -> dict[int, float]:
        weights = {NOUN: 0.02, ADJ: 0.02}
        for probability, lexeme, _ in analogy.analyse(word, counts.get):
            weights[lexeme.pos] = weights.get(lexeme.pos, 0) + probability
        return weights

    cells: list[int] = []
    tags: list[int] = []
    values: list[float] = []
    for row, (spelling, word, given) in enumerate(zip(spellings, map(str.lower, spellings), given_tags, strict=True)):
        weights: dict[int, float]
        if given is not None:
            weights = {given: 1}
        elif not word[:1].isalpha():
            weights = {NUM if word[:1].isdigit() else PUNCT: 1}
        elif word in grammar.function_words:
            total = sum(listed.get(word, {}).values())
            weights = {tag: 0.2 * weight / total for tag, weight in listed.get(word, {}).items()}
            weights |= dict.fromkeys(grammar.function_words[word], 1.0)
        elif word in listed:
            weights = listed[word]
        elif len(word) < 3 or (spelling != word and counts.get(word, 0) < counts[spelling]):
            weights = {PROPN: 1}
        else:
            weights = guessed(word)
        cells += [row * SLOTS] * len(weights)
        tags += weights
        values += weights.values()
    # Each token's likeliest tags fill its slots.
    order = np.lexsort((np.negative(values), np.array(cells)))
    slots = np.arange(len(cells)) - np.searchsorted(cells, cells)
    kept, filled = order[slots < SLOTS], (cells + slots)[slots < SLOTS]
    choices = np.zeros((len(spellings), SLOTS), np.uint8)
    prior = np.zeros(choices.shape)
    choices.flat[filled], prior.flat[filled] = np.array(tags)[kept], np.array(values)[kept]
    return choices, prior / prior.sum(axis=1, keepdims=True)
