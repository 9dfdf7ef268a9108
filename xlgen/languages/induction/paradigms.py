"""A lexicon from tagged text. A form that the text never shows is filled in from words that end alike."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import permutations

from xlgen.languages.induction.treebank import Treebank, Word
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ, ADV, CELLS, NOUN, PART, VERB

_LONGEST_ENDING = 4
_BROAD_ENDING = 2  # so many words share it that a few mistagged ones cannot vouch for each other
_UNATTESTED_FORM = 0.2
_LEAST_CHANCE = 0.05


def derive_lexemes(treebank: Treebank, is_word: Callable[[str], object]) -> list[Lexeme]:
    """`is_word` knows spellings beyond the text, which helps to choose among ways of filling a cell."""
    groups: dict[tuple[int, str, object], Counter[Word]] = defaultdict(Counter)
    genders = _usual_genders(treebank)
    nouns_inflect = any(word.pos == NOUN and len(word.cells) < len(CELLS) for word in treebank.words)
    for word, count in treebank.words.items():
        lacks_features = nouns_inflect and word.pos == NOUN and len(word.cells) == len(CELLS)
        if word.pos > PART or lacks_features or not word.form.replace("-", "").isalpha():
            continue
        if word.pos == NOUN:
            gender = word.cells[0] // 2 if _has_one_gender(word) else genders.get(word.lemma, 0)
            cells = tuple(sorted({2 * gender + cell % 2 for cell in word.cells}))
            groups[NOUN, word.lemma, gender][word._replace(cells=cells)] += count
        else:
            # Tenses of a participle and degrees of an adjective each have a paradigm of their own.
            kind = word.feature("Tense") if word.pos == PART else word.feature("Degree").replace("Pos", "")
            groups[word.pos, word.lemma, kind][word] += count
    seen = [_lexeme(pos, lemma, words) for (pos, lemma, _), words in groups.items()]
    forms = {word.form for word in treebank.words}

    def is_known(form: str) -> object:
        return form in forms or is_word(form)

    mended = list(map(Filler(seen, is_known).mend, (lexeme for lexeme in seen if any(lexeme.forms))))
    return list(map(Filler(mended, is_known).fill, mended))


def _has_one_gender(word: Word) -> bool:
    return len({cell // 2 for cell in word.cells}) == 1


def _usual_genders(treebank: Treebank) -> dict[str, int]:
    counts: Counter[tuple[str, int]] = Counter()
    for word, count in treebank.words.items():
        if word.pos == NOUN and _has_one_gender(word):
            counts[word.lemma, word.cells[0] // 2] += count
    return dict(key for key, _ in reversed(counts.most_common()))


def _lexeme(pos: int, lemma: str, words: Counter[Word]) -> Lexeme:
    weight = float(words.total())
    if pos in (VERB, ADV):
        others = sorted({word.form for word in words} - {lemma})
        return Lexeme(pos, (lemma, "", "", ""), weight, tuple((form, 0) for form in others))
    numbered = {word.form for word in words if word.feature("Number")}
    by_cell: list[Counter[str]] = [Counter() for _ in CELLS]
    for word, count in words.items():
        # A form that has a number elsewhere is not made invariable by one token that lacks it.
        for cell in word.cells if word.feature("Number") or word.form not in numbered else ():
            by_cell[cell][word.form] += count
    # The lemma wins its cell even if a short form (buen, for bueno) is commoner.
    ranked = [sorted(own, key=lambda form: (form != lemma or cell % 2, -own[form])) for cell, own in enumerate(by_cell)]
    forms = tuple(own[0] if own else "" for own in ranked)
    variants = tuple((form, cell) for cell, own in enumerate(ranked) for form in own[1:])
    return Lexeme(pos, forms, weight, variants)


class Filler:
    """Learns, for each ending, how the form of one cell turns into that of another."""

    def __init__(self, lexemes: Iterable[Lexeme], is_word: Callable[[str], object]) -> None:
        self._is_word = is_word
        self._edits: dict[tuple[bool, int, int, str], Counter[tuple[int, str]]] = defaultdict(Counter)
        for lexeme in lexemes:
            for given, wanted in permutations(CELLS, 2):
                form, other = lexeme.forms[given], lexeme.forms[wanted]
                if form and other:
                    stem = len(os.path.commonprefix([form, other]))
                    for length in range(len(form) - stem, min(_LONGEST_ENDING, len(form)) + 1):
                        key = _kind(lexeme.pos, given, wanted), given, wanted, form[len(form) - length :]
                        self._edits[key][len(form) - stem, other[stem:]] += 1

    def mend(self, lexeme: Lexeme) -> Lexeme:
        """Replace a form that repeats another cell's where words that end alike differ: its token was mistagged."""
        if lexeme.pos not in (NOUN, ADJ, PART):
            return lexeme
        forms, given = list(lexeme.forms), lexeme.forms.index(lexeme.lemma)
        for cell, form in enumerate(lexeme.forms):
            other_number, other_gender, opposite = (lexeme.forms[cell ^ flipped] for flipped in (1, 2, 3))
            marks_gender = other_number and opposite and other_number != opposite
            if form and cell != given and (form == other_number or (marks_gender and form == other_gender)):
                chances = self._chances(lexeme.pos, lexeme.lemma, given, cell, _BROAD_ENDING)
                usual = max(chances, key=chances.__getitem__, default=form)
                if chances.get(form, 0) < _LEAST_CHANCE and self._is_word(usual):
                    forms[cell] = usual
        return lexeme._replace(forms=tuple(forms))

    def fill(self, lexeme: Lexeme) -> Lexeme:
        if lexeme.pos not in (NOUN, ADJ, PART):
            return lexeme
        forms = list(lexeme.forms)
        for flipped in (1, 2, 1):  # number, gender, and then the number of the new gender
            for wanted in CELLS:
                if not forms[wanted] and forms[wanted ^ flipped]:
                    forms[wanted] = self._guess(lexeme.pos, forms[wanted ^ flipped], wanted ^ flipped, wanted)
        return lexeme._replace(forms=tuple(forms))

    def _guess(self, pos: int, form: str, given: int, wanted: int) -> str:
        chances = self._chances(pos, form, given, wanted, _LONGEST_ENDING)
        likely = [other for other, chance in chances.items() if chance >= _LEAST_CHANCE]
        return max(likely, key=lambda o: chances[o] * (1 if self._is_word(o) else _UNATTESTED_FORM), default="")

    def _chances(self, pos: int, form: str, given: int, wanted: int, longest: int) -> dict[str, float]:
        chances: dict[str, float] = {}
        for length in range(min(longest, len(form)) + 1):
            edits = self._edits.get((_kind(pos, given, wanted), given, wanted, form[len(form) - length :]), Counter())
            total = edits.total() + 1
            chances = {other: chance / total for other, chance in chances.items()}
            for (cut, ending), count in edits.items():
                other = form[: len(form) - cut] + ending
                chances[other] = chances.get(other, 0) + count / total
        return chances


def _kind(pos: int, given: int, wanted: int) -> bool:
    """Nouns and adjectives pool what they show of plurals. A noun has one gender, so it has no other edits."""
    return pos == NOUN and given // 2 != wanted // 2
