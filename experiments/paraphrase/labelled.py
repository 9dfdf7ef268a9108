"""The model-labelled paraphrase lists."""

import csv
from pathlib import Path


def read_list(name: str | Path) -> list[dict[str, str]]:
    """A list in `data`, or one at a full path."""
    with (Path(__file__).with_name("data") / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, restval="", delimiter="\t"))
