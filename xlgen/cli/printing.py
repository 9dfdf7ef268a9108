"""Results on standard output."""

import io
import sys
from collections.abc import Iterable


def print_lines(lines: Iterable[str]) -> None:
    """Write text that has its own line ends, as UTF-8 whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", write_through=False)
    sys.stdout.writelines(lines)
    # A closed pipe must show here, where the command line ends quietly on it, and not at exit.
    sys.stdout.flush()
