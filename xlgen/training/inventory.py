"""Choosing and numbering the lexemes that a model holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from xlgen.corpus.corpus import Corpus
from xlgen.corpus.text import count_values
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import NAME, PLACEHOLDERS
from xlgen.languages.speller import Speller
from xlgen.languages.tags import ADJ, NOUN, PROPN
from xlgen.languages.word_list import zipf
from xlgen.training.dictionary import Translatable, match_dictionary
from xlgen.training.finder import Finder, match_pair
from xlgen.training.lists.attestations import Attestation
from xlgen.training.lists.learned import Lists
from xlgen.training.new_lexemes import Vocabulary, add_attested, add_dictionary
from xlgen.training.resources import Resources
from xlgen.training.term_alignments import find_term_spans

FEWEST_OCCURRENCES = 4
_ROW_WEIGHT = 8  # in the order of the entries, a use in a list counts as this many in the corpus


@dataclass
class Inventory:
    """Nouns and adjectives by falling frequency, then other words.

    `renumbering` takes the corpus's lexemes here, and `row_renumbering` those of the lists. `counts` are of both.
    """

    lexemes: list[Lexeme]
    counts: np.ndarray
    row_counts: np.ndarray
    zipfs: np.ndarray
    renumbering: np.ndarray
    row_renumbering: np.ndarray

    @cached_property
    def pos(self) -> np.ndarray:
        return np.array([lexeme.pos for lexeme in self.lexemes], np.uint8)

    @cached_property
    def is_term(self) -> np.ndarray:
        return np.array([" " in lexeme.lemma for lexeme in self.lexemes])

    @cached_property
    def is_readable(self) -> np.ndarray:
        """Which entries are accepted as input. A short or unseen one that no lexicon lists may be a misspelling."""
        weights, lengths = np.array([(lexeme.weight, len(lexeme.lemma)) for lexeme in self.lexemes]).T
        is_common = (self.counts >= 40) | (self.zipfs >= 3.7) | (self.row_counts >= FEWEST_OCCURRENCES)
        return (weights > 0) | is_common | ((lengths >= 7) & (self.counts >= FEWEST_OCCURRENCES))

    @property
    def entry_table(self) -> np.ndarray:
        """Takes a corpus's `lemmas.entries` to indices here, and -1 to itself."""
        return np.append(self.renumbering, np.int32(-1))

    def for_rows(self) -> "Inventory":
        """The same, for reading the corpus of the lists."""
        return replace(self, renumbering=self.row_renumbering)


class Inventories(NamedTuple):
    """By side. A speller goes out of its side."""

    sides: list[Inventory]
    spellers: list[Speller]


def take_inventories(
    languages: Sequence[Resources],
    corpora: Sequence[Corpus],
    dictionary: Sequence[Translatable],
    lists: Lists | None,
    max_rare_words: int,
) -> Inventories:
    """What the text uses or a list attests has an entry; any other word, if it can be translated and there is room."""
    row_corpora: Sequence[Corpus | None] = lists.phrase_corpora() if lists else [None, None]
    vocabularies = [
        Vocabulary(corpora[side], row_corpora[side], languages[side], languages[1 - side]) for side in (0, 1)
    ]
    finders = [vocabulary.finder for vocabulary in vocabularies]
    attestations = lists.attestations.chosen if lists else []
    usages = [_Usage(*side) for side in zip(vocabularies, corpora, row_corpora, languages, strict=True)]
    add_attested(vocabularies, attestations)
    add_dictionary(vocabularies, dictionary)
    for usage in usages:
        usage.count_terms()

    weights = match_dictionary(dictionary, finders)
    listed = np.array(list(weights), np.intp).reshape(-1, 2)
    attested = [pair for attestation in attestations for pair in match_attestation(attestation, finders)]
    pairs = np.array([*weights, *attested], np.intp).reshape(-1, 2)
    spellers = [_learn_speller(pairs, finders), _learn_speller(pairs[:, ::-1], finders[::-1])]

    statistics = [usage.statistics() for usage in usages]
    wanted, respelled = [], []
    for side, (finder, (counts, _, zipfs)) in enumerate(zip(finders, statistics, strict=True)):
        heaviest = dict(sorted(((pair[side], weight) for pair, weight in weights.items()), key=itemgetter(1)))
        common = _frequent(finder.lexemes, counts) | _rare(finder.lexemes, heaviest, counts, zipfs, max_rare_words)
        respelled.append([finder.lexemes[index] for index in sorted(common) if is_spellable(finder.lexemes[index])])
        wanted.append(common | {pair[side] for pair in attested})
    for side, other in ((0, 1), (1, 0)):
        served = {pair[side] for pair in attested}
        wanted[other] |= _translations(
            listed[:, [side, other]], wanted[side] - served, wanted[other], statistics[other][2]
        )
    for side, other in ((0, 1), (1, 0)):
        for lexeme in respelled[side]:
            wanted[other] |= vocabularies[other].add_look_alikes(lexeme, spellers[side])
    return Inventories([usage.number(chosen) for usage, chosen in zip(usages, wanted, strict=True)], spellers)


def match_attestation(attestation: Attestation, finders: Sequence[Finder]) -> list[tuple[int, int]]:
    pos = NOUN if attestation.pos == PROPN else attestation.pos
    return match_pair(attestation.texts, (pos, pos), finders)


def is_spellable(lexeme: Lexeme) -> bool:
    return lexeme.pos in (NOUN, ADJ) and lexeme.lemma.isalpha() and (lexeme.lemma.islower() or lexeme.pos == ADJ)


def _learn_speller(pairs: np.ndarray, finders: Sequence[Finder]) -> Speller:
    lexemes = ((finders[0].lexemes[source], finders[1].lexemes[target]) for source, target in pairs.tolist())
    return Speller.learn(
        (source.lemma.lower(), target.lemma.lower(), source.pos)
        for source, target in lexemes
        if source.pos == target.pos and is_spellable(source) and is_spellable(target)
    )


class _Usage:
    """How much a vocabulary's lexemes are used. The words that the lists use often are added to it."""

    def __init__(self, vocabulary: Vocabulary, corpus: Corpus, rows: Corpus | None, language: Resources) -> None:
        self._finder, self._corpus, self._frequencies = vocabulary.finder, corpus, language.frequencies
        self._counts = _lexeme_counts(corpus)
        self._from_rows, self._row_counts = np.array([NAME]), np.zeros(1, np.int64)
        if rows:
            self._row_counts = _lexeme_counts(rows)
            uses = zip(rows.lemmas.lexemes[NAME + 1 :], self._row_counts[NAME + 1 :].tolist(), strict=True)
            taken = [
                vocabulary.take(lexeme, count, count >= FEWEST_OCCURRENCES) if count else -1 for lexeme, count in uses
            ]
            self._from_rows = np.array([NAME, *taken])

    def count_terms(self) -> None:
        """The corpus has none of the terms that are added later."""
        term_counts = np.zeros(len(self._finder.lexemes), np.int64)
        for _, _, terms in find_term_spans(self._finder.lexemes, self._corpus.text):
            np.add.at(term_counts, terms, 1)
        self._terms = np.flatnonzero(term_counts)
        self._counts = np.pad(self._counts, (0, len(term_counts) - len(self._counts)))
        self._counts[self._terms] = term_counts[self._terms]

    def statistics(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each lexeme's count in all text and in the lists, and its Zipf frequency. Homographs share a form's."""
        size, tokens = len(self._finder.lexemes), len(self._corpus.tags)
        row_counts = np.bincount(self._from_rows + 1, self._row_counts, size + 1)[1:].astype(np.int64)
        counts = np.pad(self._counts, (0, size - len(self._counts))) + row_counts
        frequencies = np.zeros(size) if self._frequencies else counts / tokens
        frequencies[self._terms] = counts[self._terms] / tokens
        claimants = self._finder.by_form
        indices = np.fromiter(chain.from_iterable(claimants.values()), np.intp)
        forms = np.arange(len(claimants)).repeat([len(holders) for holders in claimants.values()])
        claims = (counts[indices] + 1) / np.bincount(indices)[indices]
        general = np.array([self._frequencies.get(form, 0) for form in claimants])
        np.add.at(frequencies, indices, general[forms] * claims / np.bincount(forms, claims)[forms])
        return counts, row_counts, np.array([zipf(frequency) for frequency in frequencies.tolist()])

    def number(self, wanted: set[int]) -> Inventory:
        counts, row_counts, zipfs = self.statistics()
        lexemes, uses = (
            self._finder.lexemes,
            (counts + _ROW_WEIGHT * row_counts + np.minimum(10 ** (zipfs - 2.5), 100)).astype(int),
        )

        def place(index: int) -> tuple[bool, bool, int, str]:
            """Words go before terms, since only the first entries have vectors and habits of their own."""
            lexeme = lexemes[index]
            is_term = " " in lexeme.lemma
            return lexeme.pos > ADJ, is_term, 0 if is_term else -uses[index], lexeme.lemma

        order = sorted(sorted(wanted - {NAME}), key=place)
        renumbering = np.full(len(lexemes) + 1, -1, np.int32)  # the last is for -1
        renumbering[order] = np.arange(len(order)) + len(PLACEHOLDERS)
        renumbering[NAME] = NAME
        columns = (np.pad(column[order], (len(PLACEHOLDERS), 0)) for column in (counts, row_counts, zipfs))
        chosen = [*PLACEHOLDERS, *(lexemes[index] for index in order)]
        return Inventory(chosen, *columns, renumbering=renumbering[:-1], row_renumbering=renumbering[self._from_rows])  # type: ignore[misc]


def _lexeme_counts(corpus: Corpus) -> np.ndarray:
    return count_values(corpus.lemmas.entries, len(corpus.lemmas.lexemes) + 1, -1)[1:]


def _frequent(lexemes: Sequence[Lexeme], counts: np.ndarray) -> set[int]:
    """A hyphenated word that no lexicon lists is translated from its parts."""
    found = np.flatnonzero(counts >= FEWEST_OCCURRENCES).tolist()
    return {index for index in found if lexemes[index].weight > 0 or "-" not in lexemes[index].lemma}


def _rare(
    lexemes: Sequence[Lexeme], listed: Mapping[int, float], counts: np.ndarray, zipfs: np.ndarray, limit: int
) -> set[int]:
    """The dictionary's rare words, and apart from them its rare terms: `limit` of each, the worthiest first."""

    def merit(index: int) -> float:
        lexeme = lexemes[index]
        return zipfs[index] + counts[index] + listed[index] / 3 + lexeme.lemma.islower() - 1.5 * (lexeme.pos > ADJ)

    rare = sorted((index for index in sorted(listed) if counts[index] < FEWEST_OCCURRENCES), key=merit, reverse=True)
    words, terms = ([index for index in rare if (" " in lexemes[index].lemma) == is_term] for is_term in (False, True))
    return {*words[:limit], *terms[:limit]}


def _translations(pairs: np.ndarray, sources: set[int], targets: set[int], zipfs: np.ndarray) -> set[int]:
    """The dictionary's commonest translation of each source that has none among `targets`."""
    unserved = sources - {source for source, target in pairs.tolist() if target in targets}
    by_frequency = pairs[np.argsort(zipfs[pairs[:, 1]], kind="stable")].tolist()
    return set({source: target for source, target in by_frequency if source in unserved}.values())
