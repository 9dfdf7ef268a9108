"""Training text as numbered tokens."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from xlgen.corpus.vocabulary import Sentence, Vocabulary
from xlgen.errors import XlgenError
from xlgen.sentences.mapping.loose_lines import pair_lines
from xlgen.sentences.model import Language
from xlgen.sentences.text.masks import mask_pairs
from xlgen.sentences.text.style import Style, lower_openings
from xlgen.sentences.text.tokens import clean, keep_short, learn_tokenizers, source_key

MAX_WINDOW = 100
MAX_ENTRY_TOKENS = 7
ENTRY_WEIGHT = 4  # A dictionary entry counts as this many sentences, so that one bad link cannot outvote it.

Lines = Sequence[str]


def check_lengths(sources: Lines, targets: Lines) -> None:
    if isinstance(sources, str) or isinstance(targets, str):
        raise XlgenError("Sentences must come as lists of lines, not as one string or a path. Read the files first.")
    for line in chain(sources, targets):
        if not isinstance(line, str):
            raise XlgenError(f"Each sentence must be a string, and {line!r} is not. Leave out such pairs.")
    if len(sources) != len(targets):
        raise XlgenError(
            f"There are {len(sources)} source lines but {len(targets)} target lines. They must be as many."
        )


class Bitext:
    """`pairs` holds each distinct sentence pair or dictionary entry once, with its `tokens` and `weights`.

    `order` is the text itself, as indices of `pairs`, and `seeds` the dictionary's entries of one token a side.
    """

    def __init__(self, sources: Lines, targets: Lines, dictionary: Sequence[tuple[str, str]], window: int) -> None:
        if not 0 <= window <= MAX_WINDOW:
            raise XlgenError(f"The window is {window} lines. Choose one from 0 to {MAX_WINDOW}.")
        if window and sources and targets:
            found = pair_lines(sources, targets, window, dictionary)
            notice = f"Found {len(found):,} pairs among {len(sources):,} source and {len(targets):,} target lines."
            logging.getLogger("xlgen").info(notice)
            sources, targets = [sources[line] for line, _ in found], [targets[line] for _, line in found]
        check_lengths(sources, targets)
        self.style = Style.learn(sources, targets)
        self._tokenizers = learn_tokenizers(sources, targets)
        text = self.tokenize(sources, targets)
        entries = [(self._tokenizers[0].split(source), self._tokenizers[1].split(word)) for source, word in dictionary]
        rows = text + [entry for entry in entries if all(0 < len(side) <= MAX_ENTRY_TOKENS for side in entry)]

        keys = [[source_key(token) for token in source] for source, _ in rows]
        self.source = Language(self._tokenizers[0], Vocabulary(key for line in keys for key in line))
        self.target = Language(self._tokenizers[1], Vocabulary(token for _, target in rows for token in target))
        encoded = [
            (self.source.vocabulary.encode(source), self.target.vocabulary.encode(target))
            for source, (_, target) in zip(keys, rows, strict=True)
        ]
        counts = Counter(encoded[: len(text)] + encoded[len(text) :] * ENTRY_WEIGHT)
        self.pairs, self.weights = list(counts), np.array(list(counts.values()))
        self.tokens = list(dict(zip(encoded, rows, strict=True)).values())
        numbers = {pair: number for number, pair in enumerate(self.pairs)}
        self.order = [numbers[pair] for pair in encoded[: len(text)]]
        self.seeds = {(a[0], b[0]) for a, b in encoded[len(text) :] if len(a) == len(b) == 1}

    @property
    def sides(self) -> tuple[list[Sentence], list[Sentence]]:
        """The sources and the targets of `pairs`."""
        return [source for source, _ in self.pairs], [target for _, target in self.pairs]

    def tokenize(self, sources: Lines, targets: Lines) -> list[tuple[list[str], ...]]:
        """The pairs that can be learned from."""
        check_lengths(sources, targets)
        sources, targets = mask_pairs(sources, targets)
        lowered = lower_openings([clean(line) for line in targets])
        split_source, split_target = (tokenizer.split for tokenizer in self._tokenizers)
        return keep_short(list(zip(map(split_source, sources), map(split_target, lowered), strict=True)))
