"""The vocabularies of two imported spaces, and the pairs of words that their alignment starts from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlgen.errors import XlgenError
from xlgen.translate.word_translator import word_key

MIN_SEEDS = 20
_MAX_IDENTICAL = 5000
_MAX_HELD_OUT = 1000
_ENOUGH_TO_START = 500
_ENOUGH_TO_MEASURE = 100


class Vocabulary:
    """One word for each set of spellings that differ only in letter case. `file_rows` says where each came from."""

    def __init__(self, words: Sequence[str]) -> None:
        chosen: dict[str, int] = {}
        for row, word in enumerate(words):
            first = chosen.setdefault(word_key(word), row)
            # Files list words by frequency. A lower-case form that is not far rarer is the ordinary word.
            if first != row and word.islower() and not words[first].islower() and row < 5 * first + 100:
                chosen[word_key(word)] = row
        self.file_rows = np.fromiter(chosen.values(), np.intp)
        self.words = [words[row] for row in chosen.values()]
        self.rows = {key: row for row, key in enumerate(chosen)}


@dataclass
class Seeds:
    """Pairs of rows, each of shape (pairs, 2). `start` begins self-learning, and is None without it."""

    listed: np.ndarray
    training: np.ndarray
    held_out: np.ndarray
    start: np.ndarray | None
    guessed: int


def find_pairs(entries: Sequence[tuple[str, str]], source: Vocabulary, target: Vocabulary) -> np.ndarray:
    rows = ((source.rows.get(word_key(a), -1), target.rows.get(word_key(b), -1)) for a, b in entries)
    return np.array([pair for pair in dict.fromkeys(rows) if min(pair) >= 0], np.intp).reshape(-1, 2)


def check_dictionary(entries: Sequence[tuple[str, str]], source: Vocabulary, target: Vocabulary, name: str) -> None:
    usable, backwards = len(find_pairs(entries, source, target)), len(find_pairs(entries, target, source))
    if backwards > 2 * usable:
        raise XlgenError(
            f"{name}: {usable:,} of its {len(entries):,} pairs have vectors, but {backwards:,} would if read "
            "backwards. Swap its columns, or the two vector files."
        )
    if not usable:
        raise XlgenError(
            f"{name}: none of its {len(entries):,} pairs has a vector on both sides. Check its languages and --limit."
        )


def identical_pairs(source: Vocabulary, target: Vocabulary) -> np.ndarray:
    """The most frequent words that are spelled alike in both languages."""
    shared = [(row, target.rows[key]) for key, row in source.rows.items() if key in target.rows]
    return np.array(sorted(shared, key=max)[:_MAX_IDENTICAL], np.intp).reshape(-1, 2)


def split_seeds(listed: np.ndarray, guessed: np.ndarray | None) -> Seeds:
    """Hold out a fifth of the source words, of the `listed` pairs or else of the `guessed` ones for self-learning."""
    pairs = listed if len(listed) or guessed is None else guessed
    words = np.random.default_rng(0).permutation(np.unique(pairs[:, 0]))
    count = max(1, len(words) // 5)
    if guessed is not None and len(listed) and len(guessed) >= _ENOUGH_TO_START:
        count = max(count, _ENOUGH_TO_MEASURE)  # A small dictionary is then worth more as a test than as a start.
    is_held = np.isin(pairs[:, 0], words[: min(count, _MAX_HELD_OUT)])
    held_out, training = pairs[is_held], listed[~is_held] if len(listed) else listed
    if guessed is None:
        return Seeds(listed, training, held_out, None, 0)
    start = np.unique(np.vstack([training, without(guessed, held_out)]), axis=0)
    return Seeds(listed, training, held_out, start, len(guessed))


def without(pairs: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The pairs that share no word with `others`."""
    return pairs[~np.isin(pairs[:, 0], others[:, 0]) & ~np.isin(pairs[:, 1], others[:, 1])]
