"""Found phrases as their text writes them: with its apostrophes, and with capitals only where they are the rule."""

import re
from collections import Counter
from itertools import chain

from xlgen.documents.noun_phrases import Found
from xlgen.formats.glossaries import Term
from xlgen.terms.vocabulary import Vocabulary, is_capitalised

_LONGEST_EXAMPLE = 240


class Spelling:
    def __init__(self, spellings: Counter[str], vocabulary: Vocabulary) -> None:
        self._markers, self._is_common = vocabulary.grammar.markers, vocabulary.is_common_word
        by_weight = sorted(
            spellings.items(), key=lambda item: item[1] * (10 if item[0].islower() else 2 if item[0].istitle() else 1)
        )
        self._usual = {spelling.lower(): spelling for spelling, _ in by_weight}

    def term(self, phrase: str, count: int, found: Found) -> Term:
        """`phrase` is lower-case words between spaces."""
        words, example = phrase.split(" "), found.example
        # With no running text to judge by, a heading's capitals stay unless its words are all seen without them.
        is_unseen = len(words) > 1 and any(self._usual[word].istitle() for word in words)
        is_name = found.capital_votes > 0 or (found.capital_votes == 0 and is_unseen)
        named = found.capitalised.split(" ")
        text = (
            found.capitalised
            if found.capitalised and is_name
            else " ".join([self._as_usual(word, named) for word in words])
        )
        lowered = example.lower()
        position = lowered.find(phrase)
        if position < 0 and (match := re.search(r"([\s'’]+)".join(map(re.escape, words)), lowered)):
            # Beside a space, an apostrophe is a quotation mark, unless it follows the likes of dell.
            joints = [
                "'" if joint.strip() and (len(joint) == 1 or word in self._markers) else " "
                for word, joint in zip(words, match.groups(), strict=False)
            ]
            text = "".join(chain.from_iterable(zip(text.split(), [*joints, ""], strict=False)))
            position = match.start()
        if len(example) > _LONGEST_EXAMPLE:
            start = max(position - _LONGEST_EXAMPLE // 2, 0)
            cut = example[start : start + _LONGEST_EXAMPLE]
            cut = f"… {cut.partition(' ')[2]}" if start else cut
            example = f"{cut.rpartition(' ')[0]} …" if start + _LONGEST_EXAMPLE < len(example) else cut
        return Term(text, count, example)

    def _as_usual(self, word: str, named: list[str]) -> str:
        """A common word may be seen only where sentences open, and is no name for that."""
        usual = self._usual[word]
        return word if is_capitalised(usual) and usual not in named and self._is_common(word) else usual
