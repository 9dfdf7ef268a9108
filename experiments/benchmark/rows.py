"""The benchmark's table."""

from dataclasses import dataclass

TABLE_HEAD = "| Job | xlgen | Against | Ratio | Peak memory |\n|---|---|---|---|---|"


@dataclass
class Figure:
    """A measurement of what `name` says, with the peak memory of all its processes if that was watched."""

    name: str
    value: float
    megabytes: float | None = None
    largest_megabytes: float | None = None  # of one process


@dataclass
class Row:
    """xlgen's figure, and any to set it against."""

    own: Figure
    unit: str
    against: Figure | None = None

    def __str__(self) -> str:
        own, other = self.own, self.against
        ratio = own.value / other.value if other else None
        cells = [
            own.name,
            f"{_number(own.value)} {self.unit}",
            f"{other.name}: {_number(other.value)} {self.unit}" if other else "",
            "" if ratio is None else f"{ratio:.2f}",
            " against ".join(f"{each.megabytes:,.0f} MB" for each in (own, other) if each and each.megabytes),
        ]
        return f"| {' | '.join(cells)} |"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
