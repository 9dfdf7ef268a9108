"""Corpora that come with their tags: CoNLL-U and `word_TAG`."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath
from xlgen.formats.text import read_lines

_WORD_TAG = re.compile(r"\S+_[A-Za-z$.,:;()`'#-][^\s_]*")


class TaggedWord(NamedTuple):
    word: str
    tag: str
    lemma: str = ""
    features: str = ""


def read_tagged(path: AnyPath) -> Iterator[list[TaggedWord]] | None:
    """The sentences of a tagged corpus, or None if the file is plain text."""
    sample = [line for line in islice(read_lines(path), 200) if line.strip() and not line.startswith("#")]
    if sample and re.match(r"1(-\d+)?\t(.*\t){8}", sample[0]):
        return _conllu(read_lines(path), path)
    words = " ".join(sample).split()
    if words and sum(bool(_WORD_TAG.fullmatch(word)) for word in words) > 0.9 * len(words):
        return ([_word_tag(item) for item in line.split()] for line in read_lines(path))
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


def _conllu(lines: Iterable[str], path: AnyPath) -> Iterator[list[TaggedWord]]:
    sentence: list[TaggedWord] = []
    for number, line in enumerate(lines, 1):
        fields = line.split("\t")
        if not line.strip():
            if sentence:
                yield sentence
            sentence = []
        elif line.startswith("#"):
            continue
        elif len(fields) < 10:
            raise XlgenError(f"{path}, line {number}: a CoNLL-U word has 10 columns between tabs, not {len(fields)}.")
        elif fields[0].isdigit():  # a range such as 1-2 repeats the words that follow it
            sentence.append(TaggedWord(fields[1], fields[3] if fields[3] != "_" else fields[4], fields[2], fields[5]))
    if sentence:
        yield sentence
