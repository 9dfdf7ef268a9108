"""Write the 5K and 25K seed dictionaries: the most frequent English words, each with its best translation."""

from pathlib import Path
from typing import Annotated

import typer

from xlgen.training.config import read_config
from xlgen.training.pipeline import Pipeline

ROOT = Path(__file__).parents[1]
CREDIT = "# CC BY-SA 4.0; NOTICE.md gives the full credit. Derived from Europarl word links and the other dictionaries."


def main(data_dir: Annotated[Path, typer.Option()], cache: Annotated[Path, typer.Option()]):
    pipeline = Pipeline(read_config(ROOT / "experiments/en-it.toml", data_dir), cache)
    english, italian = (space.product.words for space in pipeline.spaces)
    pairs = dict.fromkeys(f"{english[own][0]}\t{italian[other][0]}" for own, other in pipeline.form_pairs.product)
    for size in (5, 25):
        lines = [CREDIT, *list(pairs)[: 1000 * size], ""]
        (ROOT / f"dictionaries/en-it.{size}k.tsv").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
