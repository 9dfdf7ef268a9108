"""What a translator returns."""

from dataclasses import dataclass
from typing import Any, Literal

Method = Literal["best", "paper", "word"]
Status = Literal["ok", "below-threshold", "unknown-word", "unsupported"]


@dataclass(slots=True)
class Translation:
    """One rendering of a phrase.

    `confidence` is the probability that it is right (a cosine with the `paper` and `word` methods), and `probability`
    its share among the candidates, p(target | source). `alignment` pairs the positions of source and target words, as
    split at spaces. `evidence` is filled on request: what each piece of evidence added to the score.
    """

    text: str
    adjective: str | None
    noun: str | None
    confidence: float
    probability: float
    alignment: tuple[tuple[int, int], ...]
    evidence: dict[str, float] | None = None

    def to_dict(self) -> dict[str, Any]:
        fields = {"text": self.text, "adjective": self.adjective, "noun": self.noun, "confidence": self.confidence}
        return fields if self.evidence is None else {**fields, "evidence": self.evidence}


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
