"""Finding and counting the noun phrases of a text, with a model's lexicon."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from xlgen.corpus.tagger import tag_text
from xlgen.corpus.text import LINE_END, Line, Text, number_tokens
from xlgen.formats.documents import GAP
from xlgen.languages.tags import ADJ, ADP, DET, NOUN, PART, PROPN, TAGS
from xlgen.tables.words import Words

MAX_WORDS = 5
_BLOCK_SIZE = 8_000_000
_SENTENCE_END = re.compile(r" (?=[A-ZÀ-Þ])(?<=[^\W\d]{2}[.!?] )")
_GOOD_EXAMPLE_LENGTHS = range(40, 200)

# Lower-case words, and a letter for each: Noun, Proper name, Adjective, the genitive Link, or its Determiner.
Phrase = tuple[tuple[str, ...], str]


@dataclass(slots=True)
class Found:
    count: int = 0
    example: str = ""
    is_good: bool = False

    def add(self, count: int, example: str) -> None:
        self.count += count
        if not self.is_good and example is not self.example:
            self.is_good = len(example) in _GOOD_EXAMPLE_LENGTHS and example[-1] == "." and GAP not in example
            self.example = example if self.is_good else self.example or example


@dataclass
class Findings:
    """Each noun phrase, nested ones too; how often each spelling of a word is used; and the size of the text."""

    phrases: dict[Phrase, Found] = field(default_factory=dict)
    spellings: Counter[str] = field(default_factory=Counter)
    tokens: int = 0


def find_noun_phrases(paragraphs: Iterable[Line], language: Words) -> Findings:
    """Tag the text a block at a time, so that memory grows with the distinct phrases only."""
    core = "A*[NP]+A*" if language.adjectives_follow else "A*[NP]+"
    pattern = re.compile(f"{core}(?:LD?{core})?")
    findings, longest = Findings(), dict[Phrase, Found]()
    for lines in _blocks(paragraphs):
        text = number_tokens([lines])
        lexemes = [lexeme for word in set(text.words) for lexeme in language.lexemes(word)]
        letters = _letters(text, tag_text(text, language.grammar, lexemes, language.analogy), language)
        words = np.array(text.words, object)[text.ids].tolist()
        line_numbers = np.cumsum(text.ids == LINE_END, dtype=np.int32).data
        for match in pattern.finditer(letters):
            start, end = match.span()
            if end - start <= 3 * MAX_WORDS:
                line = lines[line_numbers[start]]
                phrase = tuple(words[start:end]), match[0]
                found = longest.get(phrase) or longest.setdefault(phrase, Found())
                found.add(1, line if isinstance(line, str) else " ".join([word.word for word in line]))
        for spelling, count in zip(text.spellings, text.counts.tolist(), strict=True):
            findings.spellings[spelling] += count
        findings.tokens += len(text.ids) - len(lines)
    spans_of = cache(lambda letters: _nested_spans(letters, pattern, language.grammar.compounds_precede))
    for (chunk, letters), found in longest.items():
        for start, end in spans_of(letters):
            phrase = chunk[start:end], letters[start:end]
            findings.phrases.setdefault(phrase, Found()).add(found.count, found.example)
    return findings


def _blocks(paragraphs: Iterable[Line]) -> Iterator[list[Line]]:
    lines: list[Line] = []
    size = 0
    for paragraph in paragraphs:
        lines += _SENTENCE_END.split(paragraph) if isinstance(paragraph, str) else [paragraph]
        size += len(paragraph) * (1 if isinstance(paragraph, str) else 20)
        if size > _BLOCK_SIZE:
            yield lines
            lines, size = [], 0
    if lines:
        yield lines


def _letters(text: Text, tags: np.ndarray, language: Words) -> str:
    """A letter for each token, as in `Phrase`, and a space for one that no noun phrase holds."""
    grammar = language.grammar
    table = np.full((len(text.words), len(TAGS)), ord(" "), np.uint8)
    for row, word in enumerate(text.words):
        marker = grammar.markers.get(word)
        if marker and marker.preposition in ("", grammar.genitive):
            table[row, [ADP, DET]] = ord("L" if marker.preposition else "D")
        elif len(word) > 1 and word[0].isalpha():
            table[row, [NOUN, PROPN, ADJ, PART]] = list(b"NPAA")
    return table[text.ids, tags].tobytes().decode()


def find_heads(letters: str, compounds_precede: bool) -> list[int]:
    """The position of the phrase's head noun, and of the one after its link, if it has a link."""
    nouns = [index for index, letter in enumerate(letters) if letter in "NP"]
    link = letters.find("L")
    sides = [index for index in nouns if index < link], [index for index in nouns if index > link]
    return [side[-1 if compounds_precede else 0] for side in sides if side]


def _nested_spans(letters: str, pattern: re.Pattern[str], compounds_precede: bool) -> list[tuple[int, int]]:
    """The noun phrases within one. Around a link, each side must keep its head."""
    link, heads = letters.find("L"), find_heads(letters, compounds_precede)
    return [
        (start, end)
        for start in range(len(letters))
        for end in range(start + 1, min(start + MAX_WORDS, len(letters)) + 1)
        if pattern.fullmatch(letters, start, end)
        and "N" in letters[start:end]
        and (not start < link < end or all(start <= head < end for head in heads))
        # An adjective belongs to the head, and not to the noun that happens to stand beside it.
        and ("A" not in letters[start:end] or any(start <= head < end for head in heads))
    ]
