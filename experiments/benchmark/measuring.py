"""Running a command or a function in a process of its own, and what that costs."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

import psutil
from rows import Figure

PYTHON = sys.executable
XLGEN = (PYTHON, "-m", "xlgen")
_SAMPLE_SECONDS = 0.1


class Unavailable(Exception):
    """A job lacks its data or its peer. The rows that it has given stand."""


class Failed(Exception):
    """A command exited with an error."""


@dataclass
class Cost:
    """`megabytes` is the peak of the resident memory of all processes, with shared pages counted in each."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    largest_megabytes: float  # of one process
    output: str

    def time(self, name: str) -> Figure:
        return Figure(name, self.seconds, self.megabytes)

    def speed(self, name: str, items: int) -> Figure:
        return Figure(name, items / self.seconds, self.megabytes, self.largest_megabytes)


@dataclass
class Setup:
    """What a job is given: an empty folder to work in, and the command's options."""

    folder: Path
    size: float
    data_dir: Path | None
    thot_python: str | None

    def scaled(self, full: int) -> int:
        return max(round(full * self.size), 1)

    def data(self, name: str = "") -> Path:
        if self.data_dir is None or not (self.data_dir / name).exists():
            raise Unavailable(f"it needs a --data-dir that holds {name or 'the training data'}.")
        return (self.data_dir / name).resolve()

    def run(self, *command: object, env: Mapping[str, str] | None = None) -> Cost:
        """Run a command in the folder, with `env` added to the environment."""
        before, ended = _children_cpu_seconds(), Event()
        # Output goes to files, since reading a pipe here would take time from the command.
        output, errors = self.folder / "stdout", self.folder / "stderr"
        with output.open("wb") as out, errors.open("wb") as err, ThreadPoolExecutor(1) as watcher:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=self.folder,
                env={**os.environ, **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )
            peak = watcher.submit(_peak_megabytes, psutil.Process(process.pid), ended)
            try:
                status = process.wait()
                seconds = time.perf_counter() - start
            finally:
                ended.set()
        if status:
            raise Failed(f"{' '.join(map(str, command))}\n{errors.read_text(errors='replace')}")
        return Cost(seconds, _children_cpu_seconds() - before, *peak.result(), output.read_text(encoding="utf-8"))

    def call(self, function: Callable, *arguments: object, env: Mapping[str, str] | None = None) -> tuple[Any, Cost]:
        """Call a function of a module in this folder, in a new process. Arguments and result go as JSON."""
        code = (
            f"import json, sys; sys.path.insert(0, {str(Path(__file__).resolve().parent)!r}); "
            f"from {function.__module__} import {function.__name__} as call; "
            "print(json.dumps(call(*json.loads(sys.argv[1]))))"
        )
        cost = self.run(PYTHON, "-c", code, json.dumps(arguments, default=str), env=env)
        return json.loads(cost.output.splitlines()[-1]), cost


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _peak_megabytes(process: psutil.Process, ended: Event) -> tuple[float, float]:
    """Of all the processes together, and of the largest."""
    total = largest = 0
    while not ended.wait(_SAMPLE_SECONDS):
        with suppress(psutil.Error):
            sizes = [each.memory_info().rss for each in [process, *process.children(recursive=True)]]
            total, largest = max(total, sum(sizes)), max(largest, *sizes)
    return total / 1e6, largest / 1e6
