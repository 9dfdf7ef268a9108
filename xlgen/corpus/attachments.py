"""Which noun each adjective or noun of a tagged text modifies, where adjacency leaves little doubt."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from xlgen.corpus.lemmas import Lemmatised
from xlgen.corpus.stretches import map_text
from xlgen.corpus.text import Text
from xlgen.jit import njit
from xlgen.languages.grammar import DEFINITE, Grammar
from xlgen.languages.links import ADJECTIVE_AFTER, ADJECTIVE_BEFORE, BARE
from xlgen.languages.noun_phrases import adjectives_may_follow, link_after
from xlgen.languages.tags import ADJ, ADP, ADV, DET, NOUN, NUM, PART, PLURAL_CELLS, PROPN


@dataclass
class Attachments:
    """For each token, the distance to its head (0 if none is known) and its link."""

    offsets: np.ndarray
    links: np.ndarray

    def edges(self) -> tuple[np.ndarray, np.ndarray]:
        """The positions of heads and of their modifiers."""
        modifiers = np.flatnonzero(self.offsets != 0)
        return modifiers + self.offsets[modifiers], modifiers


def attach(
    text: Text, tags: np.ndarray, lemmas: Lemmatised, grammar: Grammar, executor: Executor | None = None
) -> Attachments:
    opens = np.zeros(len(text.words), np.uint8)  # the link that a preposition opens
    definite = np.zeros(len(text.words), np.bool_)
    for row, word in enumerate(text.words):
        if marker := grammar.markers.get(word):
            definite[row] = marker.article == DEFINITE
            if marker.preposition:
                opens[row] = link_after(marker, grammar)
    after, before = sum((_adjective_sides(tags[span]) for span, _ in text.stretches), np.zeros(2, np.int64))
    work = partial(_attach_stretch, grammar.compounds_precede, adjectives_may_follow(int(after), int(before)))
    offsets, links = np.empty(len(tags), np.int8), np.empty(len(tags), np.uint8)
    for (span, _), found in map_text(work, text, executor, (tags, lemmas.entries, lemmas.cells), (opens, definite)):
        offsets[span], links[span] = found
    return Attachments(offsets, links)


def _is_noun(tags: np.ndarray) -> np.ndarray:
    return (tags == NOUN) | (tags == PROPN)


def _adjective_sides(tags: np.ndarray) -> np.ndarray:
    """How many adjectives stand just after a noun, and how many just before one."""
    return np.array([np.count_nonzero((tags == ADJ) & np.roll(_is_noun(tags), shift)) for shift in (1, -1)])


def _attach_stretch(
    compounds_precede: bool,
    adjectives_follow: bool,
    ids: np.ndarray,
    tags: np.ndarray,
    entries: np.ndarray,
    cells: np.ndarray,
    opens: np.ndarray,
    definite: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    offsets, links = _attach(ids, tags, _is_noun(tags), cells, opens, definite, compounds_precede, adjectives_follow)
    heads, modifiers = Attachments(offsets, links).edges()
    offsets[modifiers[(entries[heads] < 0) | (entries[modifiers] < 0)]] = 0
    return offsets, links


@njit(cache=True, nogil=True)
def _attach(
    ids: np.ndarray,
    tags: np.ndarray,
    is_noun: np.ndarray,
    cells: np.ndarray,
    opens: np.ndarray,
    definite: np.ndarray,
    compounds_precede: bool,
    adjectives_follow: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """The text ends in a line end, which stops every scan, also one that wraps round from position 0."""
    offsets, links = np.zeros(len(ids), np.int8), np.zeros(len(ids), np.uint8)
    last_head, last_end = -1, -2
    for noun in np.flatnonzero(is_noun):
        plural = cells[noun] & ~PLURAL_CELLS == 0
        if is_noun[noun + 1 if compounds_precede else noun - 1]:
            offsets[noun], links[noun] = 1 if compounds_precede else -1, BARE + plural
            continue
        start = noun
        while compounds_precede and is_noun[start - 1] and noun - start < 5:
            start -= 1
        is_compound = start < noun  # then the head of an adjective before it is in doubt
        while noun - start < 8 and not offsets[start - 1] and cells[start - 1] & cells[noun]:
            opener = tags[start - 2]
            is_modifier = tags[start - 1] == PART and not adjectives_follow and opener in (DET, ADJ, NUM)
            if tags[start - 1] != ADJ and not is_modifier:
                break
            start -= 1
            if not is_compound:
                offsets[start], links[start] = noun - start, ADJECTIVE_BEFORE
        has_article = tags[start - 1] == DET and not opens[ids[start - 1]]
        marker = start - 1 - has_article
        is_plain = not has_article or definite[ids[start - 1]]
        if marker - 1 == last_end and opens[ids[marker]] and tags[marker] in (ADP, DET) and is_plain:
            offsets[noun], links[noun] = last_head - noun, opens[ids[marker]] + plural
            if has_article and not definite[ids[marker]]:
                links[noun] += 2
        end = noun
        while adjectives_follow and end - noun < 5:
            adjective = end + 1 + (tags[end + 1] == ADV)
            if tags[adjective] not in (ADJ, PART) or not cells[adjective] & cells[noun]:
                break
            end = adjective
            if tags[end - 1] != ADV:
                offsets[end], links[end] = noun - end, ADJECTIVE_AFTER
        last_head, last_end = int(noun), int(end)
    return offsets, links
