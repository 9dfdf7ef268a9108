"""Records for the inner loops."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Class = TypeVar("Class")


@dataclass_transform(field_specifiers=(field,), eq_default=False)
def record(cls: type[Class]) -> type[Class]:
    """A dataclass with slots and a constructor, and nothing else.

    It is quicker to make and to read than a `NamedTuple`, and twice as quick to import as a whole dataclass.
    """
    return dataclass(slots=True, eq=False, repr=False, match_args=False)(cls)
