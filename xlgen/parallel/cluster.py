"""The workers of a Dask scheduler as an executor."""

import logging
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any

from xlgen.errors import XlgenError

_CONNECT_SECONDS = 10


class Cluster(Executor):
    """A task carries its own data, which the scheduler keeps, so that it can give a lost task to another worker."""

    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)

    @property
    def workers(self) -> int:
        """How many tasks can run at once."""
        return sum(self._client.nthreads().values())

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        return self._executor.submit(_Task(function, arguments, keywords))


class _Task:
    """Hides the arguments from Dask, which would search every list and tuple in them for tasks of its own."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        self._call = function, arguments, keywords

    def __call__(self) -> Any:
        function, arguments, keywords = self._call
        return function(*arguments, **keywords)


def _has_no_traceback(record: logging.LogRecord) -> bool:
    """Dask logs pages of these on losing its scheduler, which `open_cluster` reports in a line."""
    return not record.exc_info


@contextmanager
def open_cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise XlgenError('A scheduler needs the optional extra. In a clone, run: pip install ".[dask]"') from None
    logging.getLogger("distributed.client").addFilter(_has_no_traceback)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise XlgenError(f"No Dask scheduler answers at {address}. Check the address. ({error})") from error
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        cluster = Cluster(client)
        if not cluster.workers:
            logging.getLogger("xlgen").warning(f"The scheduler has no workers yet. Start some: dask worker {address}")
        try:
            yield cluster
        except KilledWorker as error:
            raise XlgenError(
                f"Several workers of {address} died on the same shard. See their logs; they may need more memory."
            ) from error
        except Exception as error:
            if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
                raise XlgenError(f"The Dask scheduler at {address} was lost. Restart it and run again.") from error
            raise
