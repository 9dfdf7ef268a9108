"""The finished parts of an export, kept on disk so that it can be sorted there and resumed."""

import hashlib
import heapq
import json
import shutil
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from xlgen.errors import XlgenError
from xlgen.formats.atomic import replacing
from xlgen.formats.streams import AnyPath

Part = tuple[bytes, Counter[str]]

_MERGED_AT_ONCE = 128  # some systems let a process open no more than 256 files


class Parts:
    """A part is named by a digest of all that it was made from, so changed input or settings never reuse one."""

    def __init__(self, folder: Path) -> None:
        self.counts: Counter[str] = Counter()
        self.reused = 0
        self._folder = folder
        self._files: list[Path] = []
        self._awaited: deque[Path] = deque()

    def expect(self, recipe: str) -> bool:
        """Append the part that `recipe` describes. Whether it has yet to be made, which no earlier run did."""
        file = self._folder / hashlib.sha256(recipe.encode(errors="backslashreplace")).hexdigest()
        self._files.append(file)
        if (counts := _counts_if_whole(file)) is None:
            self._awaited.append(file)
            return True
        self.reused += 1
        self.counts.update(counts)
        return False

    def save(self, body: bytes, counts: Counter[str]) -> None:
        """Keep the earliest part that is still awaited."""
        with replacing(self._awaited.popleft()) as draft:
            draft.write_bytes(json.dumps({"bytes": len(body), "counts": counts}).encode() + b"\n" + body)
        self.counts.update(counts)

    def copy_to(self, output: BinaryIO, merge: bool) -> None:
        """Write all parts one after another, or `merge` them if each is sorted."""
        if merge:
            self._merge(self._files, output, "run")
            return
        for file in self._files:
            with _open_body(file) as stream:
                shutil.copyfileobj(stream, output)

    def lines(self) -> Iterator[bytes]:
        for file in self._files:
            with _open_body(file) as stream:
                yield from stream

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _merge(self, files: Sequence[Path], output: BinaryIO, name: str) -> None:
        """Too many files are first merged, group by group, into longer runs."""
        if len(files) <= _MERGED_AT_ONCE:
            with ExitStack() as stack:
                output.writelines(heapq.merge(*[stack.enter_context(_open_body(file)) for file in files]))
            return
        groups = min(-(-len(files) // _MERGED_AT_ONCE), _MERGED_AT_ONCE)
        runs = [self._folder / f"{name}.{group}" for group in range(groups)]
        for group, run in enumerate(runs):
            with run.open("wb") as stream:
                stream.write(b"\n")  # in place of a part's first line
                self._merge(files[group::groups], stream, run.name)
        self._merge(runs, output, name)
        for run in runs:
            run.unlink()


@contextmanager
def open_parts(output: AnyPath) -> Iterator[Parts]:
    """The parts beside `output`, for one export at a time. A killed process gives up its lock."""
    folder = Path(output).with_name(f".{Path(output).name}.parts")
    lock_file = folder / ".lock"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(lock_file).acquire(timeout=0)
    except Timeout as error:
        raise XlgenError(f"Another export is writing {output}. Wait for it, or choose another name.") from error
    except OSError as error:
        raise XlgenError(f"{output} cannot be written: {error.strerror}. Choose another folder.") from error
    try:
        with lock:
            yield Parts(folder)
    finally:
        with suppress(OSError):
            if set(folder.iterdir()) <= {lock_file}:  # nothing to resume from
                shutil.rmtree(folder)


def _open_body(file: Path) -> BinaryIO:
    stream = file.open("rb")
    stream.readline()
    return stream


def _counts_if_whole(file: Path) -> dict[str, int] | None:
    # A power cut can leave a renamed file short.
    with suppress(FileNotFoundError, ValueError), file.open("rb") as stream:
        first = stream.readline()
        head = json.loads(first)
        return head["counts"] if head["bytes"] == file.stat().st_size - len(first) else None
    return None
