"""Worker processes on this machine.

Unlike those of `ProcessPoolExecutor`, they can be stopped in mid-task, and need no guard in the calling script.
Unlike loky's, they end quietly when their parent is killed, and arrays reach them without a copy.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from xlgen.errors import XlgenError
from xlgen.parallel.messages import pack, send, unpack

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# Where glibc can ask for huge pages, a worker has fewer page faults, and is a few percent faster.
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
_PIPE_BYTES = 1 << 20


def usable_cores() -> int:
    """The cores that this process may run on, or fewer if its container has a quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores, -(-quota // period))
    return cores


class Processes(Executor):
    """Up to `workers` processes, each started when first needed. Functions must be importable by name."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._threads = ThreadPoolExecutor(workers)  # each waits on a process of its own
        self._started: dict[int, _Process] = {}
        self._lock, self._is_open = threading.Lock(), True

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        return self._threads.submit(self._run, (function, arguments, keywords))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """With `cancel_futures`, running tasks are stopped too. It always waits for the processes to end."""
        self._threads.shutdown(not cancel_futures, cancel_futures=cancel_futures)
        with self._lock:
            self._is_open = False
        for process in self._started.values():
            process.kill()
        self._threads.shutdown()
        for process in self._started.values():
            process.close()

    def __exit__(self, kind: object, *_: object) -> None:
        self.shutdown(cancel_futures=kind is not None)

    def _run(self, task: object) -> Any:
        thread = threading.get_ident()
        with self._lock:
            if self._is_open and thread not in self._started:
                self._started[thread] = _Process()
        return self._started[thread].run(task)


class _Process:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "xlgen.parallel.worker", str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_HUGE_PAGES | os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            start_new_session=True,  # so Ctrl-C reaches the parent alone
        )
        self._tasks, self._answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        # Each read of a small pipe would have to win the interpreter's lock back from a busy thread.
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):
                for pipe in (self._answers, self._tasks):
                    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def run(self, task: object) -> Any:
        message = pack(task)
        try:
            send(message, self._tasks)
            answer = pickle.load(self._answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.kill()
            raise XlgenError(
                f"A worker process died (status {self._process.wait()}), perhaps for lack of memory. "
                "Free some memory, or allow fewer cores (as with taskset), and run again."
            ) from None
        result, error = unpack(answer)
        if error is not None:
            raise error
        return result

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError):  # a task may be left unsent
            self._tasks.close()
        self._answers.close()
        self._process.wait()
