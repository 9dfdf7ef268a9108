"""What the user's memories say of a row and of its spans."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from xlgen.formats.glossaries import UsedWording
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import placeholder
from xlgen.languages.tags import NOUN, PLURAL_CELLS
from xlgen.languages.terms import Term
from xlgen.languages.tokens import key_of
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Candidate, Match, Reading, Stored
from xlgen.terms.memory.segments import fit_translation, segment_key
from xlgen.terms.memory.store import MAX_TERM_WORDS, Memory, Variant
from xlgen.terms.pairs import PairAnalyser, TermPair

_CACHED = 1 << 17
_CORPUS_SCALE = 10_000  # the parser weighs a term against words that were counted in a corpus this much larger
_SLIP_RATE = 0.2
_SHORT_SEGMENT = 5  # spaces
_LEAST_PROBABILITY, _MOST_CANDIDATES = 0.03, 4
_SAME_ROW, _RESTYLED_ROW = 0.99, 0.75  # the confidence of an exact match


class Trust(NamedTuple):
    """A wording seen `count` times of `total` has the probability (count - discount) / (total + prior)."""

    discount: float
    prior: float

    def probability(self, count: int, total: int) -> float:
        return (count - self.discount) / (total + self.prior)


# These and the confidence of a restyled row were fitted by `experiments/memory.py fit`.
WORD_TRUST, TERM_TRUST = Trust(0.3, 0.75), Trust(0.3, 0.25)
# In a phrase, the model's candidates gain by having been seen beside its other words, as a client's never were.
_HOUSE_TERM_ODDS = 8.0
_HABIT_COUNT, _HABIT_SHARE = 2, 0.65


class _Attested(NamedTuple):
    """A wording of a term, as one part of speech of the source."""

    pair: TermPair
    count: int  # type: ignore[assignment]
    example: tuple[str, str]


class MemoryWording:
    def __init__(self, memories: Sequence[Memory], analyser: PairAnalyser, direction: Direction) -> None:
        self._direction = direction
        self._memories, self._analyser, self._language = memories, analyser, analyser.source.code
        self._readings = lru_cache(_CACHED)(self._find_readings)

    def stored(self, row: str) -> list[Stored]:
        """The translations of the segments that are `row`, from the first memory that has any."""
        row = " ".join(row.split())
        key = segment_key(row, self._language)
        for memory in self._memories if key else ():
            if not (near := list(memory.pairs_near(key, self._language))):
                continue
            counts, confidence = Counter(target for source, target in near if source == row), _SAME_ROW
            if not counts:
                fitted = (
                    fit_translation(row, source, target, self._language, self._analyser.target)
                    for source, target in near
                    if segment_key(source, self._language) == key
                )
                counts, confidence = Counter(filter(None, fitted)), _RESTYLED_ROW
            if total := counts.total():
                return [
                    Stored(text, "memory", round(confidence * count / total, 4), _explanation(count, total))
                    for text, count in counts.most_common()
                ]
        return []

    def matches(self, words: Sequence[str], start: int) -> Iterator[Match]:
        for end in range(min(start + MAX_TERM_WORDS, len(words)), start, -1):
            if readings := self._readings(" ".join(words[start:end]), len(words) > 1):
                yield Match(end, readings)

    def used_wordings(self, term: str) -> list[UsedWording]:
        """How the memories translate a noun or a noun phrase, in its number, the commonest wording first."""
        key = key_of(term)
        by_pos = self._attested(key)
        wordings = by_pos.get(NOUN) or next(iter(by_pos.values()), [])
        total = sum(wording.count for wording in wordings)
        used: dict[str, UsedWording] = {}
        for rank, (pair, count, example) in enumerate(wordings):
            if rank and count == 1 and _may_be_slip(key, example, wordings[0].pair.target.lexeme):
                continue
            is_noun = pair.target.lexeme.pos == NOUN
            lexeme = pair.target_in(not _cells(pair.source, key) & ~PLURAL_CELLS) if is_noun else pair.target.lexeme
            count += used[lexeme.lemma].count if lexeme.lemma in used else 0
            confidence = round(_trust(key).probability(count, total), 4)
            used[lexeme.lemma] = UsedWording(lexeme.lemma, count, confidence, *example)
        return sorted(used.values(), key=lambda wording: -wording.count)

    def is_command(self, term: str) -> bool:
        """Whether the memories have the phrase, but translate it only with a verb."""
        return bool(self._variants(key_of(term))) and not self._attested(key_of(term))

    def _variants(self, term: str) -> list[tuple[Memory, Variant]]:
        lemmas = self._analyser.source.lemmas(term)
        return [(memory, variant) for memory in self._memories for variant in memory.variants(lemmas, self._language)]

    def _attested(self, term: str) -> dict[int, list[_Attested]]:
        """The wordings that fit a term as it is written, by its part of speech, the commonest first."""
        found: dict[int, dict[tuple[str, ...], _Attested]] = {}
        for memory, variant in self._variants(term):
            source, target, row = next((form for form in variant.forms if key_of(form[0]) == term), variant.forms[0])
            for pair in self._analyser.as_attested(key_of(source), target):
                if _cells(pair.source, term):
                    by_forms, forms = found.setdefault(pair.pos, {}), pair.target.lexeme.forms
                    earlier = by_forms.get(forms) or _Attested(pair, 0, memory.pair(row, self._language))
                    by_forms[forms] = earlier._replace(count=earlier.count + variant.count)
        return {pos: sorted(by_forms.values(), key=lambda one: -one.count) for pos, by_forms in found.items()}

    def _is_house_term(self, term: str, usual: _Attested, total: int) -> bool:
        """Whether the client keeps to a wording that the model would not choose."""
        if usual.count < _HABIT_COUNT or usual.count < _HABIT_SHARE * total:
            return False
        pair = usual.pair
        if " " in term or any(" " in form for form in pair.target.lexeme.forms):
            return True
        return dict(self._direction.translations(pair.source.entry)).get(pair.target.entry, 0) < 0.5

    def _find_readings(self, span: str, is_in_phrase: bool) -> list[Reading]:
        term = key_of(span)
        if term in self._analyser.source.grammar.function_words:
            return []
        readings = []
        for pos, wordings in self._attested(term).items():
            total = sum(wording.count for wording in wordings)
            # Among many uses as a verb, one or two as a noun are likely to be slips of the aligner's.
            total += int(_SLIP_RATE * (sum(variant.count for _, variant in self._variants(term)) - total))
            candidates = [
                Candidate(_lexeme(pair), "memory", probability, pair.target.entry)
                for pair, count, _ in wordings[:_MOST_CANDIDATES]
                if (probability := _trust(term).probability(count, total)) >= _LEAST_PROBABILITY
            ]
            source = wordings[0].pair.source
            if is_in_phrase and self._is_house_term(term, wordings[0], total):
                candidates = _with_odds(candidates, _HOUSE_TERM_ODDS)
            # The model's candidates for the head of a longer term would leave its other words out.
            is_closed = " " in term or source.entry == placeholder(pos)
            occurrences = total * _CORPUS_SCALE if " " in term else source.occurrences + total
            if candidates:
                readings.append(
                    Reading(pos, _cells(source, term), source.entry, occurrences, "", candidates, is_closed)
                )
        return readings


def _may_be_slip(term: str, segment: tuple[str, str], usual: Lexeme) -> bool:
    """Whether a wording that was seen once may be the aligner's mistake, and no inconsistency of the client's."""
    translation = f" {key_of(segment[1])} "
    has_usual_wording = any(f" {key_of(form)} " in translation for form in usual.forms if form)
    return has_usual_wording or (" " not in term and segment[0].count(" ") > _SHORT_SEGMENT)


def _with_odds(candidates: list[Candidate], odds: float) -> list[Candidate]:
    """The candidates, with their odds against the model's multiplied."""
    share = sum(candidate.probability or 0 for candidate in candidates)
    factor = odds / (odds * share + 1 - share)
    return [candidate._replace(probability=factor * (candidate.probability or 0)) for candidate in candidates]


def _trust(term: str) -> Trust:
    return TERM_TRUST if " " in term else WORD_TRUST


def _cells(source: Term, form: str) -> int:
    return sum({cells for written, cells in source.lexeme.cells_by_form().items() if key_of(written) == form})


def _lexeme(pair: TermPair) -> Lexeme:
    is_fixed = pair.pos == pair.target.lexeme.pos == NOUN and not pair.agrees_in_number
    return pair.target_in(is_plural=False) if is_fixed else pair.target.lexeme


def _explanation(count: int, total: int) -> str:
    return "the memory has this row" + (f", with this translation {count} of {total} times" if count < total else "")
