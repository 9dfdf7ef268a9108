"""A preference for the wording of the user's own target-language text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from zlib import crc32

import numpy as np

from xlgen.errors import XlgenError
from xlgen.formats.squeeze import COUNTS
from xlgen.formats.streams import AnyPath
from xlgen.languages.tokens import tokenise
from xlgen.model.phrases import Language

_LONGEST_PHRASE = 7
_PRIOR_TOKENS = 100_000  # the model's own corpus weighs as much as this much domain text
_WORD_WEIGHT, _PHRASE_WEIGHT = 0.6, 2.0
_MULTIPLIER = 0x9E3779B97F4A7C15
_MASK = (1 << 64) - 1


def read_domain(given: AnyPath | Iterable[AnyPath], language: Language) -> "Domain":
    """From documents, folders or texts; of a catalogue, the translations."""
    from xlgen.formats.documents import document_files, read_paragraphs, text_paragraphs
    from xlgen.formats.texts import documents_of

    paths, texts = documents_of(given)
    read = (text for file in document_files(paths) for text in read_paragraphs(file, translated=True))
    domain = Domain(chain(read, text_paragraphs(texts, language.code)), language)
    if domain.known_share < 0.05:
        name = ", ".join(map(str, paths)) or "The domain"
        raise XlgenError(f"{name} holds no {language.grammar.name} text. Give --domain text in the target language.")
    return domain


class Domain:
    """`word_bonuses` has a log of odds for each entry: how much more the domain uses it than the model's corpus."""

    def __init__(self, lines: Iterable[str], language: Language) -> None:
        self._numbers: dict[str, int] = {}
        numbers = self._numbers
        tokens = (token for line in lines for token in tokenise(line.lower()))
        self._ids = np.fromiter((numbers.setdefault(token, len(numbers) + 1) for token in tokens), np.uint32)
        self.checksum = crc32("\n".join(numbers).encode(errors="replace"), crc32(self._ids.tobytes()))
        self._phrase_keys: dict[int, np.ndarray] = {}
        lexicon, counts = language.lexicon, np.zeros(len(language.lexicon))
        for word, count in zip(numbers, np.bincount(self._ids.astype(np.intp))[1:].tolist(), strict=True):
            if (row := lexicon.spellings.find(word)) >= 0:
                shares = Counter({sense.entry: sense.occurrences + 0.01 for sense in lexicon.senses(row)})
                counts[list(shares)] += count * np.array(list(shares.values())) / shares.total()
        self.known_share = counts.sum() / max(len(self._ids), 1)
        usual = (COUNTS[lexicon.counts] + 20) / language.tokens
        mixed = (counts + _PRIOR_TOKENS * usual) / (len(self._ids) + _PRIOR_TOKENS)
        self.word_bonuses = (_WORD_WEIGHT * np.log(mixed / usual)).astype(np.float32)

    def phrase_bonuses(self, texts: Sequence[str]) -> np.ndarray:
        return _PHRASE_WEIGHT * np.log1p([min(self._count(tokenise(text.lower())), 10) for text in texts])

    def _count(self, tokens: list[str]) -> int:
        if not 1 < len(tokens) <= min(_LONGEST_PHRASE, len(self._ids)) or not self._numbers.keys() >= set(tokens):
            return 0
        if len(tokens) not in self._phrase_keys:
            keys = np.zeros(len(self._ids) - len(tokens) + 1, np.uint64)
            for offset in range(len(tokens)):
                keys = keys * np.uint64(_MULTIPLIER) + self._ids[offset : offset + len(keys)]
            self._phrase_keys[len(tokens)] = np.sort(keys)
        key, keys = 0, self._phrase_keys[len(tokens)]
        for token in tokens:
            key = (key * _MULTIPLIER + self._numbers[token]) & _MASK
        return int(keys.searchsorted(np.uint64(key), "right") - keys.searchsorted(np.uint64(key)))
