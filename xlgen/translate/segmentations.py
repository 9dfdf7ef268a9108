"""The ways to cut a phrase into words and terms: `stainless steel` + `screw`, or word by word."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xlgen.terms.candidates import Match, Wording
from xlgen.translate.tokens import Token
from xlgen.translate.word_reader import WordReader
from xlgen.translate.words import Refusal, Word

_MOST_SEGMENTATIONS = 6
_CODE_ODDS = 5.0  # for a term with a code in it, since word by word the code costs nothing
_SUREST_MEMORY = 0.97


class Segmentation(NamedTuple):
    """`sources` has the tokens of each word. `odds` are those that a memory gives it against the others."""

    words: Sequence[Word]
    sources: Sequence[Sequence[Token]]
    odds: float = 1.0


class _Step(NamedTuple):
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
        words: list[Word] = []
        sources: list[Sequence[Token]] = []
        firsts, refusal = [], None
        for at, token in enumerate(tokens):
            firsts.append(len(words))
            found = (token.word,) if token.word else self._reader.read(token.text)
            if remembered and (
                single := next((match for match in remembered.get(at, ()) if match.end == at + 1), None)
            ):
                found = (self._with_memory(token, found, single),)
            if isinstance(found, Refusal):
                if found.may_be_copied and any(other.word or self._reader.single(other.text) for other in tokens):
                    found = (self._reader.keyed(self._reader.unknown(token.text), token.text),)
                else:
                    refusal, found = (
                        refusal or found,
                        (self._reader.keyed(self._reader.maker.word(token.text), token.text),),
                    )
            words += found
            sources += [(token,)] * len(found)
        plain = Segmentation(words, sources)
        steps = {
            start: choices
            for start, word in enumerate(words)
            if (word.terms or word.parts) and (choices := list(self._steps(words, start)))
        }
        for at, matches in remembered.items():
            for match in matches:
                if match.end > at + 1:
                    step = self._memory_step([*firsts, len(words)][match.end], tokens[at : match.end], match)
                    steps.setdefault(firsts[at], []).insert(0, step)
        return [plain, *_combine(plain, steps)] if steps else [plain], refusal

    def _steps(self, words: Sequence[Word], start: int) -> Iterator[_Step]:
        first = words[start]
        if first.parts:
            yield _Step(start + 1, first.parts)
        key = first.key
        for end in range(start + 1, len(words)) if first.terms else ():
            key = f"{key} {words[end].key}"  # a word that no term may take in has none
            is_owned = words[end].kind.is_possessive and start > 0 and words[start - 1].kind.determiner  # my father's
            if key not in first.terms or is_owned:
                continue
            codes = tuple(word.code for word in words[start : end + 1] if word.code)
            if term := self._reader.term_with_codes(key, codes) if codes else self._reader.term(key):
                yield _Step(end + 1, (term,), _CODE_ODDS if codes else 1.0)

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
    size = len(plain.words)
    paths: dict[int, list[Segmentation]] = {size: []}  # from each position on, all but the plain one
    for start in reversed(range(size)):
        word, source = plain.words[start], plain.sources[start]
        found = [Segmentation((word, *rest.words), (source, *rest.sources), rest.odds) for rest in paths[start + 1]]
        for end, words, odds in steps.get(start, ()):
            sources = [[token for each in plain.sources[start:end] for token in each]] * len(words)
            for rest in (Segmentation(plain.words[end:], plain.sources[end:]), *paths[end]):
                found.append(Segmentation((*words, *rest.words), (*sources, *rest.sources), odds * rest.odds))
        if len(found) > 1:
            found.sort(key=lambda path: (-path.odds, len(path.words)))
        paths[start] = found[: _MOST_SEGMENTATIONS - 1]
    return paths[0]
