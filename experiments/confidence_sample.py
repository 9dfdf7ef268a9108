"""Draw 100 test answers from each field, to be judged by reading.

The confidence is in the last column. Cut it off for the judge, and join it back to the verdicts.
"""

import random
from pathlib import Path
from typing import Annotated

import typer

import xlgen


def main(data_dir: Annotated[Path, typer.Option()]):
    sampler = random.Random(7)
    for field in ("retail", "food", "medicine"):
        report = xlgen.evaluate(xlgen.load(field=field), data_dir / f"fields/{field}.en-it.test.tsv")
        for answer in sampler.sample([judgement for judgement in report.judgements if judgement.answer], 100):
            print(field, answer.source, answer.answer, answer.confidence, sep="\t")


if __name__ == "__main__":
    typer.run(main)
