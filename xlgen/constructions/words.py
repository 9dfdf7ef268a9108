"""What the search needs to know of a word: its hashes, its class, and the genders and numbers that it may have."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import count, islice
from struct import Struct
from typing import NamedTuple

import numpy as np

from xlgen.constructions.hashing import hash_text
from xlgen.constructions.tokens import (
    GLUE,
    LITERAL,
    MARK,
    NUMBER,
    VALUE,
    LabelTokenizer,
    general_key,
    is_literal,
    tie_key,
)
from xlgen.constructions.verbs import Verbs
from xlgen.languages.conventions import conventions_of
from xlgen.languages.elision import Elision
from xlgen.languages.label_grammar import LabelGrammar
from xlgen.languages.tags import ADJ, NOUN, PLURAL_CELLS
from xlgen.languages.word_list import OTHER
from xlgen.model.phrases import Language

PREFIX = "labels"
TERM = f"{LITERAL}t"  # opens the key of a glossary's term, which stands as one token
NO_FORMS: tuple[str, ...] = ("", "", "", "")
LEAST_NOUN_SHARE, _LEAST_ADJECTIVE_SHARE = 0.15, 0.03  # of a word's occurrences, for a part of speech to count
_STEM_LETTERS = 6
_MASCULINE = 0b0011


def verbs_name(code: str) -> str:
    """Under which a model keeps the arrays of a language's verbs."""
    return f"{PREFIX}.{code}.verbs"


def term_key(text: str, noun_cells: int = 0, adjective_cells: int = 0) -> str:
    return f"{TERM}{noun_cells:x}{adjective_cells:x}{text}"


def term_text(key: str) -> str:
    return key[len(TERM) + 2 :].partition(GLUE)[0]


class WordFacts(NamedTuple):
    """`exact` tells every token apart, and `general` all but literals of one kind. The cells are masks."""

    exact: int
    general: int
    stem: int
    word_class: int
    noun_cells: int = 0
    adjective_cells: int = 0
    is_content: int = 0
    is_plural: int = 0
    is_unknown: int = 0
    is_command: int = 0  # it may be an imperative
    is_modifier: int = 0  # it may be an adjective or a participle
    is_listed: int = 1  # in the lexicon, or among the verbs
    is_negation: int = 0
    is_barrier: int = 0  # nothing moves across it
    is_tie: int = 0  # the slash of `FTP/SSH`, whose two sides move only together
    is_ordered: int = 0  # it never changes places with another of its kind


_PACKED_FACTS = Struct(f"{len(WordFacts._fields)}Q")


class LabelLanguage:
    """One language as labels use it."""

    def __init__(self, language: Language, arrays: Mapping[str, np.ndarray]) -> None:
        self.code, self.grammar, self.lexicon = language.code, language.grammar, language.lexicon
        settings = json.loads(arrays[f"{PREFIX}.{self.code}.grammar"].tobytes())
        self.label_grammar = LabelGrammar(settings, self.lexicon.word_list)
        self._nouns: dict[str, int] = settings.get("nouns", {})  # cells, where software differs from the lexicon
        self.tokenizer = LabelTokenizer(self.grammar, conventions_of(self.code))
        self.elision = Elision(self.grammar, conventions_of(self.code))
        self.verbs = Verbs(arrays, verbs_name(self.code))
        self._pos = self.lexicon.pos.data
        self.describe = lru_cache(1 << 17)(self._describe)
        self.packed_facts = lru_cache(1 << 17)(lambda key: _PACKED_FACTS.pack(*self.describe(key)[0]))

    def _describe(self, key: str) -> tuple[WordFacts, tuple[str, ...]]:
        """The word's facts, and its four forms if it agrees with a noun."""
        exact = hash_text(key)
        if key.startswith(TERM):
            words = term_text(key).lower().split()
            facts = self.describe(words[-1 if self.grammar.compounds_precede else 0])[0]._replace(exact=exact)
            noun_cells, adjective_cells = (int(digit, 16) for digit in key[len(TERM) : len(TERM) + 2])
            if noun_cells or adjective_cells:
                facts = facts._replace(noun_cells=noun_cells, adjective_cells=adjective_cells)
            return facts, NO_FORMS
        if is_literal(key):
            general = hash_text(general_key(key))
            is_tie = key in (tie_key("/"), tie_key("-"))
            is_barrier, is_ordered = (key[1] == MARK or GLUE in key) and not is_tie, key[1] in (VALUE, NUMBER)
            return WordFacts(
                exact, general, exact, general, is_barrier=is_barrier, is_tie=is_tie, is_ordered=is_ordered
            ), NO_FORMS
        is_negation = key in self.label_grammar.negations
        if forms := self.label_grammar.agreeing.get(key):
            cells = 1 << forms.index(key)
            family = hash_text(forms[0])
            return WordFacts(exact, exact, family, family, 0, cells, is_negation=is_negation), forms
        if key in self.grammar.closed_words or is_negation or "'" in key or key == "&":
            is_plural = self.tokenizer.singular.get(key, key) != key
            return WordFacts(exact, exact, exact, exact, is_plural=is_plural, is_negation=is_negation), NO_FORMS
        return self._describe_open(key, exact)

    def _describe_open(self, key: str, exact: int) -> tuple[WordFacts, tuple[str, ...]]:
        row = self.lexicon.spellings.find(key)
        senses = self.lexicon.senses(row) if row >= 0 else []
        verb_count = self.lexicon.verb_count(row) if row >= 0 else 0.0
        counts, cells, forms = {NOUN: 0.0, ADJ: 0.0}, {NOUN: 0, ADJ: 0}, NO_FORMS
        total = sum([sense.occurrences for sense in senses])
        for sense in senses:
            pos = NOUN if self._pos[sense.entry] == NOUN else ADJ
            counts[pos] += sense.occurrences
            if sense.occurrences >= total * (LEAST_NOUN_SHARE if pos == NOUN else _LEAST_ADJECTIVE_SHARE):
                cells[pos] |= sense.cells
                if pos == ADJ and not sense.degree and len(set(own := self.lexicon.forms(sense.entry)) - {""}) > 1:
                    forms = own if key in own else forms
        if not senses and (guessed := self.label_grammar.guess_adjective(key)):
            forms, counts[ADJ] = guessed, 1
            cells[ADJ] = sum(1 << cell for cell, form in enumerate(forms) if form == key)
        if key in self._nouns:
            cells[NOUN] = self._nouns[key]
        verb_forms = sorted({form for _, form in self.verbs.readings(key)})
        attested = None if senses else self.lexicon.word_list.get(key)
        is_unknown = not (senses or verb_forms or attested)
        is_plural = bool(cells[NOUN]) and not cells[NOUN] & ~PLURAL_CELLS
        is_mostly_verb = verb_count > sum(counts.values())
        kind: list[object] = [
            bool(cells[NOUN]),
            bool(cells[ADJ]),
            counts[NOUN] > counts[ADJ],
            is_mostly_verb,
            is_plural,
        ]
        if not (senses or verb_forms or cells[ADJ]):
            is_nominal = not attested or attested.kind != OTHER
            kind.append(is_unknown if is_nominal else key[-2:])  # The ending tells adverbs and tenses apart.
            cells[NOUN] = cells[NOUN] or _MASCULINE * is_nominal  # as loanwords are
        stem = hash_text(key.rstrip("aeios")[:_STEM_LETTERS] or key)
        agreeing_cells = cells[ADJ] if forms != NO_FORMS else 0
        facts = WordFacts(
            exact,
            exact,
            stem,
            _word_class(tuple(verb_forms), *kind),
            cells[NOUN],
            agreeing_cells,
            1,
            is_plural,
            is_unknown,
            "imperative" in verb_forms,
            bool(cells[ADJ] or {"participle", "gerund"} & {*verb_forms}),
            bool(senses or verb_forms),
        )
        return facts, forms


@lru_cache(1 << 12)
def _word_class(verb_forms: tuple[str, ...], *traits: object) -> int:
    """A model's weights are bound to the hash of this very text."""
    return hash_text(str([*traits[:5], list(verb_forms), *traits[5:]]))


class Words:
    """The words of one batch, numbered as they come. Word 0 is padding, whose facts are all 0."""

    def __init__(self, language: LabelLanguage) -> None:
        self.language = language
        self.keys = [""]
        self._numbers = defaultdict(count(1).__next__, {"": 0})
        self._facts = np.zeros((len(WordFacts._fields), 1), np.uint64)

    def number(self, keys: Iterable[str]) -> list[int]:
        found = list(map(self._numbers.__getitem__, keys))
        self.keys += islice(self._numbers, len(self.keys), None) if len(self._numbers) > len(self.keys) else ()
        return found

    def among(self, keys: Iterable[str]) -> list[tuple[str, int]]:
        """Those of `keys` that have a number so far, with it."""
        return [(key, self._numbers[key]) for key in keys if key in self._numbers]

    def facts(self) -> "WordColumns":
        """The facts of the words so far."""
        if new := self.keys[self._facts.shape[1] :]:
            rows = np.frombuffer(b"".join(map(self.language.packed_facts, new)), np.uint64).reshape(len(new), -1)
            self._facts = np.hstack((self._facts, rows.T))
        return WordColumns(*self._facts[:4], *self._facts[4:].astype(np.uint8))


class WordColumns(NamedTuple):
    """`WordFacts` with an array (words,) for each."""

    exact: np.ndarray
    general: np.ndarray
    stem: np.ndarray
    word_class: np.ndarray
    noun_cells: np.ndarray
    adjective_cells: np.ndarray
    is_content: np.ndarray
    is_plural: np.ndarray
    is_unknown: np.ndarray
    is_command: np.ndarray
    is_modifier: np.ndarray
    is_listed: np.ndarray
    is_negation: np.ndarray
    is_barrier: np.ndarray
    is_tie: np.ndarray
    is_ordered: np.ndarray
