"""The user's glossaries and memories, from whatever they were given as."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from xlgen.arguments import is_missing
from xlgen.errors import XlgenError
from xlgen.formats import memories as memory_files
from xlgen.formats.memories import OtherLanguagesError, Pair, Segments, clean_pairs, read_segments
from xlgen.formats.streams import AnyPath, name_of, plain_suffix
from xlgen.formats.term_entries import Entry, Termbase
from xlgen.model.folder import MANIFEST
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import GivenPairs
from xlgen.terms.memory.store import Memory
from xlgen.terms.orientation import runs_backwards
from xlgen.terms.stack import WordingStack
from xlgen.terms.term_index import TermIndex


class UserWording:
    """It is pickled for workers, so it holds no part of a model. The `termbases` run in the translator's direction."""

    def __init__(self, termbases: Sequence[Termbase] = (), memories: Sequence[Memory] = ()) -> None:
        self.termbases, self.memories = termbases, memories

    @cached_property
    def index(self) -> TermIndex:
        return TermIndex(self.termbases)

    def __reduce__(self) -> tuple[Any, ...]:
        return UserWording, (self.termbases, self.memories)

    def stack(self, direction: Direction) -> WordingStack:
        return WordingStack(self.index if self.termbases else None, self.memories, direction)

    def reversed(self) -> "UserWording":
        return UserWording([termbase.reversed() for termbase in self.termbases], self.memories)

    def fingerprint(self) -> list[str]:
        """What a translator's signature is computed from."""
        terms = [json.dumps(termbase.entries).encode() for termbase in self.termbases]
        return [sha256(text).hexdigest() for text in terms] + [memory.digest for memory in self.memories]


def read_user_wording(
    glossary: GivenPairs | None, memory: GivenPairs | None, direction: Direction, encoding: str | None = None
) -> UserWording | None:
    termbases = read_glossaries(glossary, (direction.source.code, direction.target.code), encoding)
    for number, termbase in enumerate(termbases):
        if not termbase.names_languages and runs_backwards(termbase.entries, direction):
            termbases[number] = termbase.reversed()
    wording = UserWording(termbases, read_memories(memory, direction, encoding))
    wording.index.report_conflicts()
    return wording if wording.termbases or wording.memories else None


def read_glossaries(glossary: GivenPairs | None, languages: tuple[str, str], encoding: str | None) -> list[Termbase]:
    """The pairs that were given as such come first, and then each file."""
    from xlgen.formats.termbases import clean_term, read_termbase

    paths, pairs = _paths_and_pairs(glossary, "glossary")
    cleaned = ((clean_term(source), clean_term(target)) for source, target in pairs)
    entries = [Entry(source, target) for source, target in cleaned if source and target]
    given = [Termbase("the given pairs", entries)] if entries else []
    return given + [read_termbase(path, languages, encoding) for path in paths]


def read_memories(memory: GivenPairs | None, direction: Direction, encoding: str | None = None) -> list[Memory]:
    """Each saved memory as it is, and one that is learned from all the rest, in the place of the first of those."""
    paths, given = _paths_and_pairs(memory, "memory")
    languages = direction.source.code, direction.target.code
    memories = [Memory.open(path, languages) for path in paths if is_saved_memory(path)]
    files = [path for path in paths if not is_saved_memory(path)]
    if pairs := read_memory_pairs([*files, *given], direction, encoding):
        from xlgen.terms.memory.learning import learn_memory

        memories.insert(paths.index(files[0]) if files else len(memories), learn_memory(pairs, direction))
    return memories


def read_memory_pairs(memory: GivenPairs, direction: Direction, encoding: str | None = None) -> list[Pair]:
    """The segments of files, folders, saved memories and pairs, all in this direction."""
    paths, given = _paths_and_pairs(memory, "memory")
    languages = direction.source.code, direction.target.code
    read = []
    for path in paths:
        if is_saved_memory(path):
            read.append(Segments(Memory.open(path, languages).pairs(languages[0]), names_languages=True))
            continue
        is_folder = Path(path).is_dir()
        found = (
            list(_read_folder(path, languages, encoding)) if is_folder else [read_segments(path, languages, encoding)]
        )
        if not any(segments.pairs for segments in found):
            raise XlgenError(f"{name_of(path)} holds no finished translation. Give a memory that has some.")
        read += found
    pairs: list[Pair] = []
    for segments in [*read, Segments(clean_pairs(given), names_languages=False)]:
        is_backwards = not segments.names_languages and runs_backwards(segments.pairs, direction)
        pairs += [(target, source) for source, target in segments.pairs] if is_backwards else segments.pairs
    return pairs


def is_saved_memory(path: AnyPath) -> bool:
    return Path(path, MANIFEST).is_file()


def _read_folder(path: AnyPath, languages: tuple[str, str], encoding: str | None) -> Iterator[Segments]:
    """A project keeps the catalogues of all its languages in one folder, so those of others are passed over."""
    for file in sorted(Path(path).rglob("*")):
        if plain_suffix(file) in memory_files.SUFFIXES and file.is_file():
            with suppress(OtherLanguagesError):
                yield read_segments(file, languages, encoding)


def _paths_and_pairs(given: GivenPairs | None, argument: str) -> tuple[list[AnyPath], list[Pair]]:
    remedy = f"Pass {argument}= a path, a dict, or a list of paths or of (source, target) pairs."
    if given is None or isinstance(given, str | os.PathLike):
        return [] if given is None else [given], []
    if not isinstance(given, Iterable):
        raise XlgenError(f"{given!r:.60} is no {argument}. {remedy}")
    paths: list[AnyPath] = []
    pairs: list[Pair] = []
    items: Iterable[Any] = given.items() if hasattr(given, "items") else given
    for item in items:
        if isinstance(item, str | os.PathLike):
            paths.append(item)
            continue
        pair = tuple(item) if isinstance(item, Iterable) else ()
        filled = [cell for cell in pair if not is_missing(cell)]
        if len(pair) != 2 or not all(isinstance(cell, str) for cell in filled):
            raise XlgenError(f"{item!r:.60} is not a pair of texts. {remedy}")
        if len(filled) == 2:
            pairs.append((filled[0], filled[1]))
    return paths, pairs
