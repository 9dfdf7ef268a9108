"""The noun phrases of one block of text, found with a model's lexicon."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from xlgen.corpus.text import LINE_END, Line, Text, number_tokens
from xlgen.documents.words import Words
from xlgen.formats.documents import GAP
from xlgen.languages.grammar import Grammar
from xlgen.languages.noun_phrases import compound_head
from xlgen.languages.tags import ADJ, ADP, DET, NOUN, PART, PROPN, TAGS
from xlgen.terms.vocabulary import is_capitalised

MAX_WORDS = 5
_SENTENCE_END = re.compile(r" (?=[A-ZÀ-Þ])(?<=[^\W\d]{2}[.!?] )")
_CODE = re.compile(r"(?=.*\d)(?:[A-Za-z][\w-]*|\d+-?[A-Z][\w-]*)")
_VERSION = re.compile(r"\d+(?:\.\d+)*")
_RUNNING_TEXT = re.compile(r" [a-zà-ÿ]{5}|\w\.$")  # and not a heading, which has capitals anyway
_CAPITAL_VOTES = {True: 3, False: -7}  # a name has its capitals seven times in ten
_GOOD_EXAMPLE_LENGTHS = range(40, 200)

# Bits of `Found.signs`. At least once, the phrase: is no part of a longer compound; follows a determiner or an
# adjective; stands in a sentence that makes a good example.
ALONE, INTRODUCED, WELL_SHOWN = 1, 2, 4

# Lower-case words between spaces, and a letter for each: Noun, Proper name, Adjective, the genitive Link, or its
# Determiner.
Phrase = tuple[str, str]


@dataclass(slots=True)
class Found:
    """`fresh` counts only the sentences that are not repeats, as a heading in a table of contents is.

    `capitalised` is the phrase as it was written with a capital that opens no sentence, if it ever was. In running
    text, each such occurrence adds to `capital_votes`, and each other one takes away.
    """

    count: int = 0
    fresh: int = 0
    capital_votes: int = 0
    capitalised: str = ""
    signs: int = 0
    example: str = ""

    def add(self, count: int, fresh: int, capital_votes: int, capitalised: str, signs: int, example: str) -> None:
        if not self.count or signs & ~self.signs & WELL_SHOWN:
            self.example = example
        if not self.capitalised or (self.capital_votes <= 0 < capital_votes):
            self.capitalised = capitalised
        elif capital_votes > 0 and capitalised != self.capitalised:
            capital_votes *= -2  # Linux kernel, after Linux Kernel
        self.count += count
        self.fresh += fresh
        self.capital_votes += capital_votes
        self.signs |= signs

    def facts(self) -> tuple[int, int, int, str, int, str]:
        """The arguments of `add`."""
        return self.count, self.fresh, self.capital_votes, self.capitalised, self.signs, self.example


class Findings(NamedTuple):
    """Each noun phrase, nested ones too; how often each spelling of a word is used; and the size of the text."""

    phrases: dict[Phrase, Found]
    spellings: Counter[str]
    tokens: int


def find_noun_phrases(paragraphs: Sequence[Line], language: Words) -> Findings:
    from xlgen.corpus.tagger import tag_text  # Numba is slow to import, and only workers may need it.

    lines = [line for each in paragraphs for line in (_SENTENCE_END.split(each) if isinstance(each, str) else [each])]
    text = number_tokens([lines])
    lexemes = [lexeme for word in dict.fromkeys(text.words) for lexeme in language.lexemes(word)]
    tags = tag_text(text, language.grammar, lexemes, language.analogy)
    letters = _letters(text, tags, language)
    words = np.array(text.words, object)[text.ids].tolist()
    line_numbers = np.cumsum(text.ids == LINE_END, dtype=np.int32).data
    written = np.array(text.spellings, object)[text.ids].tolist()
    capitals_before = np.cumsum(np.append(False, _has_telling_capital(text, language)), dtype=np.int32).data
    is_introduced = np.isin(np.roll(tags, 1), (DET, ADJ)).data
    sentences = [line if isinstance(line, str) else " ".join([word.word for word in line]) for line in lines]
    line_signs = [WELL_SHOWN * _is_good_example(sentence) for sentence in sentences]
    is_running = [bool(_RUNNING_TEXT.search(sentence)) for sentence in sentences]
    first_lines = {sentence: number for number, sentence in reversed(list(enumerate(sentences)))}
    core = "A*[NP]+A*" if language.adjectives_follow else "A*[NP]+"
    pattern, compounds_precede = re.compile(f"{core}(?:LD?{core})?"), language.grammar.compounds_precede
    phrases: dict[Phrase, Found] = {}
    for match in pattern.finditer(letters):
        start, end = match.span()
        if end - start > 3 * MAX_WORDS:
            continue
        number = line_numbers[start]
        sentence, signs = sentences[number], line_signs[number]
        is_fresh = first_lines[sentence] == number
        # Right after a noun, an adjective belongs to that noun: system wide upgrade.
        is_cut_off = letters[start - 1] in "NP"
        for first, last, own_letters, own_signs in _nested_spans(match[0], pattern, compounds_precede):
            phrase = " ".join(words[start + first : start + last]), own_letters
            own_signs = own_signs & ~ALONE if is_cut_off and not first else own_signs
            own_signs |= signs | INTRODUCED * is_introduced[start + first]
            has_capital = capitals_before[start + last] > capitals_before[start + first]
            capitalised = " ".join(written[start + first : start + last]) if has_capital else ""
            votes = _CAPITAL_VOTES[has_capital] * is_running[number]
            if found := phrases.get(phrase):
                found.add(1, is_fresh, votes, capitalised, own_signs, sentence)
            else:
                phrases[phrase] = Found(1, is_fresh, votes, capitalised, own_signs, sentence)
    spellings: Counter[str] = Counter()
    for spelling, count in zip(text.spellings, text.counts.tolist(), strict=True):
        spellings[spelling] += count
    return Findings(phrases, spellings, len(text.ids) - len(lines))


def find_heads(letters: str, compounds_precede: bool) -> list[int]:
    """The position of the phrase's head noun, and of the one after its link, if it has a link."""
    nouns = [index for index, letter in enumerate(letters) if letter in "NP"]
    link = letters.find("L")
    sides = [index for index in nouns if index < link], [index for index in nouns if index > link]
    return [compound_head(side, compounds_precede) for side in sides if side]


def _has_telling_capital(text: Text, language: Words) -> np.ndarray:
    """Whether each token is a common word with a capital, though it follows a word or a comma. Shape: (tokens,)."""
    spellings, is_common = set(text.spellings), language.vocabulary.is_common_word
    is_title = np.array(
        [
            is_capitalised(spelling) and (word in spellings or is_common(word))
            for spelling, word in zip(text.spellings, text.words, strict=True)
        ]
    )
    continues = np.array([word[:1].isalnum() or word == "," for word in text.words])
    return is_title[text.ids] & np.roll(continues[text.ids] & (text.ids != LINE_END), 1)


def _is_good_example(sentence: str) -> bool:
    return len(sentence) in _GOOD_EXAMPLE_LENGTHS and sentence[-1] == "." and GAP not in sentence


def _letters(text: Text, tags: np.ndarray, language: Words) -> str:
    """A letter for each token, as in `Phrase`, and a space for one that no noun phrase holds."""
    grammar = language.grammar
    table = np.full((len(text.words), len(TAGS)), ord(" "), np.uint8)
    is_word = np.array([len(word) > 1 and word[0].isalpha() for word in text.words])
    table[np.ix_(is_word, np.array([NOUN, PROPN, ADJ, PART]))] = list(b"NPAA")
    for row, word in enumerate(text.words):
        marker = grammar.markers.get(word)
        if marker and marker.preposition in ("", grammar.genitive):
            table[row] = ord(" ")
            table[row, [ADP, DET]] = ord("L" if marker.preposition else "D")
    is_code = [_is_code(spelling, grammar) for spelling in text.spellings]
    table[is_code] = ord("P")
    letters = table[text.ids, tags]
    # A version or a standard's number is part of its name: USB 2.0, ISO 9001.
    is_number = np.array([bool(_VERSION.fullmatch(word)) for word in text.words])[text.ids]
    is_acronym = np.array([len(spelling) > 1 and spelling.isupper() for spelling in text.spellings])[text.ids]
    letters[1:][is_number[1:] & is_acronym[:-1]] = ord("P")
    letters[_linking_nouns(text, language)] = ord(" ")
    return letters.tobytes().decode()


def _is_code(spelling: str, grammar: Grammar) -> bool:
    """3D, mp3 and the C of vitamin C, but not 2nd or 10px."""
    if len(spelling) == 1:
        return spelling.isupper() and spelling.lower() not in grammar.function_words
    if spelling.isalpha() or not _CODE.fullmatch(spelling):
        return False
    return not grammar.ordinal_digits(spelling.lower())


def _linking_nouns(text: Text, language: Words) -> list[int]:
    """The positions of nouns that are part of a preposition: ai sensi di, on behalf of."""
    markers, linking = language.grammar.markers, language.stop_words.linking_nouns
    is_listed = np.array([word in linking for word in text.words])
    found = []
    for at in np.flatnonzero(is_listed[text.ids]).tolist():
        *before, noun, after = (text.words[row] for row in text.ids[max(at - 2, 0) : at + 2].tolist())
        prepositions = [markers[word].preposition for word in takewhile(markers.__contains__, reversed(before))]
        if after in markers and markers[after].preposition and not linking[noun].isdisjoint(prepositions):
            found.append(at)
    return found


@cache
def _nested_spans(letters: str, pattern: re.Pattern[str], compounds_precede: bool) -> list[tuple[int, int, str, int]]:
    """The start, end, letters and signs of the noun phrases within one. Around a link, each side must keep its head."""
    link, heads = letters.find("L"), find_heads(letters, compounds_precede)
    return [
        (start, end, letters[start:end], ALONE * _stands_alone(letters, start, end))
        for start in range(len(letters))
        for end in range(start + 1, min(start + MAX_WORDS, len(letters)) + 1)
        if pattern.fullmatch(letters, start, end)
        and "N" in letters[start:end]
        and (not start < link < end or all(start <= head < end for head in heads))
        # An adjective belongs to the head, and not to the noun that happens to stand beside it.
        and ("A" not in letters[start:end] or any(start <= head < end for head in heads))
    ]


def _stands_alone(letters: str, start: int, end: int) -> bool:
    is_in_compound = bool({*letters[start - 1 : start], *letters[end : end + 1]} & {"N", "P"})
    # After a link, a last adjective may belong to the head before it: supporti di archiviazione removibili.
    return not is_in_compound and not ("L" in letters[:start] and letters[end - 1] == "A")
