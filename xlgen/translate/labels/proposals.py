"""Translations of a label's parts that come from outside the construction tables: noun phrases, verbs and copies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from xlgen.constructions.tables import SLOT_KEY, TARGET_WIDTH
from xlgen.constructions.tokens import LITERAL, Label, is_literal
from xlgen.constructions.words import TERM, LabelLanguage
from xlgen.translate.best import BestMethod
from xlgen.translate.engine import Ranked
from xlgen.translate.undoing import undoes_verb

_NOUN_PHRASES = 4  # translations of each
_LONGEST_NOUN_PHRASE = 4
_REMEMBERED = 200_000
_LEAST_CAPITAL_ODDS = 0.15
# What a verb form may become. A command is often an infinitive, and so is a gerund.
RENDERINGS = {
    "infinitive": ("infinitive", "gerund"),
    "imperative": ("imperative",),
    "present": ("present",),
    "participle": ("participle",),
    "gerund": ("infinitive",),
}

Keys = tuple[str, ...]


class Proposal(NamedTuple):
    """`target` may translate `source`. The other fields are the evidence for it."""

    source: Keys
    target: Keys
    phrase_probability: float = 0.0
    phrase_confidence: float = 0.0
    verb_share: float = 0.0
    is_copy: float = 0.0


class Proposed(NamedTuple):
    """The proposals for a batch. One for a noun phrase holds only in the labels that have it among their `phrases`."""

    proposals: list[Proposal]
    phrases: list[list[Keys]]  # for each label, its spans of several words
    capitals: list[dict[str, str]]  # for each label, by key: what the phrase engine wrote with capitals


class Proposer:
    def __init__(self, phrases: BestMethod, source: LabelLanguage, target: LabelLanguage) -> None:
        self._phrases, self._source, self._target = phrases, source, target
        self._known: dict[Keys, list[Proposal]] = {}
        self._capitals: dict[Keys, dict[str, str]] = {}  # by span, lest one label's `Sud` reach another's `sud`
        self.terms: set[Keys] = set()  # the spans of several words that the phrase model knew as a whole

    def propose(self, labels: Sequence[Label]) -> Proposed:
        """Proposals for each word and each likely noun phrase of the labels."""
        if len(self._known) > _REMEMBERED:
            self._known, self._capitals = {}, {}
        known, capitals = self._known, self._capitals
        by_label = [list(self._spans(label)) for label in labels]
        spans = dict.fromkeys(chain.from_iterable(by_label))
        new = {span: list(self._of_word(*span)) if len(span) == 1 else [] for span in spans if span not in known}
        nominal = [span for span in new if len(span) > 1 or self._is_open(span[0])]
        ranked = self._phrases.rank([" ".join(span) for span in nominal], _NOUN_PHRASES)
        for span, translations in zip(nominal, ranked, strict=True):
            if undoes_verb(span[0], self._phrases.direction):
                translations = [each for each in translations if _knows_or_copies(each, span[0])]
            if len(span) > 1 and translations and translations[0].origin == "attested":
                self.terms.add(span)
            for translation in translations:
                # A memory's nouns are inflected here. Its other words come from its table, which keeps `non` with them.
                if translation.origin == "memory" and not any(self._source.describe(key)[0].noun_cells for key in span):
                    continue
                if target := self._target_keys(translation.rendered.text):
                    new[span].append(Proposal(span, target, translation.probability, translation.confidence))
            if found := self._find_capitals(translations):
                capitals[span] = found
        known |= new
        return Proposed(
            [proposal for span in spans for proposal in known[span]],
            [[span for span in own if len(span) > 1] for own in by_label],
            [dict(item for span in own if span in capitals for item in capitals[span].items()) for own in by_label],
        )

    def _spans(self, label: Label) -> Iterator[Keys]:
        """Each token, and each run of content words; also without its first word, if that may be a command."""
        yield from zip(label.keys)
        for is_open, words in groupby(label.keys, self._is_open):
            if not is_open or len(run := tuple(words)) == 1:
                continue
            if len(run) <= _LONGEST_NOUN_PHRASE:
                yield run
            first = self._source.describe(run[0])[0]
            may_stand_apart = first.is_command or not (first.noun_cells or first.is_modifier)
            if len(run) == _LONGEST_NOUN_PHRASE + 1 or (may_stand_apart and 2 < len(run) <= _LONGEST_NOUN_PHRASE):
                yield run[1:]

    def _is_open(self, key: str) -> bool:
        return not is_literal(key) and bool(self._source.describe(key)[0].is_content)

    def _of_word(self, key: str) -> Iterator[Proposal]:
        if key.startswith(TERM):
            return
        yield Proposal((key,), (key,), is_copy=1)
        marker = self._source.grammar.markers.get(key)
        if marker and marker.preposition in ("", self._source.grammar.genitive):
            yield Proposal((key, SLOT_KEY), (SLOT_KEY,))  # An article or `of` may go unsaid.
        for verb, form in self._source.verbs.readings(key) if self._is_open(key) else ():
            for infinitive, share in self._source.verbs.translations(verb):
                for rendering in RENDERINGS[form]:
                    if word := self._target.label_grammar.conjugate(infinitive, rendering):
                        yield Proposal((key,), (word,), verb_share=share)

    def _target_keys(self, text: str) -> Keys:
        """Nothing, if the text is too long or holds a literal, which its source did not."""
        tokenizer = self._target.tokenizer
        keys = tokenizer.split(text).keys
        if len(keys) > TARGET_WIDTH or LITERAL in "".join(keys):
            return ()
        return tuple(map(tokenizer.singular.get, keys, keys))

    def _find_capitals(self, translations: Sequence[Ranked]) -> dict[str, str]:
        """By key, the likeliest spelling with capitals of each word that has them often enough.

        The engine was given the span in lower case, so `Regno Unito` may come second. `New` for `nuovo` is far behind.
        """
        if all(translation.rendered.text.islower() for translation in translations):
            return {}
        spellings: dict[str, str] = {}
        leads: defaultdict[str, float] = defaultdict(float)
        for translation in translations:
            keys, pieces, _ = self._target.tokenizer.split(translation.rendered.text)
            for key, piece in zip(keys, pieces, strict=True):
                if piece.islower():
                    leads[key] -= _LEAST_CAPITAL_ODDS * translation.probability
                else:
                    leads[key] += translation.probability
                    spellings.setdefault(key, piece)
        return {key: piece for key, piece in spellings.items() if leads[key] > 0}


def _knows_or_copies(translation: Ranked, word: str) -> bool:
    return translation.origin in ("memory", "glossary") or word in translation.rendered.text.lower().split()
