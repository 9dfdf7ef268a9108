"""The lists that the experiments are scored on."""

import csv
from pathlib import Path

from measures import ADJ, NOUN

from xlgen.vectors import Space

OWN = Path(__file__).with_name("data")


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, restval="", delimiter="," if path.suffix == ".csv" else "\t"))


def word_pairs(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


def turney_items(data_dir: Path, english: Space) -> list[tuple[str, str, str]]:
    """(adjective, noun, paraphrase), where the corpus has the first word more often as an adjective than as a noun."""
    counts, items = dict(zip(english.words, english.counts.tolist(), strict=True)), []
    for line in (data_dir / "words/turney.txt").read_text("utf-8").splitlines():
        phrase, paraphrase, *_ = line.lower().split(" | ")
        first, second = phrase.split()
        if counts.get((first, ADJ), 0) > counts.get((first, NOUN), 0):
            items.append((first, second, paraphrase))
    return items


def npn_items() -> list[tuple[str, str, str, str]]:
    """(adjective, noun, preposition, object); the last two are empty where there is no such paraphrase."""
    return [(*row["phrase"].split(), row["preposition"], row["object"]) for row in read_rows(OWN / "an-npn.test.tsv")]
