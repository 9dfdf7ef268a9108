"""The figures of docs/labels.md."""

import random
import time
from collections import defaultdict
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from benchmark import apertium
from memory import DataDir, fold, read_pairs

import xlgen
from xlgen.evaluation.calibration import calibration_error

Part = Annotated[str, typer.Option(help="dev or test")]

app = typer.Typer(add_completion=False)


def references_of(pairs):
    references = defaultdict(set)
    for source, target in pairs:
        references[source].add(fold(target))
    return references


def report(name, translator, references):
    started = time.process_time()
    results = list(translator.translate_many(list(references)))
    speed = len(results) / (time.process_time() - started)
    answers = [(r.best.confidence, fold(r.best.text) in references[r.source]) for r in results if r.best]
    confidences, right = np.array(answers).T
    print(
        f"{name}\texact {right.sum() / len(results):.3f}\tanswered {len(answers) / len(results):.3f}\t"
        f"calibration error {calibration_error(confidences, right):.3f}\t{speed:.0f} labels a CPU second"
    )


@app.command()
def accuracy(data_dir: DataDir, part: Part = "test", model: Path | None = None):
    """Both ways with the field `software`, and with no field."""
    pairs = read_pairs(data_dir / f"fields/labels.en-it.{part}.tsv")
    translator = xlgen.load(model, source="en", field="software")
    report("en-it", translator, references_of(pairs))
    report("it-en", translator.reversed(), references_of(pair[::-1] for pair in pairs))
    report("en-it, no field", translator.with_field(None), references_of(pairs))
    for code, ordered in ("en", pairs), ("it", [pair[::-1] for pair in pairs]):
        if apertium.is_installed(code):
            print(f"Apertium, from {code}\texact {apertium.exact(code, references_of(ordered)):.3f}")


@app.command()
def adios(data_dir: DataDir, pairs: int = 10_000, labels: int = 1500):
    """What ADIOS's patterns add to the sentence translator, which can use them, on a sample of short rows."""
    rows = [pair for file in sorted(data_dir.glob("memories/*.tsv.xz")) for pair in read_pairs(file)]
    sample = random.Random(0).sample([pair for pair in rows if len(pair[0].split()) <= 6], pairs)
    references = references_of(read_pairs(data_dir / "fields/labels.en-it.dev.tsv")[:labels])
    for learners in (0, 2):
        started = time.process_time()
        translator = xlgen.train_sentences(*map(list, zip(*sample, strict=True)), learners=learners)
        report(f"{learners} learners, {time.process_time() - started:.0f} CPU seconds", translator, references)


if __name__ == "__main__":
    app()
