"""One language's part of a model: its lexicon, word list and counts."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from xlgen.corpus.attachments import Attachments
from xlgen.corpus.corpus import Corpus
from xlgen.corpus.stretches import Tallies, Tally, map_text
from xlgen.formats.squeeze import squeeze
from xlgen.formats.strings import StringMap
from xlgen.languages.lexicon import NAME, PLACEHOLDERS, Lexicon
from xlgen.languages.links import IS_ADJECTIVE, IS_BARE, LINKS, PREPOSITION
from xlgen.languages.tags import ADJ, ADV, NOUN, PLURAL_CELLS, VERB
from xlgen.languages.word_list import NOMINAL, OTHER, UNLISTED, Attested, WordList, zipf
from xlgen.model.usage import LINK_CLASSES, LINKS_PER_PAIR, PAIRED_ENTRIES, pack_facts, pair_keys
from xlgen.ragged import prune
from xlgen.training.inventory import Finder, Inventory
from xlgen.training.resources import Resources
from xlgen.training.spellings import find_senses

_PROFILED_COUNT = 40
_COMMON_ACRONYM = 5e-7
_RATE_SMOOTHING = 4.0


@dataclass
class Edges:
    """The distinct (head, modifier, link) of a corpus, and their counts."""

    heads: np.ndarray
    modifiers: np.ndarray
    links: np.ndarray
    counts: np.ndarray


@dataclass
class Counted:
    """All that later stages need of a corpus. `form_counts` is by (entry, spelling)."""

    edges: Edges
    form_counts: Counter[tuple[int, str]]
    verb_counts: Counter[str]
    entry_counts: np.ndarray
    plural_counts: np.ndarray
    description: dict[str, Any]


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


def language_arrays(
    language: Resources, inventory: Inventory, counted: Counted, plain_shares: np.ndarray, most_pairs: int
) -> dict[str, np.ndarray]:
    code = language.code
    senses, graded = find_senses(language, inventory, counted.form_counts, plain_shares)
    plural_shares = (counted.plural_counts + 0.6) / (counted.entry_counts + 2)
    is_term = [" " in lexeme.lemma for lexeme in inventory.lexemes]  # whose plurals are not counted apart
    return {
        **Lexicon.pack(inventory.lexemes, senses, counted.verb_counts, graded, code),
        f"{code}.counts": squeeze(counted.entry_counts),
        f"{code}.plural_shares": np.rint(255 * np.where(is_term, 0.4, plural_shares)).astype(np.uint8),
        f"{code}.term_heads": _term_heads(inventory, language),
        **WordList.pack(_word_list(language, senses), f"{code}.words"),
        **StringMap.pack(language.analogy.table, f"{code}.endings"),
        **_usage_arrays(counted, inventory, code, most_pairs),
    }


def _term_heads(inventory: Inventory, language: Resources) -> np.ndarray:
    """The entry of each term's head word, or else 0."""
    inflector = Finder(inventory.lexemes).inflector(inventory.counts.tolist(), language)
    heads = np.zeros(len(inventory.lexemes), np.uint16)
    for entry, lexeme in enumerate(inventory.lexemes):
        term = inflector.analyse(lexeme.lemma).get(NOUN) if lexeme.pos == NOUN and " " in lexeme.lemma else None
        heads[entry] = term.entry if term and term.entry < PAIRED_ENTRIES else 0
    return heads


def link_totals(edges: Edges) -> np.ndarray:
    return np.bincount(edges.links, edges.counts, LINKS)


def link_classes(edges: Edges) -> np.ndarray:
    return np.minimum(np.argsort(np.argsort(-link_totals(edges), kind="stable")), LINK_CLASSES - 1)


def _usage_arrays(counted: Counted, inventory: Inventory, code: str, most_pairs: int) -> dict[str, np.ndarray]:
    edges, totals, classes = counted.edges, link_totals(counted.edges), link_classes(counted.edges)
    nouns, adjectives = (counted.entry_counts[inventory.pos == pos].sum() + 1 for pos in (NOUN, ADJ))
    shares = (totals + 1) / np.bincount(classes, totals + 1)[classes]
    profiled = len(PLACEHOLDERS) + int(((inventory.counts >= _PROFILED_COUNT) & (inventory.pos <= ADJ)).sum())
    rates = np.zeros((2, profiled + 1, LINK_CLASSES))
    takers = (np.where(IS_ADJECTIVE, adjectives, nouns), nouns)
    for own, entries, total in zip(rates, (edges.modifiers, edges.heads), takers, strict=True):
        np.add.at(own, (np.minimum(entries, profiled), classes[edges.links]), edges.counts)
        own[profiled] = 0
        own += _RATE_SMOOTHING * np.bincount(classes, (totals + 0.1) / total)
        own /= np.append(counted.entry_counts[:profiled], 0)[:, None] + _RATE_SMOOTHING

    rows = np.flatnonzero(np.maximum(edges.heads, edges.modifiers) < PAIRED_ENTRIES)
    keys = pair_keys(edges.heads[rows], edges.modifiers[rows])
    best = prune(np.log(edges.counts[rows]), keys, 4.0, LINKS_PER_PAIR)
    rows, keys = rows[best], keys[best]
    # Where not all fit, the pairs seen once go first: those with a preposition, and then those of rare words.
    worth = np.where(IS_ADJECTIVE, 3, np.where(IS_BARE | (PREPOSITION == 0), 2, 0.9))[edges.links[rows]]
    rarest = np.minimum(*(counted.entry_counts[entries[rows]] for entries in (edges.heads, edges.modifiers)))
    is_named = np.minimum(edges.heads[rows], edges.modifiers[rows]) == NAME
    merit = (edges.counts[rows] * worth + np.log1p(rarest) / 4) * ~is_named
    kept = np.sort(np.argsort(-merit, kind="stable")[: min(most_pairs, int((~is_named).sum()))])
    facts = pack_facts(classes[edges.links[rows[kept]]], edges.counts[rows[kept]])
    return {
        f"{code}.links": np.array([classes, shares, totals], np.float32),
        f"{code}.rarities": squeeze(1 / np.minimum(rates, 1) - 1),
        f"{code}.pair_keys": np.append(keys[kept], np.uint32(0xFFFFFFFF)),  # so that a search never runs off the end
        f"{code}.pair_facts": np.append(facts, np.uint8(0)),
    }


def _word_list(language: Resources, senses: Mapping[str, object]) -> dict[str, Attested]:
    kinds = {
        word: UNLISTED
        for word, own in language.frequencies.items()
        if word.isalpha() and (len(word) > 3 or own > _COMMON_ACRONYM)
    }
    for lexeme in sorted(language.lexemes, key=lambda lexeme: lexeme.pos in (NOUN, ADJ)):
        kinds |= dict.fromkeys(
            filter(str.isalpha, lexeme.cells_by_form()), OTHER if lexeme.pos in (VERB, ADV) else NOMINAL
        )
    kinds |= {form: NOMINAL for form in senses if form not in kinds and form.isalpha()}
    return {word: Attested(zipf(language.frequencies.get(word, 0)), kind) for word, kind in kinds.items()}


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
