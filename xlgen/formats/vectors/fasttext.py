"""fastText's .bin models. Only the words asked for are computed, so a model of many gigabytes opens quickly."""

import io
import struct
from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np

from xlgen.errors import XlgenError, require_gensim
from xlgen.formats.streams import AnyPath, open_bytes
from xlgen.formats.vectors.word2vec import Rows

MAGIC = struct.pack("<i", 793712314)


def read_model(path: AnyPath, limit: int | None) -> Rows:
    with open_bytes(path) as stream:
        try:
            *_, buckets, shortest, longest, _, _ = _unpack(stream, "<14id")
            entries, word_count, _, _, pruned = _unpack(stream, "<3i2q")
            words = [_read_entry(stream) for _ in range(entries)][:word_count][:limit]
            stream.read(8 * max(pruned, 0))
            is_quantised, *shape = _unpack(stream, "<?2q")
            table = None if is_quantised else _read_table(stream, shape[0], shape[1])
        except (struct.error, ValueError, OverflowError) as error:
            raise XlgenError(f"{path} is a fastText model that is cut short or damaged. Download it again.") from error
    if table is None or len(table) != word_count + buckets:
        raise XlgenError(f"{path} is a quantised or damaged fastText model. Use the full .bin file, or the .vec file.")
    return words, with_subwords(words, table[:word_count], table[word_count:], shortest, longest)


def with_subwords(
    words: Sequence[bytes], word_rows: np.ndarray, ngram_rows: np.ndarray, shortest: int, longest: int
) -> np.ndarray:
    """Each word's vector: the mean of its own row and those of its character n-grams (Bojanowski et al. 2017)."""
    require_gensim("A fastText model", "use its .vec file")
    from gensim.models.fasttext import ft_ngram_hashes

    matrix = np.array(word_rows[: len(words)], np.float32)
    if len(ngram_rows) and longest >= max(shortest, 1):
        for word, row in zip(words, matrix, strict=True):
            ngrams = ft_ngram_hashes(word.decode(errors="replace"), shortest, longest, len(ngram_rows))
            row += ngram_rows[ngrams].sum(axis=0)
            row /= len(ngrams) + 1
    return matrix


def _unpack(stream: BinaryIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, stream.read(struct.calcsize(layout)))


def _read_entry(stream: BinaryIO) -> bytes:
    word = bytearray()
    while (byte := stream.read(1)) not in (b"\0", b""):
        word += byte
    _unpack(stream, "<qb")  # Its count and its kind.
    return bytes(word)


def _read_table(stream: BinaryIO, rows: int, dimensions: int) -> np.ndarray:
    if isinstance(stream, io.BufferedReader):
        return np.asarray(np.memmap(stream, "<f4", "r", stream.tell(), (rows, dimensions)))
    return np.frombuffer(stream.read(4 * rows * dimensions), "<f4").reshape(rows, dimensions)
