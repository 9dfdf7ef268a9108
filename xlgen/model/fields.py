"""Subject fields, which shift a word's senses and a phrase's links."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from xlgen.errors import XlgenError

if TYPE_CHECKING:
    from xlgen.model.phrases import Direction

# A model's arrays number these from 1, in this order; 0 is general use.
FIELDS = ("software", "retail", "food", "medicine", "law", "finance", "engineering")
FIELD_COUNT = len(FIELDS) + 1
# A word's rate in a field is a byte: the log of how much more the field uses it than general text, in these steps.
USUAL_RATE, STEPS_PER_RATE = 64, 14
_LEAST_MEAN_RATE, _FEWEST_WORDS = 0.25, 20


def check_field(name: str | None) -> str | None:
    """The field's name as `FIELDS` spells it."""
    if name is None:
        return None
    if not isinstance(name, str) or name.strip().lower() not in FIELDS:
        raise XlgenError(f"There is no field {name!r}. Choose from: {', '.join(FIELDS)}.")
    return name.strip().lower()


def field_number(name: str | None) -> int:
    checked = check_field(name)
    return FIELDS.index(checked) + 1 if checked else 0


def guess_field(direction: "Direction", word_counts: Mapping[str, int]) -> str | None:
    """The field whose wording a source-language text has, from the counts of its words in lower case."""
    language, rows, weights = direction.source, [], []
    for word, count in word_counts.items():
        spelling = language.lexicon.spellings.find(word)
        if spelling >= 0 and word not in language.grammar.function_words:
            likeliest = max(language.lexicon.senses(spelling), key=lambda sense: sense.occurrences)
            rows.append(language.vector_rows[likeliest.entry])
            weights.append(count**0.5)  # so that one repeated word does not decide
    if len(rows) < _FEWEST_WORDS:
        return None
    rates = (language.field_rates[1:].take(rows, axis=1, mode="clip") - float(USUAL_RATE)) / STEPS_PER_RATE
    means = np.average(rates, axis=1, weights=weights)
    return FIELDS[int(means.argmax())] if means.max() >= _LEAST_MEAN_RATE else None
