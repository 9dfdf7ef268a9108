"""Where terms of several words occur, and what parallel text translates them as."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from xlgen.corpus.text import Text
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import NAME
from xlgen.languages.tokens import key_of

_HASHES = 1 << 24


def find_term_spans(lexemes: Sequence[Lexeme], text: Text, end: int | None = None) -> Iterator[np.ndarray]:
    """The start, the length and the lexeme of each occurrence before `end`, some at a time. Shape: (3, occurrences)."""
    numbers: dict[str, int] = {}
    lowered = np.array([numbers.setdefault(word, len(numbers)) for word in text.words], np.int32)
    terms: dict[tuple[int, ...], int] = {}
    for index, lexeme in enumerate(lexemes):
        for form in lexeme.cells_by_form() if " " in lexeme.lemma else ():
            words = tuple(numbers.get(word, -1) for word in key_of(form).split())
            if words not in terms or lexemes[terms[words]].pos > lexeme.pos:  # of homographs, the noun
                terms[words] = index
    terms = {words: index for words, index in terms.items() if min(words) >= 0 and len(words) > 1}
    lengths = np.zeros(_HASHES, np.uint16)  # as bits, by a hash of the first two words
    for words in terms:
        lengths[(words[0] * 4099 + words[1]) % _HASHES] |= 1 << min(len(words), 15)
    for span, _ in text.stretches:
        if end is not None and span.start >= end:
            return
        own = lowered.take(text.ids[span][: None if end is None else end - span.start])
        possible = lengths.take((own[:-1] * np.int32(4099) + own[1:]) & (_HASHES - 1))
        openings = np.flatnonzero(possible)
        for length in range(2, 16):
            starts = openings[possible[openings] >> length & 1 > 0]
            windows = own.take(starts[:, None] + np.arange(length), mode="clip").tolist()
            found = np.array([terms.get(tuple(words), -1) for words in windows], np.int64)
            yield np.array([starts + span.start, np.full(len(starts), length), found])[:, found >= 0]


def align_terms(
    positions: np.ndarray, entries: Sequence[np.ndarray], lexemes: Sequence[Sequence[Lexeme]], texts: Sequence[Text]
) -> list[sparse.csr_array]:
    """By source side, how often all of a term's linked words go to one word or one term.

    `positions` and `entries` are those of the word links, by side. A term that is translated in some other way counts
    towards `NAME`, which is never a candidate.
    """
    ends = [int(own.max(initial=-1)) + 1 for own in positions]
    none = np.empty((3, 0), np.int64)
    spans = [np.hstack([none, *find_term_spans(*side)]) for side in zip(lexemes, texts, ends, strict=True)]
    counts = []
    for side, other in (0, 1), (1, 0):
        units, unit_entries = _units(spans[other], positions[other], entries[other], ends[other])
        rows = np.full(ends[side], -1)
        rows[positions[side]] = np.arange(len(units))
        starts, lengths, terms = spans[side]
        first, last, targets = np.full(len(starts), np.inf), np.full(len(starts), -1), np.full(len(starts), NAME)
        for offset in range(lengths.max(initial=0)):
            own = np.flatnonzero((lengths > offset) & (rows.take(starts + offset, mode="clip") >= 0))
            links = rows[starts[own] + offset]
            first[own], last[own] = np.minimum(first[own], units[links]), np.maximum(last[own], units[links])
            targets[own] = unit_entries[links]
        targets = np.where((first == last) & (targets > NAME), targets, NAME)
        shape = len(lexemes[side]), len(lexemes[other])
        counts.append(sparse.csr_array((np.ones(len(terms), np.float32), (terms, targets)), shape))
    return counts


def _units(spans: np.ndarray, positions: np.ndarray, entries: np.ndarray, end: int) -> tuple[np.ndarray, np.ndarray]:
    """For each linked token, where the longest term around it starts and its entry; or else the token's own."""
    covering = np.full(end, -1, np.int32)
    for length in np.unique(spans[1]):
        own = np.flatnonzero(spans[1] == length)
        covering[spans[0, own, None] + np.arange(length)] = own[:, None]
    found, units, unit_entries = covering[positions], positions.copy(), entries.copy()
    units[found >= 0], unit_entries[found >= 0] = spans[::2, found[found >= 0]]
    return units, unit_entries
