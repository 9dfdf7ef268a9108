"""Running the stages that do not wait on each other at the same time."""

import sys
import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError, Executor
from contextlib import ExitStack
from queue import SimpleQueue
from typing import Any

from xlgen.parallel.cache import Place, Stage
from xlgen.parallel.processes import Processes, usable_cores
from xlgen.parallel.waiting import next_in

_SWITCH_SECONDS = 2e-4  # at Python's usual 5 ms, one busy thread starves those that feed the workers


def make_stages(targets: Iterable[Stage[Any]], executor: Executor) -> None:
    """Make whatever `targets` lack. Whole stages share files, so they stay on this machine whatever `executor` is."""
    missing: list[Stage[Any]] = []
    _find_missing(targets, missing)
    with ExitStack() as stack:
        workers = executor if isinstance(executor, Processes) else stack.enter_context(Processes(usable_cores()))
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(_SWITCH_SECONDS)
        _run(missing, workers)


def _find_missing(stages: Iterable[Stage[Any]], missing: list[Stage[Any]]) -> None:
    for stage in stages:
        if stage.file.exists():
            stage.report_reuse()
        elif stage not in missing:
            _find_missing(stage.needs, missing)
            missing.append(stage)


def _run(waiting: list[Stage[Any]], workers: Processes) -> None:
    running: list[Stage[Any]] = []
    ended: SimpleQueue[tuple[Stage[Any], BaseException | None]] = SimpleQueue()
    is_over = threading.Event()

    def checkpoint() -> None:
        if is_over.is_set():
            raise CancelledError

    def make(stage: Stage[Any]) -> None:
        try:
            stage.make(workers, checkpoint)
            ended.put((stage, None))
        except BaseException as error:
            ended.put((stage, error))

    try:
        while waiting or running:
            stage = _next_stage(waiting, running, workers.workers)
            if stage is None:
                stage, error = next_in(ended)
                if error:
                    raise error
                running.remove(stage)
                continue
            waiting.remove(stage)
            if stage.place is Place.ALONE:
                stage.make()
            else:
                running.append(stage)
                threading.Thread(target=make, args=(stage,), daemon=True).start()
    finally:
        is_over.set()


def _next_stage(waiting: list[Stage[Any]], running: list[Stage[Any]], workers: int) -> Stage[Any] | None:
    """A stage that can start now. One that runs alone goes last, so the quicker ones find any fault in the input."""
    ready = [stage for stage in waiting if not {*stage.needs} & {*waiting, *running}]
    has_worker = sum(stage.place is Place.WORKER for stage in running) < workers
    shared = (stage for stage in ready if stage.place is Place.HERE or (stage.place is Place.WORKER and has_worker))
    return next(shared, None if running else ready[0])
