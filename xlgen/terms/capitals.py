"""Which capitals of a glossary belong to its terms (`CAT`, `Turkey`), and which are only how the sheet was typed."""

import re
from collections.abc import Sequence

from xlgen.formats.term_entries import Entry
from xlgen.languages.tokens import tokenise
from xlgen.terms.pairs import PairAnalyser

_SAMPLE, _FEWEST_ROWS, _STYLE_SHARE = 200, 5, 0.8
_LONGEST_ACRONYM = 4
_TITLE_WORD = re.compile(r"\b[A-ZÀ-Þ][a-zß-ÿ]+\b")


def is_typed_in_capitals(entries: Sequence[Entry]) -> bool:
    """Whether nearly every row opens with a capital on both sides."""
    sample = entries[:_SAMPLE]
    capitalised = sum(entry.source[:1].isupper() and entry.target[:1].isupper() for entry in sample)
    return len(sample) >= _FEWEST_ROWS and capitalised >= _STYLE_SHARE * len(sample)


def has_capitals_of(entry_words: Sequence[str], words: Sequence[str]) -> bool:
    """Whether `words` have a capital wherever the entry has one."""
    return all(
        not wanted.isupper() or found.isupper()
        for entry_word, word in zip(entry_words, words, strict=False)
        for wanted, found in zip(entry_word, word, strict=False)
    )


def without_styling(entry: Entry, analyser: PairAnalyser, sheet_has_capitals: bool) -> Entry:
    """The entry as running text would write it: `Invoice, Fattura` becomes `invoice, fattura`."""
    source, target = entry.source, entry.target
    if source.islower() or entry.target_traits.is_kept or (source == target and not sheet_has_capitals):
        return entry
    if source.isupper() and target.isupper():
        is_styled = sheet_has_capitals and len(source) > _LONGEST_ACRONYM and source != target
        return entry._replace(source=source.lower(), target=target.lower()) if is_styled else entry
    # Where capitals are not the sheet's habit, `Casa Bianca` is a name.
    if not sheet_has_capitals and any(word.istitle() for word in tokenise(target)[1:]):
        return entry
    is_common = analyser.target.is_common_word
    lowered = _TITLE_WORD.sub(lambda word: word[0].lower() if is_common(word[0].lower()) else word[0], target)
    if _TITLE_WORD.match(lowered):
        return entry
    if " " not in source and analyser.source.is_name(source.lower()) and target[:1].isupper():
        return entry
    return entry._replace(source=_TITLE_WORD.sub(lambda word: word[0].lower(), source), target=lowered)
