"""Finished stages on disk, so that a run resumes after a kill and redoes only what a changed setting touches."""

import hashlib
import logging
import pickle
from collections.abc import Callable
from functools import cached_property
from importlib.metadata import version
from operator import getitem
from pathlib import Path
from typing import Any, Generic, TypeVar

from tqdm import tqdm

from xlgen.formats.atomic import replacing

Product = TypeVar("Product")
Advance = Callable[[int], object]


class Stage(Generic[Product]):
    """`work(*inputs)`, done at most once for the same inputs. An input is a setting, a file or another stage.

    `work` also takes `advance`, to report progress towards `steps`, unless `steps` is 1.
    """

    def __init__(
        self,
        folder: Path,
        name: str,
        work: Callable[..., Product],
        *inputs: Any,
        steps: int | None = 1,
        unit: str = "step",
    ) -> None:
        self._folder, self._name, self._work, self._inputs = folder, name, work, inputs
        self._steps, self._unit = steps, unit

    def part(self, index: int) -> "Stage[Any]":
        """One item of this stage's product, as an input to other stages."""
        return _Part(self._folder, self._name, getitem, self, index)

    @cached_property
    def key(self) -> str:
        described = repr((version("xlgen"), self._name, _describe(self._inputs)))
        return hashlib.sha256(described.encode()).hexdigest()[:16]

    @cached_property
    def product(self) -> Product:
        file = self._folder / f"{self._name.replace(' ', '-')}.{self.key}"
        if file.exists():
            logging.getLogger("xlgen").info(f"{self._name}: done earlier")
            with file.open("rb") as saved:
                return pickle.load(saved)
        arguments = _resolve(self._inputs)
        with tqdm(
            desc=self._name, total=self._steps, unit=self._unit, unit_scale=not self._steps, mininterval=1
        ) as bar:
            product = self._work(*arguments, **({} if self._steps == 1 else {"advance": bar.update}))
            bar.update(max((self._steps or 0) - bar.n, 0))
        with replacing(file) as draft, draft.open("wb") as output:
            pickle.dump(product, output, pickle.HIGHEST_PROTOCOL)
        return product


class _Part(Stage[Any]):
    @cached_property
    def product(self) -> Any:
        return self._work(*_resolve(self._inputs))


def _describe(value: Any) -> Any:
    if isinstance(value, Stage):
        return value.key
    if isinstance(value, Path):
        with value.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    if isinstance(value, dict):
        return _describe(list(value.items()))
    return [_describe(item) for item in value] if isinstance(value, list | tuple) else repr(value)


def _resolve(value: Any) -> Any:
    if isinstance(value, Stage):
        return value.product
    return [_resolve(item) for item in value] if type(value) in (list, tuple) else value
