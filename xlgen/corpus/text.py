"""A corpus as an array of token numbers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from xlgen.corpus.shards import map_shards
from xlgen.formats.streams import AnyPath
from xlgen.formats.tagged_text import TaggedWord, read_tagged
from xlgen.formats.text import read_lines
from xlgen.languages.tags import tag_named
from xlgen.languages.tokens import tokenise

LINE_END = 0
_TAG_MARK = "\x1f"  # a space to the tokeniser, so never part of a token
_SHARD_SIZE = 4_000_000
_LONGEST_TOKEN = 60

Line = str | list[TaggedWord]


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
        return np.bincount(self.ids, minlength=len(self.tokens))

    def given_tags(self) -> list[int | None]:
        return [int(tag) if tag else None for tag in (token.partition(_TAG_MARK)[2] for token in self.tokens)]

    def span(self, file: int) -> slice:
        """Where the nth file's tokens lie."""
        return slice(int(self.file_ends[file - 1]) if file else 0, int(self.file_ends[file]))


def read_text(
    paths: Sequence[AnyPath], executor: Executor | None = None, advance: Callable[[int], object] = int
) -> Text:
    """Tokenise plain, CoNLL-U or `word_TAG` files. `advance` hears how many more tokens are done."""
    return number_tokens((read_tagged(path) or read_lines(path) for path in paths), executor, advance)


def number_tokens(
    files: Iterable[Iterable[Line]], executor: Executor | None = None, advance: Callable[[int], object] = int
) -> Text:
    numbers = _new_numbering()
    parts, file_ends = [np.empty(0, np.int32)], []
    for lines in files:
        for tokens, ids in map_shards(_number_shard, _shards(lines), executor):
            kept = (numbers[token if len(token) <= _LONGEST_TOKEN else "…"] for token in tokens)
            parts.append(np.fromiter(kept, np.int32, len(tokens))[ids])
            advance(len(ids))
        file_ends.append(sum(map(len, parts)))
    return Text(list(numbers), np.concatenate(parts), np.array(file_ends))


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


def _number_shard(lines: list[Line]) -> tuple[list[str], np.ndarray]:
    tokens: list[str] = []
    for line in lines:
        tokens += tokenise(line) if isinstance(line, str) else _tagged_tokens(line)
        tokens.append("")
    numbers = _new_numbering()
    ids = np.fromiter(map(numbers.__getitem__, tokens), np.int32, len(tokens))
    return list(numbers), ids


def _tagged_tokens(sentence: list[TaggedWord]) -> Iterator[str]:
    for word in sentence:
        tag = tag_named(word.tag)
        for token in tokenise(word.word):
            yield token if tag is None else f"{token}{_TAG_MARK}{tag}"
