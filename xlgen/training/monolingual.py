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
from xlgen.corpus.lemmas import spellings_of
from xlgen.corpus.stretches import Tallies, Tally, map_text
from xlgen.formats.squeeze import squeeze
from xlgen.formats.strings import StringMap
from xlgen.languages.grammar import Grammar
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import NAME, PLACEHOLDERS, Lexicon, Sense
from xlgen.languages.links import IS_ADJECTIVE, IS_BARE, LINKS, PREPOSITION
from xlgen.languages.tags import ADJ, ADV, NOUN, PART, PLURAL_CELLS, VERB
from xlgen.languages.tokens import key_of
from xlgen.languages.word_list import NOMINAL, OTHER, UNLISTED, Attested, WordList, zipf
from xlgen.phrases.ragged import prune
from xlgen.phrases.usage import LINK_CLASSES, LINKS_PER_PAIR, PAIRED_ENTRIES, pack_facts, pair_keys
from xlgen.training.inventory import Finder, Inventory
from xlgen.training.resources import Resources

_PROFILED_COUNT = 40
_DOUBT = 0.1
_HYPHENATED_COUNT = 20  # at most, so that reading long-term by its parts keeps a chance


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
    """`plain_shares` says, for a graded entry such as `higher`, how often it translates as a word of its own."""
    code, finder = language.code, Finder(inventory.lexemes)
    lexemes = [_agree_within(lexeme, finder, language.grammar) for lexeme in inventory.lexemes]
    senses: dict[str, list[Sense]] = defaultdict(list)
    participles = {lexeme.lemma for lexeme in language.lexemes if lexeme.pos == PART}
    graded = []
    for entry in np.flatnonzero(inventory.is_readable).tolist():
        lexeme = lexemes[entry]
        bases = finder.find(lexeme.graded_from[0], ADJ)[:1] if lexeme.graded_from else []
        degree = lexeme.graded_from[1] if lexeme.graded_from else ""
        graded += [(base, degree, entry) for base in bases if degree != "very"]
        # Terms are seldom verbs, and the tagger takes too many adjectives (nuovi) for nouns that are barely listed.
        is_doubtful_noun = lexeme.pos == NOUN and lexeme.weight < 0.5 and finder.find(lexeme.lemma, ADJ)
        trust = _DOUBT if lexeme.pos > ADJ or (is_doubtful_noun and lexeme.lemma not in participles) else 1
        spellings = spellings_of(lexeme, language.grammar) if lexeme.pos <= ADJ else {lexeme.lemma.lower(): 1}
        for form, cells in spellings.items():
            # A form that the tagger always gave to another lexeme still gets some of its own lexeme's weight.
            spread = counted.entry_counts[entry] * (1 / len(spellings) if " " in form else 0.03)
            count = counted.form_counts[entry, form] + spread + 0.2 + 0.3 * min(lexeme.weight, 1)
            count *= trust
            if "-" in form:
                count = min(count, _HYPHENATED_COUNT)
            share = plain_shares[entry] if bases else 1
            senses[key_of(form)].append(Sense(entry, cells, "", count * share))
            senses[key_of(form)] += [Sense(base, cells, degree, count * (1 - share)) for base in bases]
    kept = {form: [sense for sense in own if sense.occurrences >= 0.01] for form, own in senses.items()}
    return {
        **Lexicon.pack(lexemes, {form: own for form, own in kept.items() if own}, counted.verb_counts, graded, code),
        f"{code}.counts": squeeze(counted.entry_counts),
        f"{code}.plural_shares": np.rint(255 * (counted.plural_counts + 0.6) / (counted.entry_counts + 2)).astype(
            np.uint8
        ),
        **WordList.pack(_word_list(language, senses), f"{code}.words"),
        **StringMap.pack(language.analogy.table, f"{code}.endings"),
        **_usage_arrays(counted, inventory, code, most_pairs),
    }


def _agree_within(term: Lexeme, finder: Finder, grammar: Grammar) -> Lexeme:
    """Inflect an adjective inside a term (cellula staminale) that the corpus knows and the lexicon did not."""
    words = term.lemma.split(" ")
    if term.pos != NOUN or len(words) != 2 or any(word in grammar.function_words for word in words):
        return term
    cell, forms = term.forms.index(term.lemma), [form.split(" ") for form in term.forms]
    for at, word in enumerate(words):
        is_frozen = all(form[at] == word for form in forms if len(form) == len(words))
        adjectives = (finder.lexemes[index].forms for index in finder.find(word, ADJ))
        paradigm = next((own for own in adjectives if own[cell] == word and all(own)), None)
        if is_frozen and paradigm and not finder.find(word, NOUN):
            forms = [
                [*own[:at], new, *own[at + 1 :]] if any(own) else own for own, new in zip(forms, paradigm, strict=True)
            ]
    return term._replace(forms=tuple(" ".join(form) for form in forms))


def link_totals(edges: Edges) -> np.ndarray:
    return np.bincount(edges.links, edges.counts, LINKS)


def link_classes(edges: Edges) -> np.ndarray:
    return np.minimum(np.argsort(np.argsort(-link_totals(edges), kind="stable")), LINK_CLASSES - 1)


def _usage_arrays(counted: Counted, inventory: Inventory, code: str, most_pairs: int) -> dict[str, np.ndarray]:
    edges, totals, classes = counted.edges, link_totals(counted.edges), link_classes(counted.edges)
    nouns, adjectives = (counted.entry_counts[inventory.pos == pos].sum() + 1 for pos in (NOUN, ADJ))
    shares = (totals + 1) / np.bincount(classes, totals + 1)[classes]
    links = [
        classes,
        shares,
        totals,
        (totals + 0.1) / np.where(IS_ADJECTIVE, adjectives, nouns),
        (totals + 0.1) / nouns,
    ]
    profiled = len(PLACEHOLDERS) + int(((inventory.counts >= _PROFILED_COUNT) & (inventory.pos <= ADJ)).sum())
    profiles = np.zeros((2, profiled + 1, LINK_CLASSES))
    for profile, entries in zip(profiles, (edges.modifiers, edges.heads), strict=True):
        np.add.at(profile, (np.minimum(entries, profiled), classes[edges.links]), edges.counts)
        profile[profiled] = 0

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
        f"{code}.links": np.array(links, np.float32),
        f"{code}.profiles": squeeze(profiles),
        f"{code}.pair_keys": np.append(keys[kept], np.uint32(0xFFFFFFFF)),  # so that a search never runs off the end
        f"{code}.pair_facts": np.append(facts, np.uint8(0)),
    }


def _word_list(language: Resources, senses: Mapping[str, object]) -> dict[str, Attested]:
    kinds = {word: UNLISTED for word in language.frequencies if word.isalpha() and len(word) > 3}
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
