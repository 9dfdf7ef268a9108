"""What a translator returns."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from xlgen.terms.candidates import Origin

Method = Literal["best", "paper", "word"]
Status = Literal["ok", "below-threshold", "unknown-word", "unsupported", "missing"]
Alignment = tuple[tuple[int, int], ...]

DOUBTFUL = 0.2  # Under this confidence, a noun phrase may be a command that was misread.


@dataclass(slots=True)
class Translation:
    """One rendering of a phrase.

    `confidence` is the probability that it is right (a cosine with the `paper` and `word` methods), and `probability`
    its share among the candidates, p(target | source). `alignment` pairs the positions of source and target words, as
    split at spaces. `origin` says where the wording comes from, and `cell` gives the gender and number of the head
    noun (2 * feminine + plural). Filled on request are `evidence`, what each piece of evidence added to the score, and
    `explanation`, the same in words.
    """

    text: str
    adjective: str | None
    noun: str | None
    confidence: float
    probability: float
    alignment: Alignment
    evidence: dict[str, float] | None = None
    origin: Origin = "composed"
    explanation: str | None = None
    cell: int | None = None

    def to_dict(self) -> dict[str, Any]:
        fields = {"text": self.text, "adjective": self.adjective, "noun": self.noun, "confidence": self.confidence}
        on_request = {"evidence": self.evidence, "explanation": self.explanation}
        return {**fields, "origin": self.origin} | {
            key: value for key, value in on_request.items() if value is not None
        }


@dataclass(slots=True)
class Result:
    """The answer for one phrase: translations, best first, or the `reason` why there are none."""

    source: str
    status: Status
    translations: tuple[Translation, ...] = ()
    reason: str | None = None

    @property
    def best(self) -> Translation | None:
        return self.translations[0] if self.translations else None

    def to_dict(self) -> dict[str, Any]:
        translations = [translation.to_dict() for translation in self.translations]
        fields = {"source": self.source, "status": self.status, "translations": translations}
        return fields if self.reason is None else {**fields, "reason": self.reason}


@lru_cache(256)
def align_all(source_words: int, target_words: int) -> Alignment:
    """The alignment of texts that correspond only as wholes."""
    return tuple((source, target) for source in range(source_words) for target in range(target_words))
