"""The four scores of a phrase table (Koehn et al. 2003)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from xlgen.documents.interfaces import Translator
from xlgen.formats.moses import moses_line
from xlgen.translate.results import Method, Result

# w(word | NULL): the words that stay unaligned are a language's few articles and prepositions.
UNALIGNED_PROBABILITY = 0.1
_BACK_TRANSLATIONS = 3
_CACHED_WORD_PAIRS = 1 << 18
_PUNCTUATION = '.,;:!?…()[]"“”«»'


def lexical_weight(
    given: Sequence[str],
    words: Sequence[str],
    links: Iterable[tuple[int, int]],
    word_probability: Callable[[str, str], float],
) -> float:
    """p_w(words | given, links) of section 4.4: for each word, the mean of w(word | g) over its links, multiplied."""
    totals, counts = [0.0] * len(words), [0] * len(words)
    for i, j in links:
        if given[i] and words[j]:
            totals[j] += word_probability(given[i], words[j])
            counts[j] += 1
    weight = 1.0
    for word, total, count in zip(words, totals, counts, strict=True):
        if word:  # Punctuation costs nothing.
            weight *= total / count if count else UNALIGNED_PROBABILITY
    return weight


class PhraseScorer:
    """Turns results into Moses lines, translating each target back for the scores of the other direction."""

    def __init__(self, translator: Translator, method: Method) -> None:
        self._back = translator.reversed()
        self._method, self._languages = method, (translator.source, translator.target)
        self._forward_word = lru_cache(_CACHED_WORD_PAIRS)(translator.word_probability)
        self._backward_word = lru_cache(_CACHED_WORD_PAIRS)(self._back.word_probability)

    def lines(self, results: Sequence[Result]) -> Iterator[str]:
        pairs = [(result.source, translation) for result in results for translation in result.translations]
        targets = (translation.text for _, translation in pairs)
        returns = self._back.translate_many(targets, top=_BACK_TRANSLATIONS, method=self._method)
        for (source, translation), back in zip(pairs, returns, strict=True):
            source_words, target_words, links = (
                _bare_words(source),
                _bare_words(translation.text),
                translation.alignment,
            )
            forward = lexical_weight(source_words, target_words, links, self._forward_word)
            backward = lexical_weight(target_words, source_words, [(j, i) for i, j in links], self._backward_word)
            scores = _source_probability(source, back, backward), backward, translation.probability, forward
            yield moses_line(source, translation.text, scores, links, self._languages)


@lru_cache(1)
def scorer_of(translator: Translator, method: Method) -> PhraseScorer:
    """One scorer for all the shards that a process is given, since it remembers the words."""
    return PhraseScorer(translator, method)


def _source_probability(source: str, back: Result, lexical: float) -> float:
    """p(s|t). A source that is not among the back-translations gets its lexical share of what they leave over."""
    wanted, left_over = _key(source), 1.0
    for translation in back.translations:
        if _key(translation.text) == wanted:
            return translation.probability
        left_over -= translation.probability
    return max(left_over, 1e-4) * lexical


def _bare_words(text: str) -> list[str]:
    """The words as split at spaces, without the punctuation and typography that must not change a score."""
    return [word.strip(_PUNCTUATION) for word in text.replace("’", "'").split()]


def _key(text: str) -> str:
    return "".join(_bare_words(text.casefold()))
