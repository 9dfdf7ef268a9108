"""The figures of docs/memory.md, and the fitting of the weights in xlgen/terms/memory/wording.py."""

import random
import resource
import time
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import numpy as np
import typer

import xlgen
from xlgen.corpus.hmm_alignment import align_words
from xlgen.evaluation.calibration import calibration_error
from xlgen.formats.dictionary import read_dictionary
from xlgen.languages.tokens import key_of, tokenise
from xlgen.terms.memory.segments import segment_key
from xlgen.terms.memory.wording import Trust

DataDir = Annotated[Path, typer.Option()]
CLIENTS = ("gnucash", "gimp")
PRODUCTS = ("aseprite", "actual-budget", "haiku", "indico", "opentoonz", "wagtail")  # split as the clients are

app = typer.Typer(add_completion=False)


def read_pairs(file):
    pairs = read_dictionary(file, languages=("en", "it"))
    random.Random(0).shuffle(pairs)
    return pairs


def split(data_dir, name):
    """A memory, and new labels of two to six words."""
    if name in CLIENTS:
        return [read_pairs(data_dir / f"clients/{name}.{part}.tsv") for part in ("memory", "new")]
    pairs = read_pairs(data_dir / f"memories/{name}.tsv.xz")[:6000]
    memory, rest = pairs[: len(pairs) * 3 // 4], pairs[len(pairs) * 3 // 4 :]
    known = {source for source, _ in memory}
    return memory, [pair for pair in rest if 2 <= len(pair[0].split()) <= 6 and pair[0] not in known]


def fold(text):
    return " ".join(text.casefold().replace("’", "'").rstrip(" .:…").split())


@app.command()
def curve(data_dir: DataDir, names: Annotated[list[str] | None, typer.Argument()] = None, model: Path | None = None):
    """Exact translations of new labels, and the calibration error, by the size of the memory."""
    unrelated = read_pairs(data_dir / "memories/postgresql.tsv.xz")[:3000]
    for name in names or CLIENTS:
        memory, new = split(data_dir, name)
        references = defaultdict(set)
        for source, target in new:
            references[source].add(fold(target))
        sizes = {"none": None, "unrelated": unrelated, "100": memory[:100], "500": memory[:500], "all": memory}
        for size, pairs in sizes.items():
            results = xlgen.load(model, field="software", memory=pairs).translate_many(references)
            answers = [(r.best.confidence, fold(r.best.text) in references[r.source]) for r in results if r.best]
            confidences, right = np.array(answers).T
            error = calibration_error(confidences, right)
            print(f"{name}\t{size}\texact {right.sum() / len(references):.3f}\tcalibration error {error:.3f}")


@app.command()
def terms(data_dir: DataDir, limit: int = 200):
    """Each client's top terms, with xlgen's wording, plain word alignment's, and an example, to be judged."""
    for name in CLIENTS:
        file = data_dir / f"clients/{name}.memory.tsv"
        translator = xlgen.load(field="software", memory=file)
        found = xlgen.find_terms(xlgen.load(), file)[:limit]
        plain = plain_alignment(read_pairs(file), {key_of(term.text) for term in found})
        for term in found:
            used = term.wordings[0] if term.wordings else None
            composed = translator.translate(term.text).best
            shown = (
                (used.text, used.example, used.example_translation)
                if used
                else (composed.text if composed else "", term.example, "")
            )
            print(name, term.text, shown[0], plain.get(key_of(term.text), ""), *shown[1:], sep="\t")


def plain_alignment(pairs, wanted):
    """For each term as written, the commonest stretch from its first linked word to its last."""
    numbers = defaultdict(lambda: len(numbers) + 10)
    sides = [[tokenise(pair[side].lower()) for pair in pairs] for side in (0, 1)]
    grids = align_words(*([tuple(numbers[word] for word in line) for line in side] for side in sides))
    stretches = defaultdict(Counter)
    for source, target, grid in zip(*sides, grids, strict=True):
        for start, size in product(range(len(source)), range(1, 6)):
            if start + size <= len(source) and (term := " ".join(source[start : start + size])) in wanted:
                linked = np.flatnonzero((grid[1 + start : 1 + start + size, 1:-1] > 0.5).any(axis=0))
                if len(linked):
                    stretches[term][" ".join(target[linked[0] : linked[-1] + 1])] += 1
    return {term: counts.most_common(1)[0][0] for term, counts in stretches.items()}


@app.command()
def fit(data_dir: DataDir):
    """The weights under which a memory's wordings best predict those of the product's other labels."""
    general = xlgen.load(field="software")
    events = {"word": [], "term": []}  # count, total, the memory's wordings, the model's probability, was it used
    restyled = []
    for name, size in product(PRODUCTS, (300, None)):
        memory, new = split(data_dir, name)
        wording = xlgen.load(memory=memory[:size]).stack.memory
        for source, target in new:
            restyled += [fold(found.text) == fold(target) for found in wording.stored(source)[:1]]
            words = tokenise(segment_key(source, "en").lower())
            # A label's first word is mostly a verb, which is no term.
            for start, end in product(range(1, len(words)), range(len(words) + 1)):
                term = " ".join(words[start:end])
                used = wording.used_wordings(term) if start < end else []
                rivals = general.translate(term, top=5).translations if used else ()
                for found in used[:4]:
                    probability = sum(rival.probability for rival in rivals if rival.text == found.text)
                    is_used = f" {key_of(found.text)} " in f" {key_of(target)} "
                    counts = found.count, sum(one.count for one in used), len(used)
                    events["term" if " " in term else "word"].append((*counts, probability, is_used))
    print(f"a row that differs in style alone has the same translation: {np.mean(restyled):.2f} of {len(restyled)}")
    for kind, rows in events.items():
        count, total, kinds, probability, is_used = np.array(rows).T

        def loss(trust):
            left = 1 - (total - kinds * trust.discount) / (total + trust.prior)  # noqa: B023
            # A wording that is right may still be reworded or left out.
            predicted = 0.9 * (trust.probability(count, total) + left * probability) + 0.01  # noqa: B023
            return -np.log(np.where(is_used, predicted, 1 - predicted)).mean()  # noqa: B023

        grid = [Trust(discount / 10, prior / 4) for discount in range(10) for prior in range(13)]
        print(kind, len(rows), min(grid, key=loss))


@app.command()
def speed(data_dir: DataDir):
    """CPU time and peak memory of `xlgen.learn`."""
    pairs = [pair for file in sorted(data_dir.glob("memories/*.xz")) for pair in read_pairs(file)]
    random.Random(0).shuffle(pairs)
    for size in (5_000, 200_000):
        with TemporaryDirectory() as folder:
            started = time.process_time()
            xlgen.learn(pairs[:size], folder)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
            print(f"{size:,} pairs: {time.process_time() - started:.1f} s, {peak:.2f} GB")


if __name__ == "__main__":
    app()
