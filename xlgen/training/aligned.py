"""Aligned words of translated text, with their entries and attachments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from xlgen.corpus.attachments import Attachments
from xlgen.corpus.corpus import Corpus
from xlgen.corpus.text import LINE_END
from xlgen.corpus.word_links import link_words
from xlgen.errors import XlgenError
from xlgen.languages.lexicon import NAME
from xlgen.languages.links import ROOT
from xlgen.languages.tags import NOUN, PLURAL_CELLS
from xlgen.parallel.cache import Advance
from xlgen.training.inventory import Inventory
from xlgen.training.matrices import tally
from xlgen.training.resources import Resources


@dataclass
class Aligned:
    """One side of some word alignments. Shapes: (alignments,)."""

    entries: np.ndarray
    links: np.ndarray  # how the token is attached
    is_plural: np.ndarray
    is_noun: np.ndarray
    is_graded: np.ndarray  # it follows a word for more, most or not
    head_rows: np.ndarray  # the alignment of the token's head, or -1
    weights: np.ndarray

    def without(self, rows: np.ndarray) -> "Aligned":
        return replace(self, entries=np.where(rows, -1, self.entries))


def align_parallel_text(
    corpora: Sequence[Corpus], names: Sequence[Sequence[str]], advance: Advance = int
) -> np.ndarray:
    """Aligned token positions in the corpora's first files, which `names` pairs up. Shape: (alignments, 2)."""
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


def describe_aligned(positions: np.ndarray, corpus: Corpus, inventory: Inventory, language: Resources) -> Aligned:
    ends = corpus.text.file_ends
    parallel = slice(0, ends[ends.searchsorted(positions.max(), "right")] if len(positions) else 0)
    token_entries = inventory.entry_table[corpus.lemmas.entries[parallel]]
    heads, modifiers = Attachments(corpus.attachments.offsets[parallel], corpus.attachments.links[parallel]).edges()
    entries, offsets = token_entries[positions], corpus.attachments.offsets[positions]

    # A set phrase (White Paper) says little of its words elsewhere, however often it is repeated.
    partners = np.full(len(token_entries), -1, np.int32)
    partners[modifiers], partners[heads] = token_entries[heads], token_entries[modifiers]
    keys = entries * np.int64(1 << 32) + partners[positions]
    _, phrases, repeats = np.unique(keys, return_inverse=True, return_counts=True)
    weights = (repeats[phrases] ** np.where(partners[positions] < 0, -0.15, -0.55)).astype(np.float32)

    is_noun = (inventory.pos[entries] == NOUN) & (entries >= 0)
    is_plural = is_noun & (corpus.lemmas.cells[positions] & ~np.uint8(PLURAL_CELLS) == 0)
    links = np.where(offsets != 0, corpus.attachments.links[positions], ROOT + is_plural).astype(np.uint8)
    adverbs = {language.grammar.degrees.get(degree) for degree in ("more", "most")}.union(language.grammar.negations)
    is_graded = np.array([word in adverbs for word in corpus.text.words])[corpus.text.ids[positions - 1]] & ~is_noun
    rows = np.full(len(token_entries), -1, np.int32 if len(positions) < 2**31 else np.int64)
    rows[positions] = np.arange(len(positions))
    head_rows = np.where(offsets != 0, rows[positions + offsets], -1)
    return Aligned(entries, links, is_plural, is_noun, is_graded, head_rows, weights)


def alignment_matrix(
    aligned: Sequence[Aligned], inventories: Sequence[Inventory], chosen: np.ndarray | bool = True
) -> sparse.csr_array:
    source, target = aligned
    kept = chosen & _is_telling(source, target)
    return tally(source.entries[kept], target.entries[kept], inventories, source.weights[kept])


def aligned_edges(aligned: Sequence[Aligned]) -> tuple[np.ndarray, np.ndarray]:
    """The rows of heads and modifiers that are attached to each other on both sides."""
    source, target = aligned
    is_telling = _is_telling(source, target)
    modifiers = np.flatnonzero((source.head_rows >= 0) & (source.head_rows == target.head_rows) & is_telling)
    modifiers = modifiers[is_telling[source.head_rows[modifiers]]]
    return source.head_rows[modifiers], modifiers


def _is_telling(source: Aligned, target: Aligned) -> np.ndarray:
    """`higher` with `più alto` is left out: it says nothing of `alto` alone."""
    return (source.entries > NAME) & (target.entries > NAME) & (source.is_graded == target.is_graded)
