"""The finished parts of an export, kept on disk so that it can be sorted there and resumed."""

import hashlib
import heapq
import json
import shutil
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

from xlgen.formats.atomic import replacing

Part = tuple[list[bytes], Counter[str]]


class Parts:
    """A part is named by a digest of all that it was made from, so changed input or settings never reuse one."""

    def __init__(self, folder: Path) -> None:
        self.counts: Counter[str] = Counter()
        self.reused = 0
        self._folder = folder
        self._files: list[Path] = []

    def add(self, recipe: str, make: Callable[[], Part]) -> None:
        """Append the part that `recipe` describes. `make` gives its lines and counts, unless an earlier run did."""
        file = self._folder / hashlib.sha256(recipe.encode(errors="backslashreplace")).hexdigest()
        if _is_whole(file):
            self.reused += 1
        else:
            lines, counts = make()
            body = b"".join(lines)
            with replacing(file) as draft:
                draft.write_bytes(json.dumps({"bytes": len(body), "counts": counts}).encode() + b"\n" + body)
        with file.open("rb") as stream:
            self.counts.update(json.loads(stream.readline())["counts"])
        self._files.append(file)

    def copy_to(self, output: BinaryIO, merge: bool) -> None:
        """Write all parts one after another, or `merge` them if each is sorted."""
        with ExitStack() as stack:
            if merge:
                output.writelines(heapq.merge(*[stack.enter_context(_open_body(file)) for file in self._files]))
                return
        for file in self._files:
            with _open_body(file) as stream:
                shutil.copyfileobj(stream, output)

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _open_body(file: Path) -> BinaryIO:
    stream = file.open("rb")
    stream.readline()
    return stream


def _is_whole(file: Path) -> bool:
    # A power cut can leave a renamed file short.
    with suppress(FileNotFoundError, ValueError), file.open("rb") as stream:
        first = stream.readline()
        return json.loads(first)["bytes"] == file.stat().st_size - len(first)
    return False
