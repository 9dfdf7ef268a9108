"""Reversible tokens: a piece that touched its neighbour carries a mark on that side, so any spacing is learned."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from xlgen.errors import XlgenError
from xlgen.sentences.text.affixes import JOINER, learn_affixes, split_affixes

MAX_TRAINING_TOKENS = 100

_INVISIBLE = regex.compile(rf"[{JOINER}\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_WORD = rf"(?:[^\W{_UNSPACED}]|(?<=\d)[.,:](?=\d))+"
_AFTER_APOSTROPHE = regex.compile(rf"^'\p{{L}}{{1,2}}$|(?<=\w)'{_WORD}|{_WORD}|\X")
_BEFORE_APOSTROPHE = regex.compile(rf"{_WORD}(?:'(?=\w))?|\X")
_ELISION = regex.compile(r"(\w+)'(\w+)")
_WORD_OR_MARK = regex.compile(r"^'\p{L}{1,2}$|\w(?:\S*\w)?|\X")
_IS_WORD = regex.compile(rf"{_WORD}$").match


def clean(line: str) -> str:
    """One spelling for text that looks the same: composed accents, plain apostrophes, no direction marks."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFC", line)).replace("’", "'").strip()


def fold(text: str) -> str:
    return text.replace("İ", "i").lower()  # Python lowers the dotted I into two characters.


@lru_cache(maxsize=1 << 16)
def source_key(token: str) -> str:
    """What a source token is looked up by: neither case nor the spacing of punctuation matters."""
    bare = token.strip(JOINER)
    return fold(token if _IS_WORD(bare) else bare)


def join(tokens: Iterable[str]) -> str:
    return regex.sub(f"{JOINER} {JOINER}?| {JOINER}|{JOINER}", "", " ".join(tokens))


def split_words(line: str) -> list[str]:
    """Words as they were written, with only the punctuation at their edges set apart."""
    return [word for chunk in clean(line).split() for word in _WORD_OR_MARK.findall(chunk)]


def keep_short(rows: Sequence[tuple[list[str], ...]]) -> list[tuple[list[str], ...]]:
    """The sentences, or pairs of them, that can be learned from. The others are counted in a notice."""
    kind, empty = ("pair(s)", "with an empty side") if rows and len(rows[0]) > 1 else ("line(s)", "with no text")
    reasons = [
        empty if not all(row) else f"of over {MAX_TRAINING_TOKENS} tokens" * (max(map(len, row)) > MAX_TRAINING_TOKENS)
        for row in rows
    ]
    for reason, count in Counter(filter(None, reasons)).items():
        first = reasons.index(reason) + 1
        logging.getLogger("xlgen").warning(f"Skipped {count} {kind} {reason}, the first on line {first}.")
    if all(reasons):
        raise XlgenError(
            f"Nothing is left to learn from. Give a sentence a line, of 1 to {MAX_TRAINING_TOKENS} tokens."
        )
    return [row for row, reason in zip(rows, reasons, strict=True) if not reason]


@dataclass
class Tokenizer:
    """`elides` puts an apostrophe with the word before it (`l'anno`) and not after (`boston'dan`).

    A word is cut into one of the `stems` and `affixes` if it can be, but `whole_words` keep their suffixes.
    """

    elides: bool = False
    affixes: Sequence[str] = ()
    stems: Sequence[str] = ()
    whole_words: Sequence[str] = ()

    def __post_init__(self) -> None:
        self._sets = set(self.affixes), set(self.stems), set(self.whole_words)
        self._chunks: dict[str, list[str]] = {}

    def split(self, line: str) -> list[str]:
        tokens = []
        for chunk in clean(line).split():
            if chunk not in self._chunks:
                self._chunks[chunk] = self._split_chunk(chunk)
            tokens += self._chunks[chunk]
        return tokens

    def _split_chunk(self, chunk: str) -> list[str]:
        pieces = (_BEFORE_APOSTROPHE if self.elides else _AFTER_APOSTROPHE).findall(chunk)
        words = [bool(_IS_WORD(piece)) for piece in pieces]
        for index in range(1, len(pieces)):
            # The mark goes on punctuation, so that a word is the same token wherever it stands.
            if words[index] or not (any(words[:index]) or pieces[index - 1].isalpha()):
                pieces[index - 1] += JOINER
            else:
                pieces[index] = JOINER + pieces[index]
        affixes, stems, whole_words = self._sets
        return [
            part
            for piece in pieces
            for part in (split_affixes(piece, fold(piece), affixes, stems, whole_words) if piece.isalpha() else [piece])
        ]


def learn_tokenizers(sources: Sequence[str], targets: Sequence[str]) -> list[Tokenizer]:
    """One for each side. Affixes are cut only on the side with more word forms, to bring the two closer.

    Target words keep their suffixes: these mostly mark agreement, which the language models see best in whole words.
    """
    tokenizers, counts = [], []
    for lines in (sources, targets):
        # The clitic is the side of the apostrophe with fewer different forms.
        pairs = [pair for line in lines for pair in _ELISION.findall(fold(line))]
        plain = Tokenizer(elides=len({left for left, _ in pairs}) < len({right for _, right in pairs}))
        tokenizers.append(plain)
        counts.append(Counter(fold(token) for line in lines for token in plain.split(line) if token.isalpha()))
    richer = counts.index(max(counts, key=len))
    tokenizers[richer] = Tokenizer(tokenizers[richer].elides, *learn_affixes(counts[richer], suffixes=richer == 0))
    return tokenizers
