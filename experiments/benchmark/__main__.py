"""Run xlgen and its peers side by side, and print a Markdown table. README.md in this folder lists what it needs."""

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import exports
import phrases
import pruning
import sentences
import starts
import training
import vectors
from measuring import Failed, Setup, Unavailable
from rows import TABLE_HEAD, Row

JOBS: dict[str, Callable[[Setup], Iterable[Row]]] = {
    "phrases": phrases.pairs,
    "forms": phrases.forms,
    "terms": phrases.terms,
    "unseen": phrases.unseen,
    "labels": phrases.labels,
    "client": phrases.client,
    "million": phrases.million,
    "pruning": pruning.lost_accuracy,
    "cold": starts.cold,
    "warm": starts.warm,
    "vectors": vectors.read_align_search,
    "export": exports.moses,
    "glossary": exports.glossary,
    "sentences": sentences.decoding,
    "workers": training.workers,
    "training": training.build,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=JOBS, metavar="NAME", help=f"of {', '.join(JOBS)}")
    parser.add_argument("--skip", action="append", choices=JOBS, metavar="NAME", default=[], help="leave a job out")
    parser.add_argument("--data-dir", type=Path, help="holds corpus/, terms/, memories/, phrases/ and sentences/")
    parser.add_argument("--size", type=float, default=1, help="the share of each input to use; 0.02 is a quick trial")
    parser.add_argument("--thot-python", help="a Python with sil-machine[thot] and sacrebleu")
    parser.add_argument("--keep-model", type=Path, metavar="DIR", help="where `training` leaves its model")
    options = parser.parse_args()
    if not 0 < options.size <= 1:
        parser.error("--size is above 0, and at most 1")
    # Commands run as they do for a user: from cached bytecode, with buffered output.
    for name in "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED":
        os.environ.pop(name, None)
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, size {options.size:g}\n\n{TABLE_HEAD}")
    jobs = JOBS | {"training": partial(training.build, output=options.keep_model)}
    status = 0
    for name in [name for name in options.only or JOBS if name not in options.skip]:
        with tempfile.TemporaryDirectory() as folder:
            try:
                for row in jobs[name](Setup(Path(folder), options.size, options.data_dir, options.thot_python)):
                    print(row, flush=True)
            except Unavailable as reason:
                print(f"Left out of {name}: {reason}", file=sys.stderr)
            except Failed as failure:  # The other jobs are still worth their minutes.
                print(f"{name} failed: {failure}", file=sys.stderr)
                status = 1
    sys.exit(status)


if __name__ == "__main__":
    main()
