"""Outputs that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path for a file or a folder, which takes the place of `path` if the block succeeds."""
    import tempfile  # Slow to import, and reading a model imports this module.

    final = Path(path).resolve()
    final.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{final.name}.", dir=final.parent) as scratch:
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
