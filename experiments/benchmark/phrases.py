"""Batches through the command line: random phrases, and real terms and labels, beside Apertium and FAISS."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from random import Random

from inputs import draw_pairs, draw_phrases, write_lines
from measuring import XLGEN, Setup, Unavailable
from peers import apertium, faiss_search
from reference_lists import phrase_lists
from rows import Figure, Row

UNIT = "a second"
_REAL_ROWS = 60_000


def pairs(setup: Setup) -> Iterator[Row]:
    phrases = draw_phrases("en", "A N", setup.scaled(100_000))
    setup.run(*XLGEN, "translate", "black tie")
    own = _translate(setup, "adjective-noun phrases", "en", phrases)
    missing = []
    for peer in partial(apertium, setup, "en", phrases), partial(faiss_search, setup, len(phrases)):
        try:
            yield Row(own, UNIT, peer())
        except Unavailable as reason:
            missing.append(str(reason))
    if missing:
        raise Unavailable(" ".join(missing))


def forms(setup: Setup) -> Iterator[Row]:
    for code, pattern in ("it", "N A"), ("en", "A N N"), ("en", "N of A N"):
        phrases = draw_phrases(code, pattern, setup.scaled(100_000))
        yield Row(_translate(setup, f"phrases of the form {pattern}, from {code}", code, phrases), UNIT)


def terms(setup: Setup) -> Iterator[Row]:
    return _real_rows(setup, "terms", "real terms")


def unseen(setup: Setup) -> Iterator[Row]:
    """The test lists are short, so the start of both programs counts for more here."""
    lists = list(phrase_lists(setup.data()))
    for code in "en", "it":
        rows = list(dict.fromkeys(row for found in lists if found.source == code for row in found.references))
        rows = Random(0).sample(rows, setup.scaled(len(rows)))
        yield Row(
            _translate(setup, f"rows of the test lists, from {code}", code, rows), UNIT, apertium(setup, code, rows)
        )


def labels(setup: Setup) -> Iterator[Row]:
    return _real_rows(setup, "memories", "labels with `--field software`", "--field", "software")


def client(setup: Setup) -> Iterator[Row]:
    """A sheet of terms is filled; a memory is learned, and then followed in rows that it does not hold."""
    count = setup.scaled(_REAL_ROWS)
    names = [name.replace('"', '""') for name, _ in draw_pairs(setup.data("terms"), "en", count)]
    write_lines(setup.folder / "sheet.csv", ["Id,Name", *(f'{at},"{name}"' for at, name in enumerate(names))])
    cost = setup.run(*XLGEN, "fill", "sheet.csv", "--column", "Name", "--output", "filled.csv")
    yield Row(cost.speed(f"`xlgen fill` of a sheet of {len(names):,} real terms", len(names)), UNIT)

    drawn = draw_pairs(setup.data("memories"), "en", 2 * count)
    known, new = drawn[::2], drawn[1::2]
    for name, part in ("first", known[:100]), ("memory", known):  # The first compiles the aligner.
        file = write_lines(setup.folder / f"{name}.tsv", ["en\tit", *map("\t".join, part)])
        cost = setup.run(*XLGEN, "learn", file, "--output", name)
    yield Row(cost.time(f"`xlgen learn` from {len(known):,} labels"), "s")
    yield Row(_translate(setup, "other labels with that `--memory`", "en", [*dict(new)], "--memory", "memory"), UNIT)


def million(setup: Setup) -> Iterator[Row]:
    """There are not a million distinct rows, so the terms and labels are repeated. No answer is cached."""
    count = setup.scaled(100_000)
    rows = [row for name in ("terms", "memories") for row, _ in draw_pairs(setup.data(name), "en", 5 * count)]
    Random(0).shuffle(rows)
    small, large = (_translate(setup, "real rows", "en", [*islice(cycle(rows), size)]) for size in (count, 10 * count))
    tenth = Figure("a tenth of them", count / small.value, small.megabytes)
    yield Row(Figure(large.name, 10 * count / large.value, large.megabytes), "s", tenth)
    yield Row(Figure("The largest process of that run", large.largest_megabytes), "MB")


def _real_rows(setup: Setup, folder: str, name: str, *options: str) -> Iterator[Row]:
    for code in "en", "it":
        rows = [row for row, _ in draw_pairs(setup.data(folder), code, setup.scaled(_REAL_ROWS))]
        yield Row(_translate(setup, f"{name}, from {code}", code, rows, *options), UNIT, apertium(setup, code, rows))


def _translate(setup: Setup, name: str, code: str, rows: list[str], *options: str) -> Figure:
    file = write_lines(setup.folder / "phrases.txt", rows)
    cost = setup.run(*XLGEN, "translate", "--from", code, "--input", file, "--format", "jsonl", *options)
    statuses = [json.loads(line)["status"] for line in cost.output.split("\n")[:-1]]
    assert len(statuses) == len(rows)
    return cost.speed(f"{len(rows):,} {name} ({statuses.count('ok') / len(rows):.1%} answered)", len(rows))
