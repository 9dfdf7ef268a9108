"""The program of a local worker: pickled tasks on standard input, and their results on standard output."""

import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from queue import SimpleQueue

from xlgen.parallel.messages import Message, pack, send, unpack


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)  # shards make many small objects and no cycles
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a task prints must not mix with the answers
    tasks: SimpleQueue[Message] = SimpleQueue()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    try:
        while True:
            send(_answer(tasks.get()), answers)
    finally:
        os._exit(1)


def _listen(tasks: SimpleQueue[Message]) -> None:
    """The input ends when the parent does, however it dies; this process then ends too, even in mid-task."""
    try:
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _answer(task: Message) -> Message:
    try:
        function, arguments, keywords = unpack(task)
        return pack((function(*arguments, **keywords), None))
    except Exception as error:
        error.add_note(f"In a worker:\n{''.join(traceback.format_tb(error.__traceback__))}")
        return pack((None, error))


if __name__ == "__main__":
    serve()
