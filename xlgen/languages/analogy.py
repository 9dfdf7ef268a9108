"""The part of speech, gender and forms of an unlisted word, by analogy with listed words that end alike."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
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


class Analogy:
    """`table` maps an ending to rows of (probability, part of speech, the paradigm's endings, cell)."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self.table = table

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
        found = [
            (share * _support(lexeme, form, is_word), lexeme, cell)
            for share, lexeme, cell in self._paradigms(form, _LONGEST_ENDING)
        ]
        total = sum([share for share, _, _ in found])
        return sorted([Analysis(share / total, lexeme, cell) for share, lexeme, cell in found], reverse=True)

    def inflect(self, lemma: str, pos: int, is_word: Callable[[str], object] = bool) -> Lexeme:
        """The likeliest paradigm of a lemma; an invariable one if no word like it is known."""
        # A long ending may be known only from another part of speech: -stite, from participles.
        for longest in range(_LONGEST_ENDING, 0, -1):
            if found := [
                (share * _support(lexeme, lemma, is_word), lexeme)
                for share, lexeme, _ in self._paradigms(lemma, longest, pos)
                if lexeme.lemma == lemma
            ]:
                return max(found)[1]
        return Lexeme(pos, (lemma, lemma if pos == NOUN else "", "", ""))

    def _paradigms(self, form: str, longest: int, only_pos: int | None = None) -> Iterator[tuple[float, Lexeme, int]]:
        endings = (form[start:] for start in range(max(len(form) - longest, 1), len(form) + 1))
        for share, pos, paradigm, cell in next(filter(None, map(self.table.get, endings)), ()):
            if only_pos not in (None, pos):
                continue
            suffixes = paradigm.split(",")
            stem = form[: len(form) - len(suffixes[cell])]
            yield share, Lexeme(pos, tuple(["" if suffix == "-" else stem + suffix for suffix in suffixes])), cell


def _support(lexeme: Lexeme, form: str, is_word: Callable[[str], object]) -> float:
    others = set(lexeme.forms) - {"", form}
    return _UNATTESTED_FORM + (len([*filter(is_word, others)]) / len(others) if others else 0.5)


def _paradigm_rows(lexeme: Lexeme) -> Iterable[tuple[str, tuple[int, str, int]]]:
    if lexeme.pos not in (NOUN, ADJ):
        return [(form, (lexeme.pos, ",-,-,-", 0)) for form in lexeme.cells_by_form()]
    stem = len(os.path.commonprefix([form for form in lexeme.forms if form]))
    paradigm = ",".join(form[stem:] if form else "-" for form in lexeme.forms)
    return [(form, (lexeme.pos, paradigm, lexeme.forms.index(form))) for form in dict.fromkeys(lexeme.forms) if form]
