"""Print the accuracy tables of docs/figures.md: the three methods, longer phrases, and each ablation."""

from pathlib import Path
from typing import Annotated

import typer

import xlgen
from xlgen.formats.dictionary import read_dictionary_rows
from xlgen.formats.references import read_references
from xlgen.model.features import EVIDENCE

HERE = Path(__file__).parent
NO_PARALLEL_TEXT = ["links", "phrase-links"]


def main(
    data_dir: Annotated[Path, typer.Option()],
    model: Path | None = None,
    ablate: Annotated[Path | None, typer.Option(help="The cache of the model's training run, to refit from.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(help="Ablate this evidence alone; `parallel` is both links.")
    ] = None,
):
    phrases = data_dir / "phrases"
    lists = {
        "an.en-it": (phrases / "an.en-it.test.tsv", "en", False),
        "an.it-en": (phrases / "an.it-en.test.tsv", "it", False),
        "long.en-it": (phrases / "long.en-it.test.tsv", "en", False),
        "long.en-it, backwards": (phrases / "long.en-it.test.tsv", "it", True),
        "eurovoc.en-it": (phrases / "eurovoc.en-it.test.tsv", "en", False),
        "word-senses": (HERE / "data/word-senses.test.tsv", "en", False),
        "word-senses, modifier not a clue": (without_clues(HERE / "data/word-senses.test.tsv"), "en", False),
    }

    def evaluate(folder, name, method="best"):
        file, source, reverse = lists[name]
        return xlgen.evaluate(xlgen.load(folder, source), file, method=method, reverse=reverse)

    if ablate is None:
        row(
            "List",
            "Method",
            "Adjective",
            "Noun",
            "Both",
            "Exact",
            "Top 5",
            "Confident half",
            "Calibration error",
            "Answered",
        )
        for name in lists:
            for method in ("paper", "word", "best") if name.startswith("an.") else ("best",):
                r = evaluate(model, name, method)
                row(
                    name,
                    method,
                    r.adjective,
                    r.noun,
                    r.both,
                    r.exact,
                    r.in_top,
                    r.confident_half,
                    r.calibration_error,
                    r.coverage,
                )
        return
    row("Without", "an.en-it, both", "an.it-en, both", "long.en-it, exact", "word-senses, noun")
    for name in only or ["nothing", *EVIDENCE, "parallel"]:
        without = {"nothing": [], "parallel": NO_PARALLEL_TEXT}.get(name, [name])
        folder = xlgen.train(HERE / "en-it.toml", ablate / "ablated", data_dir, cache=ablate, without=without)
        forward, backward, long, senses = (
            evaluate(folder, key) for key in ("an.en-it", "an.it-en", "long.en-it", "word-senses")
        )
        row(name, forward.both, backward.both, long.exact, senses.noun)


def without_clues(file):
    """The phrases whose modifier the dictionary of senses does not list for their noun."""
    rows = read_dictionary_rows(HERE.parent / "dictionaries/en-it.senses.tsv")
    listed = {
        f"{clue} {noun}{ending}" for noun, *_, clues in rows for clue in clues.split() for ending in ("", "s", "es")
    }
    return {source: own for source, own in read_references(file).items() if source.lower() not in listed}


def row(*cells):
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else cell or "" for cell in cells), "|", flush=True)


if __name__ == "__main__":
    typer.run(main)
