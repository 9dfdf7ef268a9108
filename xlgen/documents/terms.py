"""From documents to the terms worth a glossary entry, and from a corpus to its frequent noun phrases."""

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Executor
from itertools import islice
from math import log
from typing import NamedTuple

from xlgen.documents.bilingual import open_memories, with_wordings
from xlgen.documents.counting import count_phrases
from xlgen.documents.interfaces import Translator
from xlgen.documents.noun_phrases import ALONE, INTRODUCED, Found, Phrase, find_heads
from xlgen.documents.spelling import Spelling
from xlgen.documents.words import RAREST_FREQUENCY, Words, words_of
from xlgen.errors import XlgenError
from xlgen.formats.documents import Paths
from xlgen.formats.glossaries import Term
from xlgen.formats.texts import Documents, documents_of
from xlgen.languages.tags import ADJ, NOUN
from xlgen.translate.translator import Translator as PhraseTranslator

# In general text, the words of a phrase stand together about this many times as often as by chance.
_LIFT = 30
_LEAST_RATIO = 5
_NESTED_SHARE = 0.8
_SINGULAR_PREFERENCE = 10
_PHRASE_PREFERENCE = 2  # Several words make a term more often than one does.


class Survey(NamedTuple):
    """The terms of documents; the translator, with those that are memories; and the count of each spelling."""

    terms: list[Term]
    translator: PhraseTranslator
    spellings: Counter[str]


def find_terms(
    translator: Translator,
    documents: Paths,
    min_count: int = 2,
    encoding: str | None = None,
    *,
    executor: Executor | None = None,
) -> list[Term]:
    """The noun phrases that documents use far more than general language does, the most telling first.

    `documents` are files, folders, or the texts themselves. Singular and plural are one term, shown in the singular
    unless that is rare. If a document is a translation memory, or the translator has one, terms have its `wordings`.
    The text is tagged on `executor`; without one, a long text gets a local process for each core.
    """
    return survey(translator, documents, min_count, encoding, executor).terms


def survey(
    translator: Translator,
    documents: Paths | Documents,
    min_count: int,
    encoding: str | None,
    executor: Executor | None,
    limit: int | None = None,
) -> Survey:
    translator, documents = open_memories(_of_phrases(translator), documents_of(documents), encoding)
    groups, spellings, tokens = count_phrases(translator, documents, min_count, encoding, executor, by_lemma=True)
    language = words_of(translator)
    candidates = {}
    for key, group in groups.items():
        phrase, total = _shown_form(group, language), _total(group.values())
        if _is_term(phrase, total.signs, language):
            candidates[key] = phrase, total
    ranked = []
    for key in candidates.keys() - _only_inside_longer({key: total.count for key, (_, total) in candidates.items()}):
        (words, letters), total = candidates[key]
        expected = 1 / _LIFT
        for word in words.split(" "):
            expected *= min(_LIFT * language.frequency(word), 1)
        # A phrase too rare for general text to hold is not more of a term for being longer.
        ratio = total.count / tokens / (expected + RAREST_FREQUENCY)
        if ratio >= _LEAST_RATIO:
            # Where compounds come before their head, they make the terms, and the genitive mostly describes.
            is_loose = len(letters) == 1 or ("L" in letters and language.grammar.compounds_precede)
            score = log(ratio * total.fresh / total.count) * log(1 + total.fresh)
            ranked.append((-score * (1 if is_loose else _PHRASE_PREFERENCE), words, key))
    spell = Spelling(spellings, language.vocabulary)
    terms = (
        spell.term(words, candidates[key][1].count, groups[key][candidates[key][0]]) for _, words, key in sorted(ranked)
    )
    return Survey(list(islice(with_wordings(terms, translator), limit)), translator, spellings)


def frequent_phrases(
    translator: Translator,
    corpus: Paths,
    min_count: int = 2,
    encoding: str | None = None,
    *,
    executor: Executor | None = None,
) -> list[Term]:
    """Every noun phrase that a corpus holds `min_count` times or more, as written, the most frequent first."""
    translator = _of_phrases(translator)
    census = count_phrases(translator, documents_of(corpus), min_count, encoding, executor, by_lemma=False)
    totals = {words: _total(group.values()) for words, group in census.groups.items()}
    spell = Spelling(census.spellings, words_of(translator).vocabulary)
    frequent = sorted((-total.count, words) for words, total in totals.items())
    return [spell.term(words, -count, totals[words]) for count, words in frequent]


def _of_phrases(translator: Translator) -> PhraseTranslator:
    if not isinstance(translator, PhraseTranslator):
        raise XlgenError("This model translates single words, and cannot find noun phrases. Use one from xlgen train.")
    return translator


def _total(variants: Iterable[Found]) -> Found:
    total = Found()
    for found in variants:
        total.add(*found.facts())
    return total


def _shown_form(group: dict[Phrase, Found], language: Words) -> Phrase:
    def preference(phrase: Phrase) -> int:
        head = find_heads(phrase[1], language.grammar.compounds_precede)[0]
        is_plural = language.lemma(phrase[0].split(" ")[head], NOUN)[1]
        return group[phrase].count * (1 if is_plural else _SINGULAR_PREFERENCE)

    return max(group, key=preference) if len(group) > 1 else next(iter(group))


def _is_term(phrase: Phrase, signs: int, language: Words) -> bool:
    words, letters = phrase[0].split(" "), phrase[1]
    if len(words) == 1:
        return True
    if not signs & ALONE:  # level network, of low level network configuration
        return False
    if words[0] == words[1]:  # the columns of a listing
        return False
    # A determiner tells `the operating system` from `installing packages`.
    if letters[0] == "A" and words[0].endswith(language.stop_words.gerund_endings) and not signs & INTRODUCED:
        return False
    if "L" in letters:
        head = words[find_heads(letters, language.grammar.compounds_precede)[0]]
        if language.lemma(head, NOUN)[0] in language.stop_words.light_nouns:
            return False
    vague = language.stop_words.vague_adjectives
    return not any(
        word in vague or (letter == "A" and language.lemma(word, ADJ)[0] in vague)
        for word, letter in zip(words, letters, strict=True)
    )


def _only_inside_longer(counts: dict[str, int]) -> set[str]:
    """Fragments, such as "management system" where the text nearly always says "package management system"."""
    return {
        part
        for key, count in counts.items()
        for lemmas in [key.split(" ")]
        for start in range(len(lemmas))
        for end in range(start + 1, len(lemmas) + (start > 0))
        if (part := " ".join(lemmas[start:end])) in counts and count >= _NESTED_SHARE * counts[part]
    }
