"""Which way a list of pairs runs, when nothing but its words says so."""

from collections.abc import Sequence

from xlgen.languages.tokens import tokenise
from xlgen.model.phrases import Direction

_SAMPLE = 200
_CLEAR_LEAD = 1.0  # in Zipf units: ten times as frequent in one language as in the other


def runs_backwards(pairs: Sequence[Sequence], direction: Direction) -> bool:
    """Whether the first column is in the target language and the second in the source language."""
    word_lists = direction.source.lexicon.word_list, direction.target.lexicon.word_list

    def source_lead(text: str) -> float:
        words = [word for word in tokenise(text.lower()) if word.isalpha()]
        zipfs = [sum(found.zipf for found in map(listed.get, words) if found) for listed in word_lists]
        return (zipfs[0] - zipfs[1]) / max(len(words), 1)

    onward = backward = 0
    for pair in pairs[:: len(pairs) // _SAMPLE + 1]:
        first, second = source_lead(pair[0]), source_lead(pair[1])
        onward += first - second >= _CLEAR_LEAD
        backward += second - first >= 2 * _CLEAR_LEAD and first < 0 < second
    return backward > 2 * onward
