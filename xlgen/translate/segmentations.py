"""The ways to cut a phrase into words and terms: `stainless steel` + `screw`, or word by word."""

from collections.abc import Sequence
from itertools import chain
from math import prod

from xlgen.records import record
from xlgen.terms.candidates import Match, Wording
from xlgen.translate.tokens import Token
from xlgen.translate.word_reader import WordReader
from xlgen.translate.words import Refusal, Word

_MOST_SEGMENTATIONS = 6
_CODE_ODDS = 5.0  # for a term with a code in it, since word by word the code costs nothing
_SUREST_MEMORY = 0.97


@record
class Segmentation:
    """`sources` has the tokens of each word. `odds` are those that a memory gives it against the others."""

    words: Sequence[Word]
    sources: Sequence[Sequence[Token]]
    odds: float = 1.0

    def certainty(self) -> float:
        """That its words were read rightly. An adverb alone is the engine's to translate."""
        if len(self.words) == 1 and self.words[0].kind.degree:
            return 1.0
        return prod([word.certainty for word in self.words])


@record
class _Step:
    """Words that stand for the plain words up to the one before `end`."""

    end: int
    words: Sequence[Word]
    odds: float = 1.0


class Segmenter:
    def __init__(self, reader: WordReader, wordings: Sequence[Wording]) -> None:
        self._reader, self._wordings = reader, wordings

    def segment(self, tokens: Sequence[Token]) -> tuple[list[Segmentation], Refusal | None]:
        """Word by word first, then those with the fewest words.

        The refusal is that of the first word that cannot be read, which stands unless a term takes the word in.
        """
        remembered = self._remembered(tokens) if self._wordings else {}
        if len(tokens) > 1 and not remembered and (term := self._term_with_unlisted_word(tokens)):
            return [Segmentation((term,), (tokens,))], None
        words: list[Word] = []
        sources: list[Sequence[Token]] = []
        firsts, refusal = [], None
        for at, token in enumerate(tokens):
            firsts.append(len(words))
            found = (token.word,) if token.word else self._reader.read(token.text)
            if at in remembered and (single := next((m for m in remembered[at] if m.end == at + 1), None)):
                found = (self._with_memory(token, found, single),)
            if isinstance(found, Refusal):
                if found.may_be_copied and any(each.word or self._reader.single(each.text) for each in tokens):
                    stand_in = self._reader.unknown(token.text)
                else:
                    stand_in, refusal = self._reader.maker.word(token.text), refusal or found
                found = (self._reader.keyed(stand_in, token.text),)
            for word in found:
                words.append(word)
                sources.append((token,))
        plain, steps = Segmentation(words, sources), self._steps(words)
        for at, matches in remembered.items():
            for match in matches:
                if match.end > at + 1:
                    step = self._memory_step([*firsts, len(words)][match.end], tokens[at : match.end], match)
                    steps.setdefault(firsts[at], []).insert(0, step)
        return [plain, *_combine(plain, steps)] if steps else [plain], refusal

    def _term_with_unlisted_word(self, tokens: Sequence[Token]) -> Word | None:
        """The term that the whole phrase is, if one of its words would have to be guessed. No guess would beat it."""
        key = " ".join([token.text for token in tokens]).lower()
        if not self._reader.is_spelling(key) or any(token.word for token in tokens):
            return None
        term = None if all(map(self._reader.listed, key.split(" "))) else self._reader.term(key)
        return term if term and term.readings else None

    def _steps(self, words: Sequence[Word]) -> dict[int, list[_Step]]:
        """By where they start: the parts of a hyphenated word, and the terms."""
        steps: dict[int, list[_Step]] = {}
        for start, first in enumerate(words):
            if first.parts:
                steps[start] = [_Step(start + 1, first.parts)]
            key = first.key
            for end in range(start + 1, len(words)):
                key = f"{key} {words[end].key}"  # a word that no term may take in has none
                if self._reader.is_spelling(key) and (step := self._term_step(words, start, end + 1, key)):
                    steps.setdefault(start, []).append(step)
        return steps

    def _term_step(self, words: Sequence[Word], start: int, end: int, key: str) -> _Step | None:
        if words[end - 1].kind.is_possessive and start > 0 and words[start - 1].kind.determiner:  # my father's
            return None
        codes = tuple([word.code for word in words[start:end] if word.code])
        term = self._reader.term_with_codes(key, codes) if codes else self._reader.term(key)
        return _Step(end, (term,), _CODE_ODDS if codes else 1.0) if term else None

    def _remembered(self, tokens: Sequence[Token]) -> dict[int, list[Match]]:
        """The competing matches that start at each token. None takes in a span that is already known."""
        spellings = [token.text for token in tokens]
        found = {}
        for at in range(len(tokens)):
            matches = (match for wording in self._wordings for match in wording.matches(spellings, at))
            free = [
                m for m in matches if not m.is_binding and all(not t.word or t.word.key for t in tokens[at : m.end])
            ]
            if free := [match for match in free if match.end > at + 1 or not tokens[at].word]:
                found[at] = free
        return found

    def _with_memory(self, token: Token, found: Sequence[Word] | Refusal, match: Match) -> Word:
        """A memory's readings of one word take the place of the lexicon's with the same part of speech."""
        if isinstance(found, Refusal) or len(found) > 1 or found[0].kind.is_literal:
            return self._reader.keyed(self._reader.maker.word(token.text.lower(), match.readings), token.text)
        replaced = {reading.pos for reading in match.readings}
        kept = [reading for reading in found[0].readings if reading.pos not in replaced]
        return self._reader.keyed(self._reader.maker.changed(found[0], [*match.readings, *kept]), token.text)

    def _memory_step(self, end: int, tokens: Sequence[Token], match: Match) -> _Step:
        share = min(sum(candidate.probability or 0 for candidate in match.readings[0].candidates), _SUREST_MEMORY)
        word = self._reader.maker.word(" ".join(token.text for token in tokens).lower(), match.readings)
        return _Step(end, (word,), max(share / (1 - share), 1))


def _combine(plain: Segmentation, steps: dict[int, list[_Step]]) -> list[Segmentation]:
    """The best few paths through the steps and the plain words, besides the path of plain words alone.

    From right to left, each position keeps its best paths to the end, so the work is linear in the number of terms.
    """
    words, sources = plain.words, plain.sources
    paths: dict[int, list[Segmentation]] = {}  # from each position on, all but the plain one
    for start in range(max(steps), -1, -1):
        found = [
            Segmentation((words[start], *rest.words), (sources[start], *rest.sources), rest.odds)
            for rest in paths.get(start + 1, ())
        ]
        for step in steps.get(start, ()):
            end, its_sources = step.end, [tuple(chain.from_iterable(sources[start : step.end]))] * len(step.words)
            found.append(Segmentation((*step.words, *words[end:]), (*its_sources, *sources[end:]), step.odds))
            for rest in paths.get(end, ()):
                odds = step.odds * rest.odds
                found.append(Segmentation((*step.words, *rest.words), (*its_sources, *rest.sources), odds))
        if len(found) > 1:
            found.sort(key=lambda path: (-path.odds, len(path.words)))
        paths[start] = found[: _MOST_SEGMENTATIONS - 1]
    return paths[0]
