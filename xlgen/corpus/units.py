"""What gets a vector: word forms with their tags, and the most frequent phrases (Dinu and Baroni 2014, section 4)."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from xlgen.corpus.attachments import Attachments
from xlgen.corpus.corpus import Corpus
from xlgen.corpus.stretches import Tallies, Tally, count_rows, map_text, sum_rows
from xlgen.corpus.text import LINE_END, Text
from xlgen.languages.grammar import Grammar
from xlgen.languages.links import IS_ADJECTIVE
from xlgen.languages.tags import ADJ, ADP, DET, NOUN, PART, PUNCT, TAGS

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


class _Occurrences(NamedTuple):
    """The phrases of one kind in a stretch: the distinct ones, and each occurrence's row among them and its place."""

    tally: Tally
    rows: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


def find_units(
    corpus: Corpus, grammar: Grammar, min_count: int, max_words: int, max_phrases: int, executor: Executor | None = None
) -> Units:
    text, attachments = corpus.text, corpus.attachments
    counts = sum_rows(map_text(_count_tags, text, executor, [corpus.tags]), text, len(TAGS))
    totals, table = _number_words(text, counts, grammar, min_count, max_words)
    prepositions = [unit for unit, (word, tag) in enumerate(totals) if tag == ADP and word in grammar.prepositions]
    by_token = (corpus.tags, attachments.offsets, attachments.links)
    stream = np.empty(len(text.ids), np.int32)
    found: dict[str, list[_Occurrences]] = {"AN": [], "PN": []}
    for (span, _), (own, phrases) in map_text(
        partial(_find_in_stretch, prepositions), text, executor, by_token, [table]
    ):
        stream[span] = own
        for relation, occurrences in phrases.items():
            found[relation].append(occurrences)
    firsts = [span.start for span, _ in text.stretches]
    frequent = {relation: _frequent(parts, firsts, min_count, max_phrases) for relation, parts in found.items()}
    return Units(list(totals), np.array(list(totals.values()), np.int64), stream, frequent)


def _plain(tags: np.ndarray) -> np.ndarray:
    return np.where(tags == PART, ADJ, tags)


def _count_tags(ids: np.ndarray, tags: np.ndarray) -> np.ndarray:
    return count_rows(ids, _plain(tags), len(TAGS))


def _number_words(
    text: Text, counts: np.ndarray, grammar: Grammar, min_count: int, max_words: int
) -> tuple[dict[tuple[str, int], int], np.ndarray]:
    """The words with their counts, most frequent first; and the unit of each token under each tag."""
    rows, tags = np.nonzero(counts[:, :PUNCT])
    names: list[tuple[str, int]] = []
    totals: dict[tuple[str, int], int] = {}
    for row, tag, count in zip(rows.tolist(), tags.tolist(), counts[rows, tags].tolist(), strict=True):
        word = text.words[row]
        marker = grammar.markers.get(word) if tag in (ADP, DET) else None
        names.append(name := (marker.preposition, ADP) if marker and marker.preposition else (word, tag))
        totals[name] = totals.get(name, 0) + count
    words = sorted((name for name in totals if totals[name] >= min_count), key=lambda name: -totals[name])[:max_words]
    numbers = {name: number for number, name in enumerate(words)}
    table = np.full(counts.shape, DROPPED, np.int32)
    table[rows, tags] = [numbers.get(name, DROPPED) for name in names]
    table[LINE_END] = BREAK
    return {name: totals[name] for name in words}, table


def _find_in_stretch(
    known: list[int], ids: np.ndarray, tags: np.ndarray, offsets: np.ndarray, links: np.ndarray, table: np.ndarray
) -> tuple[np.ndarray, dict[str, _Occurrences]]:
    """`known` are the units of prepositions."""
    tags = _plain(tags)
    stream = table.take(ids * np.int64(len(TAGS)) + tags)
    heads, modifiers = Attachments(offsets, links).edges()
    adjacent = IS_ADJECTIVE[links[modifiers]] & (abs(heads - modifiers) == 1) & (tags[heads] == NOUN)
    prepositions = np.flatnonzero(np.isin(stream, known))
    nouns = prepositions + 1 + (tags[prepositions + 1] == DET)
    is_whole = tags[nouns] == NOUN
    return stream, {
        "AN": _occurrences(stream, modifiers[adjacent], heads[adjacent]),
        "PN": _occurrences(stream, prepositions[is_whole], nouns[is_whole]),
    }


def _occurrences(stream: np.ndarray, modifiers: np.ndarray, nouns: np.ndarray) -> _Occurrences:
    known = (stream[modifiers] >= 0) & (stream[nouns] >= 0)
    modifiers, nouns = modifiers[known].astype(np.int32), nouns[known].astype(np.int32)
    keys = stream[modifiers].astype(np.int64) << 32 | stream[nouns]
    distinct, rows, counts = np.unique(keys, return_inverse=True, return_counts=True)
    places = np.minimum(modifiers, nouns), np.maximum(modifiers, nouns)
    return _Occurrences(Tally(distinct, counts), rows.astype(np.int32), *places)


def _frequent(parts: list[_Occurrences], firsts: list[int], min_count: int, limit: int) -> Phrases:
    """`firsts` says where each part's stretch starts in the text."""
    tallies = Tallies()
    for part in parts:
        tallies.add(part.tally)
    distinct, counts = tallies.total()
    order = np.argsort(-counts, kind="stable")[: min(limit, int((counts >= min_count).sum()))]
    ranks = np.full(len(distinct), -1, np.int32)
    ranks[order] = np.arange(len(order))
    columns = [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.int32))]
    for part, first in zip(parts, np.array(firsts, np.int64), strict=True):
        ids = ranks[distinct.searchsorted(part.tally.keys)][part.rows]
        columns.append((first + part.starts[ids >= 0], first + part.ends[ids >= 0], ids[ids >= 0]))
    words = np.column_stack([distinct[order] >> 32, distinct[order] & 0xFFFFFFFF])
    return Phrases(words, *map(np.concatenate, zip(*columns, strict=True)))
