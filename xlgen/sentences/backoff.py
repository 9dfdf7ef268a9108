"""A phrase model's translations of the words and noun phrases that training never saw, or hardly."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath
from xlgen.sentences.model import SentenceModel
from xlgen.sentences.request import Request
from xlgen.sentences.text.tokens import JOINER, fold, join
from xlgen.translate.translator import Translator, load
from xlgen.translate.word_translator import WordTranslator

MAX_WORDS = 6
MIN_CONFIDENCE = 0.2  # Under this, the word is better copied: it is probably a name.
TOP = 3
RARE, RARE_IN_PHRASE = 1, 4  # A rule that so few pairs support may come of a wrong link, so the phrase model competes.
SAMPLE = 300  # Words of the sentence model by which the phrase model's direction is told.
MIN_AGREEMENT = 0.2


class Backoff:
    def __init__(self, model: SentenceModel, phrase_model: AnyPath, source: str | None) -> None:
        self._split = model.target.tokenizer.split
        self._support = model.decoder.table.word_support()
        translator = load(None if phrase_model == "bundled" else phrase_model, source)
        self._translator = _facing(translator, model) if source is None else translator
        self._lexicon, self._numbers = None, {}
        if isinstance(self._translator, Translator):
            own, other = (each.source_language for each in (self._translator, self._translator.reversed()))
            self._lexicon = own.lexicon
            self._numbers = dict(zip(own.grammar.numbers, other.grammar.numbers, strict=False))

    def offer(self, request: Request) -> None:
        """Offer translations of each stretch around an unseen or rare word that the phrase model takes for a phrase."""
        support = [self._support.get(word, 0) for word in request.sentence]
        spans = [
            (start, stop)
            for start, stop in self._spans(request.tokens)
            if min(support[start:stop]) <= (RARE_IN_PHRASE if stop - start > 1 else RARE)
        ]
        phrases = [fold(join(request.tokens[start:stop])) for start, stop in spans]
        for span, result in zip(spans, self._translator.translate_many(phrases, TOP), strict=True):
            if result.source in self._numbers:
                request.offer(*span, self._split(self._numbers[result.source]), 1.0)
            for translation in result.translations:
                if translation.confidence >= MIN_CONFIDENCE:
                    request.offer(*span, self._split(translation.text), translation.confidence)

    def _spans(self, tokens: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The runs of whole words that are no part of a name."""
        is_word = [token.strip(JOINER).isalpha() for token in tokens]
        # A capital marks a name, except on an opening word that no other capital follows, or in a line of capitals.
        capitals = [token.istitle() or (token.isupper() and not join(tokens).isupper()) for token in tokens]
        capitals[0] = capitals[0] and any(capitals[1:2])
        is_plain = [
            word and (not capital or (sum(capitals[max(at - 1, 0) : at + 2]) == 1 and self._is_proper(tokens[at])))
            for at, (word, capital) in enumerate(zip(is_word, capitals, strict=True))
        ]
        inside = {
            i + 1
            for i, (left, right) in enumerate(pairwise(tokens))
            if is_word[i] and is_word[i + 1] and JOINER in left[-1] + right[0]
        }
        cuts = [cut for cut in range(len(tokens) + 1) if cut not in inside]
        for index, start in enumerate(cuts):
            yield from ((start, stop) for stop in cuts[index + 1 : index + 1 + MAX_WORDS] if all(is_plain[start:stop]))

    def _is_proper(self, word: str) -> bool:
        """Whether the word is mostly spelled with its capital (Sunday, China), which then marks no title."""
        if self._lexicon is None or (row := self._lexicon.spellings.find(fold(word))) < 0:
            return False
        usual = max(self._lexicon.senses(row), key=lambda sense: sense.occurrences)
        return word in self._lexicon.forms(usual.entry)


def _facing(translator: Translator | WordTranslator, model: SentenceModel) -> Translator | WordTranslator:
    """A sentence model does not know its languages. In the right direction, its words translate to its words."""
    words = [word for word in model.source.vocabulary.words if word.isalpha() and len(word) > 3][:SAMPLE]
    targets = set(map(fold, model.target.vocabulary.words))
    both = (translator, translator.reversed())
    hits = [
        sum(bool(r.best and fold(r.best.text) in targets - {r.source}) for r in each.translate_many(words))
        for each in both
    ]
    if max(hits) <= MIN_AGREEMENT * len(words):
        raise XlgenError(
            f"The backoff model is for {both[0].source} and {both[0].target}, and the sentence model does not seem "
            "to be. Choose another backoff model, or name the source language with --from."
        )
    return both[hits.index(max(hits))]
