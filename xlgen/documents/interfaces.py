"""What a table needs of a translator, whether of phrases or of single words."""

from collections.abc import Hashable, Iterable
from typing import Protocol

from xlgen.evaluation.interfaces import Translates
from xlgen.translate.results import Method, Result


class Translator(Translates, Hashable, Protocol):
    def translate_many(
        self,
        phrases: Iterable[str],
        *,
        top: int = ...,
        threshold: float = ...,
        method: Method = ...,
        explain: bool = ...,
    ) -> Iterable[Result]: ...

    def reversed(self) -> "Translator": ...

    def word_probability(self, source_word: str, target_word: str) -> float: ...
