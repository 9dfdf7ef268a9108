"""The little grammar that plain text and a lexicon give."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

from xlgen.formats.streams import AnyPath
from xlgen.formats.tagged_text import read_tagged
from xlgen.formats.text import read_lines
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tokens import tokenise

_SAMPLED_LINES = 20_000
_LEAST_SHARE = 0.001
_LONGEST = 4


def minimal_settings(paths: Iterable[AnyPath], lexemes: Iterable[Lexeme]) -> dict[str, Any]:
    """Short, frequent words that the lexicon lacks are function words; the tagger would take them for names."""
    counts: Counter[str] = Counter()
    for path in paths:
        tagged = read_tagged(path)
        lines = (" ".join(own.word for own in sentence) for sentence in tagged) if tagged else read_lines(path)
        for line in islice(lines, _SAMPLED_LINES):
            counts.update(tokenise(line.lower()))
    least, listed = _LEAST_SHARE * counts.total(), {form for lexeme in lexemes for form in lexeme.cells_by_form()}
    words = {word for word, count in counts.items() if count >= least and word.isalpha() and len(word) <= _LONGEST}
    # Their kind is unknown, and a conjunction is the kind that attaches to nothing.
    return {"function_words": {"CONJ": " ".join(sorted(words - listed))}}
