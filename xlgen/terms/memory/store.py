"""A learned memory as arrays, which are read in place: in a folder that `xlgen learn` wrote, or just made."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath
from xlgen.model.folder import ModelFolder, save_model

KIND = "memory"
MAX_TERM_WORDS = 5


class Variant(NamedTuple):
    """One wording of a term. `forms` are (term, translation, the row of an example) as most often written."""

    count: int  # type: ignore[assignment]
    forms: Sequence[tuple[str, str, int]]


class _Texts:
    """Strings by row, and the rows that have a key. Only checksums of the keys are kept, so a row may be a stray."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._text, self._starts = arrays[f"{name}.text"].data, arrays[f"{name}.starts"].data
        self._checksums, self._rows = arrays[f"{name}.checksums"].data, arrays[f"{name}.rows"].data

    @staticmethod
    def pack(keyed: Iterable[tuple[str, str]], name: str) -> dict[str, np.ndarray]:
        checksums, texts = [], []
        for key, text in keyed:
            checksums.append(_checksum(key))
            texts.append(text.encode())
        rows = np.argsort(np.array(checksums, np.uint32), kind="stable").astype(np.uint32)
        return {
            f"{name}.text": np.frombuffer(b"".join(texts), np.uint8),
            f"{name}.starts": np.cumsum([0, *map(len, texts)], dtype=np.int64),
            f"{name}.checksums": np.array(checksums, np.uint32)[rows],
            f"{name}.rows": rows,
        }

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, row: int) -> str:
        return str(self._text[self._starts[row] : self._starts[row + 1]], "utf-8", "replace")

    def rows(self, key: str) -> Sequence[int]:
        checksum = _checksum(key)
        first = bisect_left(self._checksums, checksum)
        return self._rows[first : bisect_right(self._checksums, checksum, first)].tolist()


def _checksum(key: str) -> int:
    return crc32(key.encode(errors="replace"))


def pack_segments(texts: Sequence[str], keys: Iterable[str], language: str) -> dict[str, np.ndarray]:
    return _Texts.pack(zip(keys, texts, strict=True), f"{language}.segments")


def pack_terms(terms: Iterable[tuple[str, Sequence[Variant]]], language: str) -> dict[str, np.ndarray]:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    return _Texts.pack(((key, encode([key, *variants])) for key, variants in terms), f"{language}.terms")


class Memory:
    """It serves both directions: a method's `language` is the source. `digest` names its segments."""

    def __init__(self, arrays: Mapping[str, np.ndarray], languages: Sequence[str], digest: str) -> None:
        self.arrays, self.languages, self.digest = arrays, list(languages), digest

    @classmethod
    def open(cls, path: AnyPath, languages: Sequence[str]) -> "Memory":
        folder = ModelFolder(Path(path).resolve(), KIND)
        if sorted(folder.manifest["languages"]) != sorted(languages):
            own, wanted = (" and ".join(pair) for pair in (folder.manifest["languages"], languages))
            raise XlgenError(f"{path} is a memory of {own}, not of {wanted}. Give a memory of this pair.")
        return cls(folder, folder.manifest["languages"], folder.manifest["digest"])

    def save(self, path: AnyPath) -> None:
        manifest = {"languages": self.languages, "segments": len(self), "digest": self.digest}
        save_model(path, KIND, manifest, self.arrays)

    def __len__(self) -> int:
        return len(self._segments[self.languages[0]])

    def __reduce__(self) -> tuple[Any, ...]:
        return Memory, (self.arrays, self.languages, self.digest)

    def pair(self, row: int, language: str) -> tuple[str, str]:
        other = self.languages[language == self.languages[0]]
        return self._segments[language][row], self._segments[other][row]

    def pairs(self, language: str) -> list[tuple[str, str]]:
        return [self.pair(row, language) for row in range(len(self))]

    def pairs_near(self, key: str, language: str) -> Iterator[tuple[str, str]]:
        """The segments whose source has this key, and now and then another."""
        return (self.pair(row, language) for row in self._segments[language].rows(key))

    def variants(self, lemmas: str, language: str) -> list[Variant]:
        terms = self._terms[language]
        for row in terms.rows(lemmas):
            key, *variants = json.loads(terms[row])
            if key == lemmas:
                return [Variant(*variant) for variant in variants]
        return []

    @cached_property
    def _segments(self) -> dict[str, _Texts]:
        return {language: _Texts(self.arrays, f"{language}.segments") for language in self.languages}

    @cached_property
    def _terms(self) -> dict[str, _Texts]:
        return {language: _Texts(self.arrays, f"{language}.terms") for language in self.languages}
