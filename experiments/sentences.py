"""The figures of docs/sentences.md: python experiments/sentences.py EXPERIMENT... --data-dir DIR

DIR holds sentences/eutrans, sentences/atis, sentences/xsid and sentences/ta1.cfg. Use one core: OMP_NUM_THREADS=1.
"""

import argparse
import json
import random
import runpy
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any, TypeVar

import sacrebleu

import xlgen

TOY = Path(__file__).parents[1] / "examples" / "english-hebrew"
LANGUAGES = {"eutrans": ("es", "en"), "atis": ("tr", "en"), "xsid": ("en", "it"), "toy": ("en", "he")}
METHODS = ("best", "paper")
T = TypeVar("T")
Text = list[list[str]]  # The two sides.


def folder_of(options: argparse.Namespace, corpus: str) -> Path:
    return TOY if corpus == "toy" else options.data_dir / "sentences" / corpus


def read(options: argparse.Namespace, corpus: str, part: str) -> Text:
    """The two sides, or nothing if the corpus has no such part."""
    files = [folder_of(options, corpus) / f"{part}.{code}" for code in LANGUAGES[corpus]]
    return [file.read_text(encoding="utf-8").splitlines() for file in files if file.exists()]


def timed(work: Callable[[], T]) -> tuple[T, list[float]]:
    """The result, and the seconds of CPU and of the wall clock."""
    cpu, wall = time.process_time(), time.perf_counter()
    return work(), [time.process_time() - cpu, time.perf_counter() - wall]


def show(name: str, texts: list[str], references: list[str], training: list[float], decoding: list[float]) -> None:
    bleu = sacrebleu.corpus_bleu(texts, [references], tokenize="none", force=True).score
    print(
        f"{name}: BLEU {bleu:.1f}, chrF {sacrebleu.corpus_chrf(texts, [references]).score:.1f}; "
        f"training {training[0]:.0f} s CPU ({training[1]:.0f} wall); "
        f"{len(texts) / decoding[0]:.0f} sentences a CPU second ({len(texts) / decoding[1]:.0f} wall)"
    )


def tasks(options: argparse.Namespace, corpus: str) -> Iterator[tuple[str, Text, Text, Text]]:
    """A name, and the training, dev and test text. The toy is drawn anew from its grammar for each seed."""
    if corpus != "toy":
        yield corpus, *(read(options, corpus, part) for part in ("train", "dev", "test"))
        return
    for seed in options.seeds:
        drawn = runpy.run_path(str(TOY / "generate.py"))["corpus"](seed)
        train, test = ([list(side) for side in zip(*drawn[part], strict=True)] for part in ("train", "test"))
        yield f"toy, seed {seed}", train, [], test


def benchmark(options: argparse.Namespace) -> None:
    """Both methods, with no options."""
    warm = xlgen.train_sentences(*(side[:16] for side in read(options, "toy", "train")))
    for method in METHODS:
        warm.translate("a hen", method=method)  # Compiles.
    for corpus in options.corpora or ("toy", "atis", "eutrans"):
        for name, train, dev, (sources, references) in tasks(options, corpus):
            translator, training = timed(partial(xlgen.train_sentences, *train, dev or None))
            print(f"{name}: {translator.report}; {repeats(train[0], sources)}")
            for method in METHODS:
                results, decoding = timed(partial(list, translator.translate_many(sources, method=method)))
                found = [result.best for result in results]
                show(f"{name}, {method}", [each.text for each in found], references, training, decoding)
                if method == "best":
                    exact = mean(a.text.lower() == b.lower() for a, b in zip(found, references, strict=True))
                    print(f"  {exact:.1%} exact, mean confidence {mean(each.confidence for each in found):.1%}")


def repeats(training: list[str], test: list[str]) -> str:
    seen = set(training)
    return f"{sum(line in seen for line in test)} of {len(test)} test sources are in the training file"


def thot(options: argparse.Namespace) -> None:
    """The peer, with the settings in sentences_thot.py."""
    script = Path(__file__).with_name("sentences_thot.py")
    for corpus in options.corpora or ("atis",):
        output = subprocess.check_output([options.thot_python, script, folder_of(options, corpus), *LANGUAGES[corpus]])
        peer, references = json.loads(output.splitlines()[-1]), read(options, corpus, "test")[1]
        show(f"{corpus}, Thot", peer["translations"], references, peer["training"], peer["decoding"])


def ablation(options: argparse.Namespace) -> None:
    """What each part adds to the paper's method, on at most 1,000 training pairs and 200 test pairs."""
    variants: dict[str, dict[str, Any]] = {
        "no options": {},
        "no spectra": {"spectra": False},
        "ADIOS at alpha 0.01 and width 5": {"alpha": 0.01, "width": 5},
        "no ADIOS": {"learners": 0},
    }
    for corpus in options.corpora or ("toy", "atis"):
        pairs = list(zip(*read(options, corpus, "train"), strict=True))
        train = list(zip(*random.Random(0).sample(pairs, min(1000, len(pairs))), strict=True))
        test = [side[:200] for side in read(options, corpus, "test")]
        for name, settings in variants.items():
            translator = xlgen.train_sentences(*train, **settings)
            print(f"{corpus}, {name}: BLEU {xlgen.evaluate_sentences(translator, *test, 'paper').bleu:.1f}")


def backoff(options: argparse.Namespace) -> None:
    plain = xlgen.train_sentences(*read(options, "xsid", "train"))
    print(repeats(read(options, "xsid", "train")[0], read(options, "xsid", "test")[0]))
    for name, translator in (("without", plain), ("with", plain.with_backoff("bundled"))):
        scores = xlgen.evaluate_sentences(translator, *read(options, "xsid", "test"))
        print(f"xsid, {name} backoff: chrF {scores.chrf:.1f}, BLEU {scores.bleu:.1f}")


def loose(options: argparse.Namespace) -> None:
    """2,000 pairs of eutrans, with 5% of each side's lines lost and target lines moved by up to two places."""
    rng = random.Random(0)
    sources, targets = (side[:2000] for side in read(options, "eutrans", "train"))
    moved = [targets[line] for line in sorted(range(len(targets)), key=lambda line: line + rng.uniform(0, 3))]
    damaged = [[line for line in side if rng.random() > 0.05] for side in (sources, moved)]
    test = [side[:600] for side in read(options, "eutrans", "test")]
    for name, text, window in (("aligned", (sources, targets), 0), ("damaged, window 3", damaged, 3)):
        print(f"{name}: BLEU {xlgen.evaluate_sentences(xlgen.train_sentences(*text, window=window), *test).bleu:.1f}")


def adios(options: argparse.Namespace) -> None:
    """The time that one learner takes."""
    xlgen.learn_grammar(read(options, "toy", "train")[0])  # Compiles.
    for corpus, size in (("atis", 5000), ("eutrans", 1000), ("eutrans", 3000), ("eutrans", 10_000)):
        lines = read(options, corpus, "train")[1][:size]
        _, (cpu, wall) = timed(partial(xlgen.learn_grammar, lines))
        print(f"{corpus}, {len(lines)} sentences: {cpu:.2f} s CPU ({wall:.2f} wall)")


def ta1(options: argparse.Namespace) -> None:
    """Teacher and learners: 800 sentences to learn from, 500 unseen ones for recall, 500 generated for precision."""
    text = (options.data_dir / "sentences" / "ta1.cfg").read_text(encoding="utf-8")
    lines = (line.split(" -> ") for line in text.splitlines() if line and not line.startswith("#"))
    rules = {left: [option.split() for option in right.split("|")] for left, right in lines}

    def generate(symbol: str, rng: random.Random) -> str:
        return " ".join(generate(part, rng) for part in rng.choice(rules[symbol])) if symbol in rules else symbol

    def ends(symbols: list[str], words: list[str], starts: set[int]) -> set[int]:
        for symbol in symbols:
            if symbol in rules and starts:
                starts = set().union(*(ends(option, words, starts) for option in rules[symbol]))
            else:
                starts = {start + 1 for start in starts if words[start : start + 1] == [symbol]}
        return starts

    for guard in (True, False):
        for seed in range(3):
            rng = random.Random(seed)
            train = [generate("S", rng) for _ in range(800)]
            test = [line for line in (generate("S", rng) for _ in range(1000)) if line not in train][:500]
            cohort = xlgen.learn_grammar(train, learners=10, guard=guard)
            right = sum(len(words) in ends(["S"], words, {0}) for words in map(str.split, cohort.generate(500)))
            recall = sum(map(cohort.accepts, test)) / len(test)
            print(f"guard {guard}, seed {seed}: precision {right / 500:.2f}, recall {recall:.2f}")


if __name__ == "__main__":
    experiments = {each.__name__: each for each in (benchmark, thot, ablation, backoff, loose, adios, ta1)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiments", nargs="+", choices=experiments)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--corpora", nargs="+", choices=LANGUAGES, help="for benchmark, thot and ablation")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2], help="of the toy, for benchmark")
    parser.add_argument("--thot-python", default=sys.executable, help="a Python with sil-machine[thot]")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    for experiment in arguments.experiments:
        experiments[experiment](arguments)
