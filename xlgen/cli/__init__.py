"""The command line. Commands import what they need when they run, to keep the start quick."""

import gc
import sys

from xlgen.errors import XlgenError


def main() -> None:
    # Batches make many small objects and no cycles; at the usual pace, collecting takes a third of the time.
    gc.set_threshold(3_000_000)
    from xlgen.cli.app import build_app  # only now, since imports make many objects too

    try:
        build_app(sys.argv[1:])(prog_name="xlgen")
    except XlgenError as error:
        sys.exit(f"xlgen: {error}")
    except OSError as error:
        sys.exit(f"xlgen: {error.filename}: {error.strerror}" if error.filename else f"xlgen: {error}")
    finally:
        gc.freeze()  # or else the interpreter searches all objects for cycles on its way out
