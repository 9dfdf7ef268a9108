"""The workers of a Dask scheduler as an executor."""

import logging
import pickle
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

from xlgen.errors import XlgenError

CONNECT_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 20  # time for Dask to restart one

_SAME_XLGEN = "Install the same xlgen on every machine, and restart the workers."

logger = logging.getLogger("xlgen")


class Cluster(Executor):
    """A task carries its own data, which the scheduler keeps, so that it can give a lost task to another worker."""

    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self.is_deserted = False

    @property
    def workers(self) -> int:
        """How many tasks can run at once."""
        return sum(self._client.nthreads().values())

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        return self._executor.submit(pickle.loads, _task(partial(function, *arguments, **keywords)))

    def watch_workers(self, is_over: threading.Event) -> None:
        """Cancel all tasks if the last worker is lost and none takes its place, since Dask would wait for ever."""
        had_workers, seconds_without = False, 0
        with suppress(Exception):  # A lost scheduler shows in the tasks.
            while seconds_without <= SECONDS_WITHOUT_WORKERS:
                if self.workers:
                    had_workers, seconds_without = True, 0
                elif had_workers:
                    seconds_without += 1
                if is_over.wait(1):
                    return
            self.is_deserted = True
            self._client.close()


@contextmanager
def open_cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, __version__
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise XlgenError('A scheduler needs the optional extra. In a clone, run: pip install ".[dask]"') from None
    logging.getLogger("distributed.client").addFilter(_has_no_traceback)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise XlgenError(f"No Dask scheduler answers at {address}. Check the address. ({error})") from error
        except (TypeError, KeyError, AssertionError) as error:  # The two sides could not even greet each other.
            raise XlgenError(
                f"The scheduler at {address} runs another Dask than this machine's {__version__}. "
                f"Install the same on all. ({error})"
            ) from error
        cluster, is_over = Cluster(client), threading.Event()
        with client:
            try:
                _check_versions(client, address)
                if not cluster.workers:
                    logger.warning(f"The scheduler has no workers yet. Start some: dask worker {address}")
                threading.Thread(target=cluster.watch_workers, args=(is_over,), daemon=True).start()
                yield cluster
            except Exception as error:
                if cause := _cause_of(error, address, cluster.is_deserted, client.status == "running"):
                    raise XlgenError(cause) from error
                raise
            finally:
                is_over.set()


def _check_versions(client: Any, address: str) -> None:
    found = client.get_versions()
    ours = found["client"]["packages"]["distributed"]
    workers = {f"The worker at {worker}": versions for worker, versions in found["workers"].items()}
    for machine, versions in ({f"The scheduler at {address}": found["scheduler"]} | workers).items():
        if (theirs := versions["packages"]["distributed"]) != ours:
            raise XlgenError(f"{machine} runs Dask {theirs}, and this machine {ours}. Install the same on all.")
    for worker, answer in client.run(pickle.loads, _task(int), on_error="return").items():
        if isinstance(answer, Exception):
            cause = str(answer) if isinstance(answer, XlgenError) else _cannot_import(answer)
            raise XlgenError(cause.replace("A worker", f"The worker at {worker}", 1))


def _cause_of(error: Exception, address: str, is_deserted: bool, is_connected: bool) -> str | None:
    """One line for an error that comes from the cluster, and not from the work."""
    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    if is_deserted:
        return f"The last worker of {address} was lost. See its log, start workers, and run again."
    if isinstance(error, KilledWorker):
        return f"Several workers of {address} died on the same shard. See their logs; they may need more memory."
    if isinstance(error, ModuleNotFoundError) and (error.name or "").partition(".")[0] == "xlgen":
        return _cannot_import(error)
    if isinstance(error, CancelledError | CommClosedError) or not is_connected:
        return f"The Dask scheduler at {address} was lost. Restart it and run again."
    return None


def _cannot_import(error: Exception) -> str:
    return f"A worker lacks xlgen, or has another version ({error}). {_SAME_XLGEN}"


def _has_no_traceback(record: logging.LogRecord) -> bool:
    """Dask logs pages of these on losing its scheduler, which `open_cluster` reports in a line."""
    return not record.exc_info


def _task(call: Callable[[], Any]) -> bytes:
    """Bytes for which `pickle.loads` makes the call, and returns its result.

    Dask passes bytes on unopened. So the scheduler needs no xlgen, lists are not searched for Dask's own tasks, and a
    worker that cannot import xlgen fails the task instead of dropping it.
    """
    import cloudpickle

    class Task:
        def __reduce__(self) -> tuple[Any, ...]:
            return call_if_same_xlgen, (_identity(), cloudpickle.dumps(call, 5))

    return pickle.dumps(Task(), 5)


def call_if_same_xlgen(identity: str, call: bytes) -> Any:
    """A worker's side of each task, since a worker may join at any time. Every version must keep this name."""
    if identity != _identity():
        raise XlgenError(f"A worker runs xlgen {_identity()}, and this machine {identity}. {_SAME_XLGEN}")
    return pickle.loads(call)()


@cache
def _identity() -> str:
    from importlib.metadata import version

    from xlgen.parallel.source_code import digest_of_package

    return f"{version('xlgen')} (code {digest_of_package()[:8]})"
