"""The work of each stage: for the most part, one step done for both languages or in both directions."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from xlgen.corpus.attachments import attach
from xlgen.corpus.corpus import Corpus
from xlgen.corpus.lemmas import lemmatise
from xlgen.corpus.tagger import tag_text
from xlgen.corpus.text import Text, read_text
from xlgen.corpus.units import Units, find_units
from xlgen.errors import XlgenError
from xlgen.formats.references import Reference, read_references, reverse_references
from xlgen.formats.strings import StringMap
from xlgen.formats.vectors import read_vectors
from xlgen.languages.speller import Speller
from xlgen.model.features import FEATURE_NAMES
from xlgen.model.phrases import VECTOR_SCALE
from xlgen.parallel.cache import Advance
from xlgen.spaces.cbow import CbowSettings, train_cbow
from xlgen.spaces.count import train_count
from xlgen.spaces.space import Space
from xlgen.training.attachment_tables import phrase_link_arrays, proposal_arrays
from xlgen.training.bilingual import Linked, describe_links, dictionary_matrix, link_matrix
from xlgen.training.candidates import Candidates, Likeness, find_likeness, measure_hubness, pool_candidates
from xlgen.training.config import Config
from xlgen.training.context import train_context
from xlgen.training.fitting import Fitter, References
from xlgen.training.imported_space import import_space
from xlgen.training.inventory import Finder, Inventory, Translatable
from xlgen.training.monolingual import Counted, language_arrays, link_totals
from xlgen.training.paper_space import form_pairs
from xlgen.training.resources import Resources
from xlgen.training.senses import Senses, describe_senses
from xlgen.training.shared_space import FEWEST_SEEDS, LemmaSpace, choose_seeds, lemma_space
from xlgen.training.term_links import link_terms

POOLED_EVIDENCE = ("links", "dictionary", "spelling", "vectors")
_CHECKED_VECTORS = 100
_HELD_OUT = 8  # one seed in this many
_WAYS = (slice(None), slice(None, None, -1))  # a pair of things, source first, in each direction

Arrays = dict[str, np.ndarray]
Limits = tuple[int, int, int]  # the least count of a unit, and the most words and phrases


@dataclass
class Bilingual:
    """`dictionaries` are by source side. `function_words` are the dictionary's rows for prepositions."""

    dictionaries: list[sparse.csr_array]
    linked: list[Linked]
    seeds: np.ndarray
    function_words: list[Translatable]
    held_out: np.ndarray  # pairs kept out of `seeds`, to calibrate on
    term_links: list[sparse.csr_array]  # by source side
    senses: list[Senses]  # by source side


def check_inputs(dictionary: Sequence[Translatable], references: Sequence[References], config: Config) -> None:
    """What can be refused before the long work."""
    if len(dictionary) < FEWEST_SEEDS:
        names = ", ".join(map(str, config.dictionary))
        raise XlgenError(f"{names} has {len(dictionary)} pairs, and at least {FEWEST_SEEDS} are needed. Add more.")
    for side in (config.source, config.target):
        if side.vectors:
            read_vectors(side.vectors, min(config.max_words, _CHECKED_VECTORS))
    if config.encoder:
        from xlgen.spaces.encoder import check_encoder

        check_encoder()
    if not references[0]:
        logging.getLogger("xlgen").info("No `references`: the confidence is calibrated on held-out dictionary entries.")


def read_all_references(paths: Sequence[Path], codes: tuple[str, str]) -> list[References]:
    """By source side: each file serves both directions."""
    forward: dict[str, list[Reference]] = {}
    for path in paths:
        for source, alternatives in read_references(path, languages=codes).items():
            forward.setdefault(source.lower(), []).extend(alternatives)
    return [forward, reverse_references(forward)]


def tokenise(paths: Sequence[Path], executor: Executor | None, advance: Advance) -> Text:
    text = read_text(paths, executor, advance)
    for file, path in enumerate(paths):
        if not text.ids[text.span(file)].any():
            raise XlgenError(f"{path} holds no text. Fill it, or take it out of the config.")
    return text


def annotate(text: Text, language: Resources, advance: Advance, executor: Executor | None = None) -> Corpus:
    known = language.grammar, language.lexemes, language.analogy
    tags = tag_text(text, *known, advance, executor)
    lemmas = lemmatise(text, tags, *known, language.frequencies.get, executor)
    return Corpus(text, tags, lemmas, attach(text, tags, lemmas, language.grammar, executor))


def build_space(
    scratch: Path,
    timed: Callable[[float], object],
    corpus: Corpus,
    language: Resources,
    limits: Limits,
    settings: CbowSettings,
    advance: Advance,
    executor: Executor | None,
) -> Space:
    return train_cbow(_units(corpus, language, limits, executor), settings, scratch, advance, timed)


def build_count_space(
    corpus: Corpus,
    language: Resources,
    limits: Limits,
    settings: Sequence[int],
    advance: Advance,
    executor: Executor | None,
) -> Space:
    dimensions, window, seed = settings
    return train_count(_units(corpus, language, limits, executor), dimensions, window, seed, executor, advance)


def build_imported_space(
    corpus: Corpus, language: Resources, limits: Limits, file: Path, window: int, has_text: bool
) -> Space:
    units = _units(corpus, language, limits) if has_text else find_units(corpus, language.grammar, 1, *limits[1:])
    return import_space(file, limits[1], corpus, units, window)


def _units(corpus: Corpus, language: Resources, limits: Limits, executor: Executor | None = None) -> Units:
    units = find_units(corpus, language.grammar, *limits, executor)
    if not len(units.phrases["AN"].words):
        raise XlgenError(
            f"The {language.grammar.name} text repeats no adjective-noun phrase. Check its language, or add text."
        )
    return units


def gather_bilingual(
    links: np.ndarray | None,
    corpora: Sequence[Corpus],
    inventories: Sequence[Inventory],
    resources: Sequence[Resources],
    rows: Sequence[Translatable],
    holds_out: bool,
) -> Bilingual:
    positions = np.empty((2, 0), np.int64) if links is None else links.T
    linked = [describe_links(*side) for side in zip(positions, corpora, inventories, resources, strict=True)]
    lexemes = [inventory.lexemes for inventory in inventories]
    finders = [Finder(own) for own in lexemes]
    dictionary = dictionary_matrix(rows, finders, inventories)
    seeds = choose_seeds(dictionary, link_matrix(linked, inventories), inventories)
    function_words = [row for row in rows if row.words[0] in resources[0].grammar.prepositions]
    is_held = (np.arange(len(seeds)) % _HELD_OUT == _HELD_OUT - 1) & holds_out
    return Bilingual(
        [dictionary, sparse.csr_array(dictionary.T)],
        linked,
        seeds[~is_held],
        function_words,
        seeds[is_held],
        link_terms(positions, [own.entries for own in linked], lexemes, [corpus.text for corpus in corpora]),
        [describe_senses(side, rows, finders, resources[side].grammar) for side in (0, 1)],
    )


def align_lemmas(
    spaces: Sequence[Space],
    inventories: Sequence[Inventory],
    encoded: Sequence[np.ndarray],
    bilingual: Bilingual,
    sizes: Sequence[int],
) -> LemmaSpace:
    return lemma_space(spaces, inventories, encoded, bilingual.seeds, *sizes)


def pair_forms(spaces: Sequence[Space], inventories: Sequence[Inventory], bilingual: Bilingual) -> np.ndarray:
    return form_pairs(spaces, inventories, bilingual.seeds)


def find_hubness(side: int, space: LemmaSpace) -> list[np.ndarray]:
    return [measure_hubness(*vectors[_WAYS[side]]) for vectors in (space.corpus, space.encoder)]


def find_neighbours(
    side: int,
    inventories: Sequence[Inventory],
    spellers: Sequence[Speller],
    space: LemmaSpace,
    hubnesses: Sequence[Sequence[np.ndarray]],
) -> Likeness:
    way = _WAYS[side]
    return find_likeness(inventories[way], spellers[side], [space.corpus[way], space.encoder[way]], hubnesses[way])


def pool_both_ways(
    inventories: Sequence[Inventory], bilingual: Bilingual, likenesses: Sequence[Likeness], without: Sequence[str]
) -> list[Candidates]:
    by_side = zip(_WAYS, bilingual.dictionaries, bilingual.senses, bilingual.term_links, likenesses, strict=True)
    return [
        pool_candidates(inventories[way], dictionary, senses, bilingual.linked[way], term_links, likeness, without)
        for way, dictionary, senses, term_links, likeness in by_side
    ]


def fit_context(
    role: int,
    space: LemmaSpace,
    counted: Sequence[Counted],
    bilingual: Bilingual,
    candidates: Sequence[Candidates],
    seed: int,
) -> Arrays:
    return train_context(role, space.context, [side.edges for side in counted], bilingual.linked, candidates, seed)


def join_arrays(parts: Sequence[Arrays]) -> Arrays:
    return {name: array for part in parts for name, array in part.items()}


def pack_tables(
    resources: Sequence[Resources],
    inventories: Sequence[Inventory],
    spellers: Sequence[Speller],
    counted: Sequence[Counted],
    bilingual: Bilingual,
    space: LemmaSpace,
    most_pairs: int,
) -> tuple[Arrays, dict[str, Any]]:
    """The parts of the model that no scorer affects, and the manifest's description of the languages."""
    arrays: Arrays = {}
    for side, way in enumerate(_WAYS):
        language, name = resources[side], "-".join(own.code for own in resources[way])
        shares = _plain_shares(bilingual.linked[way], bilingual.dictionaries[side])
        arrays |= language_arrays(language, inventories[side], counted[side], shares, most_pairs)
        arrays[f"{language.code}.vectors"] = np.rint(space.context[side] * VECTOR_SCALE).clip(-127, 127).astype(np.int8)
        arrays |= StringMap.pack(spellers[side].rules, f"{name}.speller")
        rows = {(row.words[side], row.words[1 - side]) for row in bilingual.function_words}
        grammars, totals = [own.grammar for own in resources[way]], link_totals(counted[1 - side].edges)
        arrays |= _named(name, proposal_arrays(grammars, rows, totals, bilingual.linked[way]))
    return arrays, {"languages": {own.code: side.description for own, side in zip(resources, counted, strict=True)}}


def fit_scorers(
    side: int,
    tables: tuple[Arrays, dict[str, Any]],
    context: Arrays,
    candidates: Sequence[Candidates],
    bilingual: Bilingual,
    references: Sequence[References],
    without: Sequence[str],
    seed: int,
    unlisted: Sequence[Candidates] | None,
    advance: Advance,
) -> Arrays:
    """The arrays that one direction adds to the model.

    `unlisted` are the candidates pooled without the dictionary, for when there are no references.
    """
    given, manifest, way = tables[0] | context, tables[1], _WAYS[side]
    arrays = dict(given)
    codes = list(manifest["languages"])[way]
    fitter = Fitter(arrays, manifest, codes, references[side], without, seed)
    if unlisted:
        fitter.fit_words_to_dictionary(unlisted[side], bilingual.dictionaries[side], bilingual.held_out[:, side])
    arrays |= candidates[side].pack(fitter.name)
    fitter.fit_words()
    advance(1)
    kept = fitter.prune_candidates(candidates[side])
    classes = arrays[f"{codes[1]}.links"][0].astype(np.int64)
    arrays |= kept.pack(fitter.name) | _named(fitter.name, phrase_link_arrays(bilingual.linked[way], kept, classes))
    fitter.fit_links()
    advance(1)
    fitter.fit_confidence()
    advance(1)
    return {name: array for name, array in arrays.items() if array is not given.get(name)}


def assemble(
    tables: tuple[Arrays, dict[str, Any]], context: Arrays, scorers: Sequence[Arrays]
) -> tuple[Arrays, dict[str, Any]]:
    return tables[0] | context | scorers[0] | scorers[1], tables[1] | {"features": FEATURE_NAMES}


def _plain_shares(linked: Sequence[Linked], dictionary: sparse.csr_array) -> np.ndarray:
    """How often each entry translates as one word, rather than as `more`, `most` or `not` and a word."""
    size, entries = dictionary.shape[0], linked[0].entries
    total, graded = (
        np.bincount(entries[rows], minlength=size) for rows in (entries >= 0, (entries >= 0) & linked[1].is_graded)
    )
    return (total - graded + 3 * np.where(dictionary.sum(axis=1) > 0, 0.8, 0.01)) / (total + 3)


def _named(name: str, arrays: Arrays) -> Arrays:
    return {f"{name}.{key}": array for key, array in arrays.items()}
