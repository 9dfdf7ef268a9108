"""Found phrases as their text writes them: with its apostrophes, and with capitals only where they are the rule."""

import re
from collections import Counter
from itertools import chain

from xlgen.documents.noun_phrases import Found
from xlgen.formats.glossaries import Term
from xlgen.languages.grammar import Grammar

_LONGEST_EXAMPLE = 240
_NAME_SHARE = 0.7  # of a phrase's occurrences that have a capital


class Spelling:
    def __init__(self, spellings: Counter[str], grammar: Grammar) -> None:
        self._markers = grammar.markers
        by_weight = sorted(spellings.items(), key=lambda item: item[1] * (10 if item[0].islower() else 1))
        self._usual = {spelling.lower(): spelling for spelling, _ in by_weight}

    def term(self, phrase: str, count: int, found: Found) -> Term:
        """`phrase` is lower-case words between spaces."""
        words, example = phrase.split(" "), found.example
        spelt = [self._usual[word] for word in words]
        capitalised = found.capitalised / found.count
        if len(words) > 1 and capitalised < _NAME_SHARE and spelt[-1].istitle():
            spelt[-1] = words[-1]
        text, lowered = " ".join(spelt), example.lower()
        position = lowered.find(phrase)
        if position < 0 and (match := re.search(r"([\s'’]+)".join(map(re.escape, words)), lowered)):
            # Beside a space, an apostrophe is a quotation mark, unless it follows the likes of dell.
            joints = [
                "'" if joint.strip() and (len(joint) == 1 or word in self._markers) else " "
                for word, joint in zip(words, match.groups(), strict=False)
            ]
            text = "".join(chain.from_iterable(zip(text.split(), [*joints, ""], strict=False)))
            position = match.start()
        elif position > 0 and capitalised >= _NAME_SHARE and example.endswith("."):
            # A name's other words are capitalised too, as a sentence shows: New York.
            seen = example[position : position + len(text)]
            text = seen if seen.lower() == text.lower() and len(words) > 1 else text
        if len(example) > _LONGEST_EXAMPLE:
            start = max(position - _LONGEST_EXAMPLE // 2, 0)
            cut = example[start : start + _LONGEST_EXAMPLE]
            cut = f"… {cut.partition(' ')[2]}" if start else cut
            example = f"{cut.rpartition(' ')[0]} …" if start + _LONGEST_EXAMPLE < len(example) else cut
        return Term(text, count, example)
