"""One phrase at a time: from a cold start, and with the model open."""

import time
from collections.abc import Iterator
from statistics import median

from inputs import draw_phrases
from measuring import PYTHON, XLGEN, Setup
from rows import Figure, Row

import xlgen

_COMMANDS = {
    "`import numpy`": [PYTHON, "-c", "import numpy"],
    "One phrase, from a cold start": [*XLGEN, "translate", "false belief"],
    "A paraphrase of `false belief`, from a cold start": [*XLGEN, "paraphrase", "false belief"],
    "A paraphrase of `religion`, from a cold start": [*XLGEN, "paraphrase", "religion"],
}


def cold(setup: Setup) -> Iterator[Row]:
    # The commands take turns, so that a busy moment slows them alike. The first round fills the caches.
    rounds = [[setup.run(*command).seconds for command in _COMMANDS.values()] for _ in range(4 + setup.scaled(18))]
    numpy, translation, *paraphrases = map(Figure, _COMMANDS, map(median, zip(*rounds[1:], strict=True)))
    yield Row(translation, "s", numpy)
    for paraphrase in paraphrases:
        yield Row(paraphrase, "s", Figure("a translation", translation.value))


def warm(setup: Setup) -> Iterator[Row]:
    milliseconds, cost = setup.call(median_call, setup.scaled(2000))
    yield Row(Figure("One phrase, a warm API call (median)", milliseconds, cost.megabytes), "ms")


def median_call(count: int) -> float:
    translator, times = xlgen.load(), []
    for phrase in draw_phrases("en", "A N", count):
        start = time.perf_counter()
        translator.translate(phrase)
        times.append(time.perf_counter() - start)
    return 1000 * median(times)
