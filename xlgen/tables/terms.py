"""From documents to the terms worth a glossary entry, and from a corpus to its frequent noun phrases."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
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
from xlgen.languages.tags import ADJ, NOUN, PLURAL_CELLS
from xlgen.phrases.model import Language
from xlgen.phrases.translator import Translator as PhraseTranslator
from xlgen.tables.interfaces import Translator
from xlgen.tables.noun_phrases import Findings, Found, Phrase, find_noun_phrases

Lemmas = tuple[str, ...]

_RAREST_ZIPF = 2.0
# In general text, the words of a phrase stand together about this many times as often as by chance.
_LIFT = 30
_LEAST_RATIO = 5
_NESTED_SHARE = 0.8
_LONGEST_EXAMPLE = 240


def find_terms(translator: Translator, documents: Paths, min_count: int = 2, encoding: str | None = None) -> list[Term]:
    """The noun phrases that documents or folders use far more than general language does, the most telling first.

    Singular and plural are one term, shown in the singular if the documents use it.
    """
    language = _source_language(translator)
    findings = find_noun_phrases(_read(documents, encoding), language)
    analyse = cache(lambda word, letter: _analyse(word, letter, language))
    variants: dict[Lemmas, list[Phrase]] = defaultdict(list)
    for phrase in findings.phrases:
        variants[tuple([analyse(*item)[0] for item in zip(*phrase, strict=True) if item[1] != "D"])].append(phrase)
    counts = {key: sum(findings.phrases[phrase].count for phrase in phrases) for key, phrases in variants.items()}
    counts = {key: count for key, count in counts.items() if count >= min_count}
    nested = _only_inside_longer(counts)
    frequency = cache(lambda word: _general_frequency(word, language))
    ranked = []
    for key in counts.keys() - nested:
        phrase = min(
            variants[key],
            key=lambda p: (sum(analyse(*item)[1] for item in zip(*p, strict=True)), -findings.phrases[p].count),
        )
        expected = 1 / _LIFT
        for word in phrase[0]:
            expected *= min(_LIFT * frequency(word), 1)
        # A phrase too rare for general text to hold is not more of a term for being longer.
        ratio = counts[key] / findings.tokens / (expected + 10**_RAREST_ZIPF / 1e9)
        if ratio >= _LEAST_RATIO:
            ranked.append((-log(ratio) * log(1 + counts[key]), phrase, counts[key]))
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


def _source_language(translator: Translator) -> Language:
    if not isinstance(translator, PhraseTranslator):
        raise XlgenError("This model translates single words, and cannot find noun phrases. Use one from xlgen train.")
    return translator._direction.source


def _read(paths: Paths, encoding: str | None) -> Iterator[Line]:
    contents = chain.from_iterable(_read_file(file, encoding) for file in document_files(paths))
    return iter(tqdm(contents, desc="Reading", unit=" paragraphs", disable=None, delay=1))


def _read_file(file: AnyPath, encoding: str | None) -> Iterable[Line]:
    # Telling a tagged corpus from text reads the start twice, which a pipe does not allow.
    tagged = read_tagged(file) if encoding is None and Path(file).is_file() else None
    return tagged or read_paragraphs(file, encoding)


def _analyse(word: str, letter: str, language: Language) -> tuple[str, bool]:
    """The word's lemma, and whether it can only be plural."""
    if letter == "L":
        return language.grammar.genitive, False
    if letter not in "NA":
        return word, False
    lexicon, pos = language.lexicon, NOUN if letter == "N" else ADJ
    row = lexicon.spellings.find(word)
    senses = [sense for sense in (lexicon.senses(row) if row >= 0 else ()) if lexicon.pos[sense.entry] == pos]
    if senses:
        sense = max(senses, key=lambda sense: sense.count)
        lemma = word if sense.degree else next(filter(None, lexicon.forms(sense.entry))).lower()
        return lemma, not sense.cells & ~PLURAL_CELLS
    for _, lexeme, cell in lexicon.analogy.analyse(word, lexicon.word_list.get):
        if lexeme.pos == pos:
            return lexeme.lemma, cell % 2 == 1
    return word, False


def _general_frequency(word: str, language: Language) -> float:
    attested = language.lexicon.word_list.get(word)
    return 10 ** max(attested.zipf if attested else 0, _RAREST_ZIPF) / 1e9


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
        if len(example) > _LONGEST_EXAMPLE:
            start = max(position - _LONGEST_EXAMPLE // 2, 0)
            cut = example[start : start + _LONGEST_EXAMPLE]
            cut = f"… {cut.partition(' ')[2]}" if start else cut
            example = f"{cut.rpartition(' ')[0]} …" if start + _LONGEST_EXAMPLE < len(example) else cut
        return Term(text, count, example)
