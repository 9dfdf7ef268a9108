"""What a paraphraser returns."""

from dataclasses import dataclass
from typing import Any, Literal

from xlgen.translate.results import Translation

Structure = Literal["N", "AN", "NPN"]
Into = Literal["N", "AN", "NPN", "auto"]
Method = Literal["best", "paper"]


@dataclass(slots=True)
class Paraphrase(Translation):
    """In `cable under the sea`, `noun` is cable, `preposition` under and `object` sea."""

    structure: Structure = "N"
    preposition: str | None = None
    object: str | None = None

    def to_dict(self) -> dict[str, Any]:
        more = {"structure": self.structure, "preposition": self.preposition, "object": self.object}
        return Translation.to_dict(self) | more
