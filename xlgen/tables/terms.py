"""From documents to the terms worth a glossary entry, and from a corpus to its frequent noun phrases."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from math import log
from pathlib import Path

from tqdm import tqdm

from xlgen.corpus.text import Line
from xlgen.errors import XlgenError
from xlgen.formats.documents import Paths, document_files, read_paragraphs
from xlgen.formats.glossaries import Term
from xlgen.formats.streams import AnyPath
from xlgen.formats.tagged_text import read_tagged
from xlgen.languages.tags import ADJ, NOUN
from xlgen.phrases.translator import Translator as PhraseTranslator
from xlgen.tables.interfaces import Translator
from xlgen.tables.noun_phrases import Findings, Found, Phrase, find_heads, find_noun_phrases
from xlgen.tables.words import RAREST_FREQUENCY, Words

Lemmas = tuple[str, ...]

_POS = {"N": NOUN, "A": ADJ}
# In general text, the words of a phrase stand together about this many times as often as by chance.
_LIFT = 30
_LEAST_RATIO = 5
_NESTED_SHARE = 0.8
_SINGULAR_PREFERENCE = 10
_PHRASE_PREFERENCE = 2  # Several words make a term more often than one does.
_LONGEST_EXAMPLE = 240


def find_terms(translator: Translator, documents: Paths, min_count: int = 2, encoding: str | None = None) -> list[Term]:
    """The noun phrases that documents or folders use far more than general language does, the most telling first.

    Singular and plural are one term, shown in the singular unless that is rare.
    """
    language = _source_language(translator)
    findings = find_noun_phrases(_read(documents, encoding), language)
    variants: dict[Lemmas, list[Phrase]] = defaultdict(list)
    for phrase in findings.phrases:
        variants[_lemmas(phrase, language)].append(phrase)
    counts = {key: sum(findings.phrases[phrase].count for phrase in phrases) for key, phrases in variants.items()}
    counts = {key: count for key, count in counts.items() if count >= min_count}
    nested = _only_inside_longer(counts)

    def preference(phrase: Phrase) -> int:
        head = find_heads(phrase[1], language.grammar.compounds_precede)[0]
        is_plural = language.lemma(phrase[0][head], NOUN)[1]
        return findings.phrases[phrase].count * (1 if is_plural else _SINGULAR_PREFERENCE)

    ranked = []
    for key in counts.keys() - nested:
        phrase = max(variants[key], key=preference) if len(variants[key]) > 1 else variants[key][0]
        expected = 1 / _LIFT
        for word in phrase[0]:
            expected *= min(_LIFT * language.frequency(word), 1)
        # A phrase too rare for general text to hold is not more of a term for being longer.
        ratio = counts[key] / findings.tokens / (expected + RAREST_FREQUENCY)
        if ratio >= _LEAST_RATIO:
            weight = _PHRASE_PREFERENCE if len(key) > 1 else 1
            ranked.append((-weight * log(ratio) * log(1 + counts[key]), phrase, counts[key]))
    spell = _Spelling(findings)
    return [spell.term(phrase, count) for _, phrase, count in sorted(ranked)]


def frequent_phrases(
    translator: Translator, corpus: Paths, min_count: int = 2, encoding: str | None = None
) -> list[Term]:
    """Every noun phrase that a corpus holds `min_count` times or more, as written, the most frequent first."""
    findings = find_noun_phrases(_read(corpus, encoding), _source_language(translator))
    totals: dict[tuple[str, ...], Found] = defaultdict(Found)
    for (words, _), found in findings.phrases.items():
        totals[words].add(found.count, found.example)
    spell = _Spelling(findings)
    frequent = sorted((-found.count, words) for words, found in totals.items() if found.count >= min_count)
    return [spell.written(words, -count, totals[words].example) for count, words in frequent]


def _source_language(translator: Translator) -> Words:
    if not isinstance(translator, PhraseTranslator):
        raise XlgenError("This model translates single words, and cannot find noun phrases. Use one from xlgen train.")
    return Words(translator.source_language)


def _read(paths: Paths, encoding: str | None) -> Iterator[Line]:
    contents = chain.from_iterable(_read_file(file, encoding) for file in document_files(paths))
    return iter(tqdm(contents, desc="Reading", unit=" paragraphs", disable=None, delay=1))


def _read_file(file: AnyPath, encoding: str | None) -> Iterable[Line]:
    # Telling a tagged corpus from text reads the start twice, which a pipe does not allow.
    tagged = read_tagged(file) if encoding is None and Path(file).is_file() else None
    return tagged or read_paragraphs(file, encoding)


def _lemmas(phrase: Phrase, language: Words) -> Lemmas:
    return tuple(
        [
            language.lemma(word, _POS[letter])[0]
            if letter in _POS
            else language.grammar.genitive
            if letter == "L"
            else word
            for word, letter in zip(*phrase, strict=True)
            if letter != "D"
        ]
    )


def _only_inside_longer(counts: dict[Lemmas, int]) -> set[Lemmas]:
    """Fragments, such as "management system" where the text nearly always says "package management system"."""
    return {
        part
        for key, count in counts.items()
        for start in range(len(key))
        for end in range(start + 1, len(key) + 1)
        if (part := key[start:end]) != key and part in counts and count >= _NESTED_SHARE * counts[part]
    }


class _Spelling:
    """Writes phrases as the text does: with its apostrophes, and with capitals only where they are the rule."""

    def __init__(self, findings: Findings) -> None:
        self._phrases = findings.phrases
        by_weight = sorted(findings.spellings.items(), key=lambda item: item[1] * (10 if item[0].islower() else 1))
        self._usual = {spelling.lower(): spelling for spelling, _ in by_weight}

    def term(self, phrase: Phrase, count: int) -> Term:
        return self.written(phrase[0], count, self._phrases[phrase].example)

    def written(self, words: tuple[str, ...], count: int, example: str) -> Term:
        text, lowered = " ".join([self._usual[word] for word in words]), example.lower()
        position = lowered.find(" ".join(words))
        if position < 0 and (match := re.search(r"([\s'’]+)".join(map(re.escape, words)), lowered)):
            joints = ["'" if joint.strip() else " " for joint in match.groups()]
            text = "".join(chain.from_iterable(zip(text.split(), [*joints, ""], strict=False)))
            position = match.start()
        elif position > 0 and not text.islower() and example.endswith("."):
            # A name's other words are capitalised too, as a sentence shows: New York.
            seen = example[position : position + len(text)]
            text = seen if seen.lower() == text.lower() and len(words) > 1 else text
        if len(example) > _LONGEST_EXAMPLE:
            start = max(position - _LONGEST_EXAMPLE // 2, 0)
            cut = example[start : start + _LONGEST_EXAMPLE]
            cut = f"… {cut.partition(' ')[2]}" if start else cut
            example = f"{cut.rpartition(' ')[0]} …" if start + _LONGEST_EXAMPLE < len(example) else cut
        return Term(text, count, example)
