"""Which map of the corpora's cbow forms translates best, and in which direction. No encoder takes part."""

import argparse
from pathlib import Path

import numpy as np
from crosslingual import DIRECTIONS, Crosslingual, aligned_sides
from measures import joined, print_table

from xlgen.vectors import TrainedSpaces, align_spaces, top_k, train_spaces

RECIPE = Path(__file__).parents[1] / "en-it.toml"
SEEDS, SEARCHED_WORDS = 5000, 50_000
HELD_OUT = slice(4, 10_000, 10)


def measure(trained: TrainedSpaces, method: str, references: Path) -> dict[str, object]:
    seeds, held_out = np.delete(trained.pairs, HELD_OUT, axis=0), trained.pairs[HELD_OUT]
    vectors, accuracies = [space.vectors for space in align_spaces(trained.spaces, seeds[:SEEDS], method)], []
    for source, target in ((0, 1), (1, 0)):
        nearest = top_k(vectors[source][held_out[:, source]], vectors[target][:SEARCHED_WORDS], 1)[0][:, 0]
        accuracies.append((nearest == held_out[:, target]).mean())
    phrases = Crosslingual(aligned_sides(TrainedSpaces(trained.spaces, seeds, method, SEEDS)), references)
    translated = [phrases.translated[direction, "eq. 3"] for direction in DIRECTIONS]
    return {
        "Held-out words": joined(accuracies),
        "Phrases, both words": joined(each.is_right.sum() / each.sources for each in translated),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--cache", type=Path, default=Path("paper.cache"))
    options = parser.parse_args()
    spaces, dev = train_spaces(RECIPE, options.cache, options.data_dir), options.data_dir / "phrases/an.en-it.dev.tsv"
    columns = {method: measure(spaces, method, dev) for method in ("matrix", "reverse-matrix", "orthogonal")}
    print_table(", ".join(DIRECTIONS), columns)
