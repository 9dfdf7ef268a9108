"""A phrase model's translations of the words and noun phrases that training never saw."""

from itertools import pairwise

from xlgen.constructions.model import SentenceModel
from xlgen.constructions.request import Request
from xlgen.constructions.text.tokens import JOINER, fold, join
from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath
from xlgen.phrases.translator import load

MAX_WORDS = 6
MIN_CONFIDENCE = 0.2  # Under this, the word is better copied: it is probably a name.
TOP = 3
SAMPLE = 300  # Words of the sentence model by which the phrase model's direction is told.
MIN_AGREEMENT = 0.2


class Backoff:
    def __init__(self, model: SentenceModel, phrase_model: AnyPath, source: str | None) -> None:
        self._split = model.target.tokenizer.split
        self._translator = load(None if phrase_model == "bundled" else phrase_model, source)
        if source is not None:
            return
        # A sentence model does not know its languages. In the right direction, its words translate to its words.
        words = [word for word in model.source.vocabulary.words if word.isalpha() and len(word) > 3][:SAMPLE]
        targets = set(map(fold, model.target.vocabulary.words))
        both = (self._translator, self._translator.reversed())
        hits = [
            sum(bool(r.best and fold(r.best.text) in targets - {r.source}) for r in each.translate_many(words))
            for each in both
        ]
        if max(hits) <= MIN_AGREEMENT * len(words):
            raise XlgenError(
                f"The backoff model is for {both[0].source} and {both[0].target}, and the sentence model does not seem "
                "to be. Choose another backoff model, or name the source language with --from."
            )
        self._translator = both[hits.index(max(hits))]

    def offer(self, request: Request) -> None:
        """Offer translations of each stretch around an unknown word that the phrase model takes for a phrase."""
        tokens = request.tokens
        is_word = [token.strip(JOINER).isalpha() for token in tokens]
        # A capital marks a name, except on an opening word that no other capital follows, or in a line of capitals.
        capitals = [token.istitle() or (token.isupper() and not join(tokens).isupper()) for token in tokens]
        capitals[0] = capitals[0] and any(capitals[1:2])
        is_plain = [word and not capital for word, capital in zip(is_word, capitals, strict=True)]
        inside = {
            i + 1
            for i, (left, right) in enumerate(pairwise(tokens))
            if is_word[i] and is_word[i + 1] and JOINER in left[-1] + right[0]
        }
        cuts = [cut for cut in range(len(tokens) + 1) if cut not in inside]
        spans = [
            (start, stop)
            for index, start in enumerate(cuts)
            for stop in cuts[index + 1 : index + 1 + MAX_WORDS]
            if all(is_plain[start:stop]) and any(start <= position < stop for position in request.unknown)
        ]
        results = self._translator.translate_many([fold(join(tokens[start:stop])) for start, stop in spans], TOP)
        for (start, stop), result in zip(spans, results, strict=True):
            for translation in result.translations:
                if translation.confidence >= MIN_CONFIDENCE:
                    request.offer(start, stop, self._split(translation.text), translation.confidence)
