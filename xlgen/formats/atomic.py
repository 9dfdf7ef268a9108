"""Outputs that appear whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xlgen.errors import XlgenError


@contextmanager
def naming_full_disk(path: str | os.PathLike[str]) -> Iterator[None]:
    """Say which file found no room. NumPy says only "6400 requested and 2468 written"."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and "requested and" not in str(error):
            raise
        cause = error.strerror or "the disk is full, or a quota is reached"
        raise XlgenError(f"{path} cannot be written: {cause}. Free some space, or write to another disk.") from error


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path for a file or a folder, which takes the place of `path` if the block succeeds."""
    import tempfile  # Slow to import, and reading a model imports this module.

    final = Path(path).resolve()
    final.parent.mkdir(parents=True, exist_ok=True)
    with naming_full_disk(path), tempfile.TemporaryDirectory(prefix=".xlgen-", dir=final.parent) as scratch:
        draft = Path(scratch, final.name)
        yield draft
        if final.exists() and draft.is_dir() == final.is_dir():
            shutil.copymode(final, draft)
        if not (draft.is_dir() and final.is_dir()):
            draft.replace(final)
            return
        # A folder cannot be renamed over another, so the earlier one steps aside and returns on failure.
        earlier = Path(scratch, f"{final.name}.earlier")
        try:
            final.rename(earlier)
            draft.rename(final)
        finally:
            if not final.exists():
                earlier.rename(final)
