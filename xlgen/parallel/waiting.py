"""Waits that Ctrl-C always ends. Python misses a signal that comes just as an untimed wait begins."""

from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

Item = TypeVar("Item")

_WAKE_SECONDS = 0.2


def result_of(future: Future[Item]) -> Item:
    while not future.done():
        with suppress(TimeoutError):
            future.exception(_WAKE_SECONDS)
    return future.result()


def next_in(queue: SimpleQueue[Item]) -> Item:
    while True:
        with suppress(Empty):
            return queue.get(timeout=_WAKE_SECONDS)
