"""Which words of a translation have capitals wherever they stand."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from xlgen.constructions.tables import ConstructionTable
from xlgen.languages.lexicon import Lexicon


class Capitals:
    """`tables` is the bundled table, then any memories, which have the last word."""

    def __init__(self, tables: Sequence[ConstructionTable], lexicon: Lexicon) -> None:
        self._bundled, self._lexicon = tables[0].capitalised, lexicon
        self._remembered = {key: word for memory in tables[1:] for key, word in memory.capitalised.items()}
        self._is_ordinary = lru_cache(1 << 12)(self._find_is_ordinary)

    def spell(self, key: str, proposed: Mapping[str, str], may_be_name: bool) -> str:
        """`proposed` has what the phrase engine wrote with capitals for this label."""
        if key in self._remembered:
            return self._remembered[key]
        word = self._bundled.get(key)
        return word if word and (may_be_name or not self._is_ordinary(word)) else proposed.get(key, key)

    def _find_is_ordinary(self, word: str) -> bool:
        """Whether it owes its capital to products that write in Title Case: `Sales`, but not `March` or `PIN`."""
        lemmas = [self._lexicon.lemma(sense.entry) for sense in self._lexicon.senses_of(word.lower())]
        return word.istitle() and bool(lemmas) and all(map(str.islower, lemmas))
