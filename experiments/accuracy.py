"""Print the accuracy tables of docs/figures.md."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from benchmark import apertium
from benchmark.reference_lists import ReferenceList, phrase_lists

from xlgen.corpus.executors import open_executor
from xlgen.formats.dictionary import read_dictionary, read_dictionary_rows
from xlgen.formats.references import read_references
from xlgen.model.folder import save_model
from xlgen.parallel.side_by_side import make_stages
from xlgen.training.config import read_config
from xlgen.training.pipeline import Pipeline

HERE = Path(__file__).parent
ABLATED = ("composition", "lists", "links", "dictionary", "pairs")


def main(
    data_dir: Annotated[Path, typer.Option()],
    model: Path | None = None,
    ablate: Annotated[Path | None, typer.Option(help="The cache of the model's training run, to refit from.")] = None,
    only: Annotated[list[str] | None, typer.Option(help="Ablate this evidence alone.")] = None,
):
    lists = list(phrase_lists(data_dir))
    if ablate:
        print_ablations([found for found in lists if found.source == "en"], data_dir, ablate, only or ABLATED)
        return
    print_accuracy(lists, model, listed_sources(data_dir))
    print_senses(model)


def listed_sources(data_dir):
    """By language, every whole row of every dictionary, list and memory that the model was trained on."""
    config = read_config(HERE / "en-it.toml", data_dir)
    files = [*config.dictionary, *(file.path for file in config.list_files)]
    pairs = [pair for file in files for pair in read_dictionary(file, languages=("en", "it"))]
    return {code: {pair[side].lower() for pair in pairs} for side, code in enumerate(("en", "it"))}


def print_accuracy(lists, model, listed):
    row("List", "From", "Exact", "Apertium", "With no field", "Listed sources", "Exact on those",
        "Exact on the others", "Top 5", "Confident half", "Calibration error", "Answered")  # fmt: skip
    for found in lists:
        report = found.evaluate(model)
        general = found._replace(field=None).evaluate(model).exact if found.field else None
        targets = {source: {one.target for one in wanted} for source, wanted in found.references.items()}
        peer = apertium.exact(found.source, targets) if apertium.is_installed(found.source) else None
        seen, unseen = (
            {text: refs for text, refs in found.references.items() if (text.lower() in listed[found.source]) == wanted}
            for wanted in (True, False)
        )
        by_listing = [found._replace(references=part).evaluate(model).exact for part in (seen, unseen)]
        row(found.name, found.source, report.exact, peer, general, len(seen) / len(found.references), *by_listing,
            report.in_top, report.confident_half, report.calibration_error, report.coverage)  # fmt: skip


def print_senses(model):
    """Also on the phrases whose modifier the dictionary of senses does not list for their noun."""
    references = read_references(HERE / "data/word-senses.test.tsv")
    rows = read_dictionary_rows(HERE.parent / "dictionaries/en-it.senses.tsv")
    clued = {f"{clue} {noun}{end}" for noun, *_, clues in rows for clue in clues.split() for end in ("", "s", "es")}
    unclued = {source: found for source, found in references.items() if source.lower() not in clued}
    for name, part in {"word senses": references, "modifier not a clue": unclued}.items():
        row(name, str(len(part)), ReferenceList(name, "en", None, part).evaluate(model).noun)


def print_ablations(lists, data_dir, cache, names):
    row("Without", *(found.name for found in lists))
    with open_executor() as executor, TemporaryDirectory() as folder:
        for name in ("nothing", *names):
            config = read_config(HERE / "en-it.toml", data_dir, without=[name] * (name != "nothing"))
            phrases = Pipeline(config, cache, executor).phrase_model()
            make_stages([phrases], executor)
            save_model(Path(folder, name), "phrases", phrases.product.manifest, phrases.product.arrays)
            row(name, *(found.evaluate(Path(folder, name)).exact for found in lists))


def row(*cells):
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else cell or "" for cell in cells), "|", flush=True)


if __name__ == "__main__":
    typer.run(main)
