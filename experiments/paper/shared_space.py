"""The paper's method in a model's shared space: Tables 6 to 9, and the round trip of nested phrases."""

import argparse
from pathlib import Path

import numpy as np
from crosslingual import TABLE_7
from measures import print_table

import xlgen
from xlgen.vectors import PhraseSpace

COVERAGES = (0.7, 0.3, 0.1)
ROUND_TRIPS, COMMON_WORDS = 300, 3000


def translation(translator: xlgen.Translator, references: Path) -> dict[str, object]:
    report = xlgen.evaluate(translator, references, method="paper", top=1)
    column: dict[str, object] = {
        "Answered": f"{report.coverage:.0%}",
        "Adjective, noun": f"{report.adjective:.2f}, {report.noun:.2f}",
        "Both words": f"{report.both:.2f}",
        "Both words, method `word`": f"{xlgen.evaluate(translator, references, method='word', top=1).both:.2f}",
    }
    answered = sorted((each for each in report.judgements if each.answer), key=lambda each: -each.confidence)
    for coverage in COVERAGES:
        kept = answered[: round(coverage * report.sources)]
        right = np.mean(["both" in each.right_by for each in kept])
        column[f"Both words in the surest {coverage:.0%} (threshold)"] = f"{right:.2f} ({kept[-1].confidence:.2f})"
    return column


def round_trip(space: PhraseSpace) -> float:
    """The share of random adjective-adjective-noun phrases whose three words come back in their places."""
    random, common, right = np.random.default_rng(0), {}, 0
    for leaf in "AN":
        vocabulary = space.vocabularies[leaf]
        common[leaf] = [vocabulary.words[row] for row in np.argsort(vocabulary.counts, kind="stable")[-COMMON_WORDS:]]
    for _ in range(ROUND_TRIPS):
        outer, inner = random.choice(common["A"], 2, replace=False).tolist()
        noun = str(random.choice(common["N"]))
        vector = space.compose(("AN", outer, ("AN", inner, noun)))
        found = space.generate(vector, ("AN", "A", ("AN", "A", "N")), trained_on="composed")
        right += bool(found) and found[0].words == (outer, inner, noun)
    return right / ROUND_TRIPS


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--model")
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    options, columns = parser.parse_args(), {}
    for source, target in (("en", "it"), ("it", "en")):
        references = options.data_dir / f"phrases/an.{source}-{target}.{options.part}.tsv"
        columns[source] = translation(xlgen.load(options.model, source), references)
        columns[source]["Round trip of A A N"] = f"{round_trip(xlgen.load_space(options.model, source)):.2f}"
    print_table("By source language", columns)
    english, phrases = xlgen.load(options.model, "en"), [*TABLE_7.split(", "), "black tie", "indissoluble tie"]
    examples = {phrase: english.translate(phrase, method="paper").best for phrase in phrases}
    print_table("Tables 7 and 8", {"it": {phrase: best.text if best else "" for phrase, best in examples.items()}})
