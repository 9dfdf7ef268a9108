"""Codes, acronyms and letters, which are copied: `AB-1234`, `USB-C`, `iPhone`, `vitamin A`, `Henry VIII`."""

import re
from functools import cached_property

from xlgen.languages.tags import ADJ
from xlgen.translate.spans.amounts import AmountReader
from xlgen.translate.spans.row import Found, Row, SpanFinder
from xlgen.translate.tokens import WORD
from xlgen.translate.words import CODE, LABEL, MEASURE, ORDINAL

_TRUST, _TRUST_IN_ACRONYM = 0.97, 0.85
_COMMON_WORD = 4.3  # Zipf. In capitals, such a word is only stressed: NEW products
_LONGEST_ACRONYM = 4  # that is spelled like a word
_ROMAN = re.compile(r"(?=..)x{0,3}(ix|iv|v?i{0,3})", re.IGNORECASE)
_ROMAN_VALUES = {"IX": 9, "IV": 4, "X": 10, "V": 5, "I": 1}
_WITH_MARKS = re.compile(
    r"""
      (?:[A-Za-z]\.){2,}(?!\w)                                  # U.S.
    | (?<!\S)(?:[.#@]|\*\.)[A-Za-z\d]\w*                        # .pdf, #12, @name
    | (?<!\S)(?:~|[A-Z]:)?(?:[/\\][\w.-]+){2,}/?                # /usr/bin
    | [A-Z]{1,2}(?:\+{1,3}|\#)(?!\w)                            # C++, A+
    | (?i:on/off) | No\.\s?\d+(?!\w)
    | (?:[kmcd][glm]|oz|lbs)(?![\w/-])                          # kg
    | (?i:ctrl|alt|shift|cmd)(?:\+\w+)+
    | [A-Z\d]{1,3}(?:[&/][A-Z\d]{1,2})+(?:-\w+)*(?!\w)          # R&D, TCP/IP
    | (?:km|m|mg|g|kg|Mb|MB|kB|mmol)/(?:h|s|d?[lL]|m[lL²³23]|kg)(?!\w)
    """,
    re.VERBOSE,
)
_STARTS_WITH_MARKS = (
    "ctrl",
    "alt",
    "shift",
    "cmd",
    "on",
    "no",
    "mb",
    "mmol",
    "oz",
    "lbs",
    *["kg", "km", "mg", "ml", "mm", "cl", "cm", "dl"],
)
_VERSION = re.compile(r"\d+(?:\.\d+)*(?![\w%°]|[.,]\d)")
_PLURAL = re.compile(r"(?:[A-Z][A-Z\d]+|[a-z][A-Z][a-z]+)s")  # PDFs, iPhones


class Codes(SpanFinder):
    def may_start(self, spelling: str) -> bool:
        is_word = spelling.replace("-", "").isalpha() and (spelling[1:].islower() or spelling.istitle())
        return not is_word or len(spelling) == 1 or spelling.lower() in _STARTS_WITH_MARKS or _is_roman(spelling)

    def find(self, row: Row, at: int) -> Found | None:
        spelling, with_marks = row.spelling(at), row.match(_WITH_MARKS, at)
        if with_marks:
            end = with_marks[1]
        elif len(spelling) == 1:
            return self._letter(row, at) if spelling.isalpha() else None
        elif found := self._translated_acronym(row, at) or self._roman_ordinal(row, at):
            return found
        elif self._is_code(row, at):
            end = at + 1
        else:
            return None
        end = self.product_end(row, end)
        text = row.original(at, end)
        if _PLURAL.fullmatch(text) and "plural_of_codes" in self.source.settings:
            return Found(end, self.maker.name(text[:-1], _TRUST_IN_ACRONYM, is_plural=True))
        is_acronym = text.isalpha() and not _is_roman(text)
        trust = _TRUST_IN_ACRONYM if is_acronym else _TRUST
        if is_acronym and self._follows_kind_link(row):
            return Found(end, self.maker.name(text, trust, satellite=CODE), takes_previous=True)
        word = self.maker.name(text, trust, satellite=self.role(row, end, text, is_acronym))
        return Found(end, self.reader.keyed_code(word, text))

    def product_end(self, row: Row, end: int) -> int:
        """Past the versions and model names that follow a code or a brand: `USB 2.0`, `iPhone 15 Pro`."""
        while end < len(row.tokens):
            spelling, earlier = row.spelling(end), row.spelling(end - 1)
            is_version = row.match(_VERSION, end) and not self._is_measure(row, end)
            is_model = spelling[0].isupper() and any(map(str.isdigit, spelling))
            is_edition = spelling.istitle() and self._is_product_word(spelling) and not earlier.isupper()
            if not (is_version or is_model or is_edition):
                break
            end += 1
        return end

    def role(self, row: Row, end: int, text: str, is_acronym: bool) -> str:
        """Nothing, if it is a noun itself. The word before it is then made an adjective: `nuovo PDF`."""
        if row.follows_labelled_noun and text not in self.source.words("acronym_nouns"):
            return LABEL
        if _is_roman(text) and row.follows_noun:
            return LABEL if self.direction.target.grammar.compounds_precede else MEASURE
        if self.grammar.compounds_precede:
            may_follow_noun = any(word.noun_share > 0.05 for word in row.earlier_words()[:1])
            return LABEL if may_follow_noun and not is_acronym and not row.is_content(end) else CODE
        earlier = row.earlier_words()
        if len(earlier) != 1 or earlier[0].text not in self.source.words("before_nouns"):
            return CODE
        if adjectives := [reading for reading in earlier[0].readings if reading.pos == ADJ]:
            row.read[-1] = row.read[-1].read_as(self.maker.changed(earlier[0], adjectives))
        return ""

    def _follows_kind_link(self, row: Row) -> bool:
        """`lampada a LED` is an `LED lamp`."""
        link = self.source.table("measures").get("count", "{}").split()[0]
        return bool(row.read) and row.read[-1].text == link and any(word.is_noun for word in row.earlier_words(skip=1))

    def _is_code(self, row: Row, at: int) -> bool:
        spelling = row.spelling(at)
        if row.tokens[at].kind != WORD or spelling.lower() in self.source.titles:
            return False
        if _is_roman(spelling):
            return spelling.isupper() or row.follows_labelled_noun
        if spelling.isupper() and spelling.replace("-", "").isalpha():
            return self._is_acronym(row, spelling)
        return not spelling.isalpha() or not (spelling.islower() or spelling.istitle())

    def _is_acronym(self, row: Row, spelling: str) -> bool:
        text = spelling.lower()
        if text in self.names.words("acronyms"):
            return True
        if text in self.grammar.function_words or text in self.names.words("given_names"):
            return False
        if "-" in text:
            has_code = any(len(part) == 1 or self._is_acronym(row, part) for part in spelling.split("-"))
            return has_code and not self.reader.whole(text)
        word = self.reader.single(text)
        is_unknown = word is None or word.kind.is_literal
        if row.has_lower_case:
            return is_unknown or (len(text) <= _LONGEST_ACRONYM and not self._is_common(text))
        if len(row.tokens) == 1:
            return is_unknown or (len(text) < _LONGEST_ACRONYM and not self._is_common(text))
        return is_unknown and len(text) <= _LONGEST_ACRONYM

    def _letter(self, row: Row, at: int) -> Found | None:
        letter = row.spelling(at)
        is_clitic = row.is_clitic(at) or (letter == self.grammar.possessive and row.is_glued(at - 1))  # file(s)
        if is_clitic or (row.is_elided(at) and row.is_content(at + 1)) or self._is_function_word(row, at):
            return None
        if not row.follows_noun and (term := self.reader.term(f"{letter.lower()} {row.lower(at + 1)}")):
            return Found(at + 2, term)
        modifies_next = self.grammar.compounds_precede and row.is_content(at + 1) and not row.follows_labelled_noun
        text = letter.upper() if row.follows_noun else letter
        word = self.maker.name(text, _TRUST, satellite=CODE if modifies_next else LABEL)
        return Found(at + 1, self.reader.keyed_code(word, letter))

    def _is_function_word(self, row: Row, at: int) -> bool:
        """The `a` of `a vitamin` is one, and that of `vitamin a` is not."""
        letter, following = row.spelling(at), row.lower(at + 1)
        if letter.lower() not in self.grammar.closed_words or letter.lower() not in "aeiouè":
            return False
        if at == 0:
            return bool(following) and following not in self.source.conjunctions
        ends_phrase = not following[:1].isalnum() and not (following and row.is_glued(at + 1) and letter.islower())
        ends_phrase = (ends_phrase and not row.is_content(at + 1)) or following in self.source.conjunctions
        if letter.isupper() and row.has_lower_case:
            return not (ends_phrase or row.follows_labelled_noun or (row.case_tells and row.follows_noun))
        is_label = row.follows_labelled_noun and (ends_phrase or self.grammar.compounds_precede)
        return not (is_label or not following)

    def _roman_ordinal(self, row: Row, at: int) -> Found | None:
        """`XX secolo`."""
        spelling, target = row.spelling(at), self.direction.target.grammar
        is_before_noun = not row.earlier_words() and row.nouns_from(at + 1)
        if self.grammar.compounds_precede or not (_is_roman(spelling) and spelling.isupper() and is_before_noun):
            return None
        value = sum(_ROMAN_VALUES[numeral] for numeral in re.findall("|".join(_ROMAN_VALUES), spelling))
        return Found(at + 1, self.maker.literal(target.ordinal(str(value)), _TRUST_IN_ACRONYM, numeral=ORDINAL))

    def _translated_acronym(self, row: Row, at: int) -> Found | None:
        """`EU` is `UE`."""
        spelling = row.spelling(at)
        is_plural = bool(_PLURAL.fullmatch(spelling))
        acronym = spelling[:-1] if is_plural else spelling
        is_word = not row.has_lower_case and len(row.tokens) > 1 and acronym.lower() in self.grammar.function_words
        wording = self.target.written("acronyms", self._acronyms.get(acronym, ""))
        if is_word or not wording:
            return None
        text, _, trait = wording.partition(" ")
        is_plural = is_plural or (trait == "p" and not self.target.has_title_case)
        role = self.role(row, at + 1, text, is_acronym=True)
        word = self.maker.name(
            text,
            _TRUST_IN_ACRONYM,
            is_plural,
            trait == "f",
            satellite=role,
            takes_article=self.target.articles_before_values,
        )
        return Found(at + 1, self.reader.keyed_code(word, spelling))

    def _is_measure(self, row: Row, at: int) -> bool:
        amount = AmountReader(self.source, self.target).read(row, at)
        return bool(amount and (amount.unit or row.is_hyphenated(amount.end)))

    def _is_product_word(self, spelling: str) -> bool:
        return spelling.lower() in self.names.words("product_words")

    def _is_common(self, text: str) -> bool:
        attested = self.direction.source.lexicon.word_list.get(text)
        return bool(attested and attested.zipf >= _COMMON_WORD)

    @cached_property
    def _acronyms(self) -> dict[str, str]:
        table = self.source.table("acronyms")
        return {each.partition(" ")[0]: meaning for meaning, wordings in table.items() for each in wordings.split("|")}


def _is_roman(spelling: str) -> bool:
    return bool(_ROMAN.fullmatch(spelling))
