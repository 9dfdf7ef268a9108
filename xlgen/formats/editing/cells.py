"""The cells that are added at the right of a sheet."""

from typing import NamedTuple


class AddedCell(NamedTuple):
    """In a workbook, it looks like the cell of its row in `model_column`, counted from 0."""

    value: str | float
    model_column: int | None = None
    is_highlighted: bool = False


AddedRows = dict[int, list[AddedCell]]  # by the number of the row, or of its first line
