"""The part of speech, gender and forms of an unlisted word, by analogy with listed words that end alike."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ, NOUN

_LONGEST_ENDING = 6
_FEWEST_WORDS = 5
_UNATTESTED_FORM = 0.15


class Analysis(NamedTuple):
    probability: float
    lexeme: Lexeme
    cell: int


class _Paradigm(NamedTuple):
    """A form may be the one in `cell` of a word with these `suffixes`, where `-` is a form that it lacks."""

    share: float
    pos: int
    suffixes: list[str]
    cell: int

    @property
    def is_of_lemma(self) -> bool:
        return next(suffix for suffix in self.suffixes if suffix != "-") == self.suffixes[self.cell]

    def lexeme(self, form: str) -> Lexeme:
        stem = form[: len(form) - len(self.suffixes[self.cell])]
        return Lexeme(self.pos, tuple(["" if suffix == "-" else stem + suffix for suffix in self.suffixes]))


class Analogy:
    """`table` maps an ending to rows of (probability, part of speech, the paradigm's endings, cell)."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self.table = table
        self._paradigms = lru_cache(1 << 16)(self._find_paradigms)
        self._lemma_paradigms = lru_cache(1 << 16)(self._find_lemma_paradigms)

    def __reduce__(self) -> tuple[Any, ...]:
        return Analogy, (self.table,)

    @classmethod
    def learn(cls, lexemes: Iterable[Lexeme]) -> "Analogy":
        counts: dict[str, Counter[tuple[int, str, int]]] = defaultdict(Counter)
        for lexeme in lexemes:
            if " " in lexeme.lemma or not lexeme.lemma.islower():
                continue
            for form, row in _paradigm_rows(lexeme):
                shortest = len(row[1].split(",")[row[2]])
                for length in range(shortest, min(_LONGEST_ENDING, len(form) - 2) + 1):
                    counts[form[len(form) - length :]][row] += 1
        shares: dict[str, Counter[tuple[int, str, int]]] = {}
        for ending in sorted(counts, key=len):
            total = counts[ending].total()
            if ending and (total < _FEWEST_WORDS or ending[1:] not in shares):
                continue
            mixed: Counter[Any] = Counter({row: 2 * share for row, share in shares.get(ending[1:], {}).items()})
            mixed.update(counts[ending])
            mass = mixed.total()
            shares[ending] = Counter({row: count / mass for row, count in mixed.most_common(7)})
        return cls(
            {
                ending: [[round(share, 2), *row] for row, share in rows.items() if share >= 0.02]
                for ending, rows in shares.items()
                if not ending or (rows - shares[ending[1:]]).total() > 0.12
            }
        )

    def analyse(self, form: str, is_word: Callable[[str], object] = bool) -> list[Analysis]:
        """What `form` may be, likeliest first. A paradigm gains when `is_word` attests its other forms."""
        found = []
        for paradigm in self._paradigms(form[max(len(form) - _LONGEST_ENDING, 1) :]):
            lexeme = paradigm.lexeme(form)
            found.append((paradigm.share * _support(lexeme, form, is_word), lexeme, paradigm.cell))
        total = sum([share for share, _, _ in found])
        return sorted([Analysis(share / total, lexeme, cell) for share, lexeme, cell in found], reverse=True)

    def inflect(self, lemma: str, pos: int, is_word: Callable[[str], object] = bool) -> Lexeme:
        """The likeliest paradigm of a lemma; an invariable one if no word like it is known."""
        best, best_share = Lexeme(pos, (lemma, lemma if pos == NOUN else "", "", "")), -1.0
        paradigms = self._lemma_paradigms(lemma[max(len(lemma) - _LONGEST_ENDING, 1) :], pos)
        for paradigm in paradigms:
            if paradigm.share * (_UNATTESTED_FORM + 1) < best_share:
                break
            lexeme = paradigm.lexeme(lemma)
            share = paradigm.share * _support(lexeme, lemma, is_word) if len(paradigms) > 1 else 1
            best_share, best = max((best_share, best), (share, lexeme))
        return best

    def _find_paradigms(self, ending: str) -> Sequence[_Paradigm]:
        """Those of the longest part of `ending` that the table has."""
        if rows := self.table.get(ending):
            return [_Paradigm(share, pos, paradigm.split(","), cell) for share, pos, paradigm, cell in rows]
        return self._paradigms(ending[1:]) if ending else ()

    def _find_lemma_paradigms(self, ending: str, pos: int) -> Sequence[_Paradigm]:
        """Those in which a word with this ending is the lemma, likeliest first."""
        if found := [each for each in self._paradigms(ending) if each.pos == pos and each.is_of_lemma]:
            return sorted(found, key=lambda paradigm: -paradigm.share)
        # A long ending may be known only from another part of speech: -stite, from participles.
        return self._lemma_paradigms(ending[1:], pos) if len(ending) > 1 else ()


def _support(lexeme: Lexeme, form: str, is_word: Callable[[str], object]) -> float:
    others = {*lexeme.forms} - {"", form}
    return _UNATTESTED_FORM + (len([*filter(is_word, others)]) / len(others) if others else 0.5)


def _paradigm_rows(lexeme: Lexeme) -> Iterable[tuple[str, tuple[int, str, int]]]:
    if lexeme.pos not in (NOUN, ADJ):
        return [(form, (lexeme.pos, ",-,-,-", 0)) for form in lexeme.cells_by_form()]
    stem = len(os.path.commonprefix([form for form in lexeme.forms if form]))
    paradigm = ",".join(form[stem:] if form else "-" for form in lexeme.forms)
    return [(form, (lexeme.pos, paradigm, lexeme.forms.index(form))) for form in dict.fromkeys(lexeme.forms) if form]
