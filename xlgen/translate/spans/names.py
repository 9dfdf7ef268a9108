"""People, brands, eponyms and Latin names, which stay as they are."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from xlgen.languages.tags import NOUN
from xlgen.translate.spans.capitals import ELIDED_SURNAME
from xlgen.translate.spans.codes import Codes
from xlgen.translate.spans.places import KNOWN, LIKELY, POSSIBLE, Places
from xlgen.translate.spans.row import Found, Row

_NAME_LISTS = (
    "given_names",
    "word_given_names",
    "word_surnames",
    "word_eponyms",
    "brands",
    "word_brands",
    "place_starts",
)
_COMMONEST_GENUS, _FOREIGN_GAP = 3.6, 0.8  # Zipf


class Names(Places):
    """The rules are tried from the surest evidence to the weakest."""

    def may_start(self, spelling: str) -> bool:
        return spelling[0].isupper() or spelling in self._introducers

    def find(self, row: Row, at: int) -> Found | None:
        if found := self._listed_name(row, at):
            return found
        if self._is_ordinary(row.spelling(at)) and not self._has_telling_context(row, at):
            return None
        if found := (
            self._titled(row, at) or self._landmark(row, at) or self._street(row, at) or self._elided_surname(row, at)
        ):
            return found
        if not row.is_capitalised(at):
            return None
        rules = (self._latin_name, self._brand, self._person, self._institution, self._eponym)
        for rule in (*rules, self._place, self._marked_by_case):
            if found := rule(row, at):
                return found
        return None

    def _find_is_ordinary(self, spelling: str) -> bool:
        """Whether it is a common word that no list of names has. Most words of a row in Title Case are."""
        text = spelling.lower()
        word = self.reader.listed(text)
        if not word or len(text) == 1 or text in self._listed_words:
            return False
        return self._zipf(text) > _COMMONEST_GENUS and not self._proper_readings(word)

    def _has_telling_context(self, row: Row, at: int) -> bool:
        is_governed = not self._governors.isdisjoint(row.lowered[max(at - 2, 0) : at])
        return is_governed or row.lower(at + 1) in self._followers or row.is_marked_by_case(at) or row.is_elided(at)

    def _titled(self, row: Row, at: int) -> Found | None:
        """`Mr Brown`, `dott.ssa Rossi`; but not `King Prawns`."""
        title = self.target.written("titles", self.source.titles.get(row.lower(at), ""))
        start = at + 1 + (row.spelling(at + 1) == ".")
        if not title or not row.is_capitalised(start):
            return None
        if not row.case_tells and len(row.spelling(at)) > 3 and not self._capitals.is_surname(row, start):
            return None
        end = self._capitals.name_end(row, start + 1)
        cell = 2 * (title in self.target.words("feminine_titles"))
        text = f"{title} {row.original(start, end)}"
        return Found(end, self.maker.literal(text, LIKELY, cell=cell, takes_article=True, is_owner=True))

    def _elided_surname(self, row: Row, at: int) -> Found | None:
        """`O'Brien`, but not `D'Italia`."""
        found = row.match(ELIDED_SURNAME, at) if row.is_elided(at) else None
        is_name = found and (row.spelling(at) == "O" or row.is_marked_by_case(at))
        return self._copy(row, at, found[1], LIKELY) if found and is_name else None

    def _latin_name(self, row: Row, at: int) -> Found | None:
        """`Lactobacillus reuteri`, but not `Otitis media`."""
        if not (found := row.match(self._latin_pattern, at)) or found[1] != at + 2:
            return None
        genus, species = row.lower(at), row.lower(at + 1)
        term = self.reader.listed(f"{genus} {species}")
        best = self.reader.derived.translations(term.readings[0])[:1] if term and term.readings else []
        translated = next(filter(None, best[0][0])).lower().replace("-", " ").split()[0] if best else genus
        is_ordinary_term = translated != genus and translated[:3] == genus[:3]
        # An ordinary word is far commoner in its own language than in the other.
        is_ordinary_word = (
            self.reader.listed(species) and self._zipf(species) - self._zipf(species, in_target=True) > _FOREIGN_GAP
        )
        if self._zipf(genus) > _COMMONEST_GENUS or is_ordinary_term or is_ordinary_word:
            return None
        is_untranslated = term or not self.reader.listed(species) or self._zipf(species, in_target=True) > 0
        return self._copy(row, at, at + 2, LIKELY) if is_untranslated else None

    def _brand(self, row: Row, at: int) -> Found | None:
        text, products = row.lower(at), self.names.words("product_words")
        is_brand = text in self.names.words("brands") or row.spelling(at + 1) in ("®", "™")
        if not is_brand and not (text in self.names.words("word_brands") and self._has_brand_neighbour(row, at)):
            return None
        end = at + 1
        while row.is_capitalised(end) and (
            row.case_tells or row.lower(end) in products or self._capitals.is_name(row, end)
        ):
            end += 1
        end = self._codes.product_end(row, end)
        text = row.original(at, end)
        return Found(end, self.maker.name(text, KNOWN, satellite=self._codes.role(row, end, text, is_acronym=True)))

    def _has_brand_neighbour(self, row: Row, at: int) -> bool:
        """`Apple Watch`, `Windows 11` and `Apple products` have one, and `Apple juice` has not."""
        following, is_inside = row.lower(at + 1), at > 0 and row.has_lower_case
        is_product = following[:1].isdigit() or (
            following in self.names.words("product_words") and row.is_capitalised(at + 1)
        )
        neighbours = {row.lower(at - 1), following, row.lower(row.content_end(at) - 1)}
        is_foreign = is_inside and not self.source.has_title_case
        return (
            is_product or is_foreign or row.is_marked_by_case(at) or bool(neighbours & self.source.words("brand_nouns"))
        )

    def _person(self, row: Row, at: int) -> Found | None:
        text, given_names = row.lower(at), self.names.words("given_names")
        if text in given_names:
            end = self._capitals.name_end(row, at + 1, takes_any_word=True)
            return self._copy(row, at, end, KNOWN if end > at + 1 else LIKELY, is_owner=True)
        is_given = text in self.names.words("word_given_names")
        is_inverted = text in self.names.words("word_surnames") and row.lower(at + 1) in given_names
        if text in self.names.words("place_starts") and row.is_capitalised(at + 1):
            return self._copy(row, at, self._capitals.name_end(row, at + 2), LIKELY)
        if at + 1 == len(row.tokens) or not (is_given or is_inverted or self._capitals.is_name(row, at)):
            return None
        end = self._capitals.name_end(row, at + 1)
        return self._copy(row, at, end, LIKELY if is_given else POSSIBLE, is_owner=is_given) if end > at + 1 else None

    def _eponym(self, row: Row, at: int) -> Found | None:
        """`Pick's disease`, `Down syndrome`, `morbo di Crohn`."""
        nouns = self.source.words("eponym_nouns")
        if not self.grammar.compounds_precede:
            is_governed = row.lower(at - 1) == self.grammar.genitive and row.lower(at - 2) in nouns
            is_eponym = is_governed and (row.case_tells or self._capitals.is_surname(row, at))
        elif row.lower(at + 1) == self.grammar.possessive:
            word = self.reader.single(row.spelling(at))
            is_eponym = row.lower(at + 2) in nouns and not (word and word.is_plural)
        else:
            is_eponym = row.lower(at + 1) in nouns and self._capitals.is_eponym(row, at)
        if not is_eponym:
            return None
        found = self._copy(row, at, at + 1, LIKELY, is_owner=True)
        self.reader.keyed(found.word, row.spelling(at))
        return found

    def _marked_by_case(self, row: Row, at: int) -> Found | None:
        """A capital inside a row that is otherwise in lower case."""
        if not row.is_marked_by_case(at):
            return None
        word = self.reader.listed(row.lower(at))
        if not word:
            return self._copy(row, at, self._codes.product_end(row, self._capitals.name_end(row, at + 1)), POSSIBLE)
        if proper := self._proper_readings(word):
            return self._proper_noun(row, at, word) if proper[0].pos == NOUN else None
        marker = row.previous.kind.marker if row.previous else None
        if (marker and marker.article) or row.is_capitalised(at + 1) or (at > 1 and row.is_capitalised(at - 1)):
            return None  # the Commission; new Member States
        stands_as_name = marker is not None and not word.is_plural and not row.is_content(at + 1)
        if stands_as_name or self._capitals.is_surname(row, at) or not self.source.has_title_case:
            return self._copy(row, at, at + 1, POSSIBLE)
        return None

    def _zipf(self, text: str, in_target: bool = False) -> float:
        attested = (self.direction.target if in_target else self.direction.source).lexicon.word_list.get(text)
        return attested.zipf if attested else 0.0

    @cached_property
    def _is_ordinary(self) -> Callable[[str], bool]:
        return lru_cache(1 << 15)(self._find_is_ordinary)

    @cached_property
    def _introducers(self) -> set[str]:
        """Words that a name follows, whatever their own case."""
        return {*self.source.titles, *self._landmarks, *self.source.words("streets")}

    @cached_property
    def _listed_words(self) -> set[str]:
        """Those that may be a name, or introduce one."""
        institutions = self.source.words("institutions"), self.source.words("common_institutions")
        return self._introducers.union(*institutions, *map(self.names.words, _NAME_LISTS))

    @cached_property
    def _followers(self) -> set[str]:
        """What may follow a name, and mark it as one."""
        return {self.grammar.possessive, "®", "™", *self.source.words("streets"), *self._governors}

    @cached_property
    def _governors(self) -> frozenset[str]:
        return self.source.words("place_nouns") | self.source.words("eponym_nouns")

    @cached_property
    def _codes(self) -> Codes:
        return Codes(self.direction, self.reader)

    @cached_property
    def _latin_pattern(self) -> re.Pattern[str]:
        return re.compile(self.source.settings.get("latin_name", "(?!)") + r"(?!\w)")
