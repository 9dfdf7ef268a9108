"""Joining the arrays that the stages have made."""

from collections.abc import Sequence

from xlgen.model.features import FEATURE_NAMES
from xlgen.training.direction import Arrays, Parts
from xlgen.training.lists.attestations import describe_trust
from xlgen.training.lists.evidence import held_out_references
from xlgen.training.lists.learned import Lists
from xlgen.training.monolingual import Counted
from xlgen.training.references import ReferenceSet


def gather_references(side: int, given: Sequence[Sequence[ReferenceSet]], lists: Lists | None) -> list[ReferenceSet]:
    return [*given[side], *held_out_references(lists)[side]]


def join_tables(
    codes: Sequence[str], counted: Sequence[Counted], lists: Lists | None, parts: Sequence[Arrays]
) -> Parts:
    """All that no scorer affects."""
    manifest = {
        "languages": {code: side.description for code, side in zip(codes, counted, strict=True)},
        "features": FEATURE_NAMES,
        "trust": describe_trust(lists.attestations, lists.rows) if lists else {},
    }
    return add_arrays(Parts({}, manifest), parts)


def add_arrays(model: Parts, parts: Sequence[Arrays]) -> Parts:
    return Parts(model.arrays | {name: array for part in parts for name, array in part.items()}, model.manifest)
