"""What gets a vector: word forms with their tags, and the most frequent phrases (Dinu and Baroni 2014, section 4)."""

from dataclasses import dataclass

import numpy as np

from xlgen.corpus.corpus import Corpus
from xlgen.corpus.text import LINE_END
from xlgen.languages.grammar import Grammar
from xlgen.languages.links import IS_ADJECTIVE
from xlgen.languages.tags import ADJ, ADP, DET, NOUN, PART, PUNCT

BREAK, DROPPED = -1, -2


@dataclass
class Phrases:
    """`words` are the (modifier, noun) units of each phrase; an occurrence runs from `starts` to `ends`, inclusive."""

    words: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    ids: np.ndarray


@dataclass
class Units:
    """`words` are (form, tag), most frequent first; `stream` has a word, `BREAK` or `DROPPED` for each token."""

    words: list[tuple[str, int]]
    counts: np.ndarray
    stream: np.ndarray
    phrases: dict[str, Phrases]


def find_units(corpus: Corpus, grammar: Grammar, min_count: int, max_words: int, max_phrases: int) -> Units:
    text, tags = corpus.text, np.where(corpus.tags == PART, ADJ, corpus.tags)
    keys = text.ids * np.int32(PUNCT + 1) + tags
    key_counts = np.bincount(keys)
    names: dict[int, tuple[str, int]] = {}
    totals: dict[tuple[str, int], int] = {}
    for key in np.flatnonzero(key_counts).tolist():
        word, tag = text.words[key // (PUNCT + 1)], key % (PUNCT + 1)
        marker = grammar.markers.get(word) if tag in (ADP, DET) else None
        if tag != PUNCT:
            names[key] = (marker.preposition, ADP) if marker and marker.preposition else (word, tag)
            totals[names[key]] = totals.get(names[key], 0) + int(key_counts[key])
    words = sorted((name for name in totals if totals[name] >= min_count), key=lambda name: -totals[name])[:max_words]
    numbers = {name: number for number, name in enumerate(words)}
    by_key = np.full(len(key_counts), DROPPED, np.int32)
    by_key[list(names)] = [numbers.get(name, DROPPED) for name in names.values()]
    stream = np.where(text.ids == LINE_END, BREAK, by_key[keys])

    heads, modifiers = corpus.attachments.edges()
    adjacent = IS_ADJECTIVE[corpus.attachments.links[modifiers]] & (abs(heads - modifiers) == 1) & (tags[heads] == NOUN)
    known = [numbers.get((preposition, ADP), DROPPED) for preposition in grammar.prepositions]
    prepositions = np.flatnonzero(np.isin(stream, known) & (stream >= 0))
    nouns = prepositions + 1 + (tags[prepositions + 1] == DET)
    prepositions, nouns = prepositions[tags[nouns] == NOUN], nouns[tags[nouns] == NOUN]
    phrases = {
        "AN": _frequent(stream, modifiers[adjacent], heads[adjacent], min_count, max_phrases),
        "PN": _frequent(stream, prepositions, nouns, min_count, max_phrases),
    }
    return Units(words, np.array([totals[name] for name in words], np.int64), stream, phrases)


def _frequent(stream: np.ndarray, modifiers: np.ndarray, nouns: np.ndarray, min_count: int, limit: int) -> Phrases:
    known = (stream[modifiers] >= 0) & (stream[nouns] >= 0)
    modifiers, nouns = modifiers[known], nouns[known]
    keys = stream[modifiers].astype(np.int64) << 32 | stream[nouns]
    distinct, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")[: min(limit, int((counts >= min_count).sum()))]
    ranks = np.full(len(distinct), -1, np.int32)
    ranks[order] = np.arange(len(order))
    kept = ranks[inverse] >= 0
    words = np.column_stack([distinct[order] >> 32, distinct[order] & 0xFFFFFFFF])
    starts, ends = np.minimum(modifiers, nouns)[kept], np.maximum(modifiers, nouns)[kept]
    return Phrases(words, starts, ends, ranks[inverse][kept])
