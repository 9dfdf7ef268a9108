"""What CoNLL-U text shows of a language, as counts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from xlgen.formats.streams import AnyPath
from xlgen.formats.tagged_text import TaggedWord, read_contractions, read_tagged
from xlgen.languages.tags import ADJ, CELLS, DET, NOUN, PART, PUNCT, VERB, tag_named


class Word(NamedTuple):
    """In lower case. `cells` are those that its gender and number allow; `features` are as in the file."""

    form: str
    lemma: str
    pos: int
    cells: tuple[int, ...]
    features: str

    def feature(self, name: str) -> str:
        return _feature(self.features, name)


@dataclass
class Treebank:
    """`pairs` are adjacent words. `linkers` are words between the end of one noun phrase and the start of another."""

    words: Counter[Word] = field(default_factory=Counter)
    pairs: Counter[tuple[Word, Word]] = field(default_factory=Counter)
    linkers: Counter[Word] = field(default_factory=Counter)
    contractions: Counter[tuple[str, ...]] = field(default_factory=Counter)  # (del, de, el)

    @property
    def adjectives_follow(self) -> bool:
        """Whether adjectives stand after their noun at least as often as before it."""
        signs = {(NOUN, ADJ): 1, (ADJ, NOUN): -1}
        return sum(count * signs.get((first.pos, second.pos), 0) for (first, second), count in self.pairs.items()) >= 0


def read_treebank(paths: Iterable[AnyPath]) -> Treebank:
    """Files in other formats, and words with no lemma, add nothing."""
    treebank = Treebank()
    for path in paths:
        for sentence in read_tagged(path, as_written=False) or ():
            words = [_word(word) for word in sentence if word.lemma]
            treebank.words.update(words)
            treebank.pairs.update(pairwise(words))
            for before, word, after in zip(words, words[1:], words[2:], strict=False):
                if before.pos in (NOUN, ADJ) and after.pos in (NOUN, DET):
                    treebank.linkers[word] += 1
        treebank.contractions.update(tuple(map(_plain, words)) for words in read_contractions(path))
    return treebank


@lru_cache(1 << 16)
def _word(word: TaggedWord) -> Word:
    pos = tag_named(word.tag)
    if pos is None or word.lemma == "_":
        pos = PUNCT
    elif pos == VERB and _feature(word.features, "VerbForm") == "Part":
        pos = PART
    gender, number = (_feature(word.features, name) for name in ("Gender", "Number"))
    genders = {"Masc": (0,), "Com": (0,), "Fem": (1,), "Neut": (0,) if pos == NOUN else ()}.get(gender, (0, 1))
    numbers = {"Sing": (0,), "Plur": (1,), "Ptan": (1,)}.get(number, (0, 1))
    cells = tuple(cell for cell in CELLS if cell // 2 in genders and cell % 2 in numbers)
    return Word(_plain(word.word), _plain(word.lemma), pos, cells, word.features)


def _plain(form: str) -> str:
    return form.lower().replace("’", "'")


def _feature(features: str, name: str) -> str:
    return f"|{features}".partition(f"|{name}=")[2].partition("|")[0]
