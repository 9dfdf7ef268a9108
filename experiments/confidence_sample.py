"""Draw 40 test answers from each fifth of the confidence range, to be judged by reading."""

import random
from pathlib import Path
from typing import Annotated

import typer

import xlgen

LISTS = {"an.en-it": "en", "an.it-en": "it", "long.en-it": "en", "eurovoc.en-it": "en"}


def main(data_dir: Annotated[Path, typer.Option()]):
    chance, answers = random.Random(7), []
    for name, source in LISTS.items():
        report = xlgen.evaluate(xlgen.load(source=source), data_dir / f"phrases/{name}.test.tsv")
        answers += chance.sample([judgement for judgement in report.judgements if judgement.answer], 1200)
    for fifth in range(5):
        band = [answer for answer in answers if min(int(answer.confidence * 5), 4) == fifth]
        exact = sum(answer.rank == 1 for answer in band) / len(band)
        print(f"# {fifth / 5} to {(fifth + 1) / 5}: {len(band) / len(answers):.2f} of the answers, {exact:.2f} exact")
        for answer in chance.sample(band, 40):
            print(answer.source, answer.answer, sep="\t")


if __name__ == "__main__":
    typer.run(main)
