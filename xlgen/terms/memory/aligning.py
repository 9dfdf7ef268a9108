"""Which word of a segment translates which. The model's lexicon guides it where a small memory says too little."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from xlgen.corpus.word_links import Lines, find_partners
from xlgen.formats.accelerators import without_accelerator
from xlgen.languages.placeholders import mask
from xlgen.languages.stop_words import StopWords
from xlgen.model.phrases import Direction
from xlgen.terms.memory.segments import without_formatting
from xlgen.terms.vocabulary import Vocabulary, is_capitalised

# What a token may be in a term: anything; only a joint, as a preposition or an article is; or no part at all.
CONTENT, JOINT, BREAK = range(3)

_TOKEN = re.compile(r"\w+(?:-\w+)*(?:'(?=[\w«“]))?|[^\w\s\"'«»“”„]")  # quotation marks are passed over
_STEM = 5  # letters that the forms of a verb are taken to share
_COGNATE = 4  # first letters that related words share
_SELDOM = 0.1
_MOST_SEEDED_WORDS = 20_000
_LISTED_CREDIT, _COGNATE_CREDIT = 2.0, 0.5  # in links


class Token(NamedTuple):
    """`text` is as written, with the apostrophe of `dell'`. `stem` numbers what the aligner takes for one word."""

    text: str
    word: str
    lemma: str
    kind: int
    stem: int
    may_be_added: bool  # to a translation, though it is linked to nothing


class Side:
    """One language's half of the segments. `lines` holds their tokens, without the capitals of style."""

    def __init__(self, texts: Sequence[str], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        stop_words = StopWords(vocabulary.code)
        self._vague, self.privative_endings = stop_words.vague_adjectives, stop_words.privative_endings
        self.negations = {*vocabulary.grammar.negations, *stop_words.privatives}
        self.stems: dict[str, int] = {}
        self.tokens: dict[str, Token] = {}
        self._lowered: dict[str, Token] = {}
        self.lines = [self._read(text) for text in texts]
        for line in self.lines:
            self._drop_styling(line)

    def content_words(self) -> tuple[np.ndarray, Lines]:
        """The position of each content word in its line, and their stems."""
        places = [[at for at, token in enumerate(line) if token.kind == CONTENT] for line in self.lines]
        stems = (token.stem for line in self.lines for token in line if token.kind == CONTENT)
        starts = np.cumsum([0, *map(len, places)], dtype=np.int64)
        return np.fromiter(chain.from_iterable(places), np.int32), Lines(np.fromiter(stems, np.int32), starts)

    def _read(self, text: str) -> list[Token]:
        text = without_accelerator(mask(without_formatting(text)).text, self.vocabulary.code).replace("’", "'")
        return [self.tokens.get(written) or self._add(written) for written in _TOKEN.findall(text)]

    def _drop_styling(self, line: list[Token]) -> None:
        is_title = not any(token.kind == CONTENT and len(token.text) > 3 and token.text.islower() for token in line)
        for at, token in enumerate(line):
            if token.text != token.word and (is_title or at == 0 or line[at - 1].kind == BREAK):
                line[at] = self._lowered.get(token.text) or self._lower(token)

    def _lower(self, token: Token) -> Token:
        is_styled = is_capitalised(token.text) or (token.text.isupper() and len(token.text) > _STEM)
        is_styled = is_styled and (token.word in self.tokens or self.vocabulary.is_common_word(token.word))
        self._lowered[token.text] = token._replace(text=token.text.lower()) if is_styled else token
        return self._lowered[token.text]

    def _add(self, text: str) -> Token:
        word, grammar = text.lower().removesuffix("'"), self.vocabulary.grammar
        is_acronym = len(word) > 1 and text.isupper()
        if word in grammar.markers and not is_acronym:
            kind = JOINT
        elif word in grammar.closed_words and word not in grammar.negations and not is_acronym:
            kind = BREAK
        else:
            kind = CONTENT if "_" not in word and any(map(str.isalpha, word)) else BREAK
        lemma = word if kind == BREAK else self.vocabulary.lemma(word)
        stem = lemma if kind == CONTENT and self.vocabulary.verb_share(word) < 1 else word[:_STEM]
        is_vague = lemma in self._vague and self.vocabulary.noun_share(word) < _SELDOM
        may_be_added = word in grammar.negations or not (is_vague or self.vocabulary.is_only_verb(word))
        self.tokens[text] = Token(text, word, lemma, kind, self.stems.setdefault(stem, len(self.stems)), may_be_added)
        return self.tokens[text]


def align(source: Side, target: Side, direction: Direction) -> list[list[tuple[int, int]]]:
    """For each segment, the positions (source, target) of the content words that surely translate each other."""
    (source_places, source_lines), (target_places, target_lines) = source.content_words(), target.content_words()
    partners = find_partners(source_lines, target_lines, partial(_credits, source, target, direction))
    linked = np.flatnonzero(partners >= 0)
    links = list(zip(source_places[linked].tolist(), target_places[partners[linked]].tolist(), strict=True))
    return [links[start:end] for start, end in pairwise(linked.searchsorted(source_lines.starts).tolist())]


def _credits(source: Side, target: Side, direction: Direction, pairs: np.ndarray) -> np.ndarray:
    """The links that each pair of stems starts with, for being listed or for looking alike. Shape: (pairs,)."""
    numbers: dict[str, int] = {}
    openings = [
        np.array([numbers.setdefault(stem[:_COGNATE], len(numbers)) for stem in side.stems], np.int32)
        for side in (source, target)
    ]
    credits = _COGNATE_CREDIT * (openings[0][pairs[:, 0]] == openings[1][pairs[:, 1]])
    listed: dict[int, float] = {}
    for first, second, share in _listed(source, target, direction):
        key = first * len(target.stems) + second
        listed[key] = max(share, listed.get(key, 0))
    if listed:
        known, shares = map(np.array, zip(*sorted(listed.items()), strict=True))
        keys = pairs[:, 0].astype(np.int64) * len(target.stems) + pairs[:, 1]
        rows = np.minimum(known.searchsorted(keys), len(known) - 1)
        credits += (known[rows] == keys) * _LISTED_CREDIT * np.sqrt(shares[rows])
    return credits


def _listed(source: Side, target: Side, direction: Direction) -> Iterator[tuple[int, int, float]]:
    """The stems that the model's lexicon pairs, with the translation's share, and those of words that were copied."""
    copied = {token.word: token.stem for token in target.tokens.values()}
    yield from ((token.stem, copied[token.word], 1.0) for token in source.tokens.values() if token.word in copied)
    entries = {
        reading.entry: token.stem
        for token in list(source.tokens.values())[:_MOST_SEEDED_WORDS]
        if token.kind == CONTENT
        for reading in source.vocabulary.readings(token.word)
    }
    for entry, stem in entries.items():
        for translation, share in direction.translations(entry):
            lemma = next(filter(None, direction.target.lexicon.forms(translation))).lower().partition(" ")[0]
            for spelling in (lemma, lemma[:_STEM]):
                if spelling in target.stems:
                    yield stem, target.stems[spelling], share
