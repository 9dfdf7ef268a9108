"""A model's lexicon for one language: each way that an entry may be typed, and how often it means that entry."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from unicodedata import combining, normalize

import numpy as np

from xlgen.corpus.lemmas import spellings_of
from xlgen.languages.grammar import Grammar
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import Sense
from xlgen.languages.tags import ADJ, ADV, NOUN, PART
from xlgen.languages.tokens import key_of
from xlgen.training.finder import Finder
from xlgen.training.inventory import Inventory
from xlgen.training.resources import Resources

_DOUBT = 0.1
_HYPHENATED_COUNT = 20  # at most, so that reading long-term by its parts keeps a chance
_UNSEEN_TERM_COUNT, _USES_PER_WEIGHT = 2.0, 3.0
_UNACCENTED_SHARE, _UNHYPHENATED_SHARE = 0.05, 0.3
_SHORTEST_NEGATED = 4
_INTERJECTION_LEAD = 30
_MOST_PLAIN_NEGATION = 0.75  # above which a word such as uncanny is never read as not and its stem


def find_senses(
    language: Resources,
    inventory: Inventory,
    form_counts: Counter[tuple[int, str]],
    plain_shares: np.ndarray,
    attested: np.ndarray,
) -> tuple[dict[str, list[Sense]], list[tuple[int, str, int]]]:
    """The senses of each spelling, and (plain entry, degree, entry) for the likes of big, more, bigger.

    `plain_shares` says, for a graded entry such as `higher`, how often it translates as a word of its own. `attested`
    is each entry's weight in the lists, which stands in for the uses that the corpus lacks.
    """
    finder, grammar = Finder(inventory.lexemes), language.grammar
    participles = {lexeme.lemma for lexeme in language.lexemes if lexeme.pos == PART}
    senses: dict[str, list[Sense]] = defaultdict(list)
    graded = []
    for entry in np.flatnonzero(inventory.is_readable | (attested > 0)).tolist():
        lexeme, total = inventory.lexemes[entry], inventory.counts[entry]
        stem, degree = lexeme.graded_from or _negated(lexeme, grammar, plain_shares[entry]) or ("", "")
        bases = finder.find(stem, ADJ)[:1]
        graded += [(base, degree, entry) for base in bases if degree != "very"]
        # Terms are seldom verbs, and the tagger takes too many adjectives (nuovi) for nouns that are barely listed.
        is_doubtful_noun = lexeme.pos == NOUN and lexeme.weight < 0.5 and finder.find(lexeme.lemma, ADJ)
        trust = _DOUBT if lexeme.pos > ADJ or (is_doubtful_noun and lexeme.lemma not in participles) else 1
        spellings = spellings_of(lexeme, grammar) if lexeme.pos <= ADJ else {lexeme.lemma.lower(): 1}
        for form, cells in spellings.items():
            # A form that the tagger always gave to another lexeme still gets some of its own lexeme's weight.
            spread = total / len(spellings) + _UNSEEN_TERM_COUNT if " " in form else 0.03 * total
            count = trust * (
                form_counts[entry, form]
                + spread
                + 0.2
                + 0.3 * min(lexeme.weight, 1)
                + _USES_PER_WEIGHT * attested[entry]
            )
            if "-" in form:
                count = min(count, _HYPHENATED_COUNT)
            plain = plain_shares[entry] if bases else 1
            for key, share in _typings(key_of(form), count, grammar).items():
                senses[key].append(Sense(entry, cells, "", count * share * plain))
                senses[key] += [Sense(base, cells, degree, count * share * (1 - plain)) for base in bases]
    kept = {key: [sense for sense in own if sense.occurrences >= 0.01] for key, own in senses.items()}
    return {key: own for key, own in kept.items() if own}, graded


def favour_interjections(senses: dict[str, list[Sense]], inventory: Inventory, is_labelled: np.ndarray) -> None:
    """A tagger takes `yes` and `thanks` for nouns. A word that is labelled as an adverb alone gets all their uses."""
    for spelling, found in senses.items():
        labelled = [sense for sense in found if is_labelled[sense.entry]]
        if labelled and all(inventory.pos[sense.entry] == ADV for sense in labelled):
            uses = _INTERJECTION_LEAD * sum(sense.occurrences for sense in found)
            senses[spelling] = [replace(sense, occurrences=uses) if sense in labelled else sense for sense in found]


def _negated(lexeme: Lexeme, grammar: Grammar, plain_share: float) -> tuple[str, str] | None:
    stem = lexeme.lemma.removeprefix(grammar.negative_prefix)
    is_negation = lexeme.pos == ADJ and _SHORTEST_NEGATED <= len(stem) < len(lexeme.lemma)
    return (stem, "not") if is_negation and plain_share <= _MOST_PLAIN_NEGATION else None


def _typings(key: str, count: float, grammar: Grammar) -> Mapping[str, float]:
    """The keys that a spelling is found under, and the share of its count that each has: città and citta."""
    spaced = key.replace("-", " ")
    found = {spaced: 1.0} if " " in key else {key: 1.0}
    if count >= _HYPHENATED_COUNT:
        found.setdefault(spaced, _UNHYPHENATED_SHARE)
    for own in () if key.isascii() else list(found):
        bare = "".join(letter for letter in normalize("NFD", own) if not combining(letter))
        if bare.isascii() and bare not in grammar.closed_words:
            found.setdefault(bare, _UNACCENTED_SHARE)
    return found
