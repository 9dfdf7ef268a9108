"""What interface labels need of a language beyond noun phrases: verb forms, negation, and agreeing function words."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from xlgen.languages.word_list import WordList

VERB_FORMS = ("infinitive", "imperative", "present", "participle", "gerund")
_SHORTEST_STEM = 4
_RARER_BY = 2.0  # A form this many powers of ten rarer than its rival is a misspelling: `openned`.


class LabelGrammar:
    """Built from the settings of `data/CODE.labels.toml`, which a model keeps."""

    def __init__(self, settings: Mapping[str, Any], word_list: WordList) -> None:
        self.negations = frozenset(settings.get("negations", "").split())
        paradigms = [tuple(form.strip("-") for form in line.split()) for line in settings.get("agreeing", ())]
        self.agreeing = {form: paradigm for paradigm in paradigms for form in paradigm if form}
        self._adjective_endings = [line.split() for line in settings.get("adjective_endings", ())]
        self._verb_rules: dict[str, list[list[str]]] = settings.get("verbs", {})
        self._word_list = word_list
        self.conjugate = lru_cache(1 << 15)(self._conjugate)

    def guess_adjective(self, word: str) -> tuple[str, ...]:
        """The four forms of a word that no lexicon lists, if it ends as adjectives and participles do."""
        for endings in self._adjective_endings:
            for ending in endings:
                if word.endswith(ending) and len(word) > len(ending) + _SHORTEST_STEM:
                    return tuple(word.removesuffix(ending) + other for other in endings)
        return ()

    def _conjugate(self, infinitive: str, form: str) -> str:
        """One of `VERB_FORMS`, or nothing if the language lacks it: `pulire`, `imperative` -> `pulisci`."""
        spellings = [
            infinitive[: found.start()] + found.expand(replacement)
            for pattern, replacement in self._verb_rules.get(form, ())
            if (found := re.search(pattern, infinitive))
        ]
        if len(spellings) < 2:
            return "".join(spellings)
        zipfs = [attested.zipf if (attested := self._word_list.get(spelling)) else 0.0 for spelling in spellings]
        in_use = (word for word, zipf in zip(spellings, zipfs, strict=True) if zipf > max(max(zipfs) - _RARER_BY, 0))
        return next(in_use, spellings[-1])
