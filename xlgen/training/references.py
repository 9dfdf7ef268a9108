"""The translations that the scorers are fitted on."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from xlgen.formats.references import Reference, read_references, reverse_references

References = Mapping[str, Sequence[Reference]]


class ReferenceSet(NamedTuple):
    """Only a set that `calibrates` shapes the confidence: a language model words its rows more alike than people do."""

    references: References
    field: int = 0
    calibrates: bool = True

    def half(self, which: int) -> "ReferenceSet":
        return self._replace(references=dict(list(self.references.items())[which::2]))


def read_all_references(paths: Sequence[Path], codes: tuple[str, str]) -> list[list[ReferenceSet]]:
    """By source side: each file serves both directions."""
    forward: dict[str, list[Reference]] = {}
    for path in paths:
        for source, alternatives in read_references(path, languages=codes).items():
            forward.setdefault(source.lower(), []).extend(alternatives)
    return [[ReferenceSet(found)] if found else [] for found in (forward, reverse_references(forward))]
