"""The default paraphraser beside `--method paper`, on the English lists."""

import argparse
from pathlib import Path

import numpy as np
from labelled import read_list
from scipy.stats import mannwhitneyu
from weights import fit_weights, read_source

from xlgen.model.folder import ModelFolder
from xlgen.model.phrases import BUNDLED
from xlgen.paraphrase.evidence import Slot
from xlgen.paraphrase.paraphraser import Paraphraser
from xlgen.paraphrase.results import Method
from xlgen.vectors import PhraseSpace

NPN_LIST = Path(__file__).parents[1] / "paper/data/an-npn.test.tsv"


def report_an_n(model: ModelFolder, turney: Path) -> None:
    """Turney's items come from WordNet, as the dictionary does, so no translation serves as evidence here."""
    weights = fit_weights(model, model.manifest, ["en"], without=["translations", "is term"])
    paraphraser = Paraphraser(model, model.manifest, "en", weights)
    space, lines = paraphraser.space, turney.read_text("utf-8").lower().splitlines()
    items = [
        (first, second, paraphrase)
        for phrase, paraphrase, *_ in (line.split(" | ") for line in lines)
        for first, second in [phrase.split()]
        if _count(space, "A", first) > _count(space, "N", first)
        and min(_count(space, "N", second), _count(space, "N", paraphrase)) >= 0
    ]
    print(f"AN-N, {len(items)} items: AN to N; N to A; N to N")
    for method, ranks in (
        ("paper", np.array([_paper_ranks(space, *item) for item in items])),
        ("best", np.array([_default_ranks(paraphraser, *item) for item in items])),
    ):
        print(f"  {method}: median ranks {np.median(ranks, axis=0)}, in the first ten {(ranks <= 10).mean(0).round(2)}")


def report_npn(model: ModelFolder, method: Method) -> None:
    """No answer is wrong, and has no confidence."""
    paraphraser, rows = Paraphraser(model, model.manifest, "en"), read_list(NPN_LIST)
    phrases, entries = [row["phrase"] for row in rows], paraphraser.best.evidence.relatives.entries
    answers = [result.best for result in paraphraser.paraphrase_many(phrases, "NPN", method=method)]
    confidences = np.array([answer.confidence if answer else 0 for answer in answers])
    has_one = np.array([bool(row["preposition"]) for row in rows])
    right = np.array(
        [
            (answer.preposition == row["preposition"], bool({*entries(answer.object)} & {*entries(row["object"])}))
            if answer
            else (False, False)
            for answer, row in zip(answers, rows, strict=True)
        ]
    )[has_one]
    area = mannwhitneyu(confidences[has_one], confidences[~has_one]).statistic / has_one.sum() / (~has_one).sum()
    print(
        f"AN-NPN, {method}: {sum(map(bool, answers))} of {len(rows)} answered; preposition and second noun right "
        f"{right.mean(axis=0).round(2)}, both {right.all(axis=1).mean():.2f}; AUC {area:.2f}"
    )


def _count(space: PhraseSpace, leaf: str, word: str) -> int:
    row = space.vocabularies[leaf].words.find(word)
    return int(space.vocabularies[leaf].counts[row]) if row >= 0 else -1


def _paper_ranks(space: PhraseSpace, adjective: str, noun: str, paraphrase: str) -> list[int]:
    def rank(leaf: str, vector: np.ndarray, word: str, given: str = "") -> int:
        cosines, words = space.cosines(leaf, vector), space.vocabularies[leaf].words
        is_nearer = cosines > cosines[words.find(word)]
        return int(is_nearer.sum() + 1 - (bool(given) and is_nearer[words.find(given)]))

    (_, modifier), (_, head) = space.decompose(space.vector(paraphrase), "AN")
    phrase = space.compose(("AN", adjective, noun))
    return [rank("N", phrase, paraphrase, noun), rank("A", modifier, adjective), rank("N", head, noun, paraphrase)]


def _default_ranks(paraphraser: Paraphraser, adjective: str, noun: str, paraphrase: str) -> list[float]:
    best, evidence = paraphraser.best, paraphraser.best.evidence

    def rank(name: str, slot: Slot, word: str) -> float:
        places = np.flatnonzero(np.isin(best.ranked(name, slot)[0], evidence.relatives.entries(word)))
        return places[0] + 1 if len(places) else np.inf

    ranks = [np.inf] * 3
    if (phrase := read_source(paraphraser, f"{adjective} {noun}")) and phrase.adjective:
        ranks[0] = rank("noun", evidence.noun(phrase, phrase.adjective), paraphrase)
    if word := read_source(paraphraser, paraphrase):
        ranks[1:] = rank("adjective", evidence.adjective(word), adjective), rank("head", evidence.head(word), noun)
    return ranks


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--model", default=BUNDLED)
    options = parser.parse_args()
    folder = ModelFolder(options.model)
    report_an_n(folder, options.data_dir / "words/turney.txt")
    for name in ("paper", "best"):
        report_npn(folder, name)
