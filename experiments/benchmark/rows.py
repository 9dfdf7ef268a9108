"""The benchmark's table."""

from dataclasses import dataclass

TABLE_HEAD = "| Job | xlgen | Against | Ratio | Target | Peak memory |\n|---|---|---|---|---|---|"


@dataclass
class Figure:
    """A measurement of what `name` says, with the peak memory of all its processes if that was watched."""

    name: str
    value: float
    megabytes: float | None = None


@dataclass
class Row:
    """xlgen's figure, and any to set it against. The bounds are on their ratio, or else on the figure itself."""

    own: Figure
    unit: str
    against: Figure | None = None
    at_least: float | None = None
    at_most: float | None = None
    most_megabytes: float | None = None

    def __str__(self) -> str:
        own, other = self.own, self.against
        ratio = own.value / other.value if other else None
        cells = [
            own.name,
            f"{_number(own.value)} {self.unit}",
            f"{other.name}: {_number(other.value)} {self.unit}" if other else "",
            "" if ratio is None else f"{ratio:.2f}",
            self._target(own.value if ratio is None else ratio),
            " against ".join(f"{each.megabytes:,.0f} MB" for each in (own, other) if each and each.megabytes),
        ]
        return f"| {' | '.join(cells)} |"

    def _target(self, value: float) -> str:
        unit = "×" if self.against else f" {self.unit}"
        bounds = {}
        if self.at_least is not None:
            bounds[f"≥ {self.at_least:g}{unit}"] = value >= self.at_least
        if self.at_most is not None:
            bounds[f"≤ {self.at_most:g}{unit}"] = value <= self.at_most
        if self.most_megabytes is not None:
            bounds[f"< {self.most_megabytes:,.0f} MB"] = (self.own.megabytes or 0) < self.most_megabytes
        return f"{', '.join(bounds)}: {'met' if all(bounds.values()) else '**missed**'}" if bounds else ""


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
