"""Counting a corpus: its attachments, the forms of its entries, and the habits of its short forms."""

from collections import Counter, defaultdict
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from xlgen.corpus.attachments import Attachments
from xlgen.corpus.corpus import Corpus
from xlgen.corpus.stretches import Tallies, Tally, map_text
from xlgen.languages.lexicon import NAME
from xlgen.languages.links import LINKS
from xlgen.languages.tags import PLURAL_CELLS, VERB
from xlgen.training.inventory import Inventories, Inventory
from xlgen.training.resources import Resources


@dataclass
class Edges:
    """The distinct (head, modifier, link) of a corpus, and their counts."""

    heads: np.ndarray
    modifiers: np.ndarray
    links: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, heads: np.ndarray, modifiers: np.ndarray, links: np.ndarray, counts: np.ndarray, size: int) -> "Edges":
        """With repeats summed, in order. `size` is above every entry."""
        keys, rows = np.unique((heads.astype(np.int64) * size + modifiers) * LINKS + links, return_inverse=True)
        return cls(keys // LINKS // size, keys // LINKS % size, keys % LINKS, np.bincount(rows, counts))

    def plus(self, other: "Edges", size: int) -> "Edges":
        heads, modifiers, links, counts = map(np.append, vars(self).values(), vars(other).values())
        return Edges.of(heads, modifiers, links, counts, size)

    @property
    def link_totals(self) -> np.ndarray:
        return np.bincount(self.links, self.counts, LINKS)


@dataclass
class Counted:
    """All that later stages need of a corpus. `form_counts` is by (entry, spelling)."""

    edges: Edges
    form_counts: Counter[tuple[int, str]]
    verb_counts: Counter[str]
    entry_counts: np.ndarray
    plural_counts: np.ndarray
    description: dict[str, Any]

    def plus(self, other: "Counted") -> "Counted":
        """With another corpus of the same inventory, whose entries' counts are of both already."""
        return replace(
            self,
            edges=self.edges.plus(other.edges, len(self.entry_counts)),
            form_counts=self.form_counts + other.form_counts,
            verb_counts=self.verb_counts + other.verb_counts,
            plural_counts=self.plural_counts + other.plural_counts,
        )


def count_side(
    side: int, corpus: Corpus, inventories: Inventories, language: Resources, executor: Executor | None = None
) -> Counted:
    return count_corpus(corpus, inventories.sides[side], language, executor)


def count_corpus(
    corpus: Corpus, inventory: Inventory, language: Resources, executor: Executor | None = None
) -> Counted:
    text, lemmas, attachments, size = corpus.text, corpus.lemmas, corpus.attachments, len(inventory.lexemes)
    work = partial(_count_stretch, inventory.entry_table, size)
    by_token = (corpus.tags, lemmas.entries, lemmas.cells, attachments.offsets, attachments.links)
    sums = [Tallies() for _ in range(4)]
    for _, found in map_text(work, text, executor, by_token, [np.arange(len(text.tokens), dtype=np.int32)]):
        for total, tally in zip(sums, found, strict=True):
            total.add(tally)
    (keys, counts), forms, verbs, plurals = (total.total() for total in sums)
    edges = Edges(keys // LINKS // size, keys // LINKS % size, keys % LINKS, counts)
    form_counts: Counter[tuple[int, str]] = Counter()
    verb_counts: Counter[str] = Counter()
    is_name = forms.keys >> 32 == NAME
    for key, count in zip(forms.keys[~is_name].tolist(), forms.counts[~is_name].tolist(), strict=True):
        form_counts[key >> 32, text.words[key & 0xFFFFFFFF]] += count
    for row, count in zip(verbs.keys.tolist(), verbs.counts.tolist(), strict=True):
        verb_counts[text.words[row]] += count
    entry_counts, plural_counts = inventory.counts.copy(), np.zeros(size, np.int64)
    entry_counts[NAME], plural_counts[plurals.keys] = forms.counts[is_name].sum(), plurals.counts
    grammar = {**language.grammar.settings, "habits": _habits(corpus, language)}
    description = {"tokens": len(text.ids), "entries": size, "grammar": grammar}
    return Counted(edges, form_counts, verb_counts, entry_counts, plural_counts, description)


def _count_stretch(
    entry_table: np.ndarray,
    size: int,
    ids: np.ndarray,
    tags: np.ndarray,
    lexemes: np.ndarray,
    cells: np.ndarray,
    offsets: np.ndarray,
    links: np.ndarray,
    rows: np.ndarray,
) -> list[Tally]:
    """Tallies of edges, of (entry, token), of tokens as verbs, and of entries in the plural."""
    entries = entry_table.take(lexemes).astype(np.int64)
    heads, modifiers = Attachments(offsets, links).edges()
    known = (entries[heads] >= 0) & (entries[modifiers] >= 0)
    edges = ((entries[heads] * size + entries[modifiers]) * LINKS + links[modifiers])[known]
    listed = np.flatnonzero(entries >= NAME)
    forms = entries[listed] << 32 | rows[ids[listed]]
    plurals = entries[(cells & ~np.uint8(PLURAL_CELLS) == 0) & (entries > NAME)]
    return [Tally.of(keys) for keys in (edges, forms, rows[ids[tags == VERB]], plurals)]


def _habits(corpus: Corpus, language: Resources) -> dict[str, str]:
    """The words before which a short form prevails (gran parte, d'acqua), in every file that shows either form."""
    text, found = corpus.text, {}
    for word, short in language.grammar.habitual_forms.items():
        is_form = np.array([(own == short.rstrip("'")) - (own == word) for own in text.words], np.int8)
        positions = np.flatnonzero(is_form[text.ids])
        is_short = is_form[text.ids[positions]] > 0
        tallies: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((len(text.file_ends), 2)))
        keys = (
            text.ids[positions + 1] * np.int64(len(text.file_ends)) + text.file_ends.searchsorted(positions, "right")
        ) * 2 + is_short
        for key, count in zip(*np.unique(keys, return_counts=True), strict=True):
            tallies[text.words[key // 2 // len(text.file_ends)]][key // 2 % len(text.file_ends), key % 2] += count
        found[word] = " ".join(
            sorted(
                following
                for following, counts in tallies.items()
                if counts[0, 1] >= 3 and (counts[:, 1] + 1 >= counts[:, 0]).all() and counts[0, 1] > 1.5 * counts[0, 0]
            )
        )
    return found
