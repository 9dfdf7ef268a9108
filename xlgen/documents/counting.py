"""Counting the noun phrases of documents, as a map over blocks of text. Only the frequent ones are held in memory."""

import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from itertools import compress
from typing import NamedTuple
from zlib import crc32

import numpy as np
from tqdm import tqdm

from xlgen.corpus.text import Line
from xlgen.documents.noun_phrases import Found, Phrase, find_noun_phrases
from xlgen.documents.spreading import spread
from xlgen.documents.words import words_of
from xlgen.documents.wrong_language import source_paragraphs
from xlgen.formats.texts import Documents
from xlgen.translate.translator import Translator

_BLOCK_SIZE = 1_000_000
_SLOTS = 1 << 25


class Census(NamedTuple):
    """`groups` holds the phrases that count as one, under their shared words or lemmas."""

    groups: dict[str, dict[Phrase, Found]]
    spellings: Counter[str]
    tokens: int


class _Block(NamedTuple):
    """`rows` is pickled, since the main process only stores it until every block is counted."""

    slots: np.ndarray
    counts: np.ndarray
    rows: bytes
    spellings: Counter[str]
    tokens: int


def count_phrases(
    translator: Translator,
    documents: Documents,
    min_count: int,
    encoding: str | None,
    executor: Executor | None,
    *,
    by_lemma: bool,
) -> Census:
    """The groups of phrases that occur `min_count` times or more."""
    # Most phrases occur once. A table of counts by checksum tells which may be frequent; the rest are never loaded.
    bounds = np.zeros(_SLOTS, np.uint32)
    spellings: Counter[str] = Counter()
    tokens = blocks = 0
    groups: dict[str, dict[Phrase, Found]] = defaultdict(dict)
    count = partial(_count_block, translator, by_lemma)
    paragraphs = source_paragraphs(translator, documents, encoding)
    with (
        tempfile.TemporaryFile() as store,
        tqdm(desc="Reading", unit=" words", unit_scale=True, disable=None, delay=1) as progress,
        closing(spread(count, _blocks(paragraphs), translator, executor, few=2)) as counted,
    ):
        for block in counted:
            np.add.at(bounds, block.slots, block.counts)
            pickle.dump((block.slots, block.rows), store)
            spellings.update(block.spellings)
            tokens, blocks = tokens + block.tokens, blocks + 1
            progress.update(block.tokens)
        store.seek(0)
        for _ in range(blocks):
            slots, rows = pickle.load(store)
            for key, phrase, *facts in compress(pickle.loads(rows), (bounds[slots] >= min_count).tolist()):
                if found := groups[key].get(phrase):
                    found.add(*facts)
                else:
                    groups[key][phrase] = Found(*facts)
    frequent = {key: group for key, group in groups.items() if sum([f.count for f in group.values()]) >= min_count}
    return Census(frequent, spellings, tokens)


def _count_block(translator: Translator, by_lemma: bool, paragraphs: list[Line]) -> _Block:
    language = words_of(translator)
    phrases, spellings, tokens = find_noun_phrases(paragraphs, language)
    keys = [language.lemmas(*phrase) if by_lemma else phrase[0] for phrase in phrases]
    slots = np.array([crc32(key.encode(errors="replace")) % _SLOTS for key in keys], np.uint32)
    counts = np.array([found.count for found in phrases.values()], np.uint32)
    rows = [(key, phrase, *found.facts()) for key, (phrase, found) in zip(keys, phrases.items(), strict=True)]
    return _Block(slots, counts, pickle.dumps(rows), spellings, tokens)


def _blocks(paragraphs: Iterable[Line]) -> Iterator[list[Line]]:
    block: list[Line] = []
    size = 0
    for paragraph in paragraphs:
        block.append(paragraph)
        size += len(paragraph) * (1 if isinstance(paragraph, str) else 6)
        if size > _BLOCK_SIZE:
            yield block
            block, size = [], 0
    if block:
        yield block
