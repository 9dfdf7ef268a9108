"""One language's vectors of words and phrases: trained on its corpus, or imported."""

from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

from xlgen.corpus.corpus import Corpus
from xlgen.corpus.units import Units, find_units
from xlgen.errors import XlgenError
from xlgen.parallel.cache import Advance
from xlgen.spaces.cbow import CbowSettings, train_cbow
from xlgen.spaces.count import train_count
from xlgen.spaces.space import Space
from xlgen.training.imported_space import import_space
from xlgen.training.resources import Resources


class Limits(NamedTuple):
    """Which words and phrases get a vector."""

    min_count: int
    max_words: int
    phrases: int


def build_cbow_space(
    corpus: Corpus,
    language: Resources,
    limits: Limits,
    settings: CbowSettings,
    *,
    scratch: Path,
    timed: Callable[[float], object],
    executor: Executor | None,
    advance: Advance = int,
) -> Space:
    return train_cbow(_units(corpus, language, limits, executor), settings, scratch, advance, timed)


def build_count_space(
    corpus: Corpus,
    language: Resources,
    limits: Limits,
    dimensions: int,
    window: int,
    seed: int,
    *,
    executor: Executor | None,
    advance: Advance = int,
) -> Space:
    return train_count(_units(corpus, language, limits, executor), dimensions, window, seed, executor, advance)


def build_imported_space(
    corpus: Corpus, language: Resources, limits: Limits, file: Path, window: int, has_text: bool
) -> Space:
    if has_text:
        units = _units(corpus, language, limits)
    else:
        units = find_units(corpus, language.grammar, 1, limits.max_words, limits.phrases)
    return import_space(file, limits.max_words, corpus, units, window)


def _units(corpus: Corpus, language: Resources, limits: Limits, executor: Executor | None = None) -> Units:
    units = find_units(corpus, language.grammar, *limits, executor)
    if not len(units.phrases["AN"].words):
        raise XlgenError(
            f"The {language.grammar.name} text repeats no adjective-noun phrase. Check its language, or add text."
        )
    return units
