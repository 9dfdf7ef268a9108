"""Telling the kinds of vector file apart, and the checks that they share."""

import codecs
import logging
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, name_of, open_bytes, refuse_foreign_file, refuse_web_page
from xlgen.formats.text import check_encoding
from xlgen.formats.vectors import fasttext, gensim_files, word2vec

_HEAD_SIZE = 1 << 18


class Vectors(NamedTuple):
    """Distinct words in file order, and their rows as float32, shape (words, dimensions)."""

    words: list[str]
    matrix: np.ndarray


def read_vectors(path: AnyPath, limit: int | None = None, encoding: str | None = None) -> Vectors:
    """Read the first `limit` rows of a word2vec (text or binary), GloVe, fastText or gensim file, plain or compressed.

    Repeated words and all-zero rows are left out and counted in a notice. A damaged file is refused.
    """
    if limit is not None and limit < 1:
        raise XlgenError(f"The vocabulary limit must be at least 1, not {limit}.")
    encoding = check_encoding(encoding or "utf-8")
    name = name_of(path)
    with open_bytes(path) as stream:
        head = stream.read(_HEAD_SIZE)
        refuse_foreign_file(head, path)
        refuse_web_page(head[:200].decode(errors="replace"), path)
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise XlgenError(f"{name} is in UTF-16, which vector files cannot be. Save it as UTF-8.")
        if head.startswith(fasttext.MAGIC):
            words, matrix = fasttext.read_model(path, limit)
        elif head.startswith(gensim_files.MAGIC):
            words, matrix = gensim_files.read_saved(path, limit)
        else:
            words, matrix = word2vec.read_rows(head.removeprefix(codecs.BOM_UTF8), stream, name, limit)
    return _usable_rows(words, matrix, name, encoding)


def _usable_rows(raw_words: list[bytes], matrix: np.ndarray, name: str, encoding: str) -> Vectors:
    lengths = np.einsum("ij,ij->i", matrix, matrix)
    if not np.isfinite(lengths).all():
        row = int(np.argmin(np.isfinite(lengths)))
        raise XlgenError(
            f"{name}, row {row + 1:,} of {len(matrix):,}: the vector of {raw_words[row].decode(errors='replace')!r} "
            "holds NaN, infinity or a huge value. Train or export the vectors again."
        )
    rows: dict[str, int] = {}
    unreadable = 0
    for row in np.flatnonzero(lengths).tolist():
        try:
            rows.setdefault(normalize("NFC", raw_words[row].decode(encoding)), row)
        except UnicodeError:
            unreadable += 1
    zeros = len(lengths) - np.count_nonzero(lengths)
    left_out = {
        "repeated word(s), keeping the first of each": len(matrix) - zeros - unreadable - len(rows),
        "all-zero row(s)": zeros,
        f"word(s) that are not {encoding} (see --encoding)": unreadable,
    }
    if not rows:
        raise XlgenError(f"{name} holds no usable vector. Name a word2vec, GloVe, fastText or gensim file.")
    if len(rows) < len(matrix):
        counts = "; ".join(f"{count:,} {what}" for what, count in left_out.items() if count)
        logging.getLogger("xlgen").warning(f"{name}: left out {counts}.")
        matrix = matrix[list(rows.values())]
    return Vectors(list(rows), matrix)
