"""One source sentence on its way through a search, with the words that only it needs."""

from collections.abc import Container, Sequence

from xlgen.constructions.extraction import TARGET_WIDTH
from xlgen.corpus.vocabulary import Sentence
from xlgen.sentences.decoding.candidates import Extra
from xlgen.sentences.model import Language
from xlgen.sentences.text.tokens import join, source_key


class Request:
    """`unknown` holds the positions of the tokens that have no rule. Each is copied, unless it is offered better."""

    def __init__(self, tokens: Sequence[str], source: Language, target: Language, known: Container[int]) -> None:
        self.tokens, self._vocabulary = tokens, target.vocabulary
        self.sentence = source.vocabulary.encode(map(source_key, tokens))
        self.unknown = [position for position, word in enumerate(self.sentence) if word not in known]
        self._new_words: list[str] = []
        self.copies = {i + 1: Extra(i + 1, i + 2, (self._new_word(tokens[i]),)) for i in self.unknown}
        self.offers: list[Extra] = []

    @property
    def extras(self) -> list[Extra]:
        return [*self.copies.values(), *self.offers]

    def offer(self, start: int, stop: int, translation: Sequence[str], confidence: float) -> None:
        """Add a translation of the tokens [start, stop)."""
        if 0 < len(translation) <= TARGET_WIDTH:
            words = tuple(self._vocabulary.ids.get(token) or self._new_word(token) for token in translation)
            self.offers.append(Extra(start + 1, stop + 1, words, confidence))
            if stop == start + 1:
                self.copies.pop(stop, None)

    def word(self, word: int) -> str:
        size = len(self._vocabulary)
        return self._vocabulary.words[word] if word < size else self._new_words[word - size]

    def spell(self, translation: Sentence) -> list[str]:
        return join(map(self.word, translation)).split()

    def _new_word(self, token: str) -> int:
        self._new_words.append(token)
        return len(self._vocabulary) + len(self._new_words) - 1
