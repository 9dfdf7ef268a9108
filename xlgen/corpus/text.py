"""A corpus as an array of token numbers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from xlgen.formats.streams import AnyPath
from xlgen.formats.tagged_text import TaggedWord, read_tagged
from xlgen.formats.text import read_lines
from xlgen.languages.tags import tag_named
from xlgen.languages.tokens import tokenise
from xlgen.parallel.shards import map_shards

LINE_END = 0
_TAG_MARK = "\x1f"  # a space to the tokeniser, so never part of a token
_SHARD_SIZE = 8_000_000  # characters
_STRETCH_TOKENS = 1 << 21
_LONGEST_TOKEN = 60

Line = str | list[TaggedWord]


class Stretch(NamedTuple):
    """Whole lines of a text: where they lie in `ids`, and the rows of `tokens` that they use, in rising order."""

    span: slice
    rows: np.ndarray


@dataclass
class Text:
    """`ids` index `tokens`, which keep their letter case and any given tag. Every line ends in `LINE_END`."""

    tokens: list[str]
    ids: np.ndarray
    file_ends: np.ndarray

    @cached_property
    def spellings(self) -> list[str]:
        return [token.partition(_TAG_MARK)[0] for token in self.tokens]

    @cached_property
    def words(self) -> list[str]:
        return [spelling.lower() for spelling in self.spellings]

    @cached_property
    def counts(self) -> np.ndarray:
        return count_values(self.ids, len(self.tokens))

    @cached_property
    def stretches(self) -> list[Stretch]:
        found, start = [], 0
        while start < len(self.ids):
            end = min(start + _STRETCH_TOKENS, len(self.ids))
            while self.ids[end - 1] != LINE_END:
                end += 1
            is_used = np.zeros(len(self.tokens), np.bool_)
            is_used[self.ids[start:end]] = True
            found.append(Stretch(slice(start, end), np.flatnonzero(is_used).astype(np.int32)))
            start = end
        return found

    def given_tags(self) -> list[int | None]:
        return [int(token.partition(_TAG_MARK)[2]) if _TAG_MARK in token else None for token in self.tokens]

    def span(self, file: int) -> slice:
        """Where the nth file's tokens lie."""
        return slice(int(self.file_ends[file - 1]) if file else 0, int(self.file_ends[file]))


def count_values(values: np.ndarray, size: int, lowest: int = 0) -> np.ndarray:
    """How often each of `size` numbers from `lowest` on occurs. Unlike `np.bincount`, it makes no whole 64-bit copy."""
    counts = np.zeros(size, np.int64)
    for start in range(0, len(values), _STRETCH_TOKENS):
        counts += np.bincount(values[start : start + _STRETCH_TOKENS] - lowest, minlength=size)
    return counts


def read_text(
    paths: Sequence[AnyPath], executor: Executor | None = None, advance: Callable[[int], object] = int
) -> Text:
    """Tokenise plain, CoNLL-U or `word_TAG` files. `advance` hears how many more tokens are done."""
    return number_tokens((read_tagged(path) or read_lines(path) for path in paths), executor, advance)


def number_tokens(
    files: Iterable[Iterable[Line]], executor: Executor | None = None, advance: Callable[[int], object] = int
) -> Text:
    numbers = _new_numbering()
    parts = [np.empty(0, np.int32)]
    sizes: list[int] = []
    # One map over all the files, so that no worker waits at the end of each.
    shards = ((file, shard) for file, lines in enumerate(files) for shard in _shards(lines))
    for file, tokens, ids in map_shards(_number_shard, shards, executor):
        parts.append(_numbered(tokens, numbers).take(ids))
        sizes += [0] * (file + 1 - len(sizes))
        sizes[file] += len(ids)
        advance(len(ids))
    return Text(list(numbers), np.concatenate(parts), np.cumsum(sizes))


def _numbered(tokens: list[str], numbers: dict[str, int]) -> np.ndarray:
    return np.fromiter(map(numbers.__getitem__, tokens), np.int32, len(tokens))


def _new_numbering() -> dict[str, int]:
    return defaultdict(count(LINE_END + 1).__next__, {"": LINE_END})


def _shards(lines: Iterable[Line]) -> Iterator[list[Line]]:
    shard: list[Line] = []
    size = 0
    for line in lines:
        shard.append(line)
        size += 1 + len(line) * (1 if isinstance(line, str) else 20)
        if size > _SHARD_SIZE:
            yield shard
            shard, size = [], 0
    yield shard


def _number_shard(shard: tuple[int, list[Line]]) -> tuple[int, list[str], np.ndarray]:
    """No token spans a space, so each distinct piece between spaces is tokenised only once."""
    file, lines = shard
    pieces, numbers = _new_numbering(), _new_numbering()
    split = ([*(line.split() if isinstance(line, str) else _tagged_tokens(line)), ""] for line in lines)
    piece_ids = np.fromiter(map(pieces.__getitem__, chain.from_iterable(split)), np.int32)
    is_tagged = bool(lines) and not isinstance(lines[0], str)
    tokens = [tokenise(piece) if piece and not is_tagged else [piece] for piece in pieces]
    kept = [token if len(token) <= _LONGEST_TOKEN else "…" for token in chain.from_iterable(tokens)]
    piece_tokens, sizes = _numbered(kept, numbers), np.fromiter(map(len, tokens), np.intp, len(tokens))
    lengths = sizes[piece_ids]
    shifts = np.repeat(sizes.cumsum()[piece_ids] - lengths.cumsum(), lengths)
    return file, list(numbers), piece_tokens[np.arange(len(shifts)) + shifts]


def _tagged_tokens(sentence: list[TaggedWord]) -> Iterator[str]:
    for word in sentence:
        tag = tag_named(word.tag)
        for token in tokenise(word.word):
            yield token if tag is None else f"{token}{_TAG_MARK}{tag}"
