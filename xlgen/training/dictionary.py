"""A config's dictionaries: pairs of words with weights, and senses with clue words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from xlgen.errors import XlgenError
from xlgen.formats.dictionary import read_dictionary_rows
from xlgen.languages.tags import ADV, TAGS
from xlgen.training.finder import Finder, match_pair


class Translatable(NamedTuple):
    """A row of the nth `file`. A part of speech is None where the dictionary gives none.

    `clues` are, for each side, words that call for this translation when they stand with the word.
    """

    words: tuple[str, str]
    pos: tuple[int | None, int | None]
    weight: float
    file: int = 0
    clues: tuple[str, str] = ("", "")

    def reversed(self) -> "Translatable":
        return Translatable(self.words[::-1], self.pos[::-1], self.weight, self.file, self.clues[::-1])


def read_translatables(
    paths: Sequence[Path], languages: tuple[str, str], senses: Sequence[Path | None] = ()
) -> list[Translatable]:
    """Dictionary rows, then those of each side's `senses`, which go from a word of that side to its clues."""
    found = [
        _translatable(file, *cells)
        for file, path in enumerate(paths)
        for cells in read_dictionary_rows(path, languages=languages)
    ]
    for path, codes in zip(senses, (languages, (languages[1], languages[0])), strict=False):
        for word, translation, *rest in read_dictionary_rows(path, languages=codes) if path else ():
            if not rest:
                raise XlgenError(f"{path}: {word!r} has no clue words. Put them in a last column, with spaces between.")
            row = _translatable(len(paths), word, translation, *rest[:-1])._replace(clues=(rest[-1], ""))
            found.append(row if codes == languages else row.reversed())
    return found


def match_dictionary(rows: Iterable[Translatable], finders: Sequence[Finder]) -> dict[tuple[int, int], float]:
    """The weight of each pair of lexemes. Files that agree add up; within one file, the heaviest row counts."""
    by_file: dict[tuple[int, tuple[int, int]], float] = defaultdict(float)
    for row in rows:
        for pair in match_pair(row.words, row.pos, finders):
            by_file[row.file, pair] = max(by_file[row.file, pair], row.weight)
    weights: dict[tuple[int, int], float] = defaultdict(float)
    for (_, pair), weight in by_file.items():
        weights[pair] += weight
    return weights


def _translatable(file: int, source: str, target: str, *rest: str) -> Translatable:
    """Any further columns that are parts of speech or a positive number are taken as such."""
    tags = [TAGS.index(cell.upper()) for cell in rest if cell.upper() in TAGS[: ADV + 1]]
    weights = [float(cell) for cell in rest if cell.replace(".", "", 1).isdecimal() and float(cell)]
    pos = (tags[0], tags[-1]) if tags else (None, None)
    return Translatable((source, target), pos, weights[0] if weights else 1.0, file)
