"""The program of a local worker: pickled tasks on standard input, and their results on standard output."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
import traceback

from xlgen.parallel.messages import Message, pack, send, unpack

_WATCH_SECONDS = 0.1


def serve(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(3_000_000)  # shards make many small objects and no cycles
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a task prints must not mix with the answers
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    try:
        # Input is read only between tasks: on Windows, importing NumPy hangs while any thread waits on this pipe.
        while True:
            send(_answer(pickle.load(sys.stdin.buffer)), answers)
    finally:
        os._exit(1)


def _end_with(parent: int) -> None:
    """End this process, even in mid-task, however its parent dies."""
    if sys.platform == "win32":
        import _winapi

        _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
    os._exit(0)


def _answer(task: Message) -> Message:
    try:
        function, arguments, keywords = unpack(task)
        return pack((function(*arguments, **keywords), None))
    except Exception as error:
        error.add_note(f"In a worker:\n{''.join(traceback.format_tb(error.__traceback__))}")
        return pack((None, error))


if __name__ == "__main__":
    serve(int(sys.argv[1]))
