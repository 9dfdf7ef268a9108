"""What gensim's `save` writes. It is a pickle, so it is read as inert records: no code named in it is ever run."""

import os
import pickle
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, open_bytes
from xlgen.formats.vectors.fasttext import with_subwords
from xlgen.formats.vectors.word2vec import Rows

MAGIC = tuple(pickle.PROTO + bytes([protocol]) for protocol in range(2, 6))


class _Record:
    """Stands in for every class and function of a pickle, and only keeps what it is given."""

    arguments: tuple[Any, ...] = ()
    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, key: Any, value: Any) -> None:
        pass

    def extend(self, items: Any) -> None:
        pass


class _InertUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        # A class of its own each time, since a pickle can set attributes on it.
        return type("Record", (_Record,), {})


def read_saved(path: AnyPath, limit: int | None) -> Rows:
    """The vectors of a saved KeyedVectors, Word2Vec or FastText object."""
    with open_bytes(path) as stream:
        try:
            return _rows(_InertUnpickler(stream, encoding="latin1").load().state, os.fspath(path), limit)
        except XlgenError:
            raise
        except (pickle.PickleError, AttributeError, BadZipFile, EOFError, LookupError, TypeError, ValueError) as error:
            raise XlgenError(
                f"{path} is cut short, or is a pickle that holds no gensim vectors. "
                "Save them again with `save` or `save_word2vec_format`."
            ) from error


def _rows(fields: dict[str, Any], stem: str, limit: int | None) -> Rows:
    if "wv" in fields:
        fields, stem = fields["wv"].state, f"{stem}.wv"
    keys = fields.get("index_to_key") or fields["index2word"]
    words = [_word(key) for key in keys[:limit]]
    if "bucket" in fields:
        own, ngrams = _array(fields, "vectors_vocab", stem), _array(fields, "vectors_ngrams", stem)
        return words, with_subwords(words, own, ngrams, fields["min_n"], fields["max_n"])
    matrix = _array(fields, "vectors", stem)
    if matrix.ndim != 2 or len(matrix) != len(keys):
        raise XlgenError(f"{stem} has {len(keys):,} words but {len(matrix):,} vectors. Copy all its files again.")
    return words, np.array(matrix[:limit], np.float32)


def _word(key: Any) -> bytes:
    text = key.arguments[1].decode("utf-32-le") if isinstance(key, _Record) else str(key)  # A NumPy string.
    return text.encode(errors="surrogatepass")


def _array(fields: dict[str, Any], name: str, stem: str) -> np.ndarray:
    if name in fields.get("__numpys", ()):
        return _array_beside(f"{stem}.{name}")
    record = fields[name]
    if record.state is None:
        data, dtype, shape, order = record.arguments[:4]
    else:
        _, shape, dtype, is_fortran, data = record.state
        order = "F" if is_fortran else "C"
    data = data.arguments[0] if isinstance(data, _Record) else data  # Protocol 2 keeps bytes as Latin-1 text.
    buffer = data.encode("latin1") if isinstance(data, str) else data
    return np.frombuffer(buffer, dtype.state[1] + dtype.arguments[0]).reshape(shape, order=order)


def _array_beside(stem: str) -> np.ndarray:
    if Path(f"{stem}.npz").is_file():
        with np.load(f"{stem}.npz", allow_pickle=False) as archive:
            return archive["val"]
    if not Path(f"{stem}.npy").is_file():
        raise XlgenError(f"{stem}.npy is missing: gensim keeps large arrays in files of their own. Copy it too.")
    return np.asarray(np.load(f"{stem}.npy", mmap_mode="r", allow_pickle=False))
