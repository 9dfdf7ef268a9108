"""Choosing and numbering the lexemes that a model holds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from xlgen.corpus.corpus import Corpus
from xlgen.corpus.text import count_values
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import NAME, PLACEHOLDERS
from xlgen.languages.speller import Speller
from xlgen.languages.tags import ADJ, NOUN
from xlgen.languages.terms import Inflector, Listed
from xlgen.languages.word_list import zipf
from xlgen.training.resources import Resources
from xlgen.training.term_links import find_term_spans

_FEWEST_OCCURRENCES = 4
_LEAST_SPELLING_CHANCE = 0.05
_LEAST_LOAN_FREQUENCY = 1e-7
_LOAN_SHARE = 0.04  # a word may be a loan if the other language uses it this often, relative to its own


class Translatable(NamedTuple):
    """A dictionary row. A part of speech is None where the dictionary gives none.

    `clues` are, for each side, words that call for this translation when they stand with the word.
    """

    words: tuple[str, str]
    pos: tuple[int | None, int | None]
    weight: float
    clues: tuple[str, str] = ("", "")

    def reversed(self) -> "Translatable":
        return Translatable(self.words[::-1], self.pos[::-1], self.weight, self.clues[::-1])


@dataclass
class Inventory:
    """Nouns and adjectives by falling frequency, then other words. `renumbering` takes the corpus's lexemes here."""

    lexemes: list[Lexeme]
    counts: np.ndarray
    zipfs: np.ndarray
    renumbering: np.ndarray

    @cached_property
    def pos(self) -> np.ndarray:
        return np.array([lexeme.pos for lexeme in self.lexemes], np.uint8)

    @cached_property
    def is_readable(self) -> np.ndarray:
        """Which entries are accepted as input. A short or unseen one that no lexicon lists may be a misspelling."""
        weights, lengths = np.array([(lexeme.weight, len(lexeme.lemma)) for lexeme in self.lexemes]).T
        is_common = (self.counts >= 40) | (self.zipfs >= 3.7)
        return (weights > 0) | is_common | ((lengths >= 7) & (self.counts >= _FEWEST_OCCURRENCES))

    @property
    def entry_table(self) -> np.ndarray:
        """Takes a corpus's `lemmas.entries` to indices here, and -1 to itself."""
        return np.append(self.renumbering, np.int32(-1))


class Finder:
    """Finds the lexemes that a dictionary's word stands for: by lemma if it is one, or else by any form."""

    def __init__(self, lexemes: Sequence[Lexeme]) -> None:
        self.lexemes = list(lexemes)
        self.by_form: dict[str, list[int]] = defaultdict(list)
        for index in range(NAME + 1, len(lexemes)):
            self._register(index)

    def add(self, lexeme: Lexeme) -> int:
        self.lexemes.append(lexeme)
        self._register(len(self.lexemes) - 1)
        return len(self.lexemes) - 1

    def find(self, word: str, pos: int | None = None) -> list[int]:
        if (holders := self.by_form.get(word.lower())) is None:
            return []
        found = [i for i in holders if pos in (None, self.lexemes[i].pos)]
        return [i for i in found if self.lexemes[i].lemma == word] or found

    def inflector(self, counts: Sequence[int], language: Resources) -> Inflector:
        @cache
        def look_up(word: str) -> list[Listed]:
            form = language.grammar.full_spellings.get(word, word)
            return [
                Listed(self.lexemes[i], i, self.lexemes[i].cells_by_form()[form], counts[i])
                for i in self.by_form.get(form, ())
            ]

        return Inflector(language.grammar, language.analogy, look_up, language.frequencies.get)

    def _register(self, index: int) -> None:
        for form in self.lexemes[index].cells_by_form():
            self.by_form[form].append(index)


def match_row(row: Translatable, finders: Sequence[Finder]) -> list[tuple[int, int]]:
    sources, targets = (finders[side].find(row.words[side], row.pos[side]) for side in (0, 1))
    pairs = [(source, target) for source in sources for target in targets]
    return [(s, t) for s, t in pairs if finders[0].lexemes[s].pos == finders[1].lexemes[t].pos] or pairs


def match_dictionary(rows: Iterable[Translatable], finders: Sequence[Finder]) -> dict[tuple[int, int], float]:
    weights: dict[tuple[int, int], float] = defaultdict(float)
    for row in rows:
        for pair in match_row(row, finders):
            weights[pair] = max(weights[pair], row.weight)
    return weights


def take_inventories(
    resources: Sequence[Resources], corpora: Sequence[Corpus], dictionary: Sequence[Translatable], max_rare_words: int
) -> tuple[list[Inventory], list[Speller]]:
    """Both languages' inventories, and the speller out of each. A rare word enters if it can be translated."""
    finders = [
        _with_dictionary(corpus, language, ((row.words[side], row.pos[side]) for row in dictionary))
        for side, (corpus, language) in enumerate(zip(corpora, resources, strict=True))
    ]
    weights = match_dictionary(dictionary, finders)
    pairs = np.array(list(weights)).reshape(-1, 2)
    listed = [dict(sorted(((pair[side], own) for pair, own in weights.items()), key=itemgetter(1))) for side in (0, 1)]
    spellers = [_learn_speller(pairs, finders), _learn_speller(pairs[:, ::-1], finders[::-1])]
    usages = [_Usage(*side) for side in zip(finders, corpora, resources, strict=True)]
    statistics = [usage.statistics() for usage in usages]
    wanted = [
        _frequent(finder.lexemes, counts) | _rare(finder.lexemes, listed[side], counts, zipfs, max_rare_words)
        for side, (finder, (counts, zipfs)) in enumerate(zip(finders, statistics, strict=True))
    ]
    sources = [
        [finder.lexemes[index] for index in sorted(chosen)] for finder, chosen in zip(finders, wanted, strict=True)
    ]
    for side, other in ((0, 1), (1, 0)):
        wanted[other] |= _translations(pairs[:, [side, other]], wanted[side], wanted[other], statistics[other][1])
    for side, other in ((0, 1), (1, 0)):
        for lexeme in sources[side]:
            wanted[other] |= _look_alikes(lexeme, spellers[side], resources[side], resources[other], finders[other])
    return [_number(*side) for side in zip(finders, usages, wanted, strict=True)], spellers


def is_spellable(lexeme: Lexeme) -> bool:
    return lexeme.pos in (NOUN, ADJ) and lexeme.lemma.isalpha() and (lexeme.lemma.islower() or lexeme.pos == ADJ)


def _with_dictionary(corpus: Corpus, language: Resources, words: Iterable[tuple[str, int | None]]) -> Finder:
    """The corpus's lexemes and then the dictionary's other words. Terms inflect as the corpus shows their words to."""
    own = Finder(corpus.lemmas.lexemes)
    inflector = own.inflector(count_values(corpus.lemmas.entries, len(own.lexemes) + 1, -1)[1:].tolist(), language)

    def inflected(term: Lexeme) -> Lexeme:
        if term.pos != NOUN or " " not in term.lemma or not term.lemma.islower():
            return term
        is_frozen = len({form.partition(" ")[2] for form in term.forms if form}) == 1
        found = inflector.analyse(term.lemma).get(NOUN) if is_frozen else None
        return term._replace(forms=found.lexeme.forms) if found else term

    finder = Finder([inflected(lexeme) for lexeme in own.lexemes])
    for word, pos in words:
        if word.lower() in language.grammar.function_words or not word[0].isalpha():
            continue
        if " " in word and all(finder.lexemes[i].lemma.lower() != word.lower() for i in finder.find(word, pos)):
            found = inflector.analyse(word).get(NOUN) if pos in (None, NOUN) else None
            finder.add(found.as_listed() if found else Lexeme(ADJ if pos is None else pos, (word, "", "", "")))
        elif not finder.find(word):
            analyses = language.analogy.analyse(word.lower(), language.frequencies.get)
            guessed = next((found.lexeme for found in analyses if pos in (None, found.lexeme.pos)), None)
            finder.add(guessed or Lexeme(pos or NOUN, (word, "", "", "")))
    return finder


def _learn_speller(pairs: np.ndarray, finders: Sequence[Finder]) -> Speller:
    lexemes = ((finders[0].lexemes[source], finders[1].lexemes[target]) for source, target in pairs.tolist())
    return Speller.learn(
        (source.lemma.lower(), target.lemma.lower(), source.pos)
        for source, target in lexemes
        if source.pos == target.pos and is_spellable(source) and is_spellable(target)
    )


class _Usage:
    """How much a finder's lexemes are used. The corpus is read once: it has none of those that are added later."""

    def __init__(self, finder: Finder, corpus: Corpus, language: Resources) -> None:
        self._finder, self._frequencies, self._tokens = finder, language.frequencies, len(corpus.tags)
        self._counts = count_values(corpus.lemmas.entries, len(finder.lexemes) + 1, -1)[1:]
        term_counts = np.zeros(len(finder.lexemes), np.int64)
        for _, _, terms in find_term_spans(finder.lexemes, corpus.text):
            np.add.at(term_counts, terms, 1)
        self._terms = np.flatnonzero(term_counts)
        self._counts[self._terms] = term_counts[self._terms]

    def statistics(self) -> tuple[np.ndarray, np.ndarray]:
        """Each lexeme's count, and its Zipf frequency in general use, with homographs sharing a form's."""
        counts = np.pad(self._counts, (0, len(self._finder.lexemes) - len(self._counts)))
        frequencies = np.zeros(len(counts)) if self._frequencies else counts / self._tokens
        frequencies[self._terms] = counts[self._terms] / self._tokens
        claimants = self._finder.by_form
        indices = np.fromiter(chain.from_iterable(claimants.values()), np.intp)
        forms = np.arange(len(claimants)).repeat([len(own) for own in claimants.values()])
        claims = (counts[indices] + 1) / np.bincount(indices)[indices]
        general = np.array([self._frequencies.get(form, 0) for form in claimants])
        np.add.at(frequencies, indices, general[forms] * claims / np.bincount(forms, claims)[forms])
        return counts, np.array([zipf(frequency) for frequency in frequencies.tolist()])


def _frequent(lexemes: Sequence[Lexeme], counts: np.ndarray) -> set[int]:
    """A hyphenated word that no lexicon lists is translated from its parts."""
    found = np.flatnonzero(counts >= _FEWEST_OCCURRENCES).tolist()
    return {index for index in found if lexemes[index].weight > 0 or "-" not in lexemes[index].lemma}


def _rare(
    lexemes: Sequence[Lexeme], listed: Mapping[int, float], counts: np.ndarray, zipfs: np.ndarray, limit: int
) -> set[int]:
    """The dictionary's words, as many as fit: those in general use or with a heavy row first."""
    rare = [index for index in sorted(listed) if counts[index] < _FEWEST_OCCURRENCES]

    def merit(index: int) -> float:
        lexeme = lexemes[index]
        is_term = " " in lexeme.lemma and lexeme.lemma.islower()
        return zipfs[index] + counts[index] + listed[index] / 3 + 1.2 * is_term - 1.5 * (lexeme.pos > ADJ)

    return set(sorted(rare, key=merit, reverse=True)[:limit])


def _translations(pairs: np.ndarray, sources: set[int], targets: set[int], zipfs: np.ndarray) -> set[int]:
    """The dictionary's commonest translation of each source that has none among `targets`."""
    served = {source for source, target in pairs.tolist() if target in targets}
    by_frequency = pairs[np.argsort(zipfs[pairs[:, 1]], kind="stable")].tolist()
    return set(
        {source: target for source, target in by_frequency if source in sources and source not in served}.values()
    )


def _look_alikes(lexeme: Lexeme, speller: Speller, own: Resources, other: Resources, finder: Finder) -> set[int]:
    """The other language's lexemes that are spelled as `lexeme` would be there. Attested new ones are added."""
    if not is_spellable(lexeme):
        return set()
    lemma = lexeme.lemma.lower()
    borrowed, native = other.frequencies.get(lemma, 0), own.frequencies.get(lemma, 0)
    is_loan = lexeme.weight > 0 and native > borrowed > max(_LOAN_SHARE * native, _LEAST_LOAN_FREQUENCY)
    spellings = [s for s, chance in speller.spell(lemma, lexeme.pos) if chance >= _LEAST_SPELLING_CHANCE and s != lemma]
    found = set()
    for spelling in spellings + [lemma] * is_loan:
        found.update(known := finder.find(spelling, lexeme.pos))
        if known or len(spelling) < (4 if spelling == lemma else 7) or spelling in other.grammar.function_words:
            continue
        guessed = other.analogy.inflect(spelling, lexeme.pos, other.frequencies.get)
        if spelling == lemma:
            guessed, is_attested = Lexeme(NOUN, (lemma, lemma, "", "")), lexeme.pos == NOUN and not finder.find(lemma)
        else:
            unclaimed = (form for form in guessed.forms if form in other.frequencies and not finder.find(form))
            is_attested = any(other.frequencies.get(form, 0) > own.frequencies.get(form, 0) for form in unclaimed)
        if is_attested:
            found.add(finder.add(guessed._replace(weight=0.0)))
    return found


def _number(finder: Finder, usage: _Usage, wanted: set[int]) -> Inventory:
    counts, zipfs = usage.statistics()
    lexemes = finder.lexemes
    order = sorted(wanted - {NAME}, key=lambda index: (lexemes[index].pos > ADJ, -counts[index], -zipfs[index], index))
    renumbering = np.full(len(lexemes), -1, np.int32)
    renumbering[order] = np.arange(len(order)) + len(PLACEHOLDERS)
    renumbering[NAME] = NAME
    padding = np.zeros(len(PLACEHOLDERS), np.int64)
    chosen = [*PLACEHOLDERS, *(lexemes[index] for index in order)]
    return Inventory(chosen, np.append(padding, counts[order]), np.append(padding, zipfs[order]), renumbering)
