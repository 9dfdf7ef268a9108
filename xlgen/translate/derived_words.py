"""Words that are understood through another word: `unsalted`, `sleeveless`, `gluten-free`, `oils`, `caramelised`."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from xlgen.languages.conventions import Forms, conventions_of
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import UNLISTED_ADJECTIVE
from xlgen.languages.tags import ADJ, ALL_CELLS, NOUN, PLURAL_CELLS
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Candidate, Reading
from xlgen.translate.word_maker import GUESSED_COUNT, WordMaker
from xlgen.translate.words import Kind, Word

_LETTERED = re.compile(r"((?:[dlnop]|dl|alpha|beta|gamma|[α-ω])-)(\w{4,})")
_SHORTEST_STEM = 3
_MOST_CANDIDATES = 3
_ESTABLISHED = 100  # occurrences
_TRUST_IN_DERIVATION = 0.8
_MOSTLY_PLURAL = 60  # of 255: over this share, a thing is lacked in the plural (senza maniche, senza glutine)


class DerivedWords:
    """`listed` gives the lexicon's word for a spelling, and `read` any word that can be read at all."""

    def __init__(
        self,
        direction: Direction,
        maker: WordMaker,
        listed: Callable[[str], Word | None],
        read: Callable[[str], Word | None],
    ) -> None:
        self._direction, self._maker, self._listed, self._read = direction, maker, listed, read
        self._source, self._target = (conventions_of(side.code) for side in (direction.source, direction.target))
        grammar, target = direction.source.grammar, direction.target.grammar
        negative = (grammar.negative_prefix, grammar.degrees.get("not", ""))
        self._negative_prefixes = [prefix for prefix in negative if prefix and "not" in target.degrees]
        lacking = [self._target.written("prepositions", meaning) for meaning in ("without", "free_from")]
        self._target_negations = {
            *target.negations,
            "no",
            *(form.partition(" ")[0] for each in lacking for form in self._target.inflect(each)),
        }
        self._target_prefixes = tuple(self._target.words("negative_prefixes") or target.opposite_prefixes)
        self._target_suffixes = tuple(self._target.words("joined_suffixes", "joining"))

    def find(self, text: str) -> Word | None:
        """For a word that the lexicon lacks."""
        variants = (self._listed(variant) for variant in self._variants(text))
        return (
            next(filter(None, variants), None)
            or self.negated(text)
            or self._suffixed(text)
            or self._lettered(text)
            or self.plural(text)
        )

    def negated(self, text: str) -> Word | None:
        """`unsalted` as `not salted`, and `sleeveless` as `without sleeves`."""
        for prefix in self._negative_prefixes:
            stem = text.removeprefix(prefix).removeprefix("-")
            if text.startswith(prefix) and len(stem) > _SHORTEST_STEM and (word := self._read(stem)):
                adjectives = [r._replace(degree="not") for r in word.readings if r.pos == ADJ and not r.degree]
                if adjectives:
                    return self._maker.changed(word, adjectives)
        for suffix in self._source.words("joined_suffixes", "joining"):
            stem = text.removesuffix(suffix).removesuffix("-")
            if stem != text and len(stem) >= _SHORTEST_STEM and (word := self._listed(stem)):
                return self.with_suffix(word, suffix)
        return None

    def in_place_of(self, listed: Word, is_untranslated: bool) -> Word | None:
        """For a listed adjective whose translation may have lost its affix: `sleeveless` as `vano`."""
        reading = listed.readings[0]
        if reading.degree or not any(each.pos == ADJ for each in listed.readings):
            return None
        derived = self.negated(listed.text) or self._suffixed(listed.text)
        if not derived or not (best := self.translations(reading)):
            return derived
        translation, share = next(filter(None, best[0][0])), best[0][1]
        if " " in translation:
            return None
        is_established = reading.occurrences > _ESTABLISHED and not is_untranslated  # ruthless, unemployed
        is_faithful = self.is_negative(translation) and share > 0.5 and not is_untranslated
        return None if "-" not in listed.text and (is_established and share > 0.25 or is_faithful) else derived

    def is_negative(self, translation: str) -> bool:
        """Whether it has a word or an affix that may negate."""
        words = translation.replace("-", " ").split()
        has_affix = words[0].startswith(self._target_prefixes) or words[0].endswith(self._target_suffixes)
        return has_affix or any(word in self._target_negations or word in self._target_suffixes for word in words)

    def with_suffix(self, stem: Word, suffix: str) -> Word | None:
        """A noun and its suffix as an adjective that is a phrase in the target: `gluten`, `free` -> `senza glutine`."""
        wording = self._target.written("prepositions", self._source.table("suffixes").get(suffix, ""))
        noun = next((reading for reading in stem.readings if reading.pos == NOUN), None)
        if not wording or not noun or not (translations := self.translations(noun)):
            return None
        shares = self._direction.source.lexicon.plural_shares
        is_plural = stem.is_plural or (
            not noun.is_closed and not self._source.is_mass(stem.text) and int(shares[noun.entry]) > _MOSTLY_PLURAL
        )
        candidates = []
        for forms, probability in translations:
            form = next(filter(None, (*forms[is_plural::2], *forms)))
            lexeme = Lexeme(ADJ, self._target.inflect(f"{wording} {{}}"))
            lexeme = lexeme._replace(forms=tuple(pattern.replace("{}", form) for pattern in lexeme.forms))
            candidates.append(Candidate(lexeme, "composed", _TRUST_IN_DERIVATION * probability))
        reading = Reading(ADJ, ALL_CELLS, UNLISTED_ADJECTIVE, GUESSED_COUNT, "", candidates, is_closed=True)
        word = self._maker.word(f"{stem.text}-{suffix}", [reading], Kind(follows_noun=True))
        word.certainty = stem.certainty
        return word

    def plural(self, text: str) -> Word | None:
        """The plural of a noun that is listed without one: `oils`."""
        lexicon = self._direction.source.lexicon
        for _, lexeme, cell in lexicon.analogy.analyse(text):
            word = self._listed(lexeme.lemma) if lexeme.pos == NOUN and cell % 2 and lexeme.lemma != text else None
            readings = [reading for reading in word.readings if reading.pos == NOUN] if word else []
            if readings and len(set(lexicon.forms(readings[0].entry)) - {""}) == 1:
                return self._maker.word(text, [reading._replace(cells=PLURAL_CELLS) for reading in readings])
        return None

    def translations(self, reading: Reading) -> list[tuple[Forms, float]]:
        """The likeliest few that keep the reading's part of speech, out of context."""
        if reading.is_closed:
            even_share = 0.6 / len(reading.candidates)
            return [(each.lexeme.forms, each.probability or even_share) for each in reading.candidates]
        lexicon = self._direction.target.lexicon
        found = sorted(self._direction.translations(reading.entry), key=lambda option: -option[1])
        alike = [(entry, probability) for entry, probability in found if lexicon.pos[entry] == reading.pos]
        return [(lexicon.forms(entry), probability) for entry, probability in alike[:_MOST_CANDIDATES] if probability]

    def _suffixed(self, text: str) -> Word | None:
        stem, _, suffix = text.rpartition("-")
        word = self._read(stem) if stem and suffix in self._source.table("suffixes") else None
        return word and self.with_suffix(word, suffix)

    def _lettered(self, text: str) -> Word | None:
        """`l-cysteine`, `beta-carotene`."""
        found = _LETTERED.fullmatch(text)
        word = self._read(found[2]) if found else None
        if not found or not word or not word.is_noun:
            return None
        noun = next(reading for reading in word.readings if reading.pos == NOUN)
        candidates = [
            Candidate(
                Lexeme(NOUN, tuple(form and found[1] + form for form in forms)),
                "composed",
                _TRUST_IN_DERIVATION * share,
            )
            for forms, share in self.translations(noun)
        ]
        return self._maker.word(text, [noun._replace(candidates=candidates, is_closed=True)]) if candidates else None

    def _variants(self, text: str) -> Iterator[str]:
        rules: Sequence[Sequence[str]] = self._source.settings.get("variants", ())
        variants = [re.sub(pattern, replacement, text) for pattern, replacement in rules]
        if rules and not text.isascii():
            variants.append(unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode())
        return (variant for variant in variants if variant != text and len(variant) > _SHORTEST_STEM + 1)
