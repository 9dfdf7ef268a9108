"""Stages that a type checker can follow."""

from collections.abc import Callable, Iterable
from inspect import signature
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

from xlgen.parallel.cache import Place, Stage

Inputs = ParamSpec("Inputs")
Product = TypeVar("Product")


class Planner:
    """`plan("tags", annotate)(text=later(tokens), language=...)` is the stage that would make that call."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __call__(
        self,
        name: str,
        work: Callable[Inputs, Product],
        steps: int | None = 0,
        unit: str = "step",
        place: Place = Place.WORKER,
    ) -> Callable[Inputs, Stage[Product]]:
        def stage(*inputs: Inputs.args, **named: Inputs.kwargs) -> Stage[Product]:
            in_order = signature(work).bind(*inputs, **named).args
            return Stage(self._folder, name, work, *in_order, steps=steps, unit=unit, place=place)

        return stage


def later(stage: Stage[Product]) -> Product:
    """As an input to another stage, a stage stands for its product."""
    return cast(Product, stage)


def all_later(stages: Iterable[Stage[Product]]) -> list[Product]:
    return [later(stage) for stage in stages]
