"""What dictionaries and parallel text say of which entry translates which."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from xlgen.corpus.attachments import Attachments
from xlgen.corpus.corpus import Corpus
from xlgen.corpus.text import LINE_END
from xlgen.corpus.word_links import link_words
from xlgen.errors import XlgenError
from xlgen.formats.dictionary import read_dictionary_rows
from xlgen.languages.lexicon import NAME
from xlgen.languages.links import ROOT
from xlgen.languages.tags import ADV, NOUN, PLURAL_CELLS, TAGS
from xlgen.model.word_facts import SITUATIONS
from xlgen.parallel.cache import Advance
from xlgen.training.inventory import Finder, Inventory, Translatable, match_dictionary
from xlgen.training.resources import Resources


@dataclass
class Linked:
    """One side of the word links: for each link, its token's entry and how that token is attached."""

    entries: np.ndarray
    links: np.ndarray
    is_plural: np.ndarray
    is_noun: np.ndarray
    is_graded: np.ndarray  # it follows a word for more, most or not
    head_rows: np.ndarray  # the link of the token's head, or -1
    weights: np.ndarray

    @property
    def situations(self) -> np.ndarray:
        return SITUATIONS[self.links]


def read_translatables(
    paths: Sequence[Path], languages: tuple[str, str], senses: Sequence[Path | None] = ()
) -> list[Translatable]:
    """Dictionary rows, then those of each side's `senses`, which go from a word of that side to its clues."""
    found = [_translatable(*row) for path in paths for row in read_dictionary_rows(path, languages=languages)]
    for path, codes in zip(senses, (languages, (languages[1], languages[0])), strict=False):
        for word, translation, *rest in read_dictionary_rows(path, languages=codes) if path else ():
            if not rest:
                raise XlgenError(f"{path}: {word!r} has no clue words. Put them in a last column, with spaces between.")
            row = _translatable(word, translation, *rest[:-1])._replace(clues=(rest[-1], ""))
            found.append(row if codes == languages else row.reversed())
    return found


def _translatable(source: str, target: str, *rest: str) -> Translatable:
    """Any further columns that are parts of speech or a positive number are taken as such."""
    tags = [TAGS.index(cell.upper()) for cell in rest if cell.upper() in TAGS[: ADV + 1]]
    weights = [float(cell) for cell in rest if cell.replace(".", "", 1).isdecimal() and float(cell)]
    return Translatable((source, target), (tags[0], tags[-1]) if tags else (None, None), weights[0] if weights else 1.0)


def link_parallel_text(corpora: Sequence[Corpus], names: Sequence[Sequence[str]], advance: Advance) -> np.ndarray:
    """Linked token positions in the corpora's first files, which `names` pairs up."""
    for file, pair in enumerate(names):
        lines = [int((corpus.text.ids[corpus.text.span(file)] == LINE_END).sum()) for corpus in corpora]
        if lines[0] != lines[1]:
            raise XlgenError(
                f"{pair[0]} has {lines[0]:,} lines and {pair[1]} has {lines[1]:,}, so they cannot be parallel. "
                "Align them, or list them under `corpus`."
            )
    if not names:
        return np.empty((0, 2), np.int64)
    source_span, target_span = (slice(0, corpus.text.span(len(names) - 1).stop) for corpus in corpora)
    return link_words(corpora[0], corpora[1], source_span, target_span, advance)


def describe_links(positions: np.ndarray, corpus: Corpus, inventory: Inventory, language: Resources) -> Linked:
    ends = corpus.text.file_ends
    linked = slice(0, ends[ends.searchsorted(positions.max(), "right")] if len(positions) else 0)  # the parallel files
    token_entries = inventory.entry_table[corpus.lemmas.entries[linked]]
    heads, modifiers = Attachments(corpus.attachments.offsets[linked], corpus.attachments.links[linked]).edges()
    entries, offsets = token_entries[positions], corpus.attachments.offsets[positions]
    # A set phrase (White Paper) says little of its words elsewhere, however often it is repeated.
    partners = np.full(len(token_entries), -1, np.int32)
    partners[modifiers], partners[heads] = token_entries[heads], token_entries[modifiers]
    _, phrases, repeats = np.unique(
        entries * np.int64(1 << 32) + partners[positions], return_inverse=True, return_counts=True
    )
    weights = (repeats[phrases] ** np.where(partners[positions] < 0, -0.15, -0.55)).astype(np.float32)
    is_noun = (inventory.pos[entries] == NOUN) & (entries >= 0)
    is_plural = is_noun & (corpus.lemmas.cells[positions] & ~np.uint8(PLURAL_CELLS) == 0)
    links = np.where(offsets != 0, corpus.attachments.links[positions], ROOT + is_plural).astype(np.uint8)
    adverbs = {language.grammar.degrees.get(degree) for degree in ("more", "most")}.union(language.grammar.negations)
    is_graded = np.array([word in adverbs for word in corpus.text.words])[corpus.text.ids[positions - 1]] & ~is_noun
    rows = np.full(len(token_entries), -1, np.int32 if len(positions) < 2**31 else np.int64)
    rows[positions] = np.arange(len(positions))
    head_rows = np.where(offsets != 0, rows[positions + offsets], -1)
    return Linked(entries, links, is_plural, is_noun, is_graded, head_rows, weights)


def dictionary_matrix(
    rows: Sequence[Translatable], finders: Sequence[Finder], inventories: Sequence[Inventory]
) -> sparse.csr_array:
    weights = match_dictionary(rows, finders)
    sources, targets = np.array(list(weights), np.int32).reshape(-1, 2).T
    return tally(sources, targets, inventories, np.array(list(weights.values()), np.float32))


def link_matrix(
    linked: Sequence[Linked], inventories: Sequence[Inventory], chosen: np.ndarray | bool = True
) -> sparse.csr_array:
    """Link counts. `higher` with `più alto` is left out: it says nothing of `alto` alone."""
    source, target = linked
    kept = chosen & (source.entries > NAME) & (target.entries > NAME) & (source.is_graded == target.is_graded)
    return tally(source.entries[kept], target.entries[kept], inventories, source.weights[kept])


def linked_edges(linked: Sequence[Linked]) -> tuple[np.ndarray, np.ndarray]:
    """The rows of heads and modifiers that are attached to each other on both sides."""
    source, target = linked
    is_known = (source.entries > NAME) & (target.entries > NAME) & (source.is_graded == target.is_graded)
    modifiers = np.flatnonzero((source.head_rows >= 0) & (source.head_rows == target.head_rows) & is_known)
    modifiers = modifiers[is_known[source.head_rows[modifiers]]]
    return source.head_rows[modifiers], modifiers


def tally(
    sources: np.ndarray, targets: np.ndarray, inventories: Sequence[Inventory], weights: np.ndarray | None = None
) -> sparse.csr_array:
    values = np.ones(len(sources), np.float32) if weights is None else weights
    return sparse.csr_array((values, (sources, targets)), shape=tuple(len(side.lexemes) for side in inventories))


def by_rows(matrix: sparse.csr_array, smoothing: float) -> sparse.csr_array:
    """Each row's shares of its total plus `smoothing`."""
    return sparse.csr_array(sparse.diags_array(1 / (matrix.sum(axis=1) + smoothing)) @ matrix)
