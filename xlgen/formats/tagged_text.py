"""Corpora that come with their tags: CoNLL-U and `word_TAG`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath, name_of
from xlgen.formats.text import read_lines

SAMPLE_LINES = 200

_WORD_TAG = re.compile(r"\S+_[A-Za-z$.,:;()`'#-][^\s_]*")


class TaggedWord(NamedTuple):
    word: str
    tag: str
    lemma: str = ""
    features: str = ""


def read_tagged(path: AnyPath, as_written: bool = True) -> Iterator[list[TaggedWord]] | None:
    """The sentences of a tagged corpus, or None if the file is plain text. See `tagged_sentences`."""
    lines = read_lines(path)
    return tagged_sentences(list(islice(lines, SAMPLE_LINES)), lines, name_of(path), as_written)


def tagged_sentences(
    head: list[str], rest: Iterator[str], name: str, as_written: bool = True
) -> Iterator[list[TaggedWord]] | None:
    """The sentences of a corpus, or None if its `head` is plain text.

    CoNLL-U parts `del` into `di` and `il`. `as_written`, it stays one word, with the tag of the first.
    """
    sample = [line for line in head if line.strip() and not line.startswith("#")]
    if sample and re.match(r"[01]([-.]\d+)?\t(.*\t){8}", sample[0]):
        return _conllu(chain(head, rest), name, as_written)
    words = " ".join(sample).split()
    if words and sum(bool(_WORD_TAG.fullmatch(word)) for word in words) > 0.9 * len(words):
        return ([_word_tag(item) for item in line.split()] for line in chain(head, rest))
    return None


def read_contractions(path: AnyPath) -> Iterator[list[str]]:
    """Each CoNLL-U token that stands for several words, followed by those words: del, de, el."""
    lines = iter(read_lines(path))
    for line in lines:
        if span := re.match(r"(\d+)-(\d+)\t([^\t]+)\t", line):
            parts = islice(lines, max(int(span[2]) - int(span[1]) + 1, 0))
            yield [span[3], *(part.partition("\t")[2].partition("\t")[0] for part in parts)]


def _word_tag(item: str) -> TaggedWord:
    word, _, tag = item.rpartition("_")
    return TaggedWord(word, tag) if word else TaggedWord(item, "")


def _conllu(lines: Iterable[str], name: str, as_written: bool) -> Iterator[list[TaggedWord]]:
    sentence: list[TaggedWord] = []
    token, parts = "", range(0)  # the latest token of several words, and their numbers
    for number, line in enumerate(lines, 1):
        fields = line.split("\t")
        if not line.strip():
            if sentence:
                yield sentence
            sentence, parts = [], range(0)
        elif line.startswith("#"):
            continue
        elif len(fields) < 10:
            raise XlgenError(f"{name}, line {number}: a CoNLL-U word has 10 columns between tabs, not {len(fields)}.")
        elif fields[0].isdecimal():
            word = TaggedWord(fields[1], fields[3] if fields[3] != "_" else fields[4], fields[2], fields[5])
            if int(fields[0]) not in parts:
                sentence.append(word)
            elif int(fields[0]) == parts.start:
                sentence.append(word._replace(word=token))
        elif as_written and (span := re.fullmatch(r"(\d+)-(\d+)", fields[0])):
            token, parts = fields[1], range(int(span[1]), int(span[2]) + 1)
    if sentence:
        yield sentence
