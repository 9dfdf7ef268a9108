"""Finished stages on disk, so that a run resumes after a kill and redoes only what a change touches."""

import hashlib
import inspect
import logging
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from enum import Enum, auto
from functools import cached_property, partial
from logging.handlers import BufferingHandler
from operator import getitem
from pathlib import Path
from typing import Any, Generic, TypeVar

from tqdm import tqdm

from xlgen.parallel.products import load_product, save_product
from xlgen.parallel.source_code import digest_of_files, files_behind
from xlgen.parallel.waiting import result_of

Product = TypeVar("Product")
Advance = Callable[[int], object]

_log = logging.getLogger("xlgen")


class Place(Enum):
    """Where a stage runs when several run side by side."""

    WORKER = auto()  # in a local worker process; its work and inputs must pickle
    HERE = auto()  # in this process, from which it spreads its own work
    ALONE = auto()  # in this process, and with no other stage running


class Stage(Generic[Product]):
    """`work(*inputs)`, done at most once for the same inputs and code. An input is a setting, a file or another stage.

    `work` also takes `advance`, to report progress towards `steps`, unless `steps` is 0.
    """

    def __init__(
        self,
        folder: Path,
        name: str,
        work: Callable[..., Product],
        *inputs: Any,
        steps: int | None = 0,
        unit: str = "step",
        place: Place = Place.WORKER,
    ) -> None:
        self._folder, self._name, self._work, self._inputs = folder, name, work, inputs
        self._steps, self._unit, self.place = steps, unit, place
        self._is_reported = False

    def part(self, index: int) -> "Stage[Any]":
        """One item of this stage's product, as an input to other stages."""
        return _Part(self._folder, self._name, getitem, self, index)

    @cached_property
    def key(self) -> str:
        described = repr((code_digest(self._work), self._name, _describe(self._inputs)))
        return hashlib.sha256(described.encode()).hexdigest()[:16]

    @property
    def file(self) -> Path:
        return self._folder / f"{self._name.replace(' ', '-')}.{self.key}"

    @property
    def needs(self) -> list["Stage[Any]"]:
        return list(_stages_in(self._inputs))

    @cached_property
    def product(self) -> Product:
        if not self.file.exists():
            self.make()
        self.report_reuse()
        return load_product(self.file)

    def report_reuse(self) -> None:
        if not self._is_reported:
            _log.info(f"{self._name}: done earlier")
        self._is_reported = True

    def make(self, workers: Executor | None = None, checkpoint: Callable[[], object] = int) -> None:
        """Do the work and save the product: on `workers`, if this stage may run there and its inputs are saved.

        `checkpoint` is called at each step of progress, and may raise to stop the work.
        """
        workers = workers if self.place is Place.WORKER else None
        arguments = self._inputs if workers else _resolve(self._inputs)
        total = 1 if self._steps == 0 else self._steps
        with tqdm(desc=self._name, total=total, unit=self._unit, unit_scale=not total, mininterval=1) as bar:

            def advance(steps: int) -> None:
                checkpoint()
                bar.update(steps)

            keywords = {} if self._steps == 0 else {"advance": int if workers else advance}
            if workers:
                notices = result_of(workers.submit(_make_apart, self._work, arguments, keywords, self.file))
                for level, message in notices:
                    _log.log(level, message)
            else:
                save_product(self._work(*arguments, **keywords), self.file)
            bar.update(max((total or 0) - bar.n, 0))
        self._is_reported = True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stage) and self.file == other.file

    def __hash__(self) -> int:
        return hash(self.key)

    def __reduce__(self) -> tuple[Any, ...]:
        """Sent to another process, a finished stage arrives as its product."""
        return load_product, (self.file,)


class _Part(Stage[Any]):
    @cached_property
    def product(self) -> Any:
        return self._work(*_resolve(self._inputs))

    def __reduce__(self) -> tuple[Any, ...]:
        return self._work, self._inputs


def code_digest(work: Callable[..., Any]) -> str:
    """Changes with the module that defines `work`, the xlgen modules that it imports, and their language data."""
    while isinstance(work, partial):
        work = work.func
    module = getattr(inspect.getmodule(work), "__file__", "")
    return digest_of_files(files_behind(Path(module)) if module.endswith(".py") else [])


def _make_apart(work: Callable[..., Any], inputs: Any, keywords: dict[str, Any], file: Path) -> list[tuple[int, str]]:
    """A worker's side of `Stage.make`. It returns the notices, for the parent to show."""
    notices = BufferingHandler(sys.maxsize)
    _log.handlers = [notices]
    _log.setLevel(logging.INFO)
    save_product(work(*_resolve(inputs), **keywords), file)
    return [(record.levelno, record.getMessage()) for record in notices.buffer]


def _stages_in(value: Any) -> Iterator[Stage[Any]]:
    if isinstance(value, _Part):
        yield from value.needs
    elif isinstance(value, Stage):
        yield value
    elif type(value) in (list, tuple):
        for item in value:
            yield from _stages_in(item)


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
