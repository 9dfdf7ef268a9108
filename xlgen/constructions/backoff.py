"""A phrase model's translations of the words and noun phrases that training never saw."""

from xlgen.constructions.model import SentenceModel
from xlgen.constructions.request import Request
from xlgen.constructions.text.tokens import JOINER, fold, join
from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath
from xlgen.phrases.translator import load

MAX_WORDS = 6
MIN_CONFIDENCE = 0.05  # Under this, the word is better copied: it is probably a name.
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
        """Offer a translation of each stretch around an unknown word that the phrase model takes for a phrase."""
        tokens = request.tokens
        # Inside a sentence, a capital marks a name, unless the word follows no lower-case one.
        is_word = [
            token.strip(JOINER).isalpha() and not (token.istitle() and any(map(str.islower, tokens[:position])))
            for position, token in enumerate(tokens)
        ]
        cuts = [
            cut
            for cut in range(len(tokens) + 1)
            if not (
                0 < cut < len(tokens)
                and is_word[cut - 1]
                and is_word[cut]
                and JOINER in tokens[cut - 1][-1] + tokens[cut][0]
            )
        ]
        spans = [
            (start, stop)
            for index, start in enumerate(cuts)
            for stop in cuts[index + 1 : index + 1 + MAX_WORDS]
            if all(is_word[start:stop]) and any(start <= position < stop for position in request.unknown)
        ]
        results = self._translator.translate_many([fold(join(tokens[start:stop])) for start, stop in spans])
        for (start, stop), result in zip(spans, results, strict=True):
            if result.best and result.best.confidence >= MIN_CONFIDENCE:
                request.offer(start, stop, self._split(result.best.text), result.best.confidence)
