"""Remake the tables and the figure of Dinu and Baroni (2014), as Markdown on standard output."""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from crosslingual import DIRECTIONS, SEED_SIZES, Crosslingual, aligned_sides, word_translation
from lists import npn_items, turney_items
from measures import print_table
from monolingual import Column, Monolingual
from plots import plot_roc, plot_thresholds

from xlgen import XlgenError, load_paraphraser
from xlgen.vectors import train_spaces

RECIPE = Path(__file__).parents[1] / "en-it.toml"
ALIGNMENTS = {"cbow": ["matrix"], "count": ["matrix", "subspace"]}


def default_paraphrasability() -> tuple[np.ndarray, np.ndarray]:
    items = npn_items()
    results = load_paraphraser().paraphrase_many([f"{adjective} {noun}" for adjective, noun, *_ in items], "NPN")
    confidences = [result.best.confidence if result.best else 0 for result in results]
    return np.array(confidences), np.array([bool(preposition) for _, _, preposition, _ in items])


def main(options: argparse.Namespace) -> None:
    options.plots.mkdir(parents=True, exist_ok=True)
    tables: dict[str, dict[str, Column]] = defaultdict(dict)
    roc_curves, threshold_curves = {}, {}
    for kind, methods in ALIGNMENTS.items():
        trained = train_spaces(
            RECIPE, options.cache, options.data_dir, space=kind, alignment=methods, seed_size=SEED_SIZES
        )
        spaces, pairs, choice = trained.spaces, trained.pairs, f"{trained.alignment}, {trained.seed_size:,} pairs"
        english = Monolingual(spaces[0], turney_items(options.data_dir, spaces[0]))
        both = Crosslingual(aligned_sides(trained), options.data_dir / "phrases/an.en-it.test.tsv")
        for title, column in {
            "Checks of the spaces and of composition": english.checks(options.data_dir),
            "Table 1: median ranks on AN-N": english.table_1(),
            "Table 2: accuracy of each word (and both) of held-out phrases": english.table_2(),
            "Table 3: N to AN": english.table_3(),
            "Table 4: accuracy (median rank) on AN-NPN": english.table_4(),
            "Table 5: AN to NPN": english.table_5(),
            "Word translation": {"Chosen": choice} | word_translation(spaces, pairs, methods, options.data_dir),
            "Table 6: accuracy of the adjective and the noun": both.table_6(),
            "Table 7: translations": both.table_7(),
            "Table 8: senses of tie": both.table_8(),
            "Table 9: accuracy and coverage by threshold": both.table_9(),
            "Confidence against inverse rank": english.correlations() | both.correlations(),
            "Figure 1: paraphrasability": english.figure_1(),
        }.items():
            tables[title][kind] = column
        roc_curves[f"{kind}, eq. 2"] = english.paraphrasability("eq. 2")
        threshold_curves |= {f"{kind}, {direction}": both.translated[direction, "eq. 3"] for direction in DIRECTIONS}
    for title, columns in tables.items():
        print_table(title, columns)
    roc_curves["default paraphraser"] = default_paraphrasability()
    plot_roc(roc_curves, options.plots / "paraphrasability.png")
    plot_thresholds(threshold_curves, options.plots / "thresholds.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python experiments/paper", description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--cache", type=Path, default=Path("paper.cache"), help="finished stages, as for xlgen train")
    parser.add_argument("--plots", type=Path, default=Path("docs/plots"), help="the folder for the two plots")
    try:
        main(parser.parse_args())
    except XlgenError as error:
        sys.exit(str(error))
